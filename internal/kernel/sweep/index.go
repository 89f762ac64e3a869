package sweep

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// indexName is the parameter that a sweep sets to each point's index, if the notebook has it.
const indexName = "sweepIndex"

// index returns a number of a point's own. It follows from the point's values and not from its
// place in the grid, so that a wider grid repeats the old points and gives no new one their index.
func (p Point) index() uint64 {
	const limit = 1e15 // a spreadsheet keeps 15 digits
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", p.pairs()))
	return binary.BigEndian.Uint64(sum[:]) % limit
}

// addIndices gives each point its index as a last parameter, if nb takes one and no axis sets it.
func addIndices(nb *notebook.Notebook, points []Point) {
	isIndex := func(p session.Param) bool { return p.Name == indexName }
	if slices.ContainsFunc(points[0], isIndex) || !mentions(runner.Parameters(nb), indexName) {
		return
	}
	for i, p := range points {
		points[i] = append(slices.Clip(p), session.Param{Name: indexName, Value: strconv.FormatUint(p.index(), 10)})
	}
}

func mentions(code, name string) bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		if _, kind, text := s.Scan(); kind == token.EOF || kind == token.IDENT && text == name {
			return kind != token.EOF
		}
	}
}

// sharedStreams returns a note on the random numbers that most points share, or "".
func sharedStreams(points []Point, results []result) string {
	users := map[session.Stream][]int{}
	var worst session.Stream
	for i, r := range results {
		for _, s := range r.streams {
			if users[s] = append(users[s], i); len(users[s]) > len(users[worst]) {
				worst = s
			}
		}
	}
	shared := users[worst]
	if len(shared) < 2 {
		return ""
	}
	return fmt.Sprintf("%d points, such as %v and %v, share the seed %d and draw the same random numbers, "+
		"so their results are correlated. For independent ones, put %s := 0 into the cell of parameters, "+
		"and use rng.New(%[4]d).Stream(%[5]s).",
		len(shared), points[shared[0]], points[shared[1]], worst.Seed, indexName)
}
