// See Dense in dense.go.
template <class T, int SIZE>
__global__ void dense(T *__restrict__ dst, const T *__restrict__ src, const T *__restrict__ columns, long long n) {
  const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  T sum = 0;
#pragma unroll
  for (int k = 0; k < SIZE; k++) sum += columns[i + k * n] * src[i / SIZE * SIZE + k];
  dst[i] = sum;
}
