//go:build !amd64

package philox

func (Stream) vectorBlocks([]uint32, uint64) int { return 0 }

func (*Affine[R]) vectorTransform([]R, Law) int { return 0 }
