package tensor

// Multiply is a dense product on one core. For each r < runs it sets the rows×8 block r
// of to to m, which is rows×depth, times the depth×8 block r of from. No size is 0.
func Multiply(to [][8]float64, m []float64, from [][8]float64, rows, depth, runs int) {
	contract(to, from, &matrix[float64]{rows: rows, cols: depth, values: m[:rows*depth]}, 1, runs)
}
