package spmv

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const layoutFile = "spmv/layout.cu"

// A Matrix is a [CSR] with what is worked out from it on first use: its survey,
// and the layout that its products read. It is safe for concurrent use.
type Matrix[T scalar.Type] struct {
	CSR[T]

	mu     sync.Mutex
	survey *Survey
	layout layout
	sizes  atomic.Pointer[Sizes]
}

type layout interface {
	String() string
	free()
}

// A DeviceLayout is how a kernel reads a matrix.
type DeviceLayout interface {
	// CType names a type of bands.cuh or slices.cuh, and Argument is its value,
	// which is valid while the matrix is reachable.
	CType() string
	Argument() any
	// Chunks is the length of the array that the type's sumChunks must fill
	// before its product is called. If it is 0, there is no such pass.
	Chunks() int
}

// A HostLayout is how the CPU reads a matrix.
type HostLayout[T scalar.Type] interface {
	// Product sets dst to the rows from lo on of the product with x.
	Product(dst []T, lo int, x []T)
}

// NewMatrix returns the matrix that takes over the arrays of a.
func NewMatrix[T scalar.Type](a CSR[T]) *Matrix[T] { return &Matrix[T]{CSR: a} }

// Survey returns what a pass over the entries finds.
func (m *Matrix[T]) Survey() *Survey {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.survey == nil {
		m.survey = survey(m.CSR, false)
	}
	return m.survey
}

// suitsBands needs m.mu. It spares most other matrices a whole survey.
func (m *Matrix[T]) suitsBands() bool {
	if m.survey == nil {
		m.survey = survey(m.CSR, true)
	}
	return m.survey != nil && bandsAreSmaller(m.CSR, m.survey)
}

func (m *Matrix[T]) chooseLayout() layout {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.Val.Freed():
		panic("gopherlab: use of a freed matrix")
	case m.layout != nil:
	case m.Rows == m.Cols && m.suitsBands():
		m.layout = newBanded(m.CSR, m.survey)
	case m.Device().IsGPU():
		m.layout = newSliced(m.CSR)
	default:
		m.layout = rowwise[T]{m.Host()}
	}
	return m.layout
}

// Storage describes the layout.
func (m *Matrix[T]) Storage() string { return m.chooseLayout().String() }

// OnDevice returns the layout of a matrix on a GPU.
func (m *Matrix[T]) OnDevice() DeviceLayout { return m.chooseLayout().(DeviceLayout) }

// OnHost returns the layout of a matrix on the CPU.
func (m *Matrix[T]) OnHost() HostLayout[T] { return m.chooseLayout().(HostLayout[T]) }

// IsBanded reports whether the layout is by diagonals, so that adjacent rows
// read adjacent entries of a vector.
func (m *Matrix[T]) IsBanded() bool {
	_, ok := m.chooseLayout().(*banded[T])
	return ok
}

// Diagonal is [CSR.Diagonal], but copies a band if the layout has it already.
func (m *Matrix[T]) Diagonal() device.Array[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if b, ok := m.layout.(*banded[T]); ok {
		if k := slices.Index(b.offsets, 0); k >= 0 {
			return b.val.Slice(k*b.stride, k*b.stride+m.Rows).To(m.Device())
		}
	}
	return m.CSR.Diagonal()
}

// Grain returns how many rows one CPU core should take at a time.
func (a CSR[T]) Grain() int {
	const entries, fewest, most = 1 << 16, 64, 8192
	return min(max(entries/(1+a.Val.Len()/max(a.Rows, 1))/fewest, 1)*fewest, most)
}

// Product sets y to the product with x. They must not overlap.
func (m *Matrix[T]) Product(y, x device.Array[T]) {
	dev := m.Device()
	if !dev.IsGPU() {
		l, dst, src := m.OnHost(), y.Data(), x.Data()
		parallel.For(m.Rows, m.Grain(), func(lo, hi int) { l.Product(dst[lo:hi], lo, src) })
		return
	}
	l := m.OnDevice()
	var sums device.Array[T]
	if chunks := l.Chunks(); chunks > 0 {
		sums = device.Make[T](dev, chunks)
		defer sums.Free()
		device.Kernel(dev, layoutFile, scalar.Instance[T]("sumChunks", l.CType())).Launch(device.CoverEarly(32*chunks,
			256), l.Argument(), x, sums)
	}
	threads := 256
	if _, uneven := l.(*sliced[T]); uneven {
		threads = 64 // a block lasts as long as its slowest slice
	}
	device.Kernel(dev, layoutFile, scalar.Instance[T]("product", l.CType())).Launch(device.CoverEarly(m.Rows,
		threads), l.Argument(), m.Rows, y, x, sums)
	runtime.KeepAlive(m)
}

// Free releases the arrays and the layout.
func (m *Matrix[T]) Free() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.CSR.Free()
	if m.layout != nil {
		m.layout.free()
		m.layout = nil
	}
}
