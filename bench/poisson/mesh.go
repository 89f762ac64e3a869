package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// writeMesh saves, as Gmsh 2.2, the simplices of a box n cells across. Its vertices are moved at random, so that
// no entry of the matrix is zero and no two are the same, as on a real mesh.
func writeMesh(path string, dim, n int) {
	m, r := fem.SimplexBox([]int{n, n, n}[:dim]...), rand.New(rand.NewPCG(1, 2))
	file := bench.Must(os.Create(path))
	w := bufio.NewWriter(file)
	vertices, corners := m.Vertices().Host(), m.ElementVertices().Host()
	fmt.Fprintf(w, "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n", len(vertices))
	move := func(x float64) float64 {
		if x == 0 || x == 1 {
			return x
		}
		return x + 0.25*(r.Float64()-0.5)/float64(n)
	}
	for i, p := range vertices {
		fmt.Fprintln(w, i+1, move(p.X), move(p.Y), move(p.Z))
	}
	var cells [][]int
	for element := range slices.Chunk(corners, dim+1) {
		for k := range element {
			face := slices.Concat(element[:k], element[k+1:])
			low, high := vertices[slices.Min(face)], vertices[slices.Max(face)] // each simplex runs along a diagonal
			if high.X == 0 || high.Y == 0 || high.Z == 0 && dim == 3 || max(low.X, low.Y, low.Z) == 1 {
				cells = append(cells, face)
			}
		}
	}
	cells = slices.AppendSeq(cells, slices.Chunk(corners, dim+1))
	fmt.Fprintf(w, "$EndNodes\n$Elements\n%d\n", len(cells))
	for i, cell := range cells {
		fmt.Fprint(w, i+1, [...]int{2: 1, 3: 2, 4: 4}[len(cell)], " 2 1 1")
		for _, v := range cell {
			fmt.Fprint(w, " ", v+1)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "$EndElements")
	bench.Check(w.Flush())
	bench.Check(file.Close())
}
