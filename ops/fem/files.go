package fem

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/meshfile"
)

// maxFile limits the bytes of a mesh file, and with them its nodes to what an int32 counts.
const maxFile = 1 << 32

// ReadMesh reads a mesh, straight or curved, from an MFEM file or a Gmsh file of version 2.2 or 4.1, text or
// binary. The contents decide which, not the name. An inverted element gives an [InvertedError].
func ReadMesh(path string) (*Mesh, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("fem.ReadMesh: %s has %d bytes, the limit is %d", path, info.Size(), int64(maxFile))
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("fem.ReadMesh: %w", err)
	}
	observe.Opened(path)
	m, err := meshfile.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("fem.ReadMesh: %s: %w", path, err)
	}
	return &Mesh{m}, nil
}

// WriteVTK saves the mesh and fields on it, by name, as a VTK XML unstructured grid (.vtu) for
// ParaView. Each element is cut into as many straight cells per axis as its highest polynomial
// degree, and has its own points, so that jumps between elements show. The cell arrays "element"
// and "attribute" say where a cell belongs. The file is replaced atomically.
func (m *Mesh) WriteVTK(path string, fields map[string]Field) error {
	if !strings.EqualFold(filepath.Ext(path), ".vtu") {
		return fmt.Errorf("fem.Mesh.WriteVTK: %s: the name must end in .vtu, by which ParaView knows the format", path)
	}
	cuts, functions := m.Degree(), map[string]mesh.Function{}
	for name, f := range fields {
		if name == "" || f == nil || f.Mesh() != m {
			panic(fmt.Sprintf("fem.Mesh.WriteVTK: field %q needs a name and must be on this mesh", name))
		}
		cuts, functions[name] = max(cuts, f.base().space.Degree()), f.base().function
	}
	err := safefile.Stream(path, 0o666, func(file io.Writer) error {
		return meshfile.WriteVTK(file, m.core, cuts, functions)
	})
	if err != nil {
		return fmt.Errorf("fem.Mesh.WriteVTK: %w", err)
	}
	return nil
}
