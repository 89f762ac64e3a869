package fem

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// WriteVTK saves the mesh and fields on it, by name, as a VTK XML unstructured grid (.vtu) for
// ParaView. Each element is cut into as many straight cells per axis as its highest polynomial
// degree, and has its own points, so that jumps between elements show. The cell arrays "element"
// and "attribute" say where a cell belongs. The file is replaced atomically.
func (m *Mesh) WriteVTK(path string, fields map[string]Field) error {
	if !strings.EqualFold(filepath.Ext(path), ".vtu") {
		return fmt.Errorf("fem.Mesh.WriteVTK: %s: the name must end in .vtu, by which ParaView knows the format", path)
	}
	cuts := m.degree
	for name, f := range fields {
		if name == "" || f == nil || f.Mesh() != m {
			panic(fmt.Sprintf("fem.Mesh.WriteVTK: field %q needs a name and must be on this mesh", name))
		}
		cuts = max(cuts, f.Order()+1)
	}
	err := safefile.Stream(path, 0o666, func(file io.Writer) error {
		w := vtkWriter{bufio.NewWriterSize(file, 1<<20)}
		w.grid(m, cuts+1, fields)
		return w.Flush()
	})
	if err != nil {
		return fmt.Errorf("fem.Mesh.WriteVTK: %w", err)
	}
	return nil
}

// A vtkWriter drops errors, because its bufio.Writer keeps the first for Flush.
type vtkWriter struct{ *bufio.Writer }

func (w vtkWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w vtkWriter) grid(m *Mesh, n int, fields map[string]Field) {
	order := "BigEndian"
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		order = "LittleEndian"
	}
	points := m.Elements() * power(n, m.dim)
	w.printf("%s<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=%q header_type=\"UInt64\">\n", xml.Header, order)
	w.printf("<UnstructuredGrid>\n<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n<Points>\n", points, m.Elements()*power(n-1, m.dim))
	_, positions, _ := m.Sample(n)
	w.atPoints("position", positions, m.dim)
	w.printf("</Points>\n<PointData>\n")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		_, _, values := fields[name].Sample(n)
		w.atPoints(name, values, len(values)/points)
	}
	w.printf("</PointData>\n")
	w.cells(m, n)
	w.printf("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n")
}

// atPoints writes scalars or vectors, which in VTK always have three components.
func (w vtkWriter) atPoints(name string, values []float64, width int) {
	if width == 2 {
		padded := kernels.HostSlice[float64](len(values) / 2 * 3)
		for i, v := range values {
			padded[i+i/2] = v
		}
		values, width = padded, 3
	}
	w.array("Float64", name, width, kernels.Cast[byte](values))
}

func (w vtkWriter) cells(m *Mesh, n int) {
	const quadrilateral, hexahedron = 9, 12
	corners, each, points := 1<<m.dim, power(n-1, m.dim), power(n, m.dim)
	var pattern []int64 // the corners of the cells of element 0
	for cell := range each {
		for corner := range corners {
			first := cell%(n-1) + n*(cell/(n-1)%(n-1)+n*(cell/power(n-1, 2)))
			pattern = append(pattern, int64(first+cornerNode(corner, 1, n)))
		}
	}
	count := m.Elements() * each
	connectivity, ends := kernels.HostSlice[int64](count * corners)[:0], make([]int64, count)
	elements, attributes := make([]int32, count), make([]int64, count)
	for e := range m.Elements() {
		for _, point := range pattern {
			connectivity = append(connectivity, int64(e*points)+point)
		}
		for cell := e * each; cell < (e+1)*each; cell++ {
			ends[cell], elements[cell], attributes[cell] = int64((cell+1)*corners), int32(e), int64(m.Attribute(e))
		}
	}
	w.printf("<Cells>\n")
	w.array("Int64", "connectivity", 1, kernels.Cast[byte](connectivity))
	w.array("Int64", "offsets", 1, kernels.Cast[byte](ends))
	w.array("UInt8", "types", 1, slices.Repeat([]byte{quadrilateral, hexahedron}[m.dim-2:][:1], count))
	w.printf("</Cells>\n<CellData>\n")
	w.array("Int32", "element", 1, kernels.Cast[byte](elements))
	w.array("Int64", "attribute", 1, kernels.Cast[byte](attributes))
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
