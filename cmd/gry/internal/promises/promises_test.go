package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeysAreThoseOfJSONInTheCodeThatIsReached(t *testing.T) {
	p := Load(t, "./testdata/sample")[0]
	code := p.Reach(p.Functions[p.Scope().Lookup("root")])
	assert.ElementsMatch(t, []string{"out Only bool", "out name string", "out points.*[] number", "out address string", "out next nested"},
		Keys("out", "json", code.Returned...))
	assert.Equal(t, []string{"in seed string"}, Keys("in", "json", code.Arguments("read", 0)...))
}
