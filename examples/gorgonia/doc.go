//go:build !gorgonia

// Command gorgonia exchanges device memory with gorgonia.org/cu. As that needs
// the CUDA 12 headers, the program is only built with the tag gorgonia.
package main

import "log"

func main() { log.Fatal("build this example with -tags gorgonia, as docs/cuda.md describes") }
