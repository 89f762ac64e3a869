package custom_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/custom"
)

// With a GPU this prints [1 4 9], and without one, why it cannot.
func Example() {
	m, err := custom.Compile(`
		__global__ void square(int n, double* x) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i < n) x[i] *= x[i];
		}`)
	if err != nil {
		fmt.Println(err)
		return
	}
	square, err := custom.Func[func(custom.Grid, int, *ops.Vector[float64])](m, "square")
	if err != nil {
		fmt.Println(err)
		return
	}
	x := ops.FromSlice([]float64{1, 2, 3})
	square(custom.Threads(x.Len()), x.Len(), x)
	fmt.Println(x.Host())
}

func ExampleThreads() {
	grid := custom.Threads(1000)
	fmt.Println(grid.Grid[0], "blocks of", grid.Block[0])
	// Output: 4 blocks of 256
}
