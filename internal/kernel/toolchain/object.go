package toolchain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Mark starts the suffix by which generated code tells apart the successive
// definitions of one name. It is a letter, so that it is legal in identifiers.
const Mark = "ǂ"

var suffix = regexp.MustCompile(Mark + `[0-9a-z]*`)

// Unmark returns s with the names that the user wrote.
func Unmark(s string) string { return suffix.ReplaceAllString(s, "") }

// An object is a compiled cell, in the format of cmd/internal/goobj, which
// has been the same since Go 1.20.
type object struct {
	header []byte // the text before the magic
	body   []byte
}

const (
	objectMagic  = "\x00go120ld"
	archiveBytes = 68 // before the only member of an archive
	blocksAt     = 20 // after the magic, the fingerprint and the flags

	blockDefs       = 3
	blockNamedDefs  = 6
	blockRefs       = 7
	blockRefFlags   = 8
	blockRelocIndex = 11
	blockDataIndex  = 13
	blockRelocs     = 14
	blockData       = 16

	symbolBytes       = 21
	symbolABI         = 8
	symbolKind        = 10
	symbolFlags       = 11
	kindText          = 1
	flagReflectMethod = 1 << 5

	relocBytes   = 23
	relocSize    = 4
	relocKind    = 5
	relocPackage = 15
	relocSymbol  = 19
	byName       = 1<<31 - 1 // in place of a package
	callOnAMD64  = 7
	callOnARM64  = 9

	assembly = ".abi0" // ends the names of functions that are written in assembly

	initDone = 2 // the state of a package's initialisation once it has run
)

var le = binary.LittleEndian

func parseObject(archive []byte) (*object, error) {
	at := bytes.Index(archive, []byte(objectMagic))
	if at < archiveBytes {
		return nil, errors.New("this version of Go writes object files that Gopherlab does not know: update Gopherlab")
	}
	return &object{archive[archiveBytes:at], bytes.Clone(archive[at:])}, nil
}

func (o *object) bytes() []byte { return append(bytes.Clone(o.header), o.body...) }

func (o *object) word(at int) int { return int(le.Uint32(o.body[at:])) }
func (o *object) block(n int) int { return o.word(blocksAt + 4*n) }

// symbols yields the position and name of each symbol in a range of blocks.
func (o *object) symbols(from, to int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := o.block(from); at < o.block(to); at += symbolBytes {
			if !yield(at, o.name(at)) {
				return
			}
		}
	}
}

func (o *object) name(at int) string { return string(o.body[o.word(at+4):][:o.word(at)]) }

func (o *object) rename(at int, name string) {
	le.PutUint32(o.body[at:], uint32(len(name)))
	le.PutUint32(o.body[at+4:], uint32(len(o.body)))
	o.body = append(o.body, name...)
}

// share returns a symbol's part of a block whose entries have the given size.
func (o *object) share(at, indexBlock, block, size int) []byte {
	index := o.block(indexBlock) + 4*((at-o.block(blockDefs))/symbolBytes)
	return o.body[o.block(block):][size*o.word(index) : size*o.word(index+4)]
}

func (o *object) data(at int) []byte { return o.share(at, blockDataIndex, blockData, 1) }

func (o *object) relocs(at int) []byte { return o.share(at, blockRelocIndex, blockRelocs, relocBytes) }

// becomePlugin turns package main into the root of the plugin of that name.
// Every cell is compiled as package main, which is what lets one cell use the
// lower-case fields and methods of another, but a process accepts each plugin
// name only once.
func (o *object) becomePlugin(name string, link Link) {
	for at, symbol := range o.symbols(blockDefs, blockRefs) {
		switch {
		case symbol == "main.Run":
			o.rename(at, name+".Run")
			o.body[at+symbolFlags] |= flagReflectMethod // keeps every method, for later cells
		case symbol == "main..inittask" && link == Full:
			// Imports are initialised. The cell's own initialisers only give
			// types to variables and must not run.
			o.rename(at, name+"..inittask")
			le.PutUint32(o.data(at), initDone)
		case strings.HasPrefix(symbol, "type:.namedata.") && strings.Contains(symbol, Mark):
			unmarkName(o.data(at))
		}
	}
}

// unmarkName shortens in place a name that reflection reports: a flag byte,
// then a string with its length. What follows, such as a tag, moves up.
func unmarkName(data []byte) {
	size, n := binary.Uvarint(data[1:])
	end := 1 + n + int(size)
	name := Unmark(string(data[1+n : end]))
	short := append(binary.AppendUvarint(nil, uint64(len(name))), name...)
	copy(data[1:], append(short, data[end:]...))
}

// outside yields, for each of a symbol's relocations that refers to something
// which the object does not define, the relocation and that thing's position.
func (o *object) outside(at int) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		for reloc := range slices.Chunk(o.relocs(at), relocBytes) {
			target := o.block(blockNamedDefs) + symbolBytes*int(le.Uint32(reloc[relocSymbol:]))
			if le.Uint32(reloc[relocPackage:]) == byName && target >= o.block(blockRefs) && !yield(reloc, target) {
				return
			}
		}
	}
}

// imports lists the symbols that the object takes from the worker, after giving
// them the names that they have there. If lean, they include the instances of the
// library's generics, which the object then no longer defines.
func (o *object) imports(lean bool) (names []string) {
	borrowed := map[string]bool{} // types whose methods another package has compiled
	for at, name := range o.symbols(blockDefs, blockRefs) {
		for reloc, target := range o.outside(at) {
			kind, symbol := le.Uint16(reloc[relocKind:]), o.name(target)
			isCall := kind == callOnAMD64 || kind == callOnARM64
			if isCall && le.Uint16(o.body[target+symbolABI:]) == 0 && !strings.HasSuffix(symbol, assembly) {
				o.rename(target, symbol+assembly)
			} else if t, isType := typeOf(name); isType && reloc[relocSize] == 4 &&
				!strings.HasPrefix(symbol, "type:") {
				borrowed[t] = true
			}
		}
	}
	for at, name := range o.symbols(blockRefs, blockRefFlags) {
		// The linker has to recognise deferreturn, so that one keeps its ABI.
		if name != "" && !strings.HasPrefix(name, "go:info.") && name != "runtime.deferreturn" {
			le.PutUint16(o.body[at+symbolABI:], 0)
			names = append(names, name)
		}
	}
	for at, name := range o.symbols(blockDefs, blockRefs) {
		if t, isType := typeOf(name); isType && borrowed[t] || lean && isLibrary(t) && !auxiliary.MatchString(name) {
			clear(o.body[at+symbolABI : at+symbolFlags+1]) // its ABI, kind and flags
			clear(o.relocs(at))
			names = append(names, name)
		}
	}
	return names
}

// typeOf returns T for the descriptor of T or *T, and any other symbol as it is.
func typeOf(symbol string) (t string, isType bool) {
	t, isType = strings.CutPrefix(symbol, "type:")
	return strings.TrimPrefix(t, "*"), isType && !strings.HasPrefix(t, ".")
}

// auxiliary matches what belongs to a function without being one of the source.
var auxiliary = regexp.MustCompile(`(\.(func|deferwrap|gowrap|jump|stmp_|arginfo)[\d.]+|-range\d+|-fm|·f|` +
	`\.argliveinfo|\.stkobj|\.opendefer|\.args_stackmap|\.wrapinfo)$`)
