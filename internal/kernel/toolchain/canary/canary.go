// Package canary stands for a package that the worker lacks, in the check of the
// toolchain that the one-off build ends with.
package canary

// Table is large enough for the linker to leave it out where it is not used.
var Table = map[int]string{
	1: "H", 2: "He", 3: "Li", 4: "Be", 5: "B", 6: "C", 7: "N", 8: "O", 9: "F", 10: "Ne", 11: "Na", 12: "Mg",
}

// Starts counts how often the package has been initialised.
var Starts int

func init() { Starts++ }
