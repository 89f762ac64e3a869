package cuda

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestMemoryWithoutTheDriversPool(t *testing.T) {
	opened, err := Open(0)
	if err != nil && !strings.HasPrefix(os.Getenv("GOPHERLAB_DEVICE"), "cuda") {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	c := &Context{Properties: opened.Properties}
	c.Pools = false
	if err := c.start(); err != nil {
		t.Fatal(err)
	}
	want, got := bytes.Repeat([]byte{1, 2, 3}, 1<<20), make([]byte, 3<<20)
	from, to := c.Alloc(len(want)), c.Alloc(len(want))
	addr := from.Addr(0, 0)
	from.Write(0, want)
	to.Copy(0, from, 0, len(want))
	from.Free()
	again := c.Alloc(len(want))
	again.Clear(0, len(want))
	if to.Read(got, 0); !bytes.Equal(got, want) || again.Addr(0, 0) != addr {
		t.Error("freed memory is not reused, or too early")
	}
	for i := range 20 {
		c.Alloc(256<<20 + i).Free()
	}
	if spare := c.pool.store.(*spareList); spare.bytes > 2*minHeadroom {
		t.Errorf("%d bytes are kept", spare.bytes)
	}
	c.Trim()
}

func TestErrorsThatEndTheContextAreFatal(t *testing.T) {
	for code, want := range map[int]bool{1: false, 2: false, 226: true, 700: true, 701: false, 720: false, 721: true, 810: true, 911: true} {
		if (&Error{Code: code}).Fatal() != want {
			t.Errorf("error %d: want %t", code, want)
		}
	}
}
