package loader

import "unsafe"

// A methodTable is the runtime's itab: the first word of an interface value, and
// what is compared when two such values are.
type methodTable struct {
	iface, concrete unsafe.Pointer
	hash            uint32 // of the concrete type, for type switches; 0 if the runtime made the table
	firstMethod     uintptr
}

// getitab returns the table in use for an interface and a type, and makes it if
// there is none. Go promises to keep this function.
//
//go:linkname getitab runtime.getitab
func getitab(iface, concrete unsafe.Pointer, canFail bool) *methodTable

// adoptMethodTables makes the module use the tables that type assertions have made.
func (m *module) adoptMethodTables() error {
	return m.redirect(m.tables, func(p unsafe.Pointer) unsafe.Pointer {
		own := (*methodTable)(p)
		// No value can have a type that is new. A table without methods stands in
		// generic code for a type that does not implement the interface.
		if m.holds(own.iface) || m.holds(own.concrete) || own.firstMethod == 0 {
			return p
		}
		used := getitab(own.iface, own.concrete, true)
		if used == nil {
			return p
		}
		if used.hash != own.hash {
			used.hash = own.hash
		}
		return unsafe.Pointer(used)
	})
}
