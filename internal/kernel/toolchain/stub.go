package toolchain

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"
)

// stubName is the stub's file name. A cell that is linked against it expects
// a version string under that name, which the worker defines.
const stubName = "worker"

// trampoline is assembled into every cell that is linked against the stub. The
// linker takes for granted that a plugin holds the function that registers it,
// but does not follow that function's references. It does follow those of the
// second, which nothing calls. 516 is NOSPLIT|NOFRAME.
const trampoline = `
TEXT runtime·addmoduledata(SB), 516, $0
	JMP runtime·addmoduledata·abi0(SB)
TEXT runtime·unreachableMethod(SB), 516, $0
	JMP runtime·addmoduledata·abi0(SB)
`

// linkerImports are the symbols that the Go linker looks up by itself.
var linkerImports = map[string]elf.SymType{
	"runtime.addmoduledata.abi0":            elf.STT_OBJECT,
	"runtime.mapinitnoop.abiinternal":       elf.STT_FUNC,
	"runtime.unreachableMethod.abiinternal": elf.STT_FUNC,
	"runtime.deferreturn.abiinternal":       elf.STT_FUNC,
	"runtime.lastmoduledatap":               elf.STT_OBJECT,
	"go:link.abihash." + stubName:           elf.STT_OBJECT,
}

// The linker reads the descriptors of a few types: of the first only the size,
// for which a bound will do, and of the others only that they hold no pointer.
// One descriptor serves them all.
var (
	describedTypes = []string{"type:runtime.moduledata", "type:bool", "type:int"}
	descriptor     = [2]uint64{2048, 0}
)

// withWorkerNames cuts the suffix off the functions that the linker has found
// by it. In the worker they have none.
func withWorkerNames(linked []byte) []byte {
	for name := range linkerImports {
		if plain, ok := strings.CutSuffix(name, ".abiinternal"); ok {
			linked = bytes.ReplaceAll(linked, []byte(name+"\x00"), []byte(plain+"\x00abiinternal\x00"))
		}
	}
	return linked
}

// stubLibrary returns a shared library that holds nothing but the given
// names. Linking against it makes the Go linker leave them to the dynamic
// loader, which finds them in the worker. Reading the worker's own symbol
// table instead would take longer than all the rest of the link.
func stubLibrary(names []string) []byte {
	const (
		headerBytes, sectionBytes, sections = 64, 64, 5
		dataAt                              = headerBytes + sections*sectionBytes
		dataBytes                           = uint64(8 * len(descriptor))
		textAt                              = dataAt + dataBytes
	)
	text, symbols := []byte{0}, []elf.Sym64{{}}
	add := func(name string, kind elf.SymType, section uint16, size uint64) {
		symbols = append(symbols, elf.Sym64{Name: uint32(len(text)), Info: elf.ST_INFO(elf.STB_GLOBAL, kind),
			Shndx: section, Size: size})
		text = append(append(text, name...), 0)
	}
	for _, name := range names {
		add(name, elf.STT_OBJECT, 0, 0)
	}
	for name, kind := range linkerImports {
		add(name, kind, 0, 0)
	}
	for _, name := range describedTypes {
		add(name, elf.STT_OBJECT, 4, dataBytes)
	}
	header := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB),
			byte(elf.EV_CURRENT)},
		Type:    uint16(elf.ET_DYN),
		Version: uint32(elf.EV_CURRENT),
		Shoff:   headerBytes, Ehsize: headerBytes, Shentsize: sectionBytes, Shnum: sections, Shstrndx: 1,
	}
	table := [sections]elf.Section64{
		1: {Type: uint32(elf.SHT_STRTAB), Off: textAt, Size: uint64(len(text))},
		2: {Type: uint32(elf.SHT_DYNSYM), Off: textAt + uint64(len(text)),
			Size: uint64(len(symbols) * elf.Sym64Size), Link: 1},
		3: {Type: uint32(elf.SHT_RELA)}, //nolint:misspell // relocations with addends
		4: {Type: uint32(elf.SHT_PROGBITS), Off: dataAt, Size: dataBytes},
	}
	var file bytes.Buffer
	for _, part := range []any{header, table, descriptor, text, symbols} {
		_ = binary.Write(&file, le, part) // a buffer takes any value of fixed size
	}
	return file.Bytes()
}
