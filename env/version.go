package env

// Versioned is a Game whose rules may have been corrected, and that still plays them as they were.
type Versioned interface {
	// Earlier returns the game that a stored file describes, if an earlier
	// version gave that this game's rules, or the name by which it was opened.
	// Otherwise it returns nil.
	Earlier(stored Identity) Game
	// CurrentName returns the name that opens these rules today. It is the
	// Spec's, unless the game is under an earlier version.
	CurrentName() string
}

// Continued returns the game in which to go on with a stored dataset, run or
// league: game under the stored version of its rules if it has that, and otherwise game itself.
func Continued(game Game, stored Identity) Game {
	if versioned, ok := game.(Versioned); ok {
		if earlier := versioned.Earlier(stored); earlier != nil && earlier.Spec().Name == stored.Name {
			return earlier
		}
	}
	return game
}
