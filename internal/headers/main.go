// Command headers writes the parts of the headers for CUDA C++ that come from Go, below the folder
// kernels/include that it is given. make generate runs it.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/kernels/jit"
)

// headers has the functions of each file.
var headers = map[string]func() []jit.Export{
	"philox/philox_gen.cuh": philoxExports,
	"mat3/su3_gen.cuh":      su3Exports,
}

func export(name string, instances ...any) jit.Export {
	return jit.Export{Name: name, Instances: instances}
}

func generate(file string) (string, error) {
	text, err := jit.Header(headers[file]()...)
	return "// Code generated from Go by internal/headers. DO NOT EDIT.\n" + text, err
}

func main() {
	log.SetFlags(0)
	for file := range headers {
		text, err := generate(file)
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], file), []byte(text), 0o644)
		}
		if err != nil {
			log.Fatal(file, ": ", err)
		}
	}
}
