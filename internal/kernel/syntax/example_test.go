package syntax_test

import (
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

func ExampleSplit() {
	cell := syntax.Split("%cd data\nx := twice(2)\nfunc twice(n int) int { return 2 * n }", func(string) bool { return false })
	fmt.Println(cell.Leading[0].Name, cell.Leading[0].Args)
	fmt.Println(cell.Decls[0].Text)
	fmt.Println(strings.TrimSpace(cell.Body))
	// Output:
	// %cd data
	// func twice(n int) int { return 2 * n }
	// x := twice(2)
}
