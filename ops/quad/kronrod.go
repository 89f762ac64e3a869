package quad

import (
	"math"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
)

// The 21-point rule of Kronrod on [-1, 1], from the outside in. Every other point is one of Gauss's ten.
var (
	kronrodPoints = [11]float64{
		0.995657163025808080735527280689003, 0.973906528517171720077964012084452, 0.930157491355708226001207180059508,
		0.865063366688984510732096688423493, 0.780817726586416897063717578345042, 0.679409568299024406234327365114874,
		0.562757134668604683339000099272694, 0.433395394129247190799265943165784, 0.294392862701460198131126603103866,
		0.148874338981631210884826001129720, 0,
	}
	kronrodWeights = [11]float64{
		0.011694638867371874278064396062192, 0.032558162307964727478818972459390, 0.054755896574351996031381300244580,
		0.075039674810919952767043140916190, 0.093125454583697605535065465083366, 0.109387158802297641899210590325805,
		0.123491976262065851077958109831074, 0.134709217311473325928054001771707, 0.142775938577060080797094273138717,
		0.147739104901338491374841515972068, 0.149445554002916905664936468389821,
	}
)

const (
	epsilon = 0x1p-52
	// longPoints are those of the rule for waves. Gauss's rule needs about four for a period, and a short one thirty.
	longPoints = 81
)

// A pair is the two nodes at ±point, with the weights of their sum and their difference. A rule
// lists its pairs from the outside in, and takes the middle node for a pair with half the weights.
type pair struct {
	point, weight float64
	// The null weights give 0 for polynomials of almost as high a degree as the nodes can tell.
	// The even ones miss a jump that leaves them balanced, which the odd do not.
	evenNull, oddNull float64
	evenEnd, oddEnd   float64 // in the value that the interpolating polynomial has at 1
}

// The even null weights of the short rule are the difference between Kronrod's and Gauss's. The long rule can
// spare some degrees for two null rules that a kink cannot make vanish together.
var (
	shortRule = newPairs(kronrodPoints[:], kronrodWeights[:], 1, 0)
	longRule  = sync.OnceValue(func() []pair {
		gauss := GaussLegendre(longPoints)
		points, weights := gauss.Points[:longPoints/2+1], gauss.Weights[:longPoints/2+1]
		for k := range points {
			points[k], weights[k] = 1-2*points[k], 2*weights[k]
		}
		return newPairs(points, weights, 2, 6)
	})
)

// newPairs completes a symmetric rule. Its null weights are about caution times its own, and lie an even
// number of degrees below the highest.
func newPairs(points, weights []float64, caution, spared float64) []pair {
	middle, nodes := len(points)-1, slices.Clone(points)
	for _, x := range slices.Backward(points[:middle]) {
		nodes = append(nodes, -x)
	}
	end := tensor.NewTable(nodes, []float64{1}, false).Values
	rule := make([]pair, len(points))
	for k, x := range points {
		right, left := end[k], end[len(nodes)-1-k]
		null := caution * weights[middle] * right * (1 - x) / end[middle] // as in a divided difference
		share := 1 - 0.5*math.Floor(float64(k)/float64(middle))
		even, odd := null*math.Cos(spared*math.Acos(x)), null*math.Cos((spared+1)*math.Acos(x))
		rule[k] = pair{x, share * weights[k], share * even, odd, share * (right + left) / 2, (right - left) / 2}
	}
	return rule
}
