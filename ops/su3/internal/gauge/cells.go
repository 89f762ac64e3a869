package gauge

// Stencils run over cells of 2×2×2×2 sites, as ops.For3(lanes, members, rows): each cell has some members,
// which are sites or links, and a row is so many cells as there are lanes. A GPU's block then covers whole
// cells and finds most neighbours in its first cache, and the lanes of the CPU all take the same direction.
const lanes = 16

// Cells are taken in tiles, of at most so many along z, and along x and y together, so that
// those at the next t come soon enough to find their neighbours in the last cache.
const tileZ, tileXY = 4, 384

type tiling struct {
	digits [5]divisor // of a cell's number: x, y and z within the tile, t, and the tile along y
	count  int        // with the cells that fill up the last tiles
}

func newTiling(size [4]int) tiling {
	var cells [4]int
	for mu, n := range size {
		cells[mu] = (n + 1) / 2
	}
	y, tilesY := tiles(cells[1], max(tileXY/cells[0], tileZ))
	z, tilesZ := tiles(cells[2], tileZ)
	t := tiling{count: tilesZ}
	for k, n := range [...]int{cells[0], y, z, cells[3], tilesY} {
		t.digits[k] = newDivisor(n)
		t.count *= n
	}
	return t
}

// tiles covers n cells with the fewest tiles, of one size that is at most limit.
func tiles(n, limit int) (size, count int) {
	count = (n + limit - 1) / limit
	return (n + count - 1) / count, count
}

func (l *Lattice) rows() int { return (l.cells.count + lanes - 1) / lanes }

// corners is the number of sites of a cell.
func (l *Lattice) corners() int { return 1 << l.Dims }

// corner returns a site of a cell, and whether the lattice has it. Bit ν of corner is x_ν mod 2.
func (l *Lattice) corner(lane, corner, row int) (s Site, inside bool) {
	var digits [5]int32
	rest := int32(row*lanes + lane)
	for k, d := range l.cells.digits {
		rest, digits[k] = d.divide(rest)
	}
	tile := &l.cells.digits
	x := [4]int32{digits[0], digits[1] + digits[4]*int32(tile[1].by), digits[2] + rest*int32(tile[2].by), digits[3]}
	var beyond int32 // which turns negative, also for a cell past the last
	for mu := range 4 {
		x[mu] = 2*x[mu] + int32(corner>>mu&1)
		beyond |= l.size[mu] - 1 - x[mu]
	}
	return l.siteAt(x), beyond >= 0
}

// member is corner for a launch over the Dims·corners links of each cell.
func (l *Lattice) member(lane, member, row int) (s Site, mu int, inside bool) {
	shift := uint(l.Dims) & 7
	s, inside = l.corner(lane, member&(1<<shift-1), row)
	return s, member >> shift & 3, inside
}
