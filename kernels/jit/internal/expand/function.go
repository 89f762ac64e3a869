package expand

import (
	"reflect"
	"unsafe"
)

// Function expands the function at an address for a GPU, to be called from CUDA C++. The inputs for argument k
// are [Bytes] of the step [ArgumentStep] k, and the results are the numbers of what it returns, unchanged.
func Function(function unsafe.Pointer, t reflect.Type) (*Kernel, error) {
	k := &Kernel{returns: true}
	return k, k.expand(function, t, Target{GPU: true}, func(x *expander) (arguments []value) {
		for i := range t.NumIn() {
			arguments = append(arguments, x.loadHost(host{Address: Address{Step: ArgumentStep(i)}, t: t.In(i)}))
		}
		return arguments
	})
}

// ArgumentStep turns the number of an argument into a step that no capture has, and back.
func ArgumentStep(k int) int { return -1 - k }
