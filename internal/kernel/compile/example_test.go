package compile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/assist"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// Each cell leads from one state to the next, unless it does not compile.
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

	state := compile.New(ws)
	for i, code := range []string{"h := 0.5", "n := len(h)"} {
		if plan, err := state.Plan(ctx, syntax.Split(code, state.Defines), i+1); err != nil {
			fmt.Println(err)
		} else {
			state = plan.Next
		}
	}
	fmt.Print(assist.Summary(state.Checked))
	// Output:
	// cell 2, line 1: invalid argument: h (variable of type float64) for built-in len
	// h  var  float64
}
