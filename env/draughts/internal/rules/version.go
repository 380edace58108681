package rules

import (
	"slices"

	"github.com/gry/gry/internal/option"
)

// Version is the latest version of the presets. A game's own version is the
// lowest under which its name means the same, so a correction leaves other games at theirs.
const Version = 2

func (p *Preset) at(version int) *Rules { return &p.versions[version-1] }

// since changes options of the preset, from a version on.
func (p *Preset) since(version int, options string) *Preset {
	parsed, err := option.Parse(":" + options)
	if err == nil {
		err = p.at(version).Options().Apply(parsed.Pairs)
	}
	if err != nil {
		panic(err) // a fault in the table of presets
	}
	for later := version + 1; later <= Version; later++ {
		*p.at(later) = *p.at(version)
	}
	return p
}

// lowestVersion returns the last version, up to the one given, that changed an option which the names leave to the preset.
func (p *Preset) lowestVersion(version int, names ...option.Name) int {
	for ; version > 1; version-- {
		for i := range settings {
			o := &settings[i]
			if !o.same(p.at(version), p.at(version-1)) && !slices.ContainsFunc(names, func(n option.Name) bool { return n.Has(o.key) }) {
				return version
			}
		}
	}
	return 1
}
