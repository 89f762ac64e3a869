package gpu

import (
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A Function is a program without indices, with the layout of its arguments and its result.
type Function struct {
	*ir.Program
	Sizes   []int                                     // of the result, and of each argument
	Offsets []int                                     // of the program's results, within the result
	Place   func(in *ir.Input) (argument, offset int) // of an input
}

// Header returns a template of C++ for each name, which has the code of the instance whose sizes its types have.
func Header(names []string, instances map[string][]Function) string {
	type instance struct {
		Sizes  string
		Inputs []string
		Tables []string
		Body   string
	}
	type function struct {
		Name      string
		Arguments []int
		Instances []instance
	}
	var all []function
	for _, name := range names {
		f := function{Name: name, Arguments: instances[name][0].Sizes[1:]}
		for _, in := range instances[name] {
			sizes := []string{fmt.Sprintf("sizeof(R) == %d", in.Sizes[0])}
			for k, size := range in.Sizes[1:] {
				sizes = append(sizes, fmt.Sprintf("sizeof(A%d) == %d", k, size))
			}
			f.Instances = append(f.Instances, instance{strings.Join(sizes, " && "), inputs(in.Program), tables(in.Program), in.body()})
		}
		all = append(all, f)
	}
	return filled("header.cuh.tmpl", all)
}

func (f Function) body() string {
	var w writer
	for _, in := range f.Inputs {
		argument, offset := f.Place(in)
		w.line("memcpy(&in.at%d, (const char *)&arg%d + %d, %d);", in.Offset, argument, offset, in.Size)
	}
	w.WriteString(style{fused: findFused(f.Program), guest: true, alone: true}.body(f.Program, nil, 1))
	for i, result := range f.Results {
		w.line("field<%v>(result, %d) = %s;", result.Kind, f.Offsets[i], value(result))
	}
	// Within a template, NVRTC follows the constants behind each constant anew, which can take hours.
	return strings.ReplaceAll(w.String(), "  const ", "  ")
}
