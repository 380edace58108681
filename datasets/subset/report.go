package subset

// Count is an amount of data.
type Count struct {
	Episodes int `json:"episodes"`
	Steps    int `json:"steps"`
}

// Report counts what an export wrote.
type Report struct {
	Count
	// Splits holds each split that has an episode.
	Splits map[Split]Count `json:"splits,omitempty"`
	// MinariEpisodes is set by the Minari export, which writes one for each seat.
	MinariEpisodes int `json:"minari_episodes,omitempty"`
}

// Add counts more of a split.
func (r *Report) Add(split Split, more Count) {
	if more == (Count{}) {
		return
	}
	if r.Splits == nil {
		r.Splits = map[Split]Count{}
	}
	r.Count, r.Splits[split] = r.plus(more), r.Splits[split].plus(more)
}

func (c Count) plus(more Count) Count { return Count{c.Episodes + more.Episodes, c.Steps + more.Steps} }
