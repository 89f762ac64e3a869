package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sort"
	"strings"
)

type weekday uint8

const (
	monday weekday = iota + 1
	tuesday
	_
	thursday
)

const names = "?MoTuWeTh"

func (d weekday) String() string { return names[2*d-1 : 2*d+1] }

type shape interface {
	area() float64
	fmt.Stringer
}

type circle struct{ r float64 }

type rect struct {
	w, h float64
	tags map[string]bool
}

func (c circle) area() float64  { return math.Pi * c.r * c.r }
func (c circle) String() string { return fmt.Sprintf("circle(%g)", c.r) }
func (r *rect) area() float64   { return r.w * r.h }
func (r *rect) String() string  { return fmt.Sprintf("rect(%gx%g)", r.w, r.h) }
func (r *rect) scale(by ...float64) (factor float64) {
	factor = 1
	for _, f := range by {
		factor *= f
	}
	r.w, r.h = r.w*factor, r.h*factor
	return
}

type labelled struct {
	*rect
	circle
	Label string `json:"label,omitempty"`
}

type byArea []shape

func (s byArea) Len() int           { return len(s) }
func (s byArea) Less(i, j int) bool { return s[i].area() < s[j].area() }
func (s byArea) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }

type celsius float64

func (c *celsius) warm()                       { *c++ }
func (c celsius) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%g°"`, float64(c)), nil }

type tooBig struct{ limit float64 }

func (e tooBig) Error() string { return fmt.Sprint("over ", e.limit) }

var errNil = errors.New("no shape")

func check(s shape) (float64, error) {
	switch s := s.(type) {
	case nil:
		return 0, errNil
	case circle, *rect:
		if s.area() > 10 {
			return 0, fmt.Errorf("%v: %w", s, tooBig{10})
		}
	}
	return s.area(), nil
}

type op func(int) int

func (f op) twice() op { return func(x int) int { return f(f(x)) } }

var grid [2][3]int

func main() {
	r := &rect{w: 2, h: 3}
	shapes := byArea{r, circle{2}, circle{0.5}}
	sort.Sort(shapes)
	fmt.Println(shapes, thursday, []weekday{monday, tuesday})
	a, err := check(shapes[0])
	seen := &err
	b, err := check(shapes[2])
	var big tooBig
	fmt.Println(a, b, *seen, errors.As(err, &big), big)
	_, err = check(nil)
	fmt.Println(err == errNil)
	l := labelled{rect: r, Label: "l"}
	grow, measure := l.scale, shape.area
	grow(2, 0.25)
	copied := l
	copied.circle.r++
	fmt.Println(measure(r), l.r, copied.r, (*rect).area(copied.rect))
	for field := range reflect.TypeOf(l).Fields() {
		fmt.Println(field.Name, field.Type, field.Anonymous, field.PkgPath, field.Tag)
	}
	var t celsius = 20
	for range 3 {
		t.warm()
	}
	text, err := json.Marshal(map[string]any{"t": t, "l": l})
	fmt.Println(string(text), err)
	counts := map[shape]int{circle{2}: 1}
	counts[shapes[2]]++
	fmt.Printf("%v %T %#v\n", counts, counts, circle{1})
	inc := op(func(x int) int { return x + len(shapes) })
	shapes = append(shapes, r)
	fmt.Println(inc.twice().twice()(0))
	row := grid[1][:]
	row[2] = 7
	before := grid
	grid[0][0] = 1
	fmt.Println(before, grid)
	var sb strings.Builder
	for i, c := range "añb" {
		fmt.Fprint(&sb, i, string(c))
	}
	var stringer fmt.Stringer = shapes[1]
	switch v := stringer.(type) {
	case weekday:
	case *rect, circle:
		fmt.Println(sb.String(), v.String(), v == stringer)
	}
}
