package fem_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// channel returns a mesh of testdata/channels, after replacing old and new texts in its file.
func channel(t *testing.T, name string, edits ...string) *fem.Mesh {
	text := string(must(os.ReadFile("testdata/channels/" + name + ".msh")))
	return must(readText(t, strings.NewReplacer(edits...).Replace(text)))
}

// through solves for the flow from the inlet to the outlet, with permeabilities by the names of regions.
func through(m *fem.Mesh, order int, k map[string]float64) (*fem.Flow, error) {
	d := fem.Darcy{
		Pressures:      map[int]float64{m.Boundary("inlet"): 1, m.Boundary("outlet"): 0},
		Walls:          []int{m.Boundary("wall")},
		Permeabilities: map[int]float64{},
	}
	for name, value := range k {
		d.Permeabilities[m.Region(name)] = value
	}
	return fem.NewRT[float64](m, order).SolveDarcy(d, solve.Options{})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

func TestUnusualGroups(t *testing.T) {
	for name, c := range map[string]struct {
		mesh *fem.Mesh
		k    map[string]float64
		flux float64
	}{
		"nothing unusual":          {channel(t, "reference-ok"), nil, 0.5},
		"one name for two walls":   {channel(t, "same-name-twice"), nil, 0.5},
		"an element in two groups": {channel(t, "overlapping-groups"), map[string]float64{"clay": 1e-3}, 0.0005},
		"one name for two regions": {
			channel(t, "same-name-twice", "Names\n5", "Names\n6 2 8 \"rock\"", "8 3 2 9", "8 3 2 8"),
			map[string]float64{"rock": 4}, 2},
		"an element listed twice": {
			channel(t, "same-name-twice", "Names\n5", "Names\n6 2 8 \"clay\"", "ments\n8", "ments\n9", "$EndEl",
				"9 3 2 8 1 2 3 6 5 $EndEl"),
			map[string]float64{"clay": 0.25}, 0.2},
	} {
		for _, m := range []*fem.Mesh{c.mesh, c.mesh.Refine()} {
			u := must(through(m, 1, c.k)).Velocity
			near(t, name+": outflow", u.Flux(m.Boundary("outlet"))/c.flux, 1, 1e-7)
			near(t, name+": inflow", u.Flux(m.Boundary("inlet"))/c.flux, -1, 1e-7)
		}
	}
	_, err := through(channel(t, "overlapping-groups"), 0, map[string]float64{"clay": 1, "probe": 2})
	wantError(t, err, "regions 4 and 5 share elements")
}

func TestFluxInsideTheMesh(t *testing.T) {
	for want, m := range map[float64]*fem.Mesh{
		0.5:  channel(t, "interior-line").Refine(),
		-0.5: channel(t, "interior-line", "4 7 2 5", "4 7 5 2"),
	} {
		gate := m.Boundary("gate")
		near(t, "flux", must(through(m, 0, nil)).Velocity.Flux(gate), want, 1e-8)
		if got := fmt.Sprint(m.Boundaries(), m.Interfaces()); got != "[1 2 3] [4]" {
			t.Errorf("boundaries and interfaces %s", got)
		}
		devtest.Panics(t, func() {
			_, _ = fem.NewRT[float64](m, 0).SolveDarcy(fem.Darcy{Walls: []int{gate}}, solve.Options{})
		}, "inside the mesh")
	}
	// The halves of this line are drawn head to head, and one is listed again backwards.
	m := must(readText(t, `MFEM mesh v1.0 dimension 2 elements 4  1 3 0 1 4 3  1 3 1 2 5 4  1 3 3 4 7 6  1 3 4 5 8 7
		boundary 3  5 1 1 4  5 1 7 4  5 1 4 1  vertices 9 2  0 0 1 0 2 0  0 1 1 1 2 1  0 2 1 2 2 2`))
	V := fem.NewRT[float64](m, 0)
	near(t, "flux", V.Field(V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 1} })).Flux(5), 2, 1e-14)
}

func TestSeamsAreRefused(t *testing.T) {
	_, err := through(channel(t, "unfused"), 1, nil)
	wantError(t, err, "seam near {1 ")
	// One element beside two, whose middle node hangs; a fourth holds them together.
	hanging := must(readText(t, `MFEM mesh v1.0 dimension 2 elements 5  1 3 0 1 2 3  1 3 1 4 5 6  1 3 6 5 7 2
		1 3 3 2 9 8  1 3 2 7 10 9  boundary 0 vertices 11 2  0 0 1 0 1 1 0 1  2 0 2 0.5 1 0.5 2 1  0 2 1 2 2 2`))
	_, err = fem.NewRT[float64](hanging, 0).SolveDarcy(fem.Darcy{}, solve.Options{})
	wantError(t, err, "seam")
	walled := must(readText(t, strings.Replace(islands, "2 0  3 0  3 1  2 1", "1 0  2 0  2 1  1 1", 1)))
	V := fem.NewRT[float64](walled, 0)
	_, err = V.SolveDarcy(fem.Darcy{Pressures: map[int]float64{3: 1}}, solve.Options{})
	wantError(t, err, "seam")
	flow := must(V.SolveDarcy(fem.Darcy{Pressures: map[int]float64{3: 1}, Walls: []int{1, 2}}, solve.Options{}))
	near(t, "flux against a thin wall", flow.Velocity.Flux(3), 0, 1e-8)
}

// shaken returns a mesh of the unit square or cube with each vertex moved at random by up to a distance.
func shaken(m *fem.Mesh, seed uint64, distance float64) *fem.Mesh {
	r, moves := rand.New(rand.NewPCG(seed, 2)), map[string]fem.Vec{}
	return must(m.Warp(1, func(p fem.Vec) fem.Vec {
		key := fmt.Sprintf("%.6f", p.Add(fem.Vec{X: 1, Y: 1, Z: 1}))
		if _, ok := moves[key]; !ok {
			moves[key] = fem.Vec{X: 2*r.Float64() - 1, Y: 2*r.Float64() - 1, Z: 2*r.Float64() - 1}
		}
		return p.Add(moves[key].Scale(distance))
	}))
}

// The patch test: a uniform flow is found exactly on any straight elements, with any k, between walls too.
func TestUniformFlowOnDistortedMeshes(t *testing.T) {
	pressure, slope := func(p fem.Vec) float64 { return 1 - p.X + 2*p.Y - 3*p.Z }, fem.Vec{X: 1, Y: -2, Z: 3}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for seed := range devtest.Sized[uint64](3, 1) {
			for name, m := range everyShape(t, seed, 2) {
				m, order := shaken(rod(m), seed, 0.08), int(seed)
				k := fem.Mat{X: fem.Vec{X: 2, Y: 1}, Y: fem.Vec{X: 1, Y: 3, Z: -1}, Z: fem.Vec{Y: -1, Z: 5}}
				slope := fem.Diag(1, 1, float64(m.Dim()-2)).Apply(slope)
				for u, d := range map[fem.Vec]fem.Darcy{
					slope: {},
					slope.Scale(2): {ElementPermeabilities: slices.Repeat([]float64{2}, m.Elements()),
						Walls: []int{m.Boundary("wall")}},
					k.Apply(slope): {Tensor: func(fem.Vec) fem.Mat { return k }, Walls: m.Boundaries()},
					k.Apply(slope).Scale(1e-12): {
						ElementTensors: slices.Repeat([]fem.Mat{k}, m.Elements()), Permeability: func(fem.Vec) float64 {
							return 1e-12
						}},
				} {
					d.Pressure, d.Velocity = pressure, func(fem.Vec) fem.Vec { return u }
					flow := must(fem.NewRT[float64](m, order).SolveDarcy(d, solve.Options{}))
					near(t, fmt.Sprint(name, " at order ", order, ", u = ", u),
						flow.Velocity.L2Error(d.Velocity)/u.Norm(), 0, 1e-7)
				}
			}
		}
	})
}

// subdivided cuts each tetrahedron into four hexahedra, as Gmsh's subdivision does.
func subdivided(m *fem.Mesh) *fem.Mesh {
	corners, tetrahedra := arrays(m)
	var vertices []fem.Vec
	var hexahedra [][]int
	numbers := map[string]int{}
	middle := func(of ...int) int {
		slices.Sort(of)
		if _, ok := numbers[fmt.Sprint(of)]; !ok {
			var sum fem.Vec
			for _, v := range of {
				sum = sum.Add(corners[v])
			}
			numbers[fmt.Sprint(of)], vertices = len(vertices), append(vertices, sum.Scale(1/float64(len(of))))
		}
		return numbers[fmt.Sprint(of)]
	}
	for _, t := range tetrahedra {
		for _, k := range [][4]int{{0, 1, 2, 3}, {1, 0, 3, 2}, {2, 3, 0, 1}, {3, 2, 1, 0}} {
			a, b, c, d := t[k[0]], t[k[1]], t[k[2]], t[k[3]]
			hexahedra = append(hexahedra, []int{
				middle(a), middle(a, b), middle(a, b, c), middle(a, c), middle(a, d), middle(a, b, d),
				middle(a, b, c, d), middle(a, c, d)})
		}
	}
	return must(fem.NewMesh(vertices, hexahedra))
}

func TestOrderZeroOnSubdividedTetrahedra(t *testing.T) {
	devtest.OnCPU(t)
	var misses []float64
	for _, n := range []int{2, 4} {
		m := rod(subdivided(fem.SimplexBox(n, n, n)))
		near(t, "flux through layers", must(through(m, 0,
			map[string]float64{"clay": 1.0 / 3})).Velocity.Flux(m.Boundary("outlet")), 0.5, 1e-8)
		flow := must(fem.NewRT[float64](m, 0).SolveDarcy(fem.Darcy{Source: waveSource(m), Pressure: wave},
			solve.Options{}))
		misses = append(misses, flow.Velocity.L2Error(waveFlow))
	}
	near(t, "order of convergence", math.Log2(misses[0]/misses[1]), 1, 0.1)
	m := must(fem.ReadMesh(devtest.RefData(t, "faults", "subdivided-box.msh")))
	near(t, "error", must(through(m, 0, nil)).Velocity.L2Error(func(fem.Vec) fem.Vec { return fem.Vec{X: 0.5} }), 0,
		1e-8)
}

// What enters an element leaves it, and what leaves one enters the next, at any contrast.
func TestSideFluxesAreConservative(t *testing.T) {
	devtest.OnCPU(t)
	for name, m := range everyShape(t, 9, 4) {
		m = rod(m)
		u := must(through(m, 3-m.Dim(), map[string]float64{"clay": 1e-6})).Velocity
		want, sides, fluxes := 2e-6/(1+1e-6), m.Sides(), u.SideFluxes()
		near(t, name+": inflow", u.Flux(m.Boundary("inlet"))/want, -1, 1e-6)
		for e, cell := range m.Cells().Host() {
			sum := 0.0
			for s := range cell.Sides {
				side := sides.At(s, e)
				near(t, name+": a flux", fluxes.At(s, e)/want, side.Area*side.Normal.X, 1e-6)
				if sum += fluxes.At(s, e); side.Neighbour >= 0 {
					near(t, name+": both sides", fluxes.At(side.Facing, side.Neighbour), -fluxes.At(s, e), 1e-20)
				}
			}
			near(t, name+": net outflow", sum/want, 0, 1e-6)
		}
		V := fem.NewRT[float64](m, u.Order())
		near(t, name+": dofs", V.Field(ops.FromSlice(u.Dofs())).L2Error(nil)/want, 1, 1e-6)
	}
}

func TestBadPermeabilities(t *testing.T) {
	V := fem.NewRT[float64](fem.SimplexBox(1, 1), 0)
	for want, d := range map[string]fem.Darcy{
		"symmetric": {Tensor: func(fem.Vec) fem.Mat {
			return fem.Mat{X: fem.Vec{X: 1, Y: 0.5}, Y: fem.Vec{Y: 1}}
		}},
		"positive definite": {ElementTensors: []fem.Mat{fem.Diag(1, 1, 0), fem.Diag(1, -0.5, 1)}},
		"is 0 at":           {ElementPermeabilities: []float64{1, 0}},
		"both":              {ElementPermeabilities: []float64{1, 1}, Permeability: wave},
	} {
		_, err := V.SolveDarcy(d, solve.Options{})
		wantError(t, err, want)
	}
	devtest.Panics(t, func() { _, _ = V.SolveDarcy(fem.Darcy{ElementPermeabilities: []float64{1}}, solve.Options{}) },
		"1 permeabilities for 2")
	one := must(fem.NewMesh([]fem.Vec{{}, {X: 1}, {Y: 1}}, [][]int{{0, 1, 2}}))
	flow := must(fem.NewRT[float64](one, 1).SolveDarcy(fem.Darcy{Pressure: func(p fem.Vec) float64 { return p.X }},
		solve.Options{}))
	near(t, "the flow in a single triangle", flow.Velocity.Integral().X, -0.5, 1e-14)
}
