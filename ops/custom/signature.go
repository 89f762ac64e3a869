package custom

import (
	_ "embed" // for signature.cuh
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/ops"
)

// A Stream is a kernel's philox::Stream, which a generator's Reserve returns.
type Stream = philox.Stream

// An Array is memory for a kernel's pointer to integers or booleans. The zero Array is a null pointer.
type Array[E any] struct{ data device.Array[E] }

// Download returns a copy of the elements.
func (a Array[E]) Download() []E { return a.data.Download() }

// Free releases the memory at once. It is optional.
func (a Array[E]) Free() { a.data.Free() }

func (a Array[E]) memory() memory { return a.data }

// Element is a type of which kernels can take an [Array].
type Element interface {
	bool | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// ArrayOf returns a copy of s on the default device.
func ArrayOf[E Element](s []E) Array[E] { return Array[E]{device.Upload(ops.Default(), s)} }

// A parameter says how Go passes a C type. For a type that it cannot, it is zero.
type parameter struct {
	goType reflect.Type
	stored reflect.Type // what the kernel receives; nil for a pointer
	format string       // of goType in generated source, given the name of element
	// element is the name of the type, or of what it points at.
	element string
}

// pointer is added to the code of a type for a pointer to it.
const pointer = 100

// numbers has the types of C from code 1 on, each with the function that says how Go passes it.
var numbers = []struct {
	inC string
	add func(all map[int]parameter, code int)
}{
	{"float", addScalar[float32]}, {"double", addScalar[float64]},
	{"float2", addScalar[complex64]}, {"double2", addScalar[complex128]},
	{"bool", addElement[bool, bool]}, {"char", addElement[int, int8]}, {"signed char", addElement[int, int8]},
	{"short", addElement[int, int16]}, {"int", addElement[int, int32]},
	{"long", addElement[int, int64]}, {"long long", addElement[int, int64]},
	{"unsigned char", addElement[uint8, uint8]}, {"unsigned short", addElement[uint16, uint16]},
	{"unsigned", addElement[uint32, uint32]}, {"unsigned long long", addElement[uint64, uint64]},
	{"unsigned long", addElement[int, uint64]}, // size_t
}

const streamCode = 99 // as in signature.cuh

// parameters has the types by their codes.
var parameters = func() map[int]parameter {
	all := map[int]parameter{streamCode: {reflect.TypeFor[Stream](), reflect.TypeFor[Stream](), "%s", "_custom.Stream"}}
	for i, n := range numbers {
		n.add(all, i+1)
	}
	return all
}()

func addScalar[T ops.Scalar](all map[int]parameter, code int) {
	t := reflect.TypeFor[T]()
	all[code] = parameter{t, t, "%s", t.Name()}
	all[pointer+code] = parameter{reflect.TypeFor[*ops.Vector[T]](), nil, "*_ops.Vector[%s]", t.Name()}
}

func addElement[Passed any, E Element](all map[int]parameter, code int) {
	passed, stored := reflect.TypeFor[Passed](), reflect.TypeFor[E]()
	all[code] = parameter{passed, stored, "%s", passed.Name()}
	all[pointer+code] = parameter{reflect.TypeFor[Array[E]](), nil, "_custom.Array[%s]", stored.Name()}
}

//go:embed signature.cuh
var signatureText string

var signatureHeader = func() string {
	codes := ""
	for i, n := range numbers {
		codes += fmt.Sprintf("template <> struct Code_<%s> { static constexpr int is_ = %d; };\n", n.inC, i+1)
	}
	return strings.Replace(signatureText, "// signature.go adds the codes of numbers here.\n", codes, 1)
}()

var mangledCode = regexp.MustCompile(`Li(\d+)E`)

// inspect compiles the source with the named kernels, and records their
// signatures.
func (m *Module) inspect(names ...string) (warnings []Message, err error) {
	source := m.source
	var wanted []string
	for _, name := range names {
		wanted = append(wanted, "gopherlab::signature<decltype(&"+name+")>", name)
		source = m.source + "\n\n#line 1 \"signature.cuh\"\n" + signatureHeader
	}
	binary, err := m.compile(source, wanted...)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		signature := []parameter{}
		for _, match := range mangledCode.FindAllStringSubmatch(binary.Symbols[2*i], -1) {
			code, _ := strconv.Atoi(match[1])
			signature = append(signature, parameters[code])
		}
		m.signatures[name] = signature
	}
	return messages(binary.Log, "warning"), nil
}

// signature returns the parameters of a kernel, all of which Go can pass.
func (m *Module) signature(name string) ([]parameter, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.signatures[name] == nil {
		if _, err := m.inspect(name); err != nil {
			return nil, fmt.Errorf("no kernel %s can be made from the source: %w", name, err)
		}
	}
	for i, p := range m.signatures[name] {
		if p.goType == nil {
			return nil, fmt.Errorf("parameter %d of %s has a type that Go cannot pass; use numbers, pointers to them, or a philox::Stream", i+1, name)
		}
	}
	return m.signatures[name], nil
}
