// Package hub speaks Hub, the line protocol of draughts engines, from both
// ends: [Start] makes an outside engine an agent, and a [Server] makes an agent
// an engine.
//
// It follows version 2 of the protocol, as protocol.txt of Fabien Letouzey's
// engine Scan gives it. That text knows the 10×10 board alone. On other boards
// a position here has a letter for each of the game's numbered squares.
package hub
