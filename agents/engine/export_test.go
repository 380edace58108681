package engine

// Heuristics names them for BenchmarkHeuristics.
var Heuristics = []struct {
	Name string
	step heuristics
}{
	{"historyOrdering", historyOrdering}, {"nullWindows", nullWindows}, {"aspirationWindows", aspirationWindows},
	{"tableCutoffs", tableCutoffs}, {"singleReplyExtension", singleReplyExtension},
	{"reverseFutility", reverseFutility}, {"probCut", probCut}, {"lateMoveReductions", lateMoveReductions},
}

// Drop turns one of Heuristics off, before the engine has played.
func (e *Engine) Drop(i int) { e.heuristics &^= Heuristics[i].step }
