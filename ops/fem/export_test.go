package fem

import "github.com/gopherlab/gopherlab/ops/fem/internal/meshfile"

// ParseMesh spares the fuzzer the file system.
func ParseMesh(text []byte) (*Mesh, error) {
	m, err := meshfile.Parse(text)
	return &Mesh{m}, err
}
