// Package jit runs kernels that are written in Go.
package jit

import "errors"

func (l *Loop) launch(*reducer) bool { return false }

// Check returns why f cannot be called in a translated kernel, or nil.
func Check(any) error { return errors.New("the function has not been translated") }
