// Package kernels holds the library's CUDA source. Each folder below it is a family of compute
// primitives, the only code that exists once for each kind of device.
package kernels

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
	public "github.com/gopherlab/gopherlab/kernels"
)

//go:embed *.cuh */*.cu*
var own embed.FS

// sources has the text of each file, by the path with which it is included.
var sources = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	included, _ := fs.Sub(public.Headers, "include")
	for _, folder := range []fs.FS{own, included} {
		top, _ := fs.Glob(folder, "*.cu*")
		below, _ := fs.Glob(folder, "*/*.cu*")
		for _, file := range append(top, below...) {
			text, _ := fs.ReadFile(folder, file)
			all[file] = string(text)
		}
	}
	return all
})

// Files returns the paths of all CUDA files, with the headers that users may include.
func Files() []string { return slices.Sorted(maps.Keys(sources())) }

// Source returns the text of one of [Files].
func Source(file string) string {
	text, ok := sources()[file]
	if !ok {
		panic("kernels: no file " + file)
	}
	return text
}

// NewProgram returns a program that can include every header (.cuh) of
// [Files] by that path.
func NewProgram(name, source string, kernels ...string) cuda.Program {
	return cuda.Program{Name: name, Source: source, Headers: headers(), Kernels: kernels}
}

var headers = sync.OnceValue(func() (all []cuda.Header) {
	for _, file := range Files() {
		if path.Ext(file) == ".cuh" {
			all = append(all, cuda.Header{Name: file, Source: Source(file)})
		}
	}
	return all
})
