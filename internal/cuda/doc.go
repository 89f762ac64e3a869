// Package cuda drives NVIDIA GPUs. It loads the driver and the NVRTC compiler
// at run time, so a program that imports it builds and starts without either.
//
// [Open] returns the [Context] of a GPU. All work of a context is queued in
// order on the default stream of the device's primary context, which is also
// where the CUDA runtime and most other libraries put theirs. Every function is
// safe to call from any goroutine.
//
// A missing driver, device or compiler and source that does not compile are
// returned errors. A failure of a working context panics with an [*Error], and
// an allocation that does not fit with a [*MemoryError].
package cuda
