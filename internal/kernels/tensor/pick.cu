// See Pick and Put in pick.go.
template <class T, int WIDTH>
__global__ void pick(T *__restrict__ dst, const T *__restrict__ src, const int *__restrict__ index,
                     const T *__restrict__ rest, T minus, long long n) {
  const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int first = index[WIDTH * i], second = WIDTH == 2 ? index[WIDTH * i + 1] : 0;
  const auto entry = [=](int k) { return k == 0 ? T(0) : k > 0 ? src[k - 1] : minus * src[-k - 1]; };
  dst[i] = first == 0 && rest ? rest[i] : entry(first) + entry(second);
}

template <class E>
__global__ void put(E *__restrict__ dst, const E *__restrict__ src, const unsigned *__restrict__ index, long long n) {
  const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) dst[index[i]] = src[i];
}
