package session_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

func openOn(t *testing.T, dev *device.Device) *notebook {
	name := "cpu"
	if dev.IsGPU() {
		name = "cuda"
	}
	return openWith(t, session.Config{Dir: t.TempDir(), Env: []string{"GOPHERLAB_DEVICE=" + name}})
}

func TestInterruptInALongSolve(t *testing.T) {
	t.Parallel()
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		n := openOn(t, dev)
		n.run(`A := sparse.Poisson3D[float64](` + devtest.Sized("64", "12") + `)
			n, _ := A.Dims()
			b, x, reached := ops.FromSlice(slices.Repeat([]float64{1}, n)), ops.Zeros[float64](n), false`)
		ctx, cancel := context.WithCancel(t.Context())
		var asked time.Time
		// The first output is the progress bar.
		out := n.execute(ctx, "solve.GMRES(A, b, x, solve.Options{MinIter: 1e8, MaxIter: 1e8})\nreached = true", &transcript{onOutput: func() {
			if asked.IsZero() {
				asked = time.Now()
			}
			cancel()
		}})
		t.Logf("stopped after %v", time.Since(asked))
		mustContain(t, out.failure(), "Interrupt: cell 2, line 1", "in solve.GMRES")
		if strings.Contains(out.failure(), ".go:") {
			t.Errorf("the library's frames are shown:\n%s", out.failure())
		}
		n.expect("res, err := solve.CG(A, b, ops.Zeros[float64](n), solve.Options{Tol: 1e-6})\nerr == nil && res.Converged && !reached", "true")
	})
}

func TestReplacedVectorsAreCollected(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		bits, limit := 27, 10 // of a vector's bytes
		if dev.IsGPU() {
			bits, limit = 30, 20
		}
		n := openOn(t, dev)
		for range devtest.Sized(100, 25) {
			n.run(fmt.Sprintf("v := ops.Zeros[float64](1 << %d)", bits-3))
		}
		used := fmt.Sprintf(`import "%s/internal/device"
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			used := int(m.HeapSys)
			if gpu := device.Context(v.Device()); gpu != nil {
				used = gpu.Used()
			}
			used >> %d`, toolchain.Module, bits)
		t.Log(n.run("!grep VmHWM /proc/$PPID/status").stdout)
		vectors, _ := strconv.Atoi(plain(*n.run(used).result))
		if t.Logf("room for %d vectors is in use", vectors); vectors < 1 || vectors > limit {
			t.Errorf("room for %d vectors is in use", vectors)
		}
	})
}

func TestDeviceCommand(t *testing.T) {
	t.Parallel()
	n := open(t)
	mustContain(t, strings.Join(n.run("%device cpu").events, ""), "cpu")
	n.expect("ops.Default().IsGPU()", "false")
	mustContain(t, n.try("%device abacus").failure(), "unknown device")
}
