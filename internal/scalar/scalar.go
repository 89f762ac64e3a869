// Package scalar has the four types of numbers that the library computes with.
package scalar

// Real is a floating-point element type.
type Real interface{ float32 | float64 }

// Complex is a complex element type.
type Complex interface{ complex64 | complex128 }

// Type is an element type of vectors and matrices.
type Type interface{ Real | Complex }

// CName returns the name of T in CUDA source that includes "scalar.cuh".
func CName[T Type]() string {
	switch any(*new(T)).(type) {
	case float32:
		return "float"
	case float64:
		return "double"
	case complex64:
		return "complex64"
	}
	return "complex128"
}

// Instance names the instance of a CUDA template whose first argument is T.
func Instance[T Type](template string, more ...string) string {
	name := template + "<" + CName[T]()
	for _, arg := range more {
		name += ", " + arg
	}
	return name + ">"
}

// IsComplex reports whether T has an imaginary part.
func IsComplex[T Type]() bool {
	switch any(*new(T)).(type) {
	case complex64, complex128:
		return true
	}
	return false
}

// IsSingle reports whether T has single precision.
func IsSingle[T Type]() bool {
	switch any(*new(T)).(type) {
	case float32, complex64:
		return true
	}
	return false
}

// Epsilon returns the distance from 1 to the next larger number in T's precision.
func Epsilon[T Type]() float64 {
	if IsSingle[T]() {
		return 0x1p-23
	}
	return 0x1p-52
}

// Widen returns x as a complex128, exactly.
func Widen[T Type](x T) complex128 {
	switch v := any(x).(type) {
	case float32:
		return complex(float64(v), 0)
	case float64:
		return complex(v, 0)
	case complex64:
		return complex128(v)
	}
	return any(x).(complex128)
}

// Narrow rounds z to T. A real T keeps only the real part.
func Narrow[T Type](z complex128) (x T) {
	switch p := any(&x).(type) {
	case *float32:
		*p = float32(real(z))
	case *float64:
		*p = real(z)
	case *complex64:
		*p = complex64(z)
	case *complex128:
		*p = z
	}
	return x
}

// Conj returns the complex conjugate of x, which for a real is x.
func Conj[T Type](x T) T {
	z := Widen(x)
	return Narrow[T](complex(real(z), -imag(z)))
}
