package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// A lineTag is a number that is written along a line.
type lineTag struct {
	text     string
	from, to vg.Point // the ends of its middle line, from left to right
}

// Lengths of a tag, in points.
const tagSize, tagHeight = 7, 7.5

// tagLines writes a text on the longest few of some lines, where they are straight and there is room.
func (v view) tagLines(paths [][]vg.Point, text string) {
	const most = 6
	width := paint.Style(tagSize, nil, 0, 0).Width(text) + 2
	slices.SortStableFunc(paths, func(a, b []vg.Point) int { return cmp.Compare(len(b), len(a)) })
	for _, path := range paths[:min(most, len(paths))] {
		walked := make([]vg.Length, len(path))
		for i := 1; i < len(path); i++ {
			walked[i] = walked[i-1] + distance(path[i-1], path[i])
		}
		length := walked[len(path)-1]
		at := func(along vg.Length) vg.Point {
			i, _ := slices.BinarySearch(walked[:len(path)-1], along)
			i = max(i, 1)
			return path[i].Add(path[i-1].Sub(path[i]).Scale((walked[i] - along) / (walked[i] - walked[i-1])))
		}
		for try := 0; try < 24 && length > 4*width; try++ {
			// The golden ratio spreads the tries over the line, and the tags of neighbouring lines apart.
			_, part := math.Modf(0.5 + float64(try+len(*v.tags))*math.Phi)
			start := vg.Length(part) * (length - width)
			t := lineTag{text, at(start), at(start + width)}
			if t.to.X < t.from.X {
				t.from, t.to = t.to, t.from
			}
			if distance(t.from, t.to) > 0.96*width && v.hasRoom(t) {
				*v.tags = append(*v.tags, t)
				break
			}
		}
	}
}

func (t lineTag) middle() vg.Point { return t.from.Add(t.to).Scale(0.5) }

func (t lineTag) corners() []vg.Point {
	along := t.to.Sub(t.from)
	up := vg.Point{X: -along.Y, Y: along.X}.Scale(tagHeight / 2 / distance(t.from, t.to))
	return []vg.Point{t.from.Sub(up), t.to.Sub(up), t.to.Add(up), t.from.Add(up)}
}

func (v view) hasRoom(t lineTag) bool {
	crowds := func(other lineTag) bool {
		widths := distance(t.from, t.to) + distance(other.from, other.to)
		return distance(t.middle(), other.middle()) < widths/2+tagHeight
	}
	return !slices.ContainsFunc(t.corners(), func(p vg.Point) bool { return !v.Contains(p) }) &&
		!slices.ContainsFunc(*v.tags, crowds)
}

func (t lineTag) draw(v view) {
	v.FillPolygon(withAlpha(v.paper, 215), t.corners())
	style := paint.Style(tagSize, v.ink, text.XCenter, 0)
	style.Rotation = math.Atan2(float64(t.to.Y-t.from.Y), float64(t.to.X-t.from.X))
	paint.Centered(v, style, t.middle(), t.text)
}
