//go:build !amd64

package mat3

// Product sets c to the given form of a·b. c may be a or b.
func Product(c, a, b *Wide, form Form) { portableProduct(c, a, b, form) }
