package plots

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// Resolutions in dots per inch. A notebook shows two dots to a CSS pixel.
const (
	screenDPI = 192
	printDPI  = 300
)

// Save writes the figure as PNG (at 300 dpi), SVG or PDF, by the ending of the
// path. An existing file is replaced in one step or not at all.
func (f *Figure) Save(path string) error {
	data, err := f.Encode(format(path))
	return write(path, data, err)
}

// Encode returns what [Figure.Save] writes for a format: "png", "svg" or "pdf".
func (f *Figure) Encode(format string) ([]byte, error) {
	switch strings.ToLower(format) {
	case "png":
		return paint.PNG(f.page().Raster(printDPI), printDPI)
	case "svg":
		return f.page().SVG()
	case "pdf":
		return f.page().PDF()
	}
	return nil, fmt.Errorf("the format %q is not png, svg or pdf", format)
}

func format(path string) string { return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")) }

// write stores the result of an encoder.
func write(path string, data []byte, err error) error {
	if err != nil {
		return fmt.Errorf("plots: saving %s: %w", path, err)
	}
	return safefile.Write(path, data, 0o666)
}

// Image draws the figure as a notebook shows it, at 192 dpi.
func (f *Figure) Image() *image.RGBA { return f.page().Raster(screenDPI) }

// String describes the figure, for where no picture can be shown.
func (f *Figure) String() string {
	if title := f.plot.Title.Text; title != "" {
		return "Figure: " + title
	}
	return "Figure"
}

// SimpleRender returns the figure by MIME type, for a notebook.
func (f *Figure) SimpleRender() map[string]any {
	data, err := paint.PNG(f.Image(), screenDPI)
	if err != nil {
		panic(fmt.Sprintf("plots: %v", err)) // an image in memory has no cause to fail
	}
	return map[string]any{"image/png": data, "text/plain": f.String()}
}

// RenderMetadata tells a notebook how large to show the figure.
func (f *Figure) RenderMetadata() map[string]any {
	size := f.pageSize()
	return map[string]any{"image/png": map[string]any{
		"width":  int(size.X.Dots(screenDPI/2) + 0.5),
		"height": int(size.Y.Dots(screenDPI/2) + 0.5),
	}}
}
