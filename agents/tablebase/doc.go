// Package tablebase solves the endgames of any fixed draughts rules by
// retrograde analysis, and probes the files that result.
//
// [Build] writes a folder of tables, and [Open] reads it. Values are those of
// the side to move. They ignore the draw rules, but say where those may step in;
// see [Value].
package tablebase
