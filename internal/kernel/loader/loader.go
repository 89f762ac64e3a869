// Package loader loads compiled cells into the worker.
//
// Go compares types and interface values by the addresses of their descriptors.
// The dynamic loader unites those that are compiled in, but the runtime also
// makes descriptors as it goes, and package plugin lets a later plugin bring a
// second one for the same thing. So before any of a cell's code runs, its
// references are pointed at the descriptors that are in use already.
package loader

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"plugin"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// loaded holds each plugin's entry point, since its file may leave the cache.
var loaded sync.Map

// Open loads a plugin, initialises the packages that are new in it, and returns
// its function Run.
func Open(path string) (func(), error) {
	if run, ok := loaded.Load(path); ok {
		return run.(func()), nil
	}
	m, err := mapIn(path)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(m.adoptTypes(), m.adoptMethodTables()); err != nil {
		panic(fatal{fmt.Errorf("loading a cell: %w", err)})
	}
	p, err := initialise(path)
	if err != nil {
		return nil, err
	}
	run, err := p.Lookup("Run")
	if err != nil {
		return nil, err
	}
	loaded.Store(path, run)
	return run.(func()), nil
}

// A fatal is a fault after which the worker cannot go on.
type fatal struct{ error }

// Fatal marks the error as such.
func (fatal) Fatal() bool { return true }

// initialise runs the init functions. The runtime cannot run one a second time,
// so after a panic the package would stay half made.
func initialise(path string) (*plugin.Plugin, error) {
	defer func() {
		if value := recover(); value != nil {
			panic(fatal{fmt.Errorf("an imported package panicked as it was initialised: %v", value)})
		}
	}()
	return plugin.Open(path)
}

// A module is a plugin that is in memory, but that the runtime does not use yet.
type module struct {
	base     unsafe.Pointer
	size     uintptr
	readOnly []byte // the pages that were writable only while it was relocated

	types, tables []*unsafe.Pointer // its references to types and to method tables
}

func mapIn(path string) (*module, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	entry := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == entryName(path) })
	section := file.Section(".rela.dyn")
	if entry < 0 || section == nil {
		return nil, fmt.Errorf("%s is not a compiled cell", path)
	}
	relocations, err := section.Data()
	if err != nil {
		return nil, err
	}
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}
	run, err := address(handle, entryName(path))
	if err != nil {
		panic(fatal{err})
	}
	m := &module{base: unsafe.Add(run, -int(symbols[entry].Value))}
	m.measure(file.Progs)
	m.findReferences(relocations, symbols)
	return m, nil
}

// entryName returns the symbol of a plugin's Run. A plugin is named as its file.
func entryName(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".so") + ".Run"
}

// address returns where a symbol is.
func address(handle uintptr, name string) (unsafe.Pointer, error) {
	at, err := purego.Dlsym(handle, name)
	return *(*unsafe.Pointer)(unsafe.Pointer(&at)), err
}

func (m *module) measure(segments []*elf.Prog) {
	page := uint64(os.Getpagesize())
	for _, s := range segments {
		m.size = max(m.size, uintptr(s.Vaddr+s.Memsz))
		if s.Type == elf.PT_GNU_RELRO { // the dynamic loader rounds both ends down
			from, to := s.Vaddr/page*page, (s.Vaddr+s.Memsz)/page*page
			m.readOnly = unsafe.Slice((*byte)(unsafe.Add(m.base, from)), to-from)
		}
	}
}

func (m *module) findReferences(relocations []byte, symbols []elf.Symbol) {
	le := binary.LittleEndian
	for r := range slices.Chunk(relocations, int(unsafe.Sizeof(elf.Rela64{}))) {
		offset, symbol, addend := le.Uint64(r), elf.R_SYM64(le.Uint64(r[8:])), le.Uint64(r[16:])
		if symbol == 0 || addend != 0 {
			continue
		}
		reference := (*unsafe.Pointer)(unsafe.Add(m.base, offset))
		switch name := symbols[symbol-1].Name; {
		case strings.HasPrefix(name, "go:itab."):
			m.tables = append(m.tables, reference)
		case strings.HasPrefix(name, "type:") && !strings.HasPrefix(name, "type:."):
			m.types = append(m.types, reference)
		}
	}
}

func (m *module) holds(p unsafe.Pointer) bool { return uintptr(p)-uintptr(m.base) < m.size }

// redirect points each reference at what replace returns for its target.
func (m *module) redirect(references []*unsafe.Pointer, replace func(unsafe.Pointer) unsafe.Pointer) error {
	targets, writable := map[unsafe.Pointer]unsafe.Pointer{}, false
	for _, r := range references {
		if targets[*r] == nil {
			targets[*r] = replace(*r)
		}
		if targets[*r] == *r {
			continue
		}
		if !writable {
			if err := unix.Mprotect(m.readOnly, unix.PROT_READ|unix.PROT_WRITE); err != nil {
				return err
			}
			writable = true
		}
		*r = targets[*r]
	}
	if !writable {
		return nil
	}
	return unix.Mprotect(m.readOnly, unix.PROT_READ)
}
