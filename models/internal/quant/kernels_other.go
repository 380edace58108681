//go:build !amd64 && !arm64

package quant

func supported(string) []*kernels { return nil }
