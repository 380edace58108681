package tablebase

// table holds the entries of one material, in two files.
type table struct {
	// wdl has a plane of results, with cursedBit set where that applies.
	wdl *file
	// dtm has planes of the distances' low bytes, their high bytes, and the needs.
	dtm *file
}

const (
	resultBits = 3 // one more than the result
	cursedBit  = 4
)

func (t *Tablebase) newTable(m material) table {
	size := t.indexer.size(m)
	return table{newFile(t.dir, m.String()+".wdl", t.manifest.rules(), size, 1), newFile(t.dir, m.String()+".dtm", t.manifest.rules(), size, maxPlanes)}
}

// both calls a method of each file, until one fails.
func (t table) both(method func(*file) error) error {
	if err := method(t.wdl); err != nil {
		return err
	}
	return method(t.dtm)
}

// read returns an entry. Unless whole is set, its distance is 0, and its need 0 or cursed.
func (t table) read(c *cache, index int64, whole bool) (entry, error) {
	block, err := c.block(t.wdl, index)
	if err != nil {
		return entry{}, err
	}
	at := int(index % blockSize)
	e := entry{result: Result(block[at]&resultBits) + Loss}
	if block[at]&cursedBit != 0 {
		e.need = cursed
	}
	if !whole || e.result == Draw {
		return e, nil
	}
	if block, err = c.block(t.dtm, index); err != nil {
		return entry{}, err
	}
	n := len(block) / maxPlanes
	e.distance, e.need = int(block[at])|int(block[n+at])<<8, int(block[2*n+at])
	return e, nil
}

// encodeBlock returns the planes of both files, in dst. A byte that is never read repeats the one before, which compresses well.
func encodeBlock(dst []byte, cells []uint32) (wdl, dtm []byte, counts Counts) {
	n := len(cells)
	wdl, dtm = dst[:n], dst[n:][:maxPlanes*n]
	var result byte
	var decided entry
	for i, c := range cells {
		if c != gap {
			e := cell(c).entry()
			counts.count(e)
			result = byte(e.result - Loss)
			if e.need == cursed {
				result |= cursedBit
			}
			if e.result != Draw {
				decided = e
			}
		}
		wdl[i], dtm[i], dtm[n+i], dtm[2*n+i] = result, byte(decided.distance), byte(decided.distance>>8), byte(decided.need)
	}
	return wdl, dtm, counts
}

// Counts are numbers of positions, by their result for the side to move.
type Counts struct {
	Wins   int64 `json:"wins"`
	Draws  int64 `json:"draws"`
	Losses int64 `json:"losses"`
	// Cursed is how many of the wins and losses a draw counter may cut short, even one that starts there.
	Cursed int64 `json:"cursed"`
	// Longest is the greatest distance.
	Longest int64 `json:"longest"`
}

func (c *Counts) count(e entry) {
	switch e.result {
	case Win:
		c.Wins++
	case Loss:
		c.Losses++
	default:
		c.Draws++
	}
	if e.need == cursed {
		c.Cursed++
	}
	c.Longest = max(c.Longest, int64(e.distance))
}

func (c *Counts) add(other Counts) {
	*c = Counts{c.Wins + other.Wins, c.Draws + other.Draws, c.Losses + other.Losses, c.Cursed + other.Cursed, max(c.Longest, other.Longest)}
}
