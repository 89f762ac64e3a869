package cuda

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/internal/diskcache"
)

// cached is Compile through the cache on disk. An entry is the symbols with a
// space between them, a newline, and the cubin.
func (c *Compiler) cached(p Program, arch int) (*Binary, error) {
	key := fmt.Appendf(nil, "%v %q %q %q %q %q", c.Version, p.options(arch), p.Name, p.Source, p.Headers, p.Kernels)
	entry, err := diskcache.Get("cubin", key, func() ([]byte, error) {
		b, err := c.Compile(p, arch)
		if err != nil {
			return nil, err
		}
		return append([]byte(strings.Join(b.Symbols, " ")+"\n"), b.Cubin...), nil
	})
	if err != nil {
		return nil, err
	}
	symbols, cubin, _ := bytes.Cut(entry, []byte("\n"))
	return &Binary{Cubin: bytes.Clone(cubin), Symbols: strings.Fields(string(symbols))}, nil
}
