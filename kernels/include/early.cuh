// For kernels that are launched with Early in their cuda.Shape.
#pragma once

// awaitEarlier waits until the work ahead in the queue has ended and its results
// can be seen. Every thread calls it before it touches memory or returns.
inline void awaitEarlier() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
