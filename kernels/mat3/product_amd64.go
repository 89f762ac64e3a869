package mat3

import "golang.org/x/sys/cpu"

// Product sets c to the given form of a·b. c may be a or b.
func Product(c, a, b *Wide, form Form) {
	if cpu.X86.HasAVX {
		productAVX(c, a, b, form)
	} else {
		portableProduct(c, a, b, form)
	}
}

//go:noescape
func productAVX(c, a, b *Wide, form Form)
