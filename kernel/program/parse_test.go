package program

import (
	"reflect"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]any{
		"010": 10, " -3 ": int8(-3), "1e6": 1000000, "1 << 20": 1 << 20, "0x10": 16, "1_000": 1000,
		"18446744073709551615": uint64(1<<64 - 1), "9007199254740993": int64(1<<53 + 1),
		"0.1": float32(0.1), "1+2i": 1 + 2i, "True": true, " a b": " a b", "90s": 90 * time.Second,
		"[1, 2.5]": []float64{1, 2.5}, "4,4,8": [3]int{4, 4, 8}, "": []int{},
	} {
		got := reflect.New(reflect.TypeOf(want)).Elem()
		if err := parse(text, got); err != nil || !reflect.DeepEqual(got.Interface(), want) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for text, zero := range map[string]any{
		"2.5": 0, "300": int8(0), "-1": uint(0), "1<<63": 0, "inf": 0, "10^3": 0, "8/3": 0.0, "1,5": 0.0,
		"5": time.Duration(0), "1,2": [3]int{}, "[1,x]": []int{}, "": 0,
	} {
		if got := reflect.New(reflect.TypeOf(zero)).Elem(); parse(text, got) == nil {
			t.Errorf("%q is taken for the %T %v", text, zero, got)
		}
	}
}
