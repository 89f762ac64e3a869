// Package meshfile reads the meshes of Gmsh and MFEM, and writes meshes and fields for VTK.
package meshfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Parse reads a mesh from the contents of a file, which it may change.
func Parse(text []byte) (*mesh.Mesh, error) {
	s := &scanner{text: bytes.TrimPrefix(text, []byte("\ufeff"))}
	switch first := s.peek(); {
	case first == "mfem":
		return readMFEM(s)
	case strings.HasPrefix(first, "$"):
		return readGmsh(s)
	case first == "":
		return nil, errors.New("the file is empty")
	default:
		return nil, fmt.Errorf(`not a mesh: expected an uncompressed file that starts with "MFEM mesh" or "$MeshFormat", found %.20q`, first)
	}
}

const supported = "only triangles, quadrilaterals, tetrahedra and hexahedra are supported"

// fromNodes returns the [mesh.Draft.ToClosed] for nodes of a degree and spacing.
func fromNodes(degree int, spacing ref.Spacing) func(*ref.Shape) *tensor.Product {
	if spacing == ref.Closed || spacing == ref.Even && degree <= 2 {
		return nil
	}
	return func(s *ref.Shape) *tensor.Product {
		return s.Lagrange(degree, spacing).To(s.Spread(degree, ref.Closed), ref.Value)
	}
}
