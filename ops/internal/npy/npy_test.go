package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func file(dictionary string, order binary.ByteOrder, data any) []byte {
	start := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(dictionary)))
	out, err := binary.Append(append(start, dictionary...), order, data)
	if err != nil {
		panic(err)
	}
	return out
}

// both returns what Load gives, which Read and Values must give too.
func both[T scalar.Type](t *testing.T, data []byte) ([]T, error) {
	t.Helper()
	x, _, err := Load[T](device.CPU, bytes.NewReader(data), int64(len(data)))
	a, other := Read(bytes.NewReader(data), int64(len(data)))
	var values []T
	if other == nil {
		values, other = Values[T](a)
	}
	if (err == nil) != (other == nil) || err == nil && fmt.Sprint(x.Data()) != fmt.Sprint(values) {
		t.Errorf("Load and Read differ; their errors are %v and %v", err, other)
	}
	return values, err
}

func TestHeadersOfOtherWriters(t *testing.T) {
	for _, dictionary := range []string{
		`{'descr':'<f8','fortran_order':True,'shape':(2,3)}`,
		`{"shape" : ( 2 , 3 ), "fortran_order" : True, "descr" : "f8"}`,
		"{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }      \n",
		"{'descr': '=f8', 'fortran_order': True,\r\n\t'shape': (2L, 3L), }",
	} {
		if x, err := both[float32](t, file(dictionary, binary.LittleEndian, []float64{0, 3, 1, 4, 2, 5})); !slices.Equal(x, []float32{0, 1, 2, 3, 4, 5}) {
			t.Errorf("%s gives %v, %v", dictionary, x, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	const order = "'fortran_order': False, "
	for dictionary, want := range map[string]string{
		order + "'descr': '<f8'":                                              "lacks",
		"'descr': '<f8', 'shape': (2,)":                                       "lacks",
		order + "'descr': '<f8', 'shape': (-1,)":                              "not a count",
		order + "'descr': '<f8', 'shape': (99999999999999999999,)":            "not a count",
		order + "'descr': " + strings.Repeat("[", 60_000):                     "lacks",
		order + "'descr': [('x', '<f8', 3, 4)], 'shape': (1,)":                "records",
		order + "'descr': '<f2', 'shape': (2,)":                               "not supported",
		order + "'descr': '|O', 'shape': (2,)":                                "not supported",
		order + "'descr': '<f8', 'shape': (4,)":                               "truncated",
		order + "'descr': '<f8', 'shape': (4294967296, 4294967296)":           "truncated",
		order + "'descr': '<f8', 'shape': (" + strings.Repeat("1,", 65) + ")": "65 dimensions",
		order + "'descr': '<f8', 'shape': (3,)":                               "1e+39 is too large",
	} {
		if _, err := both[float32](t, file("{"+dictionary+"}", binary.LittleEndian, []float64{math.NaN(), math.Inf(1), 1e39})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", dictionary, err, want)
		}
	}
}

func fortranOrder[E int16 | float32 | int64](t *testing.T, descr string, order binary.ByteOrder) {
	for _, shape := range [][4]int{{70, 1, 1, 300}, {1, 33, 5, 1}, {35, 3, 4, 66}, {1, 1, 9, 1}, {3, 2, 0, 2}, {1000, 1000, 0, 2}} {
		n := shape[0] * shape[1] * shape[2] * shape[3]
		stored, want := make([]E, n), make([]complex128, n)
		for k := range n {
			a, b, c, d := k/shape[3]/shape[2]/shape[1], k/shape[3]/shape[2]%shape[1], k/shape[3]%shape[2], k%shape[3]
			stored[a+shape[0]*(b+shape[1]*(c+shape[2]*d))], want[k] = E(k-100), complex(float64(k-100), 0)
		}
		dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': True, 'shape': (%d, %d, %d, %d)}", descr, shape[0], shape[1], shape[2], shape[3])
		if x, err := both[complex128](t, file(dictionary, order, stored)); err != nil || !slices.Equal(x, want) {
			t.Errorf("%s reads wrongly: %v", dictionary, err)
		}
	}
}

func TestFortranOrderAndByteOrder(t *testing.T) {
	fortranOrder[int16](t, ">i2", binary.BigEndian)
	fortranOrder[float32](t, ">f4", binary.BigEndian)
	fortranOrder[int64](t, ">i8", binary.BigEndian)
	fortranOrder[int64](t, "<i8", binary.LittleEndian)
}

func FuzzLoad(f *testing.F) {
	f.Add(file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}", binary.BigEndian, make([]int16, 6)))
	f.Add(file("{'descr': '<c16', 'fortran_order': False, 'shape': (1,)}", binary.LittleEndian, []complex128{1e39i}))
	f.Add(file("{'descr': '>U3', 'fortran_order': True, 'shape': (0, 3)}", binary.BigEndian, []byte{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if x, _ := both[complex64](t, data); len(x) > len(data) {
			t.Errorf("%d bytes give %d entries", len(data), len(x))
		}
	})
}

func TestNamesOfFieldsAsPythonWritesThem(t *testing.T) {
	data := file(`{'descr': [('a\xa0b', '<f8'), ("it's", '<f4', (2,)), ('\\x', '|u1')], 'fortran_order': False, 'shape': (0,)}`,
		binary.LittleEndian, []byte{})
	h, err := readHeader(bytes.NewReader(data), int64(len(data)))
	if err != nil || !slices.Equal(h.names(), []string{"a\u00a0b", "it's", `\x`}) || h.size != 17 {
		t.Errorf("%+v, %v", h, err)
	}
}
