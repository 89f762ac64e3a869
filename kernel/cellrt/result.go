package cellrt

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

// Result shows the values of a cell's last expression. Of several, those that
// are more than text are shown on their own, and the rest on one line.
func Result(values ...any) {
	value := values[0]
	if len(values) > 1 {
		var texts []string
		for _, v := range values {
			if d := display.Render(v); len(d.Data) > 1 {
				display.Show(d)
			} else {
				texts = append(texts, fmt.Sprint(d.Data[display.MIMETypeText]))
			}
		}
		if len(texts) == 0 {
			return
		}
		value = strings.Join(texts, " ")
	}
	if !wire.Connected() {
		display.Show(value)
		return
	}
	bundle, err := wire.BundleOf(value)
	if err != nil {
		panic(err)
	}
	r := Current()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done.Result = bundle
}

func warn(text string) {
	if !wire.Connected() {
		fmt.Fprintln(os.Stderr, text)
	}
	wire.Post(wire.Event{Warning: &wire.Warning{Text: text, Stack: stack()}})
}

// A cell takes most of its constants as arguments, so that it need not be
// compiled again when one of them is edited. The compiler has checked them.

func literal(i int) string { return string(Current().request.Literals[i]) }

// String returns the cell's constant number i.
func String(i int) string { return literal(i) }

// Bool returns the cell's constant number i.
func Bool(i int) bool { return literal(i) == "true" }

// Bits returns the cell's integer constant number i, in two's complement.
func Bits(i int) uint64 {
	bits, _ := strconv.ParseUint(literal(i), 10, 64)
	return bits
}

// Float returns the cell's constant number i.
func Float(i int) float64 {
	x, _ := strconv.ParseFloat(literal(i), 64)
	return x
}
