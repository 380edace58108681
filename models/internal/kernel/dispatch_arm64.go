package kernel

// Go itself needs NEON on arm64, so there is no CPU to ask.
func supported() []level { return []level{portable, neon} }

func runTile(l level, _ int, t *tile) {
	if l == portable {
		tilePortable(t)
	} else {
		tileNEON(t)
	}
}

//go:noescape
func tileNEON(t *tile)
