package fem_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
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
			channel(t, "same-name-twice", "Names\n5", "Names\n6 2 8 \"rock\"", "8 3 2 9", "8 3 2 8"), map[string]float64{"rock": 4}, 2},
		"an element listed twice": {
			channel(t, "same-name-twice", "Names\n5", "Names\n6 2 8 \"clay\"", "ments\n8", "ments\n9", "$EndEl", "9 3 2 8 1 2 3 6 5 $EndEl"),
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

func TestUniformFlowOnDistortedMeshes(t *testing.T) {
	devtest.OnCPU(t)
	pressure := func(p fem.Vec) float64 { return 1 - p.X + 2*p.Y - 3*p.Z }
	velocity := func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: -2, Z: 3} }
	for seed := range uint64(6) {
		m, order := shaken(tumbled(t, seed, 2+int(seed%2), 3), seed, 0.07), int(seed/2)
		flow, err := fem.NewRT[float64](m, order).SolveDarcy(fem.Darcy{Pressure: pressure}, solve.Options{})
		near(t, fmt.Sprint(m, " at order ", order), must(flow, err).Velocity.L2Error(velocity), 0, 1e-7)
	}
}
