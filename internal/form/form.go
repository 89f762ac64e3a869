// Package form is the small language in which a program carries its kernels.
// Package translate writes it from Go, when the program is built, and package jit
// reads it when a kernel is first launched and the values that it captures are known.
//
// A form is a JSON array that begins with its name. A unit is a list of functions,
// of which the first is the entry. Variables, temporaries and type parameters are
// numbered slots, which a function shares with the literals within it.
//
//	func name signature slots [parameter…] [[result type]…] [statement…]
//
// Type parameters come first among the parameters, then any receiver. Statements:
//
//	at position                    where the statements that follow were written
//	let slot value                 a new variable
//	temp slot value                a value that does not change
//	set [place…] [value…]          all values are computed first; a place may be null
//	call slot function value…      the slot gets the tuple of the results
//	if condition [then…] [else…]
//	block label [statement…]       label 0 is the function's body
//	break label
//	loop label [slot…] indexes [head…] condition [body…] [post…]
//	                               label ends it; each turn has its own copy of the slots;
//	                               indexes says that unrolling may make array indices constant
//	panic format value…
//
// Expressions call nothing. Those that have an address are places too:
//
//	var slot | outer k             outer is the k-th variable that the unit captures
//	field x i | index x i | deref x | addr x | new x | slice x low high max
//	const type real imag | zero type | compose type [i value]… | conv type x
//	unary operator x | binary operator x y | isnil x | sizeof type | sametype type type
//	len x | cap x | real x | imag x | complex x y | min x y | max x y
//	closure func | function name signature type… | method type name | bind function receiver
//	builtin name subject           one of [Builtins]; subject names a grid in messages
//	global name                    the result of the unit's function of that name
//
// Types: a basic type's name; struct type…; array length type; ref, for pointers and
// functions; slice; opaque; var slot and outertype k, for type parameters; and
// named name isPointer type argument…, for a type argument whose methods may be called.
// An error is a bool that says whether there is one.
package form

import (
	"encoding/json"
	"strings"
)

// A Form is a name followed by strings, numbers, bools, nil, forms and lists.
type Form = []any

// New returns a form.
func New(name string, parts ...any) Form { return append(Form{name}, parts...) }

// Name returns what kind of form f is.
func Name(f any) string { return f.(Form)[0].(string) }

// Int returns a number of a form that has been read.
func Int(part any) int { return int(part.(float64)) }

// List returns a list of a form, or the parts of a form within it. null is the empty list.
func List(part any) []any {
	list, _ := part.([]any)
	return list
}

// The parts of a func form.
const (
	FuncName = iota + 1
	FuncSignature
	FuncSlots
	FuncParameters
	FuncResults
	FuncBody
)

// Refused names the only form of a unit that cannot be a kernel. It has a position and a reason.
const Refused = "refused"

// Write returns the text of a unit, which can stand between back quotes.
func Write(unit []any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(unit); err != nil {
		panic(err)
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "`", `\u0060`)
}

// Read is the inverse of [Write].
func Read(text string) (unit []any, err error) {
	err = json.Unmarshal([]byte(text), &unit)
	return unit, err
}

// Builtins are the functions that devices compute in their own way. Those of
// package math map to their name in C. All others are translated from their source.
var Builtins = map[string]string{
	"math.Abs": "fabs", "math.Sqrt": "sqrt", "math.Cbrt": "cbrt", "math.FMA": "fma",
	"math.Floor": "floor", "math.Ceil": "ceil", "math.Trunc": "trunc", "math.RoundToEven": "rint", "math.Round": "",
	"math.Mod": "fmod", "math.Remainder": "remainder",
	"math.Exp": "exp", "math.Exp2": "exp2", "math.Expm1": "expm1", "math.Pow": "pow",
	"math.Log": "log", "math.Log1p": "log1p",
	"math.Sin": "sin", "math.Cos": "cos", "math.Tan": "tan", "math.Sincos": "",
	"math.Asin": "asin", "math.Acos": "acos", "math.Atan": "atan", "math.Atan2": "atan2",
	"math.Sinh": "sinh", "math.Cosh": "cosh", "math.Tanh": "tanh",
	"math.Asinh": "asinh", "math.Acosh": "acosh", "math.Atanh": "atanh",
	"math.Erf": "erf", "math.Erfc": "erfc", "math.Gamma": "tgamma",
	"math.J0": "j0", "math.J1": "j1", "math.Y0": "y0", "math.Y1": "y1",
	"math.Float64bits": "", "math.Float64frombits": "", "math.Float32bits": "", "math.Float32frombits": "",
	"ops.At": "", "ops.Wrap": "", "ops.Set": "", "ops.Len": "", "ops.Dims": "", "ops.Vector": "",
	ArrayData: "", OnGPU: "", InRange: "", Whole: "", Heavy: "", Roomy: "",
}

// ArrayData is the method through which the library's own kernels reach a device's memory.
const ArrayData = "github.com/gopherlab/gopherlab/internal/device.Array.Data"

// The builtins of package inkernel. Its functions whose keys begin with FromSource call package math as plain Go.
const (
	inKernel   = "github.com/gopherlab/gopherlab/internal/inkernel."
	OnGPU      = inKernel + "OnGPU"
	InRange    = inKernel + "InRange"
	Whole      = inKernel + "Whole"
	Heavy      = inKernel + "Heavy"
	Roomy      = inKernel + "Roomy"
	FromSource = inKernel + "source"
)
