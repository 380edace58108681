// Package promises helps the tests that hold the code to its lists of promises.
// It reads JSON keys from the source, so that one that is seldom written counts too.
package promises

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var promise = flag.Bool("promise", false, "add what is new to testdata/promises.txt")

// Check fails unless testdata/promises.txt holds just the lines that are
// present. With -promise it first adds those that are new, and never removes one.
func Check(t *testing.T, present ...[]string) {
	const path = "testdata/promises.txt"
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	promised := sorted(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }))
	all := sorted(present...)
	if *promise {
		promised = sorted(promised, all)
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(promised, "\n")+"\n"), 0o600))
	}
	assert.Empty(t, without(promised, all), "these promises are broken")
	assert.Empty(t, without(all, promised), "these are new; if users need them, run this test with -promise")
}

func sorted(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	}), "\n")
}
