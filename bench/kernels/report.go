package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/kernels/work"
)

// The ways to run a job, besides the peers.
const program, cell, hand = "program", "cell", "by hand"

// A report prints a row for each job as soon as it has been timed, and a summary at the end.
type report struct {
	peers     []string
	bandwidth float64
	ratios    map[string][]float64 // by the line of the summary
	lines     []string
	notes     []string
}

func newReport(peers []string, bandwidth float64) *report {
	fmt.Printf("\nCopy bandwidth: %.0f GB/s\n", bandwidth/1e9)
	bench.Table(slices.Concat([]string{"µs a step", program, cell, hand}, peers,
		[]string{"fastest peer / program", "fastest peer / cell", "program / by hand", "% of copy bandwidth"})...)
	return &report{peers: peers, bandwidth: bandwidth, ratios: map[string][]float64{}}
}

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) add(j job, times map[string]work.Measurement) {
	row, ours, fastest := []any{j}, times[program], math.Inf(1)
	for _, way := range append([]string{program, cell, hand}, r.peers...) {
		m := times[way]
		row = append(row, 1e6*m.Seconds)
		if m.Seconds == 0 {
			continue
		}
		if !(math.Abs(m.Result-ours.Result) <= j.tolerance*math.Abs(ours.Result)) {
			r.note("RESULTS DIFFER in %v: %s has %v, and the program %v", j, way, m.Result, ours.Result)
		}
		if slices.Contains(r.peers, way) {
			fastest = min(fastest, m.Seconds)
		}
	}
	ratio := func(line string, value float64) float64 {
		if j.further {
			line += ", further workloads"
		}
		if value > 0 && !math.IsInf(value, 0) {
			if r.ratios[line] == nil {
				r.lines = append(r.lines, line)
			}
			r.ratios[line] = append(r.ratios[line], value)
		}
		return value
	}
	bench.Row(append(row,
		ratio("fastest peer / program", fastest/ours.Seconds),
		ratio("fastest peer / cell", fastest/times[cell].Seconds),
		ratio("program / by hand", ours.Seconds/times[hand].Seconds),
		100*j.moved()/ours.Seconds/r.bandwidth)...)
}

func (r *report) finish() {
	if len(r.lines) > 0 {
		bench.Table("ratio", "workloads", "geometric mean", "least", "greatest")
	}
	for _, line := range r.lines {
		ratios, logs := r.ratios[line], 0.0
		for _, ratio := range ratios {
			logs += math.Log(ratio)
		}
		bench.Row(line, len(ratios), math.Exp(logs/float64(len(ratios))), slices.Min(ratios), slices.Max(ratios))
	}
	if len(r.notes) == 0 {
		r.note("All results agree.")
	}
	for _, note := range r.notes {
		fmt.Printf("\n%s\n", note)
	}
}
