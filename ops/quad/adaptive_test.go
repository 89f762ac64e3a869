package quad_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops/quad"
)

type integrand = func(x float64) float64

type knownIntegral struct {
	f          integrand
	a, b, want float64
}

var inf = math.Inf(1)

func power(p float64) integrand { return func(x float64) float64 { return math.Pow(x, p) } }

func bell(centre, width float64) integrand {
	return func(x float64) float64 { return math.Exp(-(x-centre)*(x-centre)/(width*width)) / width / math.SqrtPi }
}

// problem says what is wrong with the integral at a tolerance, or returns "".
func (k knownIntegral) problem(relTol float64) string {
	got, bound, err := quad.Adaptive(k.f, k.a, k.b, relTol)
	if err != nil || !(math.Abs(got-k.want) <= bound) || bound > max(relTol*math.Abs(got), 1e-13) && k.want != 0 {
		return fmt.Sprintf("at %g got %v ± %.2g and %v, want %v: off by %.2g", relTol, got, bound, err, k.want, got-k.want)
	}
	return ""
}

func TestKnownIntegrals(t *testing.T) {
	for name, k := range map[string]knownIntegral{
		"degree 31":    {power(31), 0, 1, 1.0 / 32},
		"backwards":    {math.Exp, 1, 0, 1 - math.E},
		"cancelling":   {math.Sin, 0, 2 * math.Pi, 0},
		"zero":         {func(float64) float64 { return 0 }, 0, inf, 0},
		"many waves":   {math.Sin, 0, 300, 1 - math.Cos(300)},
		"tiny":         {func(x float64) float64 { return 1e-200 * math.Cos(x) }, 0, 1, 1e-200 * math.Sin(1)},
		"root":         {math.Sqrt, 0, 1, 2.0 / 3},
		"inverse root": {power(-0.5), 0, 1, 2},
		"x^-0.99":      {power(-0.99), 0, 1, 100},
		"log":          {math.Log, 0, 1, -1},
		"log²/√x":      {func(x float64) float64 { return math.Log(x) * math.Log(x) / math.Sqrt(x) }, 0, 1, 16},
		"arcsine":      {func(x float64) float64 { return 1 / math.Sqrt(1-x*x) }, -1, 1, math.Pi},
		"(1-x)^-0.75":  {func(x float64) float64 { return math.Pow(1-x, -0.75) }, 0, 1, 4},
		"log sin":      {func(x float64) float64 { return math.Log(math.Sin(x)) }, 0, math.Pi, -math.Pi * math.Ln2},
		"pendulum": {func(x float64) float64 { return 1 / math.Sqrt(math.Cos(x)-0.5) }, 0, math.Pi / 3,
			math.Sqrt2 * 1.685750354812596},
		"almost singular":  {func(x float64) float64 { return 1 / math.Sqrt(x+1e-10) }, 0, 1, 2*math.Sqrt(1+1e-10) - 2e-5},
		"almost a pole":    {power(-1), 1e-30, 1, 30 * math.Ln10},
		"singular inside":  {func(x float64) float64 { return 1 / math.Sqrt(math.Abs(x-0.36)) }, 0, 1, 2.8},
		"singular middle":  {func(x float64) float64 { return math.Log(math.Abs(x)) }, -1, 1, -2},
		"removable":        {func(x float64) float64 { return math.Sin(x) / x }, -1, 1, 2 * 0.946083070367183},
		"steps":            {math.Floor, 0, 10.3, 48},
		"bell":             {bell(0, 1), -inf, inf, 1},
		"narrow bell":      {bell(0, 1e-9), -inf, inf, 1},
		"wide bell":        {bell(0, 1e12), -inf, 0, 0.5},
		"distant bell":     {bell(1000, 1), -inf, inf, 1},
		"bell in a desert": {bell(0, 1), -1e4, 1e4, 1},
		"bell to one side": {bell(0, 1), -1e6, inf, 1},
		"Lorentz":          {func(x float64) float64 { return 1 / (1 + x*x) }, -inf, inf, math.Pi},
		"Planck": {func(x float64) float64 { return x * x * x / (math.Exp(x) - 1) }, 0, inf,
			math.Pow(math.Pi, 4) / 15},
		"Γ(½)":        {func(x float64) float64 { return math.Exp(-x) / math.Sqrt(x) }, 0, inf, math.SqrtPi},
		"slow tail":   {power(-1.1), 1, inf, 10},
		"late tail":   {power(-2), 1e9, inf, 1e-9},
		"ripples":     {func(x float64) float64 { return 1 + math.Cos(2e4*x) }, 0, 1, 1 + math.Sin(2e4)/2e4},
		"∞/∞ far out": {func(x float64) float64 { return math.Exp(x) / math.Pow(1+math.Exp(x), 2) }, -inf, inf, 1},
		"Debye": {func(x float64) float64 { return math.Pow(x, 4) * math.Exp(x) / math.Pow(math.Expm1(x), 2) }, 0, 2000,
			4 * math.Pow(math.Pi, 4) / 15},
		"damped wave": {func(x float64) float64 { return math.Exp(-x/10) * math.Cos(x) }, 0, inf, 0.1 / 1.01},
	} {
		for _, relTol := range []float64{1e-3, 1e-6, 1e-10} {
			if problem := k.problem(relTol); problem != "" {
				t.Errorf("%s: %s", name, problem)
			}
		}
	}
}

func TestEndlessWaves(t *testing.T) {
	sinc := func(x float64) float64 { return math.Sin(x) / x }
	for name, k := range map[string]knownIntegral{
		"sinc":          {sinc, 0, inf, math.Pi / 2},
		"both ways":     {sinc, -inf, inf, math.Pi},
		"from -1":       {sinc, -1, inf, math.Pi/2 + 0.946083070367183},
		"up to -1":      {sinc, -inf, -1, math.Pi/2 - 0.946083070367183},
		"quick":         {func(x float64) float64 { return 1e9 * sinc(1e9*x) }, 0, inf, math.Pi / 2},
		"slow":          {func(x float64) float64 { return 1e-7 * sinc(1e-7*x) }, 0, inf, math.Pi / 2},
		"singular":      {func(x float64) float64 { return math.Cos(x) / math.Sqrt(x) }, 0, inf, math.Sqrt(math.Pi / 2)},
		"cancelling":    {math.Y0, 0, inf, 0},
		"Bessel":        {math.J0, 0, inf, 1},
		"Fresnel":       {func(x float64) float64 { return math.Sin(x * x) }, 0, inf, math.Sqrt(math.Pi / 8)},
		"Airy":          {func(x float64) float64 { return math.Cos(x * x * x / 3) }, 0, inf, math.Pi * 0.355028053887817239},
		"Lorentz":       {func(x float64) float64 { return math.Cos(3*x) / (1 + x*x) }, -inf, inf, math.Pi * math.Exp(-3)},
		"a mean":        {func(x float64) float64 { return sinc(x) * sinc(x) }, 0, inf, math.Pi / 2},
		"beats":         {func(x float64) float64 { return sinc(x) * math.Cos(0.95*x) }, 0, inf, math.Pi / 2},
		"barely damped": {func(x float64) float64 { return sinc(x) * math.Exp(-1e-6*x) }, 0, inf, math.Atan(1e6)},
		"one side":      {func(x float64) float64 { return math.Exp(min(x, 0)) * sinc(x) }, -inf, inf, 0.75 * math.Pi},
	} {
		for _, relTol := range []float64{1e-3, 1e-10} {
			if problem := k.problem(relTol); problem != "" {
				t.Errorf("%s: %s", name, problem)
			}
		}
	}
	// The slow part of these is out of reach, and must not be taken for a power.
	for name, k := range map[string]knownIntegral{
		"slow beats": {func(x float64) float64 { return sinc(x) * sinc(1.000001*x) }, 0, inf, math.Pi / 2 / 1.000001},
		"damped mean": {func(x float64) float64 { return sinc(x) * sinc(x) * math.Exp(-1e-7*x) }, 0, inf,
			math.Atan(2e7) - 1e-7/4*math.Log(1+4e14)},
	} {
		if got, bound, err := quad.Adaptive(k.f, k.a, k.b, 1e-9); err == nil && math.Abs(got-k.want) > bound {
			t.Errorf("%s: got %v ± %v, want %v or an error", name, got, bound, k.want)
		}
	}
}

func TestTheBoundHolds(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		c, p := float64(rapid.IntRange(10, 990).Draw(t, "c"))/1000, float64(rapid.IntRange(-70, 300).Draw(t, "p"))/100
		w := math.Pow(10, -rapid.Float64Range(0, 6).Draw(t, "width"))
		relTol := math.Pow(10, -rapid.Float64Range(2, 9).Draw(t, "digits"))
		for name, k := range map[string]knownIntegral{
			"cusp": {func(x float64) float64 { return math.Pow(math.Abs(x-c), p) }, 0, 1,
				(math.Pow(c, p+1) + math.Pow(1-c, p+1)) / (p + 1)},
			"beta": {func(x float64) float64 { return math.Pow(x, p) * math.Pow(1-x, c-0.7) }, 0, 1,
				math.Gamma(p+1) * math.Gamma(c+0.3) / math.Gamma(p+c+1.3)},
			"gamma": {func(x float64) float64 { return math.Pow(x*w, p) * math.Exp(-x*w) * w }, 0, inf, math.Gamma(p + 1)},
			"peak":  {func(x float64) float64 { return w / (w*w + (x-c)*(x-c)) }, 0, 1, math.Atan(c/w) + math.Atan((1-c)/w)},
			"jump":  {func(x float64) float64 { return math.Exp(x) + math.Copysign(1, x-c) }, 0, 1, math.E - 2*c},
			"waves and a kink": {func(x float64) float64 { return 2 + math.Cos(500*c*x) + w*math.Abs(x-c) }, 0, 1,
				2 + math.Sin(500*c)/(500*c) + w*(c*c+(1-c)*(1-c))/2},
			"a power and a jump": {func(x float64) float64 { return math.Pow(x, p) + w*w*math.Copysign(0.01, x-c) }, 0, 1,
				1/(p+1) + w*w*0.01*(1-2*c)},
			"a faint kink": {func(x float64) float64 { return math.Exp(x) + w*math.Abs(x-c) }, 0, 1,
				math.E - 1 + w*(c*c+(1-c)*(1-c))/2},
			"nearly a power": {func(x float64) float64 { return math.Pow(x+w*w*w, p) }, 0, 1,
				(math.Pow(1+w*w*w, p+1) - math.Pow(w, 3*p+3)) / (p + 1)},
		} {
			if problem := k.problem(relTol); problem != "" {
				t.Fatalf("%s: %s", name, problem)
			}
		}
	})
}

func TestDivergenceIsAnError(t *testing.T) {
	for name, k := range map[string]knownIntegral{
		"1/x at 0":         {f: power(-1), b: 1},
		"1/x at ∞":         {f: power(-1), a: 1, b: inf},
		"x^-1.5":           {f: power(-1.5), b: 1},
		"x^-1.01":          {f: power(-1.01), b: 1},
		"x^-9":             {f: power(-9), b: 1},
		"odd pole":         {f: power(-1), a: -1, b: 1},
		"inner pole":       {f: func(x float64) float64 { return 1 / ((x - 0.3) * (x - 0.3)) }, b: 1},
		"pole at 1":        {f: func(x float64) float64 { return 1 / (1 - x) }, b: 1},
		"tangent":          {f: math.Tan, b: 2},
		"constant":         {f: power(0), b: inf},
		"x":                {f: power(1), a: -inf, b: inf},
		"log log":          {f: func(x float64) float64 { return 1 / (x * math.Log(x)) }, a: 2, b: inf},
		"sine":             {f: math.Sin, b: inf},
		"waves on a floor": {f: func(x float64) float64 { return (1 + 100/x) * math.Sin(x) }, a: 1, b: inf},
		"rising waves":     {f: func(x float64) float64 { return x * math.Sin(x*x) }, b: inf},
		"Cauchy":           {f: func(x float64) float64 { return x / (1 + x*x) }, a: -inf, b: inf},
	} {
		for _, relTol := range []float64{1e-2, 1e-8} {
			if got, bound, err := quad.Adaptive(k.f, k.a, k.b, relTol); !errors.Is(err, quad.ErrDiverges) {
				t.Errorf("%s at %g: got %v ± %v and %v", name, relTol, got, bound, err)
			}
		}
	}
}

func TestOtherFailuresNameTheirCause(t *testing.T) {
	for want, k := range map[string]knownIntegral{
		"is NaN":     {f: math.Sqrt, a: -1, b: 1},
		"oscillates": {f: func(x float64) float64 { return math.Sin(1/x) / x }, b: 1},
		") is NaN":   {f: func(x float64) float64 { return math.Exp(-x) * math.Sqrt(20-x) }, b: inf},
		"is +Inf":    {f: math.Exp, b: inf},
		"the range":  {f: math.Sin, b: math.NaN()},
	} {
		if _, _, err := quad.Adaptive(k.f, k.a, k.b, 1e-8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleAdaptive() {
	value, _, err := quad.Adaptive(func(x float64) float64 { return math.Exp(-x) / math.Sqrt(x) }, 0, math.Inf(1), 1e-10)
	fmt.Printf("%.9f %v\n", value*value, err)
	_, _, err = quad.Adaptive(func(x float64) float64 { return 1 / x }, 0, 1, 1e-10)
	fmt.Println(err)
	// Output:
	// 3.141592654 <nil>
	// quad.Adaptive: the integral diverges at x = 0
}
