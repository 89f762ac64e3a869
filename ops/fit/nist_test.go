package fit_test

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/ops/stats"
)

type model = func(x float64, p []float64) float64

var exp, pow = math.Exp, math.Pow

func rational(degree int) model {
	return func(x float64, p []float64) float64 {
		above, below := p[0], 1.0
		for k := 1; k <= degree; k++ {
			above, below = above+p[k]*pow(x, float64(k)), below+p[degree+k]*pow(x, float64(k))
		}
		return above / below
	}
}

// nistModels are those of NIST's Statistical Reference Datasets, by the names of their files.
var nistModels = map[string]model{
	"Misra1a BoxBOD":    func(x float64, p []float64) float64 { return p[0] * (1 - exp(-p[1]*x)) },
	"Misra1b":           func(x float64, p []float64) float64 { return p[0] * (1 - pow(1+p[1]*x/2, -2)) },
	"Misra1c":           func(x float64, p []float64) float64 { return p[0] * (1 - pow(1+2*p[1]*x, -0.5)) },
	"Misra1d":           func(x float64, p []float64) float64 { return p[0] * p[1] * x / (1 + p[1]*x) },
	"Chwirut1 Chwirut2": func(x float64, p []float64) float64 { return exp(-p[0]*x) / (p[1] + p[2]*x) },
	"DanWood":           func(x float64, p []float64) float64 { return p[0] * pow(x, p[1]) },
	"Kirby2":            rational(2),
	"Hahn1 Thurber":     rational(3),
	"MGH09":             func(x float64, p []float64) float64 { return p[0] * x * (x + p[1]) / (x*x + x*p[2] + p[3]) },
	"MGH10":             func(x float64, p []float64) float64 { return p[0] * exp(p[1]/(x+p[2])) },
	"MGH17":             func(x float64, p []float64) float64 { return p[0] + p[1]*exp(-x*p[3]) + p[2]*exp(-x*p[4]) },
	"Roszman1":          func(x float64, p []float64) float64 { return p[0] - p[1]*x - math.Atan(p[2]/(x-p[3]))/math.Pi },
	"Rat42":             func(x float64, p []float64) float64 { return p[0] / (1 + exp(p[1]-p[2]*x)) },
	"Rat43":             func(x float64, p []float64) float64 { return p[0] / pow(1+exp(p[1]-p[2]*x), 1/p[3]) },
	"Eckerle4":          func(x float64, p []float64) float64 { return p[0] / p[1] * exp(-pow((x-p[2])/p[1], 2)/2) },
	"Bennett5":          func(x float64, p []float64) float64 { return p[0] * pow(p[1]+x, -1/p[2]) },
	"Lanczos1 Lanczos2 Lanczos3": func(x float64, p []float64) float64 {
		return p[0]*exp(-p[1]*x) + p[2]*exp(-p[3]*x) + p[4]*exp(-p[5]*x)
	},
	"Gauss1 Gauss2 Gauss3": func(x float64, p []float64) float64 {
		return p[0]*exp(-p[1]*x) + p[2]*exp(-pow((x-p[3])/p[4], 2)) + p[5]*exp(-pow((x-p[6])/p[7], 2))
	},
	"ENSO": func(x float64, p []float64) float64 {
		wave := func(period, a, b float64) float64 {
			sin, cos := math.Sincos(2 * math.Pi * x / period)
			return a*cos + b*sin
		}
		return p[0] + wave(12, p[1], p[2]) + wave(p[3], p[4], p[5]) + wave(p[6], p[7], p[8])
	},
}

// columns returns the numbers of the lines that hold any, by column, after skipping some fields.
func columns(lines []string, skip int) (table [][]float64) {
	for _, line := range lines {
		fields := strings.Fields(line)
		for k, field := range fields[min(skip, len(fields)):] {
			if k == len(table) {
				table = append(table, nil)
			}
			table[k] = append(table[k], must(strconv.ParseFloat(field, 64)))
		}
	}
	return table
}

// readNIST returns the two starts with the certified values and errors, and y with the variables.
func readNIST(t *testing.T, name string) (params, data [][]float64) {
	lines := strings.Split(string(must(os.ReadFile("testdata/nist/"+name+".dat"))), "\n")
	end := 40
	for strings.Contains(lines[end], "=") {
		end++
	}
	return columns(lines[40:end], 2), columns(lines[60:], 0)
}

func certified(t *testing.T, res *fit.Result, err error, values, errors []float64, valueTol, errTol float64) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for k, e := range res.Params {
		if !(math.Abs(e.Value/values[k]-1) < valueTol && math.Abs(e.Err/errors[k]-1) < errTol) {
			t.Errorf("parameter %d is %.10g, want %.10g", k, e, stats.Estimate{Value: values[k], Err: errors[k]})
		}
	}
}

func TestNISTNonlinear(t *testing.T) {
	for names, f := range nistModels {
		for name := range strings.FieldsSeq(names) {
			for start := range 2 {
				t.Run(name, func(t *testing.T) {
					params, data := readNIST(t, name)
					res, err := fit.Curve(f, data[1], data[0], nil, params[start])
					errTol := 1e-4
					if name == "Lanczos1" { // whose residuals are a few hundred roundings
						errTol = 1e-2
					}
					certified(t, res, err, params[2], params[3], 2e-6, errTol)
				})
			}
		}
	}
}

func TestNISTWithTwoVariables(t *testing.T) {
	params, data := readNIST(t, "Nelson")
	index, y := make([]float64, len(data[0])), data[0]
	for i := range y {
		index[i], y[i] = float64(i), math.Log(y[i])
	}
	f := func(i float64, p []float64) float64 { return p[0] - p[1]*data[1][int(i)]*exp(-p[2]*data[2][int(i)]) }
	for start := range 2 {
		res, err := fit.Curve(f, index, y, nil, params[start])
		certified(t, res, err, params[2], params[3], 2e-6, 1e-4)
	}
}

// Filip is the hardest of NIST's linear problems: a polynomial of degree 10.
func TestNISTFilip(t *testing.T) {
	data := columns(strings.Split(string(must(os.ReadFile("testdata/nist/filip.txt"))), "\n"), 0)
	res, err := fit.Polynomial(10, data[1][11:], data[0][11:], nil)
	certified(t, res, err, data[0][:11], data[1][:11], 1e-6, 1e-6)
}

// Wampler1 is the sum of the powers 0 to 5 of the numbers 0 to 20.
func TestNISTWampler(t *testing.T) {
	x := tabulate(21, func(i int) float64 { return float64(i) })
	y := tabulate(21, func(i int) float64 { return float64(1 + i + i*i + i*i*i + i*i*i*i + i*i*i*i*i) })
	for k, e := range must(fit.Polynomial(5, x, y, nil)).Params {
		if math.Abs(e.Value-1) > 1e-9 || e.Err > 1e-9 {
			t.Errorf("coefficient %d is %v", k, e)
		}
	}
}
