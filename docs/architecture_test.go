package docs

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// firstColumn returns the code spans in the first column of the table under a heading.
func firstColumn(t *testing.T, heading string) (names []string) {
	page, err := os.ReadFile("architecture.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for _, cell := range regexp.MustCompile("(?m)^\\| (`[^|]+)").FindAllStringSubmatch(section, -1) {
		names = append(names, strings.FieldsFunc(cell[1], func(r rune) bool { return strings.ContainsRune("`, ", r) })...)
	}
	return names
}

func TestTheArchitecturePageIsTrue(t *testing.T) {
	const module = "github.com/gry/gry/"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	layers := firstColumn(t, "# Architecture")
	depth := func(path string) int {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, strings.Replace(folder, "internal", "env", 1))
	}
	var packages []string
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		packages = append(packages, strings.TrimPrefix(paths[0], module))
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) {
				assert.GreaterOrEqual(t, depth(imported), depth(paths[0]), "%s imports %s", paths[0], imported)
			}
		}
	}
	assert.ElementsMatch(t, packages, firstColumn(t, "## Packages"))
}
