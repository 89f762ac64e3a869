package meshfile

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// WriteVTK writes a mesh and functions on it as a VTK XML unstructured grid, with so many cuts along each edge.
func WriteVTK(file io.Writer, m *mesh.Mesh, cuts int, fields map[string]mesh.Function) error {
	w := vtkWriter{bufio.NewWriterSize(file, 1<<20)}
	w.grid(m, cuts, fields)
	return w.Flush()
}

// A vtkWriter drops errors, because its bufio.Writer keeps the first for Flush.
type vtkWriter struct{ *bufio.Writer }

func (w vtkWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w vtkWriter) grid(m *mesh.Mesh, cuts int, fields map[string]mesh.Function) {
	order := "BigEndian"
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		order = "LittleEndian"
	}
	lattice := func(s *ref.Shape) ref.Points { return s.Spread(cuts, ref.Even) }
	positions, _ := m.Sample(lattice, m.Attribute())
	w.printf("%s<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=%q header_type=\"UInt64\">\n", xml.Header,
		order)
	w.printf("<UnstructuredGrid>\n<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n<Points>\n",
		len(positions)/m.Dim, m.Elements()*ref.Power(cuts, m.Dim))
	w.atPoints("position", positions, m.Dim)
	w.printf("</Points>\n<PointData>\n")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		_, values := m.Sample(lattice, fields[name])
		w.atPoints(name, values, fields[name].Width)
	}
	w.printf("</PointData>\n")
	w.cells(m, cuts)
	w.printf("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n")
}

// atPoints writes scalars or vectors, which in VTK always have three components.
func (w vtkWriter) atPoints(name string, values []float64, width int) {
	if width == 2 {
		padded := hostmem.Make[float64](len(values) / 2 * 3)
		for i, v := range values {
			padded[i+i/2] = v
		}
		values, width = padded, 3
	}
	w.array("Float64", name, width, hostmem.Cast[byte](values))
}

var vtkTypes = map[*ref.Shape]byte{ref.Triangle: 5, ref.Quadrilateral: 9, ref.Tetrahedron: 10, ref.Hexahedron: 12}

func (w vtkWriter) cells(m *mesh.Mesh, cuts int) {
	patterns, kinds := make([][]int64, len(m.Blocks)), make([]byte, len(m.Blocks)) // the corners of an element's cells
	for k, b := range m.Blocks {
		for _, cell := range b.Cut(cuts) {
			for _, corner := range b.Around() {
				patterns[k] = append(patterns[k], int64(cell[corner]))
			}
		}
		kinds[k] = vtkTypes[b.Shape]
	}
	each := ref.Power(cuts, m.Dim)
	count, first := m.Elements()*each, int64(0)
	connectivity, ends := hostmem.Make[int64](count * len(m.Widest.Corners))[:0], make([]int64, count)
	elements, attributes, types := make([]int32, count), make([]int64, count), make([]byte, count)
	for e := range m.Elements() {
		k, _ := m.Place(e)
		for i := range each {
			cell := e*each + i
			ends[cell], types[cell] = int64(len(connectivity)+(i+1)*len(m.Blocks[k].Corners)), kinds[k]
			elements[cell], attributes[cell] = int32(e), int64(m.Regions.Of(e))
		}
		for _, point := range patterns[k] {
			connectivity = append(connectivity, first+point)
		}
		first += int64(m.Blocks[k].Shape.Count(cuts))
	}
	w.printf("<Cells>\n")
	w.array("Int64", "connectivity", 1, hostmem.Cast[byte](connectivity))
	w.array("Int64", "offsets", 1, hostmem.Cast[byte](ends))
	w.array("UInt8", "types", 1, types)
	w.printf("</Cells>\n<CellData>\n")
	w.array("Int32", "element", 1, hostmem.Cast[byte](elements))
	w.array("Int64", "attribute", 1, hostmem.Cast[byte](attributes))
	w.printf("</CellData>\n")
}

func (w vtkWriter) array(kind, name string, width int, data []byte) {
	w.printf(`<DataArray type="%s" NumberOfComponents="%d" format="binary" Name="`, kind, width)
	_ = xml.EscapeText(w, []byte(name))
	w.printf("\">\n")
	text := base64.NewEncoder(base64.StdEncoding, w)
	_, _ = text.Write(binary.NativeEndian.AppendUint64(nil, uint64(len(data))))
	for chunk := range slices.Chunk(data, 1<<24) {
		observe.Poll()
		_, _ = text.Write(chunk)
	}
	_ = text.Close()
	w.printf("\n</DataArray>\n")
}
