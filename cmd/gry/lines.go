package main

import (
	"bufio"
	"context"
	"io"
	"strings"
)

const maxLineBytes = 4096 // bytes; the rest of a line is dropped

// readLines yields typed lines, however they end, until the input or ctx does.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		var line []byte
		for reader, afterReturn := bufio.NewReader(in), false; ; {
			b, err := reader.ReadByte()
			switch {
			case err != nil && len(line) == 0:
				return
			case err == nil && b == '\n' && afterReturn:
			case err != nil || b == '\n' || b == '\r':
				select {
				case lines <- strings.TrimPrefix(string(line), "\ufeff"):
					line = line[:0]
				case <-ctx.Done():
					return
				}
			case len(line) < maxLineBytes:
				line = append(line, b)
			}
			afterReturn = b == '\r'
		}
	}()
	return lines
}
