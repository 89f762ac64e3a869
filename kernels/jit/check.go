package jit

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
)

type checkKey struct {
	code *byte
	t    reflect.Type
}

// passed has, for a checkKey, the capture of the last such function that was found to be a kernel.
var passed sync.Map

// Check returns why the function f cannot be called in a translated kernel, or nil.
func Check(f any) error {
	if t := reflect.TypeOf(f); t == nil || t.Kind() != reflect.Func || reflect.ValueOf(f).IsNil() {
		return fmt.Errorf("%v is no function", f)
	}
	closure := reflectedClosure(f)
	key := checkKey{unsafe.StringData(expand.CodeOf(closure)), reflect.TypeOf(f)}
	if known, ok := passed.Load(key); ok && known.(*expand.Capture).Follow(unsafe.Pointer(&closure), new(expand.Found)) {
		return nil
	}
	capture, err := expand.Try(unsafe.Pointer(&closure), key.t)
	if err == nil {
		passed.Store(key, capture)
	}
	if _, unmarked := errors.AsType[*expand.Unmarked](err); unmarked {
		return fmt.Errorf("%w: %s", err, missingStep)
	}
	return located(err)
}
