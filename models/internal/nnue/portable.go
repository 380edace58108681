package nnue

func updatePortable(sums, rows []int16, changes []Change) {
	for _, change := range changes {
		sign := 1 - 2*int16(change&1)
		for i, weight := range rows[int(change>>1)*len(sums):][:len(sums)] {
			sums[i] += sign * weight
		}
	}
}

func forwardPortable(y, x []int16, blocks []outputs, weights []tile) {
	for b := range blocks {
		sums := blocks[b].bias
		for i, input := range x {
			if input > 0 {
				t := &weights[(b*len(x)+i)/group]
				for output := range sums {
					sums[output] += int32(input) * int32(t[tileRow(output)][i%group])
				}
			}
		}
		for output, sum := range sums {
			y[b*block+output] = saturate(int64(sum >> blocks[b].shift[output]))
		}
	}
}
