package jit

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/gpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// An Export is translated functions that CUDA C++ knows by one name. They capture nothing, take values
// that are numbers alone, return one such value, and differ in the sizes of these.
type Export struct {
	Name      string
	Instances []any
}

// Header returns CUDA C++ in which go::name<Result>(arguments…) calls an export. The types of C++ need
// only have the layout of Go's. Where the Go function would panic, the kernel traps.
func Header(exports ...Export) (string, error) {
	var names []string
	instances := map[string][]gpu.Function{}
	for _, e := range exports {
		names = append(names, e.Name)
		for _, f := range e.Instances {
			function, err := deviceFunction(f)
			if err != nil {
				return "", fmt.Errorf("%s: %w", e.Name, err)
			}
			instances[e.Name] = append(instances[e.Name], function)
		}
	}
	return gpu.Header(names, instances), nil
}

func deviceFunction(f any) (function gpu.Function, err error) {
	closure, t := reflectedClosure(f), reflect.TypeOf(f)
	k, err := expand.Function(unsafe.Pointer(&closure), t)
	if err != nil {
		return function, err
	}
	for _, in := range k.Inputs {
		if from, ok := in.Source.(expand.Bytes); !ok || from.Step >= 0 {
			return function, fmt.Errorf("a %v that captures a variable", t)
		}
	}
	fields, err := device.FieldsOf(t.Out(0))
	for _, field := range fields {
		if function.Offsets = append(function.Offsets, field.Offset); field.Kind >= reflect.Complex64 {
			function.Offsets = append(function.Offsets, field.Offset+field.Size/2)
		}
	}
	function.Program, function.Sizes = &k.Program, []int{int(t.Out(0).Size())}
	for in := range t.Ins() {
		function.Sizes = append(function.Sizes, int(in.Size()))
	}
	function.Place = func(in *ir.Input) (argument, offset int) {
		from := in.Source.(expand.Bytes)
		return expand.ArgumentStep(from.Step), int(from.Offset)
	}
	return function, err
}
