package gpu

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// Program returns the result of [Source] with what NVRTC needs to compile it.
func Program(source string) cuda.Program {
	p := kernels.NewProgram("kernel.cu", source, "run")
	p.Options = []string{"--fmad=false"}
	return p
}

// A Device is a GPU with the memory through which its kernels report.
// Launches do not wait, so a fault is found by a later launch, or when a result is read.
type Device struct {
	*device.Device
	explain func(ir.Fault) error
	poll    func()
	trap    device.Array[[2]uint64]
	mailbox *cuda.Mailbox[report]

	recovering sync.Mutex
	reducing   sync.Mutex // guards partials and the report's results
	partials   device.Array[uint64]
}

type report struct {
	stop    atomic.Int64
	fault   ir.Fault
	results [2 * device.MostFields]uint64
}

// launch is a Launch of launch.cuh.
type launch struct {
	trap, report, partials uintptr
	firstSite              int
	origin, size, stride   [3]int
	isLong, points         int32
}

// Open prepares a GPU, once. explain makes the error for a fault, and poll is called after an interrupt.
func Open(dev *device.Device, explain func(ir.Fault) error, poll func()) *Device {
	d := &Device{Device: dev, explain: explain, poll: poll}
	d.trap, d.mailbox = device.Zeros[[2]uint64](dev, 1), cuda.NewMailbox[report](device.Context(dev))
	*d.mailbox.Shared() = report{}
	device.Context(dev).Watch(d.Recover)
	return d
}

// Interrupt makes the kernels in the queue stop soon.
func (d *Device) Interrupt() { d.mailbox.Shared().stop.Store(1) }

func (d *Device) troubled() bool {
	r := d.mailbox.Shared()
	return r.stop.Load() != 0 || atomic.LoadInt64(&r.fault.Site) != 0
}

// Recover returns the error for any fault, and makes the GPU run kernels again.
func (d *Device) Recover() error {
	if !d.troubled() {
		return nil
	}
	d.recovering.Lock()
	defer d.recovering.Unlock()
	if err := device.Context(d.Device).Drain(); err != nil {
		return err
	}
	r := d.mailbox.Shared()
	r.stop.Store(0)
	fault := r.fault
	if atomic.SwapInt64(&r.fault.Site, 0) == 0 {
		d.poll() // no kernel has seen the interrupt, so the next one must not start
		return nil
	}
	d.trap.Clear()
	return d.explain(fault)
}

// A Kernel is a program that has been compiled and loaded.
type Kernel struct {
	*Device
	code         *cuda.Kernel
	quick, whole bool
	threads      int // of a block
	rank, points int // that a thread can take at once
}

// Compile compiles the result of [Source] for a program, or takes it from the cache on disk.
func (d *Device) Compile(p *ir.Program, source string) (Kernel, error) {
	program := Program(source)
	if v := device.Context(d.Device).Compiler.Version; v.Major > 12 || v.Minor >= 4 {
		program.Options = append(program.Options, "--minimal") // which reads fewer built-in headers
	}
	loaded, err := device.Context(d.Device).Load(program)
	if err != nil {
		return Kernel{}, err
	}
	return Kernel{d, loaded[0], isQuick(p), p.Whole, threadsOf(p), p.Rank, pointsPerThread(p)}, nil
}

const (
	threads = 256
	// The blocks of a reduction depend only on its points, so that sums are the same on every GPU.
	mostReducingBlocks = 4224
	// A launch has at most so many points, so that it can be interrupted, and blocks along y and z.
	mostPoints, mostBlocks = 1 << 30, 65535
)

// threadsOf returns the size of a program's blocks. Of the usual size, only one of the library's long kernels
// would fit a multiprocessor's registers. Of half that size three must, unless the program is heavy.
func threadsOf(p *ir.Program) int {
	if (p.Whole || p.Heavy) && !isQuick(p) {
		return threads / 2
	}
	return threads
}

// Run queues the kernel for all points of a size. Its sites are numbered after firstSite.
func (k Kernel) Run(inputs []byte, size [3]int, firstSite int) {
	l := launch{firstSite: firstSite, size: size, points: 1}
	// The GPU holds about so many threads at once.
	points, room := size[0]*size[1]*size[2], 8*threads*device.Context(k.Device.Device).Multiprocessors
	if points >= 2*room && size[k.rank-1] >= 8*k.points {
		l.points = int32(k.points)
	}
	if points > 1<<22 || !k.quick && points > 1<<16 {
		l.isLong = 1
	}
	block := blockFor(size, k.threads)
	if !k.quick && points < 2*room {
		block = blockFor(size, 64) // which spreads few long threads more evenly
	}
	covered := block // by a block
	covered[k.rank-1] *= int(l.points)
	tile := size
	if points > mostPoints || max(size[1], size[2]) > mostBlocks {
		tile[0] = min(size[0], mostPoints)
		tile[1] = min(size[1], min(mostPoints/tile[0]/covered[1]+1, mostBlocks)*covered[1])
		tile[2] = min(size[2], min(mostPoints/tile[0]/tile[1]/covered[2]+1, mostBlocks)*covered[2])
	}
	for l.origin[2] = 0; l.origin[2] < size[2]; l.origin[2] += tile[2] {
		for l.origin[1] = 0; l.origin[1] < size[1]; l.origin[1] += tile[1] {
			for l.origin[0] = 0; l.origin[0] < size[0]; l.origin[0] += tile[0] {
				shape := cuda.Shape{Block: block, Early: true}
				for axis := range 3 {
					shape.Grid[axis] = (min(tile[axis], size[axis]-l.origin[axis]) + covered[axis] - 1) / covered[axis]
				}
				k.queue(shape, inputs, l)
			}
		}
	}
}

// blockFor returns a block of at most so many threads that is as long along x as is of use.
func blockFor(size [3]int, left int) (block [3]int) {
	limits := [3]int{threads, threads, 64}
	for axis, n := range size {
		block[axis] = min(left, 1<<bits.Len(uint(min(n, limits[axis])-1)))
		// A shorter block may fit the end of a row better.
		for axis == 0 && block[0] > 32 && size[1] > 1 && -n&(block[0]-1) > n/8 {
			block[0] /= 2
		}
		left /= block[axis]
	}
	return block
}

// addressed returns a launch that knows where to report. It panics with any earlier fault.
func (d *Device) addressed(l launch) launch {
	if err := d.Recover(); err != nil {
		panic(err)
	}
	return d.reporting(l)
}

func (d *Device) reporting(l launch) launch {
	ctx := device.Context(d.Device)
	l.trap, l.report = d.trap.DeviceAddr(ctx), d.mailbox.DeviceAddr(ctx)
	return l
}

func (k Kernel) queue(shape cuda.Shape, inputs []byte, l launch) {
	ctx := device.Context(k.Device.Device)
	if k.whole {
		l = k.reporting(l)
	} else {
		l = k.addressed(l)
	}
	var far device.Array[byte]
	if len(inputs) > mostArgumentBytes {
		far = device.Upload(k.Device.Device, inputs)
		defer far.Free()
	}
	k.code.LaunchWith(shape, func(args *cuda.Arguments) {
		if far.Len() > 0 {
			cuda.Put(args, far.DeviceAddr(ctx))
		} else {
			cuda.PutBytes(args, inputs)
		}
		cuda.Put(args, l)
	})
}

// Reduce runs a program with results, waits for it, and copies those into totals.
func (k Kernel) Reduce(inputs []byte, size [3]int, firstSite int, totals []uint64) {
	k.reducing.Lock()
	defer k.reducing.Unlock()
	blocks := min((size[0]*size[1]*size[2]-1)/k.threads+1, mostReducingBlocks)
	if k.partials.Len() < blocks*len(totals) {
		k.partials = device.Make[uint64](k.Device.Device, mostReducingBlocks*len(totals))
	}
	l := launch{firstSite: firstSite, size: size, partials: k.partials.DeviceAddr(device.Context(k.Device.Device)), isLong: int32(min(blocks/mostReducingBlocks, 1))}
	rest := blocks * k.threads
	for axis := range k.rank - 1 {
		l.stride[axis], rest = rest%size[axis], rest/size[axis]
	}
	l.stride[k.rank-1] = rest
	shape := cuda.Blocks(blocks, k.threads)
	shape.Early = true
	k.queue(shape, inputs, l)
	if err := k.Sync(); err != nil {
		panic(err)
	}
	copy(totals, k.mailbox.Shared().results[:])
}
