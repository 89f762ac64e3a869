package table

import (
	"bytes"
	"slices"
	"testing"
)

// Any bytes are an error or a table whose columns are whole, and which can be shown and sorted.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n3,4\n", "sep=;\nTitle\n\nx;y\nm;kg\n1,5;1.234,5\nTotal;3\n", "# t u\n1e0 2\n3 nan\n",
		"E.Value,E.Err,status,notebook\n1,0.1,ok,\"a\"\"b\"\n", "\xff\xfea\x00\t\x00b\x00", "k|v\r007|true\r'=1|−1 000",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := readText(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		tab, err := Format{}.parse(text)
		if err != nil {
			return
		}
		for _, c := range tab.columns {
			if c.floats != nil && len(c.floats) != tab.rows || c.texts != nil && len(c.texts) != tab.rows ||
				c.floats == nil && c.texts == nil {
				t.Fatalf("of %d rows, column %q has %v and %q", tab.rows, c.name, c.floats, c.texts)
			}
		}
		if sorted := tab.Sort(tab.Names()...); !slices.Equal(sorted.Names(), tab.Names()) || sorted.String() == "" {
			t.Fatalf("sorted, the table is\n%v", sorted)
		}
	})
}
