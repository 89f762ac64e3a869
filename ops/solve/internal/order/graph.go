// Package order permutes and scales a sparse matrix for elimination: rows so that
// large entries lie on the diagonal, and then rows and columns alike so that little fills in.
package order

// A Graph lists the neighbours of node i in Adjacent[Start[i]:Start[i+1]], each once and never i.
type Graph struct {
	Start    []int
	Adjacent []int32
}

// Len returns the number of nodes.
func (g Graph) Len() int { return len(g.Start) - 1 }

// Of returns the neighbours of node i.
func (g Graph) Of(i int32) []int32 { return g.Adjacent[g.Start[i]:g.Start[i+1]] }

// NewGraph returns the graph of B + Bᵀ, where row i of a square pattern is row place[i] of B.
func NewGraph(rowPtr []int64, col, place []int32) Graph {
	n := len(place)
	end := make([]int, n+1)
	for i, at := range place {
		end[at+1] += int(rowPtr[i+1] - rowPtr[i])
	}
	for _, j := range col {
		end[j+1]++
	}
	for i := range n {
		end[i+1] += end[i]
	}
	both := make([]int32, end[n])
	for i, at := range place {
		for _, j := range col[rowPtr[i]:rowPtr[i+1]] {
			both[end[at]] = j
			end[at]++
			both[end[j]] = at
			end[j]++
		}
	}
	g, seenBy, from := Graph{make([]int, n+1), both[:0]}, make([]int32, n), 0
	for i := range int32(n) {
		seenBy[i] = i + 1
		for _, j := range both[from:end[i]] {
			if seenBy[j] != i+1 {
				seenBy[j], g.Adjacent = i+1, append(g.Adjacent, j)
			}
		}
		from, g.Start[i+1] = end[i], len(g.Adjacent)
	}
	return g
}
