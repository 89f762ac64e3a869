package jobs

import (
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/gopherlab/gopherlab/ops/fem"
)

func init() {
	sizes := [3]int{5, 17, 37}
	add(Group{Area: "fem", Name: "meshes of n³ hexahedra", Dim: 3, CPU: sizes, GPU: sizes, Jobs: meshJobs})
}

func meshJobs(n int) []Job {
	box := BoxFile{3, n}
	read := func(text []byte) func() {
		file := must(os.CreateTemp(".", "mesh"))
		must(file.Write(text))
		check(file.Close())
		return func() { must(fem.ReadMesh(file.Name())) }
	}
	bend := func(p fem.Vec) fem.Vec { return p.Add(fem.Vec{X: 0.3 * p.Y * p.Y}) }
	straight := fem.Box(n, n, n)
	curved := must(straight.Warp(2, bend))
	V := fem.NewRT[float64](straight, 0)
	u := V.Field(V.Project(bend))
	named := must(os.CreateTemp(".", "mesh"))
	must(named.WriteString(`$MeshFormat 2.2 0 8 $EndMeshFormat $PhysicalNames 2 1 1 "inlet" 2 1 "sand" $EndPhysicalNames
$Nodes 4 1 0 0 0 2 1 0 0 3 1 1 0 4 0 1 0 $EndNodes $Elements 2 1 1 1 1 1 2 2 3 1 1 1 2 3 4 $EndElements`))
	check(named.Close())
	square := must(fem.ReadMesh(named.Name()))
	sum := 0.0
	return []Job{
		{"Box", 0, "", func() { fem.Box(n, n, n) }},
		{"ReadMesh, MFEM", 0, "", read(box.MFEM())},
		{"ReadMesh, Gmsh 2.2", 0, "", read(box.Gmsh22())},
		{"ReadMesh, Gmsh 4.1", 0, "", read(box.Gmsh41())},
		{"Refine", 0, "", func() { straight.Refine() }},
		{"Warp to degree 2", 0, "", func() { must(straight.Warp(2, bend)) }},
		{"Volume", 0, "", func() { curved.Volume() }},
		{"Integral", 0, "", func() { curved.Integral(fem.Vec.Norm, 3) }},
		{"Sample", 0, "", func() { curved.Sample(3) }},
		{"WriteVTK", 0, "", func() { check(straight.WriteVTK("u.vtu", map[string]fem.Field{"u": u})) }},
		{"Regions", 0, "", func() { curved.Regions() }},
		{"first At on a mesh, with Box and Field", 0, "", func() {
			P := fem.NewL2[float64](fem.Box(n, n, n), 0)
			P.Field(P.Zeros()).At(fem.Vec{X: 1 / math.Pi})
		}},
		{"accessors", 0, "", func() {
			p := fem.Vec{X: float64(curved.Dim() + curved.Degree()), Y: float64(curved.Elements() + curved.Attribute(0))}
			p.Z = float64(square.Boundary("inlet") + square.Region("sand") + len(curved.Boundaries()))
			sum += p.Cross(p.Scale(p.Norm()).Sub(p)).Dot(p)
		}},
	}
}

// A BoxFile gives mesh files of the unit square or cube in N elements per axis, with MFEM's boundary attributes.
type BoxFile struct{ Dim, N int }

// A boxCell is an element or a boundary face.
type boxCell struct {
	attribute int
	vertices  []int
}

func (b BoxFile) cube(n int) int { return []int{2: n * n, 3: n * n * n}[b.Dim] }

// cells returns the elements, and the boundary faces by attribute.
func (b BoxFile) cells() (elements []boxCell, faces [][]boxCell) {
	// The corners of an element, and of its sides by attribute, with x as the lowest bit.
	corners, sides := []int{0, 1, 3, 2, 4, 5, 7, 6}, [4][][]int{
		2: {{0, 1}, {1, 3}, {3, 2}, {2, 0}},
		3: {{2, 3, 1, 0}, {0, 1, 5, 4}, {1, 3, 7, 5}, {3, 2, 6, 7}, {2, 0, 4, 6}, {4, 5, 7, 6}},
	}
	faces = make([][]boxCell, 2*b.Dim)
	for e := range b.cube(b.N) {
		at := [3]int{e % b.N, e / b.N % b.N, e / b.N / b.N}
		on := func(attribute int, corners []int) boxCell {
			c := boxCell{attribute, make([]int, len(corners))}
			for i, k := range corners {
				c.vertices[i] = at[0] + k&1 + (b.N+1)*(at[1]+k>>1&1+(b.N+1)*(at[2]+k>>2))
			}
			return c
		}
		elements = append(elements, on(1, corners[:1<<b.Dim]))
		for a, side := range sides[b.Dim] {
			opposite := side[len(side)/2]
			for axis, i := range at[:b.Dim] {
				if high := side[0] >> axis & 1; high == opposite>>axis&1 && i == high*(b.N-1) {
					faces[a] = append(faces[a], on(a+1, side))
				}
			}
		}
	}
	return elements, faces
}

// boxLine appends a line of numbers, to which the vertices are added, counted from first.
func boxLine(text []byte, vertices []int, first int, numbers ...int) []byte {
	for _, n := range numbers {
		text = append(strconv.AppendInt(text, int64(n), 10), ' ')
	}
	for _, v := range vertices {
		text = append(strconv.AppendInt(text, int64(v+first), 10), ' ')
	}
	text[len(text)-1] = '\n'
	return text
}

// point appends a line with the first coordinates of vertex v.
func (b BoxFile) point(text []byte, v, coordinates int) []byte {
	for range coordinates {
		text = append(strconv.AppendFloat(text, float64(v%(b.N+1))/float64(b.N), 'g', -1, 64), ' ')
		v /= b.N + 1
	}
	text[len(text)-1] = '\n'
	return text
}

// MFEM returns the box as an MFEM mesh v1.0.
func (b BoxFile) MFEM() []byte {
	elements, faces := b.cells()
	text := fmt.Appendf(nil, "MFEM mesh v1.0\n\ndimension\n%d\n\nelements\n%d\n", b.Dim, len(elements))
	for _, c := range elements {
		text = boxLine(text, c.vertices, 0, c.attribute, 2*b.Dim-1)
	}
	text = fmt.Appendf(text, "\nboundary\n%d\n", len(faces)*len(faces[0]))
	for _, side := range faces {
		for _, c := range side {
			text = boxLine(text, c.vertices, 0, c.attribute, 2*b.Dim-3)
		}
	}
	text = fmt.Appendf(text, "\nvertices\n%d\n%d\n", b.cube(b.N+1), b.Dim)
	for v := range b.cube(b.N + 1) {
		text = b.point(text, v, b.Dim)
	}
	return text
}

// Gmsh22 returns the box in Gmsh's format 2.2.
func (b BoxFile) Gmsh22() []byte {
	text := fmt.Appendf(nil, "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n", b.cube(b.N+1))
	for v := range b.cube(b.N + 1) {
		text = b.point(fmt.Appendf(text, "%d ", v+1), v, 3)
	}
	elements, faces := b.cells()
	text = fmt.Appendf(text, "$EndNodes\n$Elements\n%d\n", len(elements)+len(faces)*len(faces[0]))
	tag := 0
	for _, block := range append(faces, elements) {
		for _, c := range block {
			tag++
			text = boxLine(text, c.vertices, 1, tag, len(c.vertices)/4*2+1, 2, c.attribute, c.attribute)
		}
	}
	return append(text, "$EndElements\n"...)
}

// Gmsh41 returns the box in Gmsh's format 4.1, where the attributes are entities.
func (b BoxFile) Gmsh41() []byte {
	text := fmt.Appendf(nil, "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 %d 1 %[1]d\n%d 1 0 %[1]d\n", b.cube(b.N+1), b.Dim)
	for v := range b.cube(b.N + 1) {
		text = boxLine(text, nil, 0, v+1)
	}
	for v := range b.cube(b.N + 1) {
		text = b.point(text, v, 3)
	}
	elements, faces := b.cells()
	text = fmt.Appendf(text, "$EndNodes\n$Elements\n%d %d 1 %[2]d\n", len(faces)+1, len(elements)+len(faces)*len(faces[0]))
	tag := 0
	for _, block := range append(faces, elements) {
		dim := len(block[0].vertices)/4 + 1
		text = boxLine(text, nil, 0, dim, block[0].attribute, 2*dim-1, len(block))
		for _, c := range block {
			tag++
			text = boxLine(text, c.vertices, 1, tag)
		}
	}
	return append(text, "$EndElements\n"...)
}
