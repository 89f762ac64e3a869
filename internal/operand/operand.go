// Package operand checks the arguments of the library's operations, and panics
// on misuse with the operation's name and both sizes or devices.
package operand

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
)

// Check panics unless the argument called name of the operation op has n
// entries, is on dev, and has not been freed.
func Check[E any](op, name string, a device.Array[E], dev *device.Device, n int) {
	switch {
	case a.Freed():
		panic(fmt.Sprintf("%s: %s has been freed", op, name))
	case a.Len() != n:
		panic(fmt.Sprintf("%s: %s has length %d, but %d is needed", op, name, a.Len(), n))
	case a.Device() != dev:
		panic(fmt.Sprintf("%s: %s is on %v, but the other operands are on %v", op, name, a.Device(), dev))
	}
}
