// Package spalg adds, multiplies, transposes and assembles sparse matrices.
// Sums are taken in an order that depends on the matrices alone. On a GPU a
// very long row is shared out like many short ones.
package spalg
