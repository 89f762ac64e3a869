package device

// A Handle is an [Array] without its methods. The types that users get, such as ops.Vector,
// embed one, so the library can reach their memory with [Of] and users cannot.
type Handle[E any] Array[E]

func (h *Handle[E]) hold(a Array[E]) { *h = Handle[E](a) }   //nolint:unused // through a generic interface
func (h *Handle[E]) held() Array[E]  { return Array[E](*h) } //nolint:unused // as above
func (a Array[E]) held() Array[E]    { return a }            //nolint:unused // as above

// A Holder is an [Array], or a pointer to a type that embeds a [Handle], such as an *ops.Vector.
// A primitive that takes one is the boundary above which the library needs only vectors.
type Holder[E any] interface{ held() Array[E] }

// Of returns the memory of a vector.
func Of[E any](h Holder[E]) Array[E] { return h.held() }

// Hold gives a new vector its memory.
func Hold[E any](h interface{ hold(Array[E]) }, a Array[E]) { h.hold(a) }

// Overlap reports whether two vectors have an entry in common.
func Overlap[E any](a, b Holder[E]) bool { return Of(a).Overlaps(Of(b)) }
