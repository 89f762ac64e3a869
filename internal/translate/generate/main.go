// Command generate renews the translations of the library's own kernels, in the
// packages that it is given. make generate runs it.
package main

import (
	"context"
	"log"
	"os"

	"github.com/gopherlab/gopherlab/internal/translate/rewrite"
)

func main() {
	log.SetFlags(0)
	files, err := rewrite.Library(context.Background(), rewrite.Job{Patterns: os.Args[1:], Tests: true})
	if err == nil {
		err = files.Write()
	}
	if err != nil {
		log.Fatal(err)
	}
}
