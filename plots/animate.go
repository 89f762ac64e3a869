package plots

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"image/gif"
	"math"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// An Animation is a sequence of figures with common axes and colour scales.
type Animation struct {
	frames []*Figure
	delay  int // between frames, in hundredths of a second
}

const (
	mostFrames   = 2000
	animationDPI = 120
)

// Animate calls frame with 0 to n-1 in order, so that it can advance a simulation
// and draw it. There are from 1 to 2,000 frames, ten to a second. The ranges that
// a frame does not set itself are those that hold all frames.
func Animate(n int, frame func(i int) *Figure) *Animation {
	if n < 1 || n > mostFrames {
		panic(fmt.Sprintf("plots.Animate: %d frames is not between 1 and %d", n, mostFrames))
	}
	a := &Animation{delay: 10}
	for i := range n {
		f := frame(i)
		if f == nil {
			panic(fmt.Sprintf("plots.Animate: frame %d is nil", i))
		}
		a.frames = append(a.frames, f)
	}
	share(a.frames)
	return a
}

// share makes the ranges of figures hold the data of all, panel by panel.
func share(figures []*Figure) {
	all := [3]spread{spreadOf(), spreadOf(), spreadOf()}
	var panels [][]*Figure
	for _, f := range figures {
		x, y, colors := f.spreads()
		all = [3]spread{all[0].with(x), all[1].with(y), all[2].with(colors)}
		for i, p := range f.panels {
			if i == len(panels) {
				panels = append(panels, nil)
			}
			if p != nil {
				panels[i] = append(panels[i], p)
			}
		}
	}
	shareValues(figures)
	for _, f := range figures {
		f.x.shared, f.y.shared, f.colors.shared = &all[0], &all[1], &all[2]
		f.fit()
	}
	for _, same := range panels {
		share(same)
	}
}

// shareValues tells each layer the values of its like in all figures, so that
// levels, the lengths of arrows and the lightness of a modulus mean the same in each.
func shareValues(figures []*Figure) {
	all, typical := map[int]*spread{}, map[int]float64{}
	for _, f := range figures {
		for i, l := range f.layers {
			if m, ok := l.mark.(coloredMark); ok {
				if all[i] == nil {
					all[i] = new(spreadOf())
				}
				*all[i] = all[i].with(m.values())
				f.layers[i].shared = all[i]
			}
			if m, ok := l.mark.(portrait); ok {
				typical[i] = max(typical[i], m.typical)
			}
		}
	}
	for _, f := range figures {
		for i, l := range f.layers {
			if m, ok := l.mark.(portrait); ok {
				m.typical = typical[i]
				f.layers[i].mark = m
			}
		}
	}
}

// Rate sets the frames per second, from 0.1 to 50.
func (a *Animation) Rate(perSecond float64) *Animation {
	if !(perSecond >= 0.1 && perSecond <= 50) {
		panic(fmt.Sprintf("plots.Rate: %g frames a second is not between 0.1 and 50", perSecond))
	}
	a.delay = int(math.Round(100 / perSecond))
	return a
}

// Frame returns the figure of one frame.
func (a *Animation) Frame(i int) *Figure { return a.frames[i] }

// Stills returns up to six frames, evenly spaced from first to last, as panels.
func (a *Animation) Stills() *Figure {
	stills := make([]*Figure, min(6, len(a.frames)))
	for i := range stills {
		stills[i] = a.frames[i*(len(a.frames)-1)/max(1, len(stills)-1)]
	}
	return Panels(3, stills...)
}

// Save writes the animation if the path ends in .gif, and otherwise its
// [Animation.Stills] as [Figure.Save] does.
func (a *Animation) Save(path string) error {
	if format(path) != "gif" {
		return a.Stills().Save(path)
	}
	data, err := a.gif()
	return write(path, data, err)
}

func (a *Animation) gif() ([]byte, error) {
	task := observe.Begin("Animation")
	defer task.End()
	var movie gif.GIF
	size := a.frames[0].pageSize()
	for i, f := range a.frames {
		task.Advance(i, float64(i)/float64(len(a.frames)), nil)
		page := f.page()
		page.Size = size
		img, _ := paint.Quantize(page.Raster(animationDPI))
		movie.Image, movie.Delay = append(movie.Image, img), append(movie.Delay, a.delay)
	}
	var buf bytes.Buffer
	err := gif.EncodeAll(&buf, &movie)
	return buf.Bytes(), err
}

// String describes the animation, for where no picture can be shown.
func (a *Animation) String() string { return fmt.Sprintf("Animation of %d frames", len(a.frames)) }

//go:embed player.js
var player string

// SimpleRender returns the animation by MIME type, for a notebook, with controls
// to pause and step it. A viewer that shows no HTML gets the last frame.
func (a *Animation) SimpleRender() map[string]any {
	data, err := a.gif()
	if err != nil {
		panic(fmt.Sprintf("plots: %v", err)) // an image in memory has no cause to fail
	}
	bundle := a.frames[len(a.frames)-1].SimpleRender()
	bundle["text/plain"] = a.String()
	bundle["text/html"] = fmt.Sprintf(
		`<div data-delay="%d"><img alt="%s" width="%.0f" src="data:image/gif;base64,%s"><script>%s</script></div>`,
		10*a.delay, a, a.frames[0].pageSize().X.Dots(screenDPI/2), base64.StdEncoding.EncodeToString(data), player)
	return bundle
}
