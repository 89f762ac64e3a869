// The workloads as one would write them in CUDA C++: plain, and without index checks.
#include "philox/philox.cuh"
#include "reduce.cuh"

inline int before(int i, int n) { return i == 0 ? n - 1 : i - 1; }
inline int after(int i, int n) { return i == n - 1 ? 0 : i + 1; }

template <class T> T around(const T* u, int i, int j, int n) {
    return u[j * n + before(i, n)] + u[j * n + after(i, n)] + u[before(j, n) * n + i] + u[after(j, n) * n + i];
}

__global__ void grayScott(int n, const double* __restrict__ u, const double* __restrict__ v,
                          double* __restrict__ nextU, double* __restrict__ nextV) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y;
    if (i >= n) return;
    double a = u[j * n + i], b = v[j * n + i];
    nextU[j * n + i] = a + 0.16 * (around(u, i, j, n) - 4 * a) - a * b * b + 0.035 * (1 - a);
    nextV[j * n + i] = b + 0.08 * (around(v, i, j, n) - 4 * b) + a * b * b - (0.035 + 0.06) * b;
}

__global__ void heat(int n, const double* __restrict__ u, double* __restrict__ next) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y, k = blockIdx.z;
    if (i >= n || j >= n) return;
    int plane = n * n, at = j * n + i;
    double c = u[k * plane + at];
    double sum = around(u + k * plane, i, j, n) + u[before(k, n) * plane + at] + u[after(k, n) * plane + at];
    next[k * plane + at] = c + 0.1 * (sum - 6 * c);
}

// A Lane is the generator that a kernel in Go has.
struct Lane {
    uint64 a, b;
    Lane(uint64 key, uint64 i) {
        philox::Block w = philox::Stream{key, i, 0}.block(0);
        a = uint64(w[1]) << 32 | w[0], b = uint64(w[3]) << 32 | w[2];
    }
    static uint64 turned(uint64 x, int by) { return x << by | x >> (64 - by); }
    uint64 next() {
        uint64 result = turned(a + b, 17) + a, mixed = a ^ b;
        a = turned(a, 49) ^ mixed ^ mixed << 21, b = turned(mixed, 28);
        return result;
    }
};

__global__ void ising(int n, int colour, double beta, uint64 key, signed char* spins) {
    int j = blockIdx.y * blockDim.y + threadIdx.y, i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + (j + colour) % 2;
    if (i >= n || j >= n) return;
    int s = spins[j * n + i];
    float draw = philox::unit(uint32(Lane(key, j * n + i).next() >> 32));
    if (draw < float(exp(-2 * beta * (s * around(spins, i, j, n))))) spins[j * n + i] = -s;
}

__global__ void mean(int n, uint64 key, double* sums) {
    double sum = 0;
    for (int64 i = threadIndex(); i < n; i += threadCount()) {
        double square = 0;
        Lane lane(key, i);
        for (int axis = 0; axis < 10; axis++) {
            double x = (lane.next() >> 11) * 0x1p-53;
            square += x * x;
        }
        sum += exp(-square);
    }
    sum = blockReduce(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

struct Body {
    double x, y, z, mass;
};

__global__ void gravity(int n, const Body* __restrict__ bodies, double* __restrict__ pull) {
    int i = threadIndex();
    if (i >= n) return;
    Body here = bodies[i];
    double x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
        Body other = bodies[j];
        double dx = other.x - here.x, dy = other.y - here.y, dz = other.z - here.z;
        double r2 = dx * dx + dy * dy + dz * dz + 1e-4, s = other.mass / (r2 * sqrt(r2));
        x += s * dx, y += s * dy, z += s * dz;
    }
    pull[3 * i] = x, pull[3 * i + 1] = y, pull[3 * i + 2] = z;
}
