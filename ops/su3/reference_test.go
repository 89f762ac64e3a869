package su3_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3"
)

type row map[string]string

func (r row) number(column string) float64 { return must(strconv.ParseFloat(r[column], 64)) }

func referenceTable(t *testing.T, name string) (rows []row) {
	file := must(os.Open(devtest.RefData(t, "gauge", name)))
	defer file.Close()
	records := must(csv.NewReader(file).ReadAll())
	for _, record := range records[1:] {
		r := row{}
		for i, column := range records[0] {
			r[column] = record[i]
		}
		rows = append(rows, r)
	}
	return rows
}

func TestOtherCodesFiles(t *testing.T) {
	bothPrecisions(t, testOtherCodes[complex64], testOtherCodes[complex128])
}

func testOtherCodes[T ops.Complex](t *testing.T) {
	for _, r := range referenceTable(t, "expected.csv") {
		f := must(su3.ReadFile[T](devtest.RefData(t, "gauge", r["file"])))
		tolerance := 1e-7
		if _, wide := any(T(0)).(complex128); wide && r["float_bits"] == "64" {
			tolerance = 1e-12
		}
		dims := f.Dims()
		for column, got := range map[string]float64{
			"nx": float64(dims[0]), "ny": float64(dims[1]), "nz": float64(dims[2]), "nt": float64(dims[3]),
			"plaquette": f.Plaquette(), "plaquette_spatial": f.SpatialPlaquette(), "plaquette_temporal": f.TemporalPlaquette(),
			"link_trace": f.LinkTrace(), "polyakov_re": real(f.Polyakov()), "polyakov_im": imag(f.Polyakov()),
		} {
			within(t, r["file"]+" "+column, got, r.number(column), tolerance)
		}
	}
}

func TestFlowTable(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		tolerance := 2e-9
		if dev.IsGPU() {
			tolerance = 3e-7 // it computes third rows, which this file has to single precision
		}
		var f *su3.Field[complex128]
		for _, r := range referenceTable(t, "flow_l4448.csv") {
			switch {
			case r.number("t") == 0:
				f = must(su3.ReadFile[complex128](devtest.RefData(t, "gauge", "lat.sample.l4448")))
			case r["flow"] == "wilson":
				f.Flow(0.1, 1)
			default:
				f.SymanzikFlow(0.1, 1)
			}
			what, c := r["flow"]+" flow at "+r["t"]+": ", f.Clover()
			within(t, what+"plaquette", f.Plaquette(), r.number("plaquette"), tolerance)
			for column, got := range map[string]float64{"e_temporal": c.Temporal, "e_spatial": c.Spatial, "charge": c.Charge} {
				within(t, what+column, got, r.number(column), tolerance)
				if r["milc_"+column] != "" {
					within(t, what+"MILC's "+column, got, r.number("milc_"+column), 6e-6)
				}
			}
		}
	})
}

func TestWritersGiveTheOriginalChecksums(t *testing.T) {
	nersc := must(su3.ReadFile[complex128](devtest.RefData(t, "gauge", "nersc.l8t4b3360")))
	ildg := must(su3.ReadFile[complex128](devtest.RefData(t, "gauge", "weak_field.lime")))
	for want, file := range map[string][]byte{
		"CHECKSUM = b379560a\n":                      written(t, nersc.WriteNERSC),
		"<suma>a2c41090</suma><sumb>11193c39</sumb>": written(t, ildg.WriteILDG),
	} {
		if !bytes.Contains(file, []byte(want)) {
			t.Errorf("the file lacks %q", want)
		}
	}
}
