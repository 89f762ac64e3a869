package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
)

// From the usual size to the large one, the time for a unit of work may grow by
// growthLimit, as it does when the data leave a cache. A cell may take cellLimit
// times as long as Go at every size, since one size's times are noisy.
const growthLimit, cellLimit = 3, 1.15

// report prints a table for each area, and then the gaps.
func report(groups []*group, bandwidth float64) {
	fmt.Printf("\nCopy bandwidth %.0f GB/s. Triples are for the three sizes; the limit and the peak are for the largest.\n", bandwidth/1e9)
	var gaps []string
	for i, g := range groups {
		if i == 0 || g.Area != groups[i-1].Area {
			fmt.Printf("\n### %s\n", g.Area)
			bench.Table("operation", "µs", "× peer", "% of limit", "cell ÷ Go", "peak, MB", "first call, ms")
		}
		bench.Row(fmt.Sprintf("**%s**", g.Name), g.sizeNames(), "", "", "", "", "")
		for _, r := range g.rows {
			speed, cell := ratios(r.peer, r.ours), ratios(r.cell, r.ours)
			bench.Row(r.name, triple(r.ours, 1e6), triple(speed, 1), 100*float64(r.moved[2])/r.ours[2]/bandwidth,
				bench.Median(cell[:]), fmt.Sprintf("%.0f", float64(max(r.peak[2], 0))/1e6), 1e3*r.first)
			for _, gap := range g.gaps(r) {
				gaps = append(gaps, fmt.Sprintf("- %s/%s, %s: %s\n", g.Area, g.Name, r.name, gap))
			}
		}
	}
	fmt.Printf("\n### %d gaps\n\n%s", len(gaps), strings.Join(gaps, ""))
}

func (g *group) gaps(r row) (gaps []string) {
	speed, cell := ratios(r.peer, r.ours), ratios(r.cell, r.ours)
	if slices.ContainsFunc(speed[:], func(x float64) bool { return 0 < x && x < 1 }) {
		gaps = append(gaps, "slower than its peer, "+triple(speed, 1))
	}
	work := math.Pow(float64(g.sizes[2])/float64(g.sizes[1]), float64(g.Dim))
	if growth := r.ours[2] / r.ours[1]; growth > growthLimit*work {
		gaps = append(gaps, fmt.Sprintf("takes %.0f times as long for %.0f times the work", growth, work))
	}
	if growth := float64(r.peak[2]) / float64(max(r.peak[1], 4<<20)); growth > growthLimit*work {
		gaps = append(gaps, fmt.Sprintf("takes %.0f times the memory for %.0f times the work", growth, work))
	}
	if slices.Min(cell[:]) > cellLimit {
		gaps = append(gaps, "slower in a cell, "+triple(cell, 1))
	}
	return gaps
}

func (g *group) sizeNames() string {
	power := []string{"", "", "²", "³", "⁴"}[g.Dim]
	return fmt.Sprintf("%d%s / %d%[2]s / %[4]d%[2]s", g.sizes[0], power, g.sizes[1], g.sizes[2])
}

func ratios(a, b [3]float64) [3]float64 { return [3]float64{a[0] / b[0], a[1] / b[1], a[2] / b[2]} }

func triple(x [3]float64, scale float64) string {
	if x == [3]float64{} {
		return bench.Number(0)
	}
	return bench.Number(scale*x[0]) + " / " + bench.Number(scale*x[1]) + " / " + bench.Number(scale*x[2])
}
