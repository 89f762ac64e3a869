// Package spalg adds, multiplies, transposes and assembles sparse matrices.
// Sums are taken in an order that depends on the matrices alone, and no step
// is slower for a few very long rows than for many short ones.
package spalg
