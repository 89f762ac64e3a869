package radix

func KernelsFor[K, A, B any]() []string {
	count, move, _ := passKernels[K, A, B]()
	return []string{count, move}
}

func (d Digit) Shift() int32 { return d.shift }
func (d Digit) Bits() int32  { return d.bits }
