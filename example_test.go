package gopherlab_test

import (
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab"
)

func Example() {
	text, err := gopherlab.Source.ReadFile("go.mod")
	first, _, _ := strings.Cut(string(text), "\n")
	fmt.Println(first, err)
	// Output: module github.com/gopherlab/gopherlab <nil>
}
