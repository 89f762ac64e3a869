package main

import (
	"fmt"
	"path/filepath"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// vendor is cuSPARSE and cuBLAS, called once for each step of a method.
type vendor struct {
	dev          ops.Device
	symbols      map[string]uintptr
	sparse, blas uintptr // handles
}

// openVendor loads the libraries from beside NVRTC, or says why not and returns nil.
func openVendor(dev ops.Device) *vendor {
	for _, name := range []string{"libcublas.so.1?", "libcusparse.so.1?"} {
		paths, _ := filepath.Glob(filepath.Join(filepath.Dir(device.Context(dev).Compiler.Path), name))
		if len(paths) == 0 {
			fmt.Printf("\ncuSPARSE + cuBLAS did not run: there is no %s beside NVRTC\n", name)
			return nil
		}
		bench.Must(purego.Dlopen(paths[0], purego.RTLD_NOW|purego.RTLD_GLOBAL))
	}
	v := &vendor{dev: dev, symbols: map[string]uintptr{}}
	v.call("cusparseCreate", uintptr(unsafe.Pointer(&v.sparse)))
	v.call("cublasCreate_v2", uintptr(unsafe.Pointer(&v.blas)))
	return v
}

//go:uintptrescapes
func (v *vendor) call(name string, args ...uintptr) {
	if v.symbols[name] == 0 {
		v.symbols[name] = bench.Must(purego.Dlsym(purego.RTLD_DEFAULT, name))
	}
	if status, _, _ := purego.SyscallN(v.symbols[name], args...); int32(status) != 0 {
		bench.Check(fmt.Errorf("%s: status %d", name, int32(status)))
	}
}

// A vendorSystem is a problem in the libraries' terms.
type vendorSystem[T ops.Real] struct {
	*vendor
	n, kind, matrix, buffer uintptr
	prefix                  string // of cuBLAS's functions for T
	b, inverse              vendorVector
	arrays                  []interface{ Free() }
}

type vendorVector struct{ addr, descriptor uintptr }

func keep[T ops.Real, E any](s *vendorSystem[T], a device.Array[E]) uintptr {
	s.arrays = append(s.arrays, a)
	return a.DeviceAddr(device.Context(s.dev))
}

func newVendorSystem[T ops.Real](v *vendor, p *problem, val, b, diagonal device.Array[T]) *vendorSystem[T] {
	const index32, float64Kind = 2, 1
	s := &vendorSystem[T]{vendor: v, n: uintptr(p.rows()), kind: float64Kind, prefix: "cublasD"}
	if scalar.IsSingle[T]() {
		s.kind, s.prefix = 0, "cublasS"
	}
	inverse := diagonal.Download()
	for i := range inverse {
		inverse[i] = 1 / inverse[i]
	}
	s.b, s.inverse = s.vector(b.To(v.dev)), s.vector(device.Upload(v.dev, inverse))
	v.call("cusparseCreateCsr", uintptr(unsafe.Pointer(&s.matrix)), s.n, s.n, uintptr(len(p.col)), keep(s, device.Upload(v.dev, p.ptr)),
		keep(s, device.Upload(v.dev, p.col)), keep(s, val.To(v.dev)), index32, index32, 0, s.kind)
	var bytes int
	s.spmv("cusparseSpMV_bufferSize", s.inverse, s.b, uintptr(unsafe.Pointer(&bytes)))
	s.buffer = keep(s, device.Make[byte](v.dev, bytes+1))
	s.spmv("cusparseSpMV_preprocess", s.inverse, s.b, s.buffer)
	return s
}

func (s *vendorSystem[T]) free() {
	for _, a := range s.arrays {
		a.Free()
	}
}

func (s *vendorSystem[T]) vector(a device.Array[T]) vendorVector {
	v := vendorVector{addr: keep(s, a)}
	s.call("cusparseCreateDnVec", uintptr(unsafe.Pointer(&v.descriptor)), s.n, v.addr, s.kind)
	return v
}

func (s *vendorSystem[T]) temp() vendorVector { return s.vector(device.Zeros[T](s.dev, int(s.n))) }

//go:uintptrescapes
func (s *vendorSystem[T]) spmv(name string, y, x vendorVector, last uintptr) {
	s.call(name, s.sparse, 0, uintptr(unsafe.Pointer(new(T(1)))), s.matrix, x.descriptor, uintptr(unsafe.Pointer(new(T))), y.descriptor, s.kind, 0, last)
}

func (s *vendorSystem[T]) product(y, x vendorVector) { s.spmv("cusparseSpMV", y, x, s.buffer) }

func (s *vendorSystem[T]) jacobi(z, r vendorVector) {
	s.call(s.prefix+"dgmm", s.blas, 0, s.n, 1, r.addr, s.n, s.inverse.addr, 1, z.addr, s.n)
}

func (s *vendorSystem[T]) copy(y, x vendorVector) {
	s.call(s.prefix+"copy_v2", s.blas, s.n, x.addr, 1, y.addr, 1)
}

// axpby sets y to a·x + b·y in one pass.
func (s *vendorSystem[T]) axpby(y vendorVector, a T, x vendorVector, b T) {
	if b == 1 {
		s.call(s.prefix+"axpy_v2", s.blas, s.n, uintptr(unsafe.Pointer(&a)), x.addr, 1, y.addr, 1)
		return
	}
	s.call(s.prefix+"geam", s.blas, 0, 0, s.n, 1, uintptr(unsafe.Pointer(&a)), x.addr, s.n, uintptr(unsafe.Pointer(&b)), y.addr, s.n, y.addr, s.n)
}

func (s *vendorSystem[T]) dot(x, y vendorVector) (sum T) {
	s.call(s.prefix+"dot_v2", s.blas, s.n, x.addr, 1, y.addr, 1, uintptr(unsafe.Pointer(&sum)))
	return sum
}

// cg returns a solve of so many iterations, with a test of the residual in each.
func (s *vendorSystem[T]) cg(iterations int) func() {
	x, r, z, p, q := s.temp(), s.temp(), s.temp(), s.temp(), s.temp()
	return func() {
		s.copy(r, s.b)
		var beta, rho T
		for k := 0; k < iterations && s.dot(r, r) != 0; k++ {
			s.jacobi(z, r)
			next := s.dot(r, z)
			if k > 0 {
				beta = next / rho
			}
			s.axpby(p, 1, z, beta)
			s.product(q, p)
			rho = next
			alpha := rho / s.dot(p, q)
			s.axpby(x, alpha, p, 1)
			s.axpby(r, -alpha, q, 1)
		}
	}
}

// biCGStab is cg for that method.
func (s *vendorSystem[T]) biCGStab(iterations int) func() {
	x, r, z, p, v, t := s.temp(), s.temp(), s.temp(), s.temp(), s.temp(), s.temp()
	return func() {
		s.copy(r, s.b)
		var alpha, beta, omega, rho T
		for k := 0; k < iterations && s.dot(r, r) != 0; k++ {
			next := s.dot(s.b, r)
			if k > 0 {
				beta = next / rho * alpha / omega
			}
			s.axpby(p, -omega, v, 1)
			s.axpby(p, 1, r, beta)
			s.jacobi(z, p)
			s.product(v, z)
			rho, alpha = next, next/s.dot(s.b, v)
			s.axpby(x, alpha, z, 1)
			if s.axpby(r, -alpha, v, 1); s.dot(r, r) == 0 {
				break
			}
			s.jacobi(z, r)
			s.product(t, z)
			omega = s.dot(t, r) / s.dot(t, t)
			s.axpby(x, omega, z, 1)
			s.axpby(r, -omega, t, 1)
		}
	}
}
