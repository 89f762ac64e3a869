// Command words writes an endless stream of random words, for test batteries:
//
//	go run ./bench/vectors/words -streams 64 | dieharder -g 200 -a
package main

import (
	"flag"
	"log"
	"os"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func main() {
	seed := flag.Uint64("seed", 42, "the seed")
	streams := flag.Int("streams", 1, "interleave the words of so many consecutive streams")
	flag.Parse()
	if *streams < 1 || *streams > 1<<16 {
		log.Fatal("-streams must be from 1 to 65536")
	}
	const blocks = 256
	generators := make([]*rng.Generator, *streams)
	for k := range generators {
		generators[k] = rng.NewStream(*seed, uint64(k))
	}
	words, mixed := make([]uint32, 4*blocks), make([]uint32, 4*blocks*len(generators))
	for {
		for k, g := range generators {
			g.Reserve(blocks).Blocks(words, 0)
			for i, w := range words {
				mixed[i*len(generators)+k] = w
			}
		}
		if _, err := os.Stdout.Write(hostmem.Cast[byte](mixed)); err != nil {
			log.Fatal(err)
		}
	}
}
