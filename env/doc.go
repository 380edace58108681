// Package env holds the contracts that games and agents meet, and the Gym-like
// environments built on them.
//
// A [Game] is an immutable rule set, and a [State] is one play of it. Rules
// hold no random source: a state names its chance outcomes, and an environment
// draws one from its seed. [Env] steps every seat, [Single] one seat against
// given opponents, and [Batch] many games at once.
//
// # Conventions
//
//   - Seats count from 0. Rewards, returns and values are held by seat. One seat
//     may act several times running, so no value is ever negated by ply.
//   - A step is one seat's action. Chance outcomes are not steps.
//   - Terminated means that the rules ended the game; truncated, that a limit
//     did and the game had a future.
//   - A method that takes dst fills it or appends to it, and does not keep it.
//     A slice that an environment returns is valid until its next step or reset.
//   - Games and agents are safe for concurrent use. States and environments are
//     not.
//
// Abilities beyond the rules, such as [Renderer], are optional interfaces.
// Package envtest checks a game against all of this.
package env
