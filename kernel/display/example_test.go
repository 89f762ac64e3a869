package display_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernel/display"
)

type fraction struct{ top, bottom int }

func (f fraction) Latex() string { return fmt.Sprintf(`$\frac{%d}{%d}$`, f.top, f.bottom) }

// Outside a notebook, values are shown as plain text.
func Example() {
	display.Show(display.Markdown("# Title"), make([]int, 1e6))
	fmt.Println(display.Render(fraction{1, 2}).Data[display.MIMETypeLatex])
	// Output:
	// # Title
	// [0 0 0 … (1000000 entries) … 0 0 0]
	// $\frac{1}{2}$
}
