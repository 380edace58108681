// Package agents holds whatever picks an action. Each agent is an env.Agent:
// it answers batches of decisions, is safe for concurrent use, and draws only
// from each decision's own random stream.
//
// Package catalog below it builds them from names such as alphabeta:depth=6.
package agents
