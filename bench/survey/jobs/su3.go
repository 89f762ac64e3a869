package jobs

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

const su3BatchPeer = `
a, b = (xp.random.randn(n, 3, 6).view(complex).astype(T) for _ in range(2))
c, r, v, flat = a.copy(), a.real.copy(), b[:, 0].copy(), a.view(a.real.dtype).astype(float)
p, q, eye = a[:, :2, :2].copy(), b[:, :2, :2].copy(), xp.eye(3, dtype=T)
adj = lambda m: m.conj().swapaxes(-1, -2)
host = a.get() if gpu else a
def algebra(m):
    m = (m - adj(m)) / 2
    return m - xp.trace(m, axis1=1, axis2=2)[:, None, None] / 3 * eye`

const su3FieldPeer = `
def haar(count):
    x, y = xp.random.randn(2, count, 6).view(complex)
    x /= xp.linalg.norm(x, axis=1, keepdims=True)
    y -= (x.conj() * y).sum(1, keepdims=True) * x
    y /= xp.linalg.norm(y, axis=1, keepdims=True)
    return xp.stack([x, y, xp.cross(x, y).conj()], 1)
u = haar(4 * n**4).reshape(n, n, n, n, 4, 3, 3)
mul = lambda a, b: sum(a[..., :, k, None] * b[..., None, k, :] for k in range(3))
corner = lambda mu, nu: mul(u[..., mu, :, :], xp.roll(u[..., nu, :, :], -1, 3 - mu))
plaquette = lambda: sum(float(xp.vdot(corner(mu, nu), corner(nu, mu)).real) for nu in range(4) for mu in range(nu))
link_trace = lambda: float(xp.trace(u, axis1=-2, axis2=-1).real.mean())
def polyakov():
    line = u[0, ..., 3, :, :]
    for t in range(1, n):
        line = mul(line, u[t, ..., 3, :, :])
    return complex(xp.trace(line, axis1=-2, axis2=-1).mean())
def write(file):
    host = u.get() if gpu else u
    file.write(f"{host.view('u4').sum(dtype='u4'):8x} {plaquette():24} {link_trace():24}".encode())
    host.astype(">c16").tofile(file)
def read():
    host = np.fromfile("peer.nersc", ">c16", offset=58).astype(complex)
    return host.view("u4").sum(dtype="u4"), xp.asarray(host), plaquette(), link_trace()`

func init() {
	batchesCPU, batchesGPU := [3]int{101, 10007, 100003}, [3]int{1009, 300007, 3000017}
	fieldsCPU, fieldsGPU := [3]int{2, 10, 18}, [3]int{6, 22, 38}
	add(
		Group{Area: "su3", Name: "values, n at a time", Dim: 1, CPU: [3]int{11, 1009, 10007}, GPU: [3]int{11, 1009, 10007}, Jobs: su3ValueJobs},
		Group{Area: "su3", Name: "batches of complex128", Dim: 1, CPU: batchesCPU, GPU: batchesGPU,
			Peer: "T = np.complex128" + su3BatchPeer, Jobs: func(n int) []Job { return su3BatchJobs[complex128, float64](n, 16) }},
		Group{Area: "su3", Name: "batches of complex64", Dim: 1, CPU: batchesCPU, GPU: batchesGPU,
			Peer: "T = np.complex64" + su3BatchPeer, Jobs: func(n int) []Job { return su3BatchJobs[complex64, float32](n, 8) }},
		Group{Area: "su3", Name: "links of n⁴", Dim: 4, CPU: fieldsCPU, GPU: fieldsGPU, Peer: su3FieldPeer, Jobs: su3LinkJobs},
		Group{Area: "su3", Name: "updates and observables on n⁴", Dim: 4, CPU: fieldsCPU, GPU: fieldsGPU, Peer: su3FieldPeer, Jobs: su3StencilJobs},
		Group{Area: "su3", Name: "paths and dynamics on n⁴", Dim: 4, CPU: fieldsCPU, GPU: fieldsGPU, Jobs: su3PathJobs},
		Group{Area: "su3", Name: "files of n⁴", Dim: 4, CPU: fieldsCPU, GPU: [3]int{6, 10, 18},
			Peer: su3FieldPeer + "\nsave('peer.nersc', write)", Jobs: su3FileJobs},
	)
}

func su3ValueJobs(n int) []Job {
	type mat = su3.Mat[complex128]
	g := rng.New(1)
	in, out := su3.Random[complex128](g, n).Host(), make([]mat, n)
	each := func(name string, f func(a mat) mat) Job {
		return Job{name, 0, "", func() {
			for i, a := range in {
				out[i] = f(a)
			}
		}}
	}
	return []Job{
		each("Identity, GellMann", func(mat) mat { return su3.Identity[complex128]().Add(su3.GellMann[complex128](8)) }),
		each("Haar", func(mat) mat { return su3.Haar[complex128](g) }),
		each("Add, Sub, Scale, Adj", func(a mat) mat { return a.Add(a).Sub(a).Scale(2i).Adj() }),
		each("Mul, MulAdj, AdjMul", func(a mat) mat { return a.Mul(a).MulAdj(a).AdjMul(a) }),
		each("RealMul", func(a mat) mat { return su3.RealMul([3][3]float64{{1, 2, 3}}, a) }),
		each("Col, MulVec, AdjMulVec, Outer", func(a mat) mat { return a.MulVec(a.Col(0)).Outer(a.AdjMulVec(a.Col(1))) }),
		each("Mat2.Mul", func(a mat) mat { p := su3.Mat2[complex128]{{a[0][0]}}; return mat{{p.Mul(p)[0][0]}} }),
		each("Trace, Det, Defect", func(a mat) mat { return mat{{a.Trace(), a.Det(), complex(a.Defect(), 0)}} }),
		each("Reals, FromReals", func(a mat) mat { return su3.FromReals[complex128](a.Reals()) }),
		each("TracelessAntiHermitian, Exp", func(a mat) mat { return a.TracelessAntiHermitian().Exp() }),
		each("Inverse", func(a mat) mat { return must(a.Inverse()) }),
		each("Project", func(a mat) mat { return must(a.Project()) }),
		each("String", func(a mat) mat { _ = a.String(); return a }),
	}
}

// su3BatchJobs takes the bytes of a T, whose parts are of type R.
func su3BatchJobs[T ops.Complex, R ops.Real](n, size int) []Job {
	g, bytes := rng.New(2), n*size
	a, b, c := su3.Random[T](g, n), su3.Random[T](g, n), su3.Zeros[T](n)
	part := func(of *su3.Batch[T], width int) *ops.Vector[T] { return of.Vector().Slice(0, width*n) }
	flat, reals, host := su3.Flatten[float64](nil, a), su3.Flatten[R](nil, a).Slice(0, 9*n), a.Host()
	return []Job{
		{"Zeros", 9 * bytes, "xp.full((n, 3, 3), 0, T)", func() { su3.Zeros[T](n).Free() }},
		{"Identities", 9 * bytes, "xp.tile(eye, (n, 1, 1))", func() { su3.Identities[T](n).Free() }},
		{"Random", 0, "", func() { su3.Random[T](g, n).Free() }},
		{"FromSlice", 0, "xp.array(host)", func() { su3.FromSlice(host).Free() }},
		{"Host", 0, "a.get() if gpu else a.copy()", func() { a.Host() }},
		{"Clone", 18 * bytes, "a.copy()", func() { a.Clone().Free() }},
		{"To", 0, "a.get() if gpu else a.copy()", func() { a.To(ops.CPU()).Free() }},
		{"Fill", 9 * bytes, "c[:] = eye", func() { c.Fill(su3.Identity[T]()) }},
		{"FillHaar", 0, "", func() { c.FillHaar(g) }},
		{"Add", 27 * bytes, "xp.add(a, b, out=c)", func() { su3.Add(c, a, b) }},
		{"Sub", 27 * bytes, "xp.subtract(a, b, out=c)", func() { su3.Sub(c, a, b) }},
		{"Scale", 18 * bytes, "xp.multiply(a, 2j, out=c)", func() { su3.Scale(c, 2i, a) }},
		{"Mul", 27 * bytes, "a @ b", func() { su3.Mul(c, a, b) }},
		{"MulAdj", 27 * bytes, "a @ adj(b)", func() { su3.MulAdj(c, a, b) }},
		{"AdjMul", 27 * bytes, "adj(a) @ b", func() { su3.AdjMul(c, a, b) }},
		{"RealMulEach", 45 * bytes / 2, "r @ b", func() { su3.RealMulEach(c, reals, b) }},
		{"MulVec", 15 * bytes, "a @ v[:, :, None]", func() { su3.MulVec(part(c, 3), a, part(b, 3)) }},
		{"Outer", 15 * bytes, "v[:, :, None] * v.conj()[:, None]", func() { su3.Outer(c, part(a, 3), part(b, 3)) }},
		{"Mul2", 12 * bytes, "p @ q", func() { su3.Mul2(part(c, 4), part(a, 4), part(b, 4)) }},
		{"Adj", 18 * bytes, "xp.conj(a.swapaxes(1, 2), out=c)", func() { su3.Adj(c, a) }},
		{"Trace", 10 * bytes, "xp.trace(a, axis1=1, axis2=2)", func() { su3.Trace(part(c, 1), a) }},
		{"Det", 10 * bytes, "xp.linalg.det(a)", func() { su3.Det(part(c, 1), a) }},
		{"Col", 12 * bytes, "v[:] = a[:, :, 1]", func() { su3.Col(part(c, 3), a, 1) }},
		{"Flatten", 9*bytes + 144*n, "flat[:] = a.view(r.dtype)", func() { su3.Flatten(flat, a) }},
		{"Unflatten", 9*bytes + 144*n, "c.view(r.dtype)[:] = flat", func() { su3.Unflatten(c, flat) }},
		{"TracelessAntiHermitian", 18 * bytes, "algebra(a)", func() { su3.TracelessAntiHermitian(c, a) }},
		{"Exp", 18 * bytes, "", func() { su3.Exp(c, a) }},
		{"Inverse", 18 * bytes, "xp.linalg.inv(a)", func() { must(su3.Inverse(c, a)) }},
		{"Project", 18 * bytes, "", func() { must(su3.Project(c, a)) }},
		{"accessors", 0, "", func() {
			singular := &su3.SingularError{Op: su3.AsBatch(a.Slice(0, 1).Vector()).String(), Count: a.Len()}
			_ = fmt.Sprint(a.At(0), a.Device(), singular.Error(), singular.Unwrap())
		}},
	}
}

// su3Field returns a hot field, and the bytes of one entry of all its links.
func su3Field(n int) (f *su3.Field[complex128], entry int) {
	f = su3.Hot[complex128](rng.New(3), n, n, n, n)
	return f, 16 * 4 * f.Sites()
}

func su3LinkJobs(n int) []Job {
	f, entry := su3Field(n)
	g, dims, sites := rng.New(4), f.Dims(), f.Sites()
	links, strided, rotations := f.Links(nil), f.Strided(nil, sites), su3.Random[complex128](g, sites)
	return []Job{
		{"Cold", 9 * entry, "xp.tile(xp.eye(3, dtype=complex), (4 * n**4, 1, 1))", func() { su3.Cold[complex128](dims...).Free() }},
		{"Hot", 9 * entry, "haar(4 * n**4)", func() { su3.Hot[complex128](g, dims...).Free() }},
		{"Clone", 18 * entry, "u.copy()", func() { f.Clone().Free() }},
		{"To", 0, "u.get() if gpu else u.copy()", func() { f.To(ops.CPU()).Free() }},
		{"Convert", 27 * entry / 2, "u.astype(np.complex64)", func() { su3.Convert[complex64](f).Free() }},
		{"Links", 18 * entry, "u.copy()", func() { f.Links(links) }},
		{"FromLinks", 18 * entry, "", func() { must(su3.FromLinks(links, dims...)).Free() }},
		{"Strided", 18 * entry, "u.reshape(-1, 36).T.copy()", func() { f.Strided(strided, sites) }},
		{"FromStrided", 18 * entry, "", func() { must(su3.FromStrided(strided, sites, dims...)).Free() }},
		{"Transform", 20 * entry, "", func() { check(f.Transform(rotations)) }},
		{"Link, SetLink", 0, "", func() { check(f.SetLink(f.Link(0, 1, 1, 1, 1), 1, 0, 0, 0, 0)) }},
		{"String", 0, "", func() { _ = f.String() + f.Device().String() }},
	}
}

// The bytes are those of two rows of each link that is read. Only a GPU comes
// near them, and in the flows and the clover its arithmetic is the limit.
func su3StencilJobs(n int) []Job {
	f, entry := su3Field(n)
	g, smooth, single := rng.New(5), f.Clone(), su3.Convert[complex64](f)
	plaquettes, loops := f.Plaquettes(nil), f.PolyakovLoops(nil)
	return []Job{
		{"Heatbath", 33 * entry, "", func() { f.Heatbath(g, 6) }},
		{"Overrelax", 33 * entry, "", f.Overrelax},
		{"Sweep with one overrelaxation, complex64", 33 * entry, "", func() { single.Sweep(g, 6, 1) }},
		{"Plaquette", 6 * entry, "plaquette()", func() { f.Plaquette() }},
		{"Plaquette, complex64", 3 * entry, "", func() { single.Plaquette() }},
		{"SpatialPlaquette", 9 * entry / 2, "", func() { f.SpatialPlaquette() }},
		{"TemporalPlaquette", 6 * entry, "", func() { f.TemporalPlaquette() }},
		{"Plaquettes", 6 * entry, "", func() { f.Plaquettes(plaquettes) }},
		{"LinkTrace", 3 * entry, "link_trace()", func() { f.LinkTrace() }},
		{"Polyakov", 3 * entry / 2, "polyakov()", func() { f.Polyakov() }},
		{"PolyakovLoops", 3 * entry / 2, "", func() { f.PolyakovLoops(loops) }},
		{"WilsonLoop(2, 2)", 21 * entry, "", func() { f.WilsonLoop(2, 2) }},
		{"WilsonLoops(2, 2)", 68 * entry, "", func() { f.WilsonLoops(2, 2) }},
		{"Clover", 0, "", func() { f.Clover() }},
		{"CloverDensities", 0, "", func() { all, _, _ := f.CloverDensities(); all.Free() }},
		{"Stout, two steps", 30 * entry, "", func() { smooth.Stout(0.001, 2) }},
		{"StoutSpatial, two steps", 30 * entry, "", func() { smooth.StoutSpatial(0.001, 2) }},
		{"Flow, a step", 0, "", func() { smooth.Flow(0.001, 1) }},
		{"SymanzikFlow, a step", 0, "", func() { smooth.SymanzikFlow(0.001, 1) }},
	}
}

func su3PathJobs(n int) []Job {
	f, entry := su3Field(n)
	g, sites, moving := rng.New(7), f.Sites(), f.Clone()
	a, b, p, values := f.Direction(nil, 0), f.Direction(nil, 1), f.Momenta(g), f.Plaquettes(nil)
	shifted, force, short := values.Clone(), p.Clone(), su3.Dynamics{Beta: 1, Length: 0.01, Steps: 1}
	x, y := su3.Along(0), su3.Along(1)
	return []Job{
		{"Site, At, Set in a kernel", 15 * entry / 4, "", func() {
			ops.For(sites, func(i int) { a.Set(i, f.At(f.Site(i).Step(1, 1), 0)) })
		}},
		{"SiteAt", 0, "", func() {
			s := f.SiteAt(1, 0, 1, 0)
			_ = fmt.Sprint(s.Index(), s.Coordinate(0), s.Parity(), s.String())
		}},
		{"Direction", 9 * entry / 2, "", func() { f.Direction(a, 2) }},
		{"Staples", 33 * entry / 4, "", func() { f.Staples(a, 2) }},
		{"Path of a rectangle", 21 * entry / 4, "", func() { f.Path(a, x, x, y, -x, -x, -y) }},
		{"Loop of a rectangle", 3 * entry, "", func() { f.Loop(x, x, y, -x, -x, -y) }},
		{"Shift of a batch", 9 * entry / 2, "", func() { f.Shift(a, b, 0, 1) }},
		{"Shift of a vector", 16 * sites, "", func() { su3.Shift(shifted, values, f, 1, 1) }},
		{"SliceSums", 8 * sites, "", func() { su3.SliceSums(values, f) }},
		{"Action", 6 * entry, "", func() { f.Action(6) }},
		{"Force", 15 * entry, "", func() { f.Force(force, 6) }},
		{"Momenta", 9 * entry, "", func() { f.Momenta(g).Free() }},
		{"Integrate, a step", 0, "", func() { moving.Integrate(p, short) }},
		{"HMC, a step", 0, "", func() { moving.HMC(g, short) }},
		{"FlowEnergies, three steps, and Scales", 0, "", func() {
			_, _, _ = su3.Scales(0.1, f.FlowEnergies(0.1, 3)) // which ends too early for either
		}},
	}
}

func su3FileJobs(n int) []Job {
	f, _ := su3Field(n)
	g := rng.New(6)
	return []Job{
		{"WriteNERSC", 0, "save('peer.nersc', write)", func() { check(f.WriteNERSC("field.nersc")) }},
		{"WriteILDG", 0, "", func() { check(f.WriteILDG("field.ildg")) }},
		{"SaveRun", 0, "", func() { check(f.SaveRun("run.lime", g)) }},
		{"ReadFile, NERSC", 0, "read()", func() { must(su3.ReadFile[complex128]("field.nersc")).Free() }},
		{"ReadFile, ILDG", 0, "", func() { must(su3.ReadFile[complex128]("field.ildg")).Free() }},
		{"LoadRun", 0, "", func() {
			resumed, _, err := su3.LoadRun[complex128]("run.lime")
			check(err)
			resumed.Free()
		}},
	}
}
