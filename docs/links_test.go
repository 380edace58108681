package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)"]+)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its code blocks.
func prose(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors returns those of a page's headings, as GitHub spells them.
func anchors(t *testing.T, path string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, path), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestLinksResolveAndTheReadmeListsEveryPage(t *testing.T) {
	const readme = "../README.md"
	pages, err := filepath.Glob("*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range pages {
		assert.True(t, strings.Contains(prose(t, readme), "(docs/"+page+")"), "the README does not list %s", page)
	}
	for _, page := range append(pages, readme) {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && anchor != "" {
				assert.Contains(t, anchors(t, target), anchor, "%s links to %s", page, match[1])
			}
		}
	}
}
