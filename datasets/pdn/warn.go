package pdn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/internal/input"
)

func (im *importer) warn(message string) {
	if im.options.Warn != nil && im.visited >= im.quietUntil {
		im.options.Warn(message)
	}
}

func (im *importer) warnAt(at Skip, line int, text string) {
	im.warn(at.place(line) + ": " + text)
}

// firstInFile reports whether a topic has yet to come up in the present file.
func (im *importer) firstInFile(topic string) bool {
	if len(im.topics) == maxTopics {
		clear(im.topics)
	}
	seen := im.topics[topic]
	im.topics[topic] = true
	return !seen
}

const maxTopics = 100

// warnOfFile follows a file's last game.
func (im *importer) warnOfFile(s *source, read reading) {
	switch {
	case s.binary:
		im.warn(s.name + notText)
	case read.games == 0:
		im.warn(s.name + " holds no game")
	case read.ignored > 0:
		im.warn(fmt.Sprintf("%s: text outside the games is ignored, first on line %d", s.name, read.ignored))
	}
	if read.cut {
		im.warn(s.name + " may be cut short: only its last game has no result or * after its moves")
	}
	if read.games > 0 && len(read.assumed) > 0 {
		im.warn(fmt.Sprintf("%s is not UTF-8, so %s is assumed; if names come out garbled, give --encoding, such as windows-1250",
			s.name, strings.Join(read.assumed, " or ")))
	}
}

// warnAmbiguities warns where g, which was just replayed, left room for another reading.
func (im *importer) warnAmbiguities(at Skip, g *syntax.Game) {
	if g.HeaderDoubt.Text != "" {
		im.warnAt(at, g.HeaderDoubt.Line, g.HeaderDoubt.Text)
	}
	for _, doubt := range slices.Concat(g.Doubts, im.replayer.doubts) {
		im.warnAt(at, doubt.Line, doubt.Text)
	}
	var repeated []string
	for _, t := range g.Known {
		if kept := g.Tag(t.Key); kept != t.Value && !slices.Contains(repeated, t.Key) {
			repeated = append(repeated, t.Key)
			im.warnAt(at, g.Line, fmt.Sprintf("its %s tag is repeated; %s is used, and not %s", t.Key, input.Quote(kept), input.Quote(t.Value)))
		}
	}
	tagged, hasTag := returnsOf(g.Tag(syntax.Result))
	if ending, ok := returnsOf(g.Ending); ok && hasTag && ending != tagged {
		im.warnAt(at, g.Line, fmt.Sprintf("its moves end in %s, but its Result tag %s is kept", g.Ending, input.Quote(g.Tag(syntax.Result))))
	}
	declared, _ := im.cache.declarations(g)
	setUp := len(declared) > 0 && g.Position() != ""
	for _, d := range declared {
		if im.firstInFile(fmt.Sprint(d.tag, d.preset, d.stated, setUp)) && !d.fits(im.asked, setUp) {
			im.warnAt(at, g.Line, fmt.Sprintf("its %s says %s, but it is read as %s", d.tag, d.name, im.asked.name))
		}
		if setUp && d.turned != "" && im.firstInFile("notation "+d.turned) {
			im.warnAt(at, g.Line, fmt.Sprintf("its %s has the notation %s, which gry lacks; its FEN is read in that of %s", d.tag, d.turned, im.asked.name))
		}
	}
}
