package space

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// An integrand is a user's form with all that a kernel needs to take it apart. Since it is linear in both
// functions, its values for jets that have a single 1 say all about it.
type integrand[U, V any] struct {
	f           func(q Point, u U, v V) float64
	trialOf     func(m Mapping, j Jets) U
	testOf      func(m Mapping, j Jets) V
	trial, test shape
}

// A shape is what an integrand needs of a basis. It has no memory on a device, so it serves the host too.
type shape struct {
	slots, width int
	piola        bool

	part   Part             // that the form has been seen to use
	kept   int              // the entries in that
	places [len(Jets{})]int // of each entry among those, or -1
}

func (s *Space) shape() shape {
	return shape{slots: 1 + s.Mesh.Dim, width: (1 + s.Mesh.Dim) * s.Components, piola: s.Family == ref.RT}
}

// unit returns the jets in which one entry is 1.
func (s *shape) unit(entry int) (j Jets) {
	j[4*(entry/s.slots)+entry%s.slots] = 1
	return j
}

// use adds a part to those that are kept.
func (s *shape) use(part Part) {
	s.part, s.kept = s.part|part, 0
	for entry := range s.width {
		if s.places[entry] = -1; s.partOf(entry)&s.part != 0 {
			s.places[entry] = s.kept
			s.kept++
		}
	}
}

func (s *shape) partOf(entry int) Part {
	if entry%s.slots == 0 {
		return Scalars
	}
	return Vectors
}

// fill sets data(trial entry, test entry, point) in the tiles of one item. A point at which an entry that is not
// kept counts is missed. It reports whether the data are symmetric.
func (in *integrand[U, V]) fill(g *frames, data *ops.Vector[float64], item, side int,
	read func(k *Known, item, point int) Vec, miss func(item, point int)) (symmetric bool) {
	at := frame{Point: Point{inForm: true, item: item, read: read}}
	var trials [len(Jets{})]U
	size := in.test.kept * in.trial.kept
	symmetric = in.test.kept == in.trial.kept
	for q := range g.points {
		first := tiled(item, g.points*size) + q*size*tile
		g.move(&at, item, side, q, true)
		at.point = q
		trial, test := at.mapping(in.trial.piola), at.mapping(in.test.piola)
		for c := range in.trial.width {
			trials[c] = in.trialOf(trial, in.trial.unit(c))
		}
		for r := range in.test.width {
			v, row := in.testOf(test, in.test.unit(r)), in.test.places[r]
			for c := range in.trial.width {
				value, column := in.f(at.Point, trials[c], v), in.trial.places[c]
				if row >= 0 && column >= 0 {
					data.Set(first+(row*in.trial.kept+column)*tile, at.weight*value)
				} else if value != 0 {
					miss(item, q)
				}
			}
		}
		symmetric = symmetric && isSymmetric(data, first, in.test.kept)
	}
	return symmetric
}

// isSymmetric reports whether only rounding keeps an n × n matrix, in tiles, from being so.
func isSymmetric(data *ops.Vector[float64], first, n int) bool {
	symmetric := true
	for r := range n {
		rounding := 1e-14 * math.Sqrt(math.Abs(data.At(first+r*(n+1)*tile)))
		for c := range r {
			difference := math.Abs(data.At(first+(r*n+c)*tile) - data.At(first+(c*n+r)*tile))
			if !(difference <= rounding*math.Sqrt(math.Abs(data.At(first+c*(n+1)*tile)))) {
				symmetric = false
			}
		}
	}
	return symmetric
}

// probe calls the form at one point on the host, to see which parts of its functions it uses and what else it reads.
// It panics if the form is not linear in both, which would otherwise go unnoticed.
func (in *integrand[U, V]) probe(g *frames, t *table, item, point int) {
	at := frame{Point: Point{inForm: true, item: item, point: point, read: t.read}}
	for q := range point + 1 {
		g.move(&at, item, t.domain.sideOf(item), q, true)
	}
	trial, test := at.mapping(in.trial.piola), at.mapping(in.test.piola)
	var u, v Jets
	var sum, size float64
	for r := range in.test.width {
		for c := range in.trial.width {
			a, b := 0.7-math.Sqrt(float64(c+2)), 1.9-math.Sqrt(float64(3*r+1))
			u[4*(c/in.trial.slots)+c%in.trial.slots], v[4*(r/in.test.slots)+r%in.test.slots] = a, b
			term := in.f(at.Point, in.trialOf(trial, in.trial.unit(c)), in.testOf(test, in.test.unit(r)))
			if term != 0 {
				in.trial.use(in.trial.partOf(c))
				in.test.use(in.test.partOf(r))
			}
			if in.trial.width > 1 {
				term *= a
			}
			sum, size = sum+b*term, size+math.Abs(b*term)
		}
	}
	whole := in.f(at.Point, in.trialOf(trial, u), in.testOf(test, v))
	if math.Abs(whole-sum) > 1e-6*(size+math.Abs(whole)) {
		panic(t.op + ": the form is not linear in each of its functions: every term must have each of them once")
	}
}

// evaluate fills the data of the items, which it takes from room once it knows the parts that are kept. user is the
// function that decides where: a kernel runs on the device, and anything else on this goroutine. It reports
// whether the data are symmetric.
func (in *integrand[U, V]) evaluate(op string, s *Space, d *domain, degree int, user any,
	room func() *ops.Vector[float64]) (symmetric bool) {
	rule, _ := d.rule(degree)
	g, t := d.frames(device.CPU, degree), &table{op: op, domain: d, rule: rule}
	for _, item := range [3]int{0, d.count / 2, d.count - 1} {
		in.probe(g, t, item, 0)
	}
	if in.test.part == 0 {
		in.trial.use(Scalars)
		in.test.use(Scalars)
	}
	// A point at which the form does more than the probes have shown is probed too, and the kernel runs again.
	for isKernel := ops.IsKernel(user) == nil; isKernel; {
		data, known, kept := room(), len(t.known), in.trial.kept+in.test.kept
		missed, symmetric := in.launch(d, d.frames(s.Dev, degree), t.on(s.Dev), data)
		if missed < 0 {
			return symmetric
		}
		data.Free()
		in.probe(g, t, missed/g.points, missed%g.points)
		isKernel = len(t.known) > known || in.trial.kept+in.test.kept > kept // unless the host rounds otherwise
	}
	in.trial.use(Both)
	in.test.use(Both)
	data := room()
	host, read := data, t.read
	if s.Dev.IsGPU() {
		host = newvec.Zeros[float64](device.CPU, data.Len())
		defer func() { device.Of(data).CopyFrom(device.Of(host)) }()
	}
	symmetric = true
	for item := range d.count {
		if item%16 == 0 {
			observe.Poll()
		}
		symmetric = in.fill(g, host, item, d.sideOf(item), read, nil) && symmetric
	}
	return symmetric
}

// launch returns a point that has been missed, or -1.
func (in *integrand[U, V]) launch(d *domain, g *frames, t *placedTable, data *ops.Vector[float64]) (missed int,
	symmetric bool) {
	defer t.values.Free()
	notes := newvec.Zeros[int](data.Device(), 2) // many points may write one of these, of which any will do
	miss := translated10(func(item, point int) { notes.Set(0, item*g.points+point+1) }, &notes, &g)
	read := translated11(func(k *Known, item, point int) Vec {
		value, found := t.read(k, item, point)
		if !found {
			miss(item, point)
		}
		return value
	}, &t, &miss)
	d.inRuns(0, d.count, func(lo, hi, side int) {
		ops.For(hi-lo, translated12(func(i int) {
			if !in.fill(g, data, lo+i, side, read, miss) {
				notes.Set(1, 1)
			}
		}, (*U)(nil), (*V)(nil), &in, &g, &data, &lo, &side, &read, &miss, &notes))
	})
	noted := notes.Host()
	return noted[0] - 1, noted[1] == 0
}
