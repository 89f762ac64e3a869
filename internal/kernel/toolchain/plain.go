package toolchain

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// plainFunction matches what follows the package in the symbol of a function or method that is not generic.
var plainFunction = regexp.MustCompile(`^(\(\*\w+\)\.|\w+\.)?[A-Za-z]\w*$`)

// plainSource returns a package that makes the worker keep the library's functions that are not generic.
// A cell's instance for a type of its own may call one that the worker's instances have all inlined.
// Within package main, these names would give its method tables other hashes than those of their twins.
func plainSource(packages map[string]*Package) ([]byte, error) {
	var symbols []string
	for path, p := range packages {
		if !isLibrary(path) && path != "slices" { // whose sorts have such helpers too
			continue
		}
		archive, err := os.ReadFile(p.Export)
		if err != nil {
			return nil, err
		}
		o, err := parseObject(archive)
		if err != nil {
			return nil, err
		}
		for at, symbol := range o.symbols(blockDefs, blockRefs) {
			name, own := strings.CutPrefix(symbol, path+".")
			if own && o.body[at+symbolKind] == kindText && plainFunction.MatchString(name) &&
				!auxiliary.MatchString(name) && name != "init" {
				symbols = append(symbols, symbol)
			}
		}
	}
	slices.Sort(symbols)
	var declared, kept strings.Builder
	for i, symbol := range slices.Compact(symbols) {
		fmt.Fprintf(&declared, "//go:linkname f%d %s\nfunc f%[1]d()\n", i, symbol)
		fmt.Fprintf(&kept, "f%d, ", i)
	}
	return fmt.Appendf(nil, "package plain\nimport _ \"unsafe\"\n%svar Kept = []func(){%s}\n", &declared, &kept), nil
}
