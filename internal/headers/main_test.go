package main

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernels"
)

func TestHeadersAreCurrent(t *testing.T) {
	for file := range headers {
		if text, err := generate(file); err != nil || text != kernels.Source(file) {
			t.Errorf("run make generate, for %s (%v)", file, err)
		}
	}
}
