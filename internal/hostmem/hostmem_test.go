package hostmem

import "testing"

func TestCastOfTooFewBytesPointsAtNoneOfThem(t *testing.T) {
	s := make([]uint64, 4097)
	for _, part := range [][]uint64{s[4096:4096], s[4096:]} {
		if wide := Cast[[2]uint64](part); wide == nil || cap(wide) != 0 { // -race checks the pointer too
			t.Errorf("got %v", wide)
		}
	}
	if Cast[byte, uint64](nil) != nil || len(Cast[[2]uint64](s)) != 2048 {
		t.Error("nil or a whole slice has changed")
	}
}
