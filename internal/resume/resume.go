// Package resume chooses the rules under which stored work goes on.
package resume

import (
	"fmt"

	"github.com/gry/gry/env"
)

// Game is [env.Continued] for the work in dir, with a warning if that is another game.
func Game(game env.Game, stored env.Identity, dir string, warn func(string)) env.Game {
	continued := env.Continued(game, stored)
	if warn == nil || game == nil {
		return continued
	}
	if now, then := game.Spec(), continued.Spec(); then.Name != now.Name || then.Version != now.Version {
		warn(fmt.Sprintf("%s was begun under version %d of the rules of %s, and goes on under that", dir, stored.Version, stored.Name))
	}
	return continued
}
