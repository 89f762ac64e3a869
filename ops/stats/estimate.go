package stats

import (
	"fmt"
	"math"
	"strings"
)

// An Estimate is a value with its statistical error.
type Estimate struct {
	Value float64
	Err   float64 // one standard deviation
	// Tau is the integrated autocorrelation time ½ + Σ ρ(t), in samples.
	// It is ½ for independent samples, and 0 where there is no series, as in a fit.
	Tau    float64
	TauErr float64 // the statistical error of Tau
	// Short reports that the series spans fewer than 50 Tau, that it stands
	// still for much of its length, or that the bins of a jackknife are shorter
	// than 4 Tau. Err may then be too small.
	Short bool
}

// String formats e as "0.593680 ± 0.000042", with two digits of the error.
func (e Estimate) String() string {
	s := fmt.Sprintf("%g ± %g", e.Value, e.Err)
	if e.Err > 0 && math.Abs(e.Value)+e.Err <= math.MaxFloat64 { // both are finite
		last := int(math.Floor(math.Log10(e.Err))) - 1
		if last <= 0 && last >= -12 {
			s = fmt.Sprintf("%.*f ± %.*f", -last, e.Value, -last, e.Err)
		} else {
			first := int(math.Floor(math.Log10(max(math.Abs(e.Value), e.Err))))
			s = fmt.Sprintf("%.*e ± %.1e", min(first-last, 16), e.Value, e.Err)
		}
	}
	return s + e.warning()
}

// Format lets the verbs of floats, such as %.3f, apply to the value and to the error.
// A width is that of each number.
func (e Estimate) Format(s fmt.State, verb rune) {
	format := fmt.FormatString(s, verb)
	switch verb {
	case 'e', 'E', 'f', 'F', 'g', 'G':
		fmt.Fprintf(s, format+" ± %s%s", e.Value, unsigned(fmt.Sprintf(format, e.Err)), e.warning())
	case 'v':
		if s.Flag('#') {
			fmt.Fprintf(s, "stats.Estimate{Value:%#v, Err:%#v, Tau:%#v, TauErr:%#v, Short:%t}",
				e.Value, e.Err, e.Tau, e.TauErr, e.Short)
			return
		}
		fallthrough
	default:
		fmt.Fprintf(s, format, e.String())
	}
}

// unsigned removes the sign that %+f gives to an error.
func unsigned(number string) string {
	if lead := strings.TrimLeft(number, " "); strings.HasPrefix(lead, "+") {
		return strings.Replace(number, "+", "", 1)
	}
	return number
}

func (e Estimate) warning() string {
	switch {
	case !e.Short:
		return ""
	case e.Err == 0:
		return " (the samples never change, so the error is unknown)"
	}
	return " (too few samples to trust the error)"
}

// Split returns the values and the errors of estimates, as fits and figures take them.
func Split(estimates []Estimate) (values, errors []float64) {
	values, errors = make([]float64, len(estimates)), make([]float64, len(estimates))
	for i, e := range estimates {
		values[i], errors[i] = e.Value, e.Err
	}
	return values, errors
}
