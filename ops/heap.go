package ops

import "runtime"

// Go collects whenever the heap has doubled, so in a small program every second new
// vector would start a collection, and then wait for pages that had just been given back.
// This block is never touched, so it takes no memory, but it counts as part of the heap.
// Without it, time steps that give nil as their destinations take up to twice as long.
var headroom = make([]byte, 16<<20)

func init() { runtime.KeepAlive(&headroom) }
