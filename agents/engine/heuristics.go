package engine

// heuristics is a set of the search's optional steps. BenchmarkHeuristics tests each against the search without it.
type heuristics uint16

const (
	// These change only the order and the windows of the search, and so no value.
	historyOrdering heuristics = 1 << iota
	nullWindows
	aspirationWindows

	// These trade exactness for depth.
	tableCutoffs
	singleReplyExtension
	reverseFutility
	probCut
	lateMoveReductions

	allHeuristics = 1<<iota - 1
)

func (h heuristics) uses(step heuristics) bool { return h&step != 0 }
