package toolchain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A program that uses only what the worker holds is linked thinly.
func Example() {
	ctx := context.Background()
	in, err := toolchain.Install(ctx, "", func(string) {})
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	ws, err := in.NewWorkspace(".")
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()

	program := toolchain.Program{Source: `package main; import "fmt"; func main() {}; func Run() { fmt.Println() }`,
		Imports: []string{"fmt"}}
	link := ws.Links(program)[0]
	fmt.Println(link, ws.Build(ctx, program, link))
	// Output: thin <nil>
}
