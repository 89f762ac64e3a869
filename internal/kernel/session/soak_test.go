package session_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// usage is what a process holds.
type usage struct{ heapMB, residentMB, files, goroutines int }

const measureWorker = `func() string {
	debug.FreeOSMemory()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	files, _ := os.ReadDir("/proc/self/fd")
	statm, _ := os.ReadFile("/proc/self/statm")
	pages, _ := strconv.Atoi(strings.Fields(string(statm))[1])
	return fmt.Sprint(m.HeapAlloc>>20, pages*os.Getpagesize()>>20, len(files), runtime.NumGoroutine())
}()`

func (n *notebook) usage() (worker, session usage) {
	if _, err := fmt.Sscan(plain(*n.run(measureWorker).result), &worker.heapMB, &worker.residentMB, &worker.files, &worker.goroutines); err != nil {
		n.t.Fatal(err)
	}
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	files, _ := os.ReadDir("/proc/self/fd")
	return worker, usage{heapMB: int(m.HeapAlloc >> 20), files: len(files), goroutines: runtime.NumGoroutine()}
}

// In these, # is a number that is new each time. Each adds one to done, unless it
// is interrupted or is meant to fail.
var soakCells = []string{
	"func f(x int) int { return x + # }\ndone++",
	"type T struct{ n, f# int }\nfunc (t T) get() int { return f(t.n) }\nt := T{}\nvar held any = t\ndone++",
	"big := make([]byte, 8<<20)\nbig[#] = 1\ndone++",
	"big := map[int][]byte{#: make([]byte, 8<<20)}\ndone++",
	"g := func() int { return f(#) }\ng()\ndone++",
	"v := ops.Zeros[float64](1<<20 + #)\ndone++",
	"for i := range 200 { fmt.Println(i, #) }\ndisplay.Show(#)\ndone++",
	"!true #\ndone++",
	"x# := #\ndone++",
	"fails #",
	"panic(#)",
	"go func() { panic(#) }()\nselect {}",
	"os.Exit(#)",
	"for spin# := 0; ; spin#++ {}",
	"c := make(chan int)\nfor range 4 { go func() { c <- <-c + # }() }\n<-c",
	"time.Sleep(time.Hour + #)",
}

// TestSoak runs mixed cells with random interrupts, and checks that what the
// worker and the session hold stays bounded. GOPHERLAB_SOAK is how many cells.
func TestSoak(t *testing.T) {
	count, _ := strconv.Atoi(os.Getenv("GOPHERLAB_SOAK"))
	count = max(count, 60)
	n, random := open(t), rand.New(rand.NewPCG(1, 2))
	n.run("done, v := 0, ops.Zeros[float64](1)\nfunc f(x int) int { return x }")
	workerBefore, sessionBefore := n.usage()
	least, most := 0, 0
	for i := range count {
		code := strings.ReplaceAll(soakCells[random.IntN(len(soakCells))], "#", strconv.Itoa(i))
		ctx, cancel := context.WithCancel(t.Context())
		out, counts := &transcript{}, strings.HasSuffix(code, "done++")
		if random.IntN(5) == 0 { // at any moment, also while it compiles
			time.AfterFunc(time.Duration(random.IntN(100))*time.Millisecond, cancel)
		} else if !counts { // once it runs
			code, out.onOutput = "fmt.Println()\n"+code, cancel
		}
		n.execute(ctx, code, out)
		cancel()
		switch interrupted := strings.HasPrefix(out.failure(), "Interrupt"); {
		case strings.HasPrefix(out.failure(), "WorkerDied"), counts && out.err != nil && !interrupted:
			t.Fatalf("%s\nfails: %s", code, out.failure())
		case counts && interrupted:
			most++
		case counts:
			least, most = least+1, most+1
		}
	}
	n.expect(fmt.Sprintf("%d <= done && done <= %d", least, most), "true")
	worker, session := n.usage()
	t.Logf("after %d cells: worker %+v, from %+v; session %+v, from %+v", count, worker, workerBefore, session, sessionBefore)
	for _, u := range [][2]usage{{workerBefore, worker}, {sessionBefore, session}} {
		if u[1].heapMB > u[0].heapMB+48+count/50 || u[1].files > u[0].files+4 || u[1].goroutines > u[0].goroutines+8+runtime.NumCPU() {
			t.Errorf("%+v has grown to %+v", u[0], u[1])
		}
	}
}
