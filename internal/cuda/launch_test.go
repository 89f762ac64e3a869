package cuda

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Another library may leave a context of its own current on a thread, or none.
func TestLaunchWhileAnotherContextIsCurrent(t *testing.T) {
	c, err := Open(0)
	if err != nil && !strings.HasPrefix(os.Getenv("GOPHERLAB_DEVICE"), "cuda") {
		t.Skip(err)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	kernels, err := c.Load(Program{Name: "count.cu", Source: "__global__ void count(int* n) { ++*n; }", Kernels: []string{"count"}})
	must(err)
	lib, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW)
	must(err)
	create, destroy, current := &entry{name: "cuCtxCreate_v2"}, &entry{name: "cuCtxDestroy_v2"}, &entry{name: "cuCtxGetCurrent"}
	must(bind(lib, create, destroy, current))
	device, err := deviceHandle(0)
	must(err)

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var other, after uintptr
	must(create.try(uintptr(unsafe.Pointer(&other)), 0, device))
	defer func() { must(destroy.try(other)) }()
	count := NewMailbox[int32](c)
	*count.value = 0
	for i, before := range []uintptr{other, 0, c.Handle()} {
		must(cuCtxSetCurrent.try(before))
		kernels[0].Launch(Blocks(1, 1), count)
		must(current.try(uintptr(unsafe.Pointer(&after))))
		if n := count.Read(); after != c.handle || int(n) != i+1 {
			t.Errorf("launch %d ran in context %#x, not %#x, and the count is %d", i+1, after, c.handle, n)
		}
	}
}
