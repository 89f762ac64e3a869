// The hopping term in plain CUDA: a thread for each site, half spinors, two rows of each link, sites fastest.

template <class R> struct alignas(2 * sizeof(R)) Z {
    R re, im;
    __device__ Z operator+(Z b) const { return {re + b.re, im + b.im}; }
    __device__ Z operator-(Z b) const { return {re - b.re, im - b.im}; }
    __device__ Z operator*(Z b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
    __device__ Z conj() const { return {re, -im}; }
    __device__ Z turn(int power) const {
        const Z z = power & 1 ? Z{-im, re} : *this;
        return power & 2 ? Z{-z.re, -z.im} : z;
    }
};

template <class R> __device__ void hop(int n, Z<R> *out, const Z<R> *__restrict__ links, const Z<R> *__restrict__ in) {
    const int sites = n * n * n * n, site = blockIdx.x * blockDim.x + threadIdx.x;
    if (site >= sites) return;
    const int lowers[4][2] = {{3, 2}, {3, 2}, {2, 3}, {2, 3}}, powers[4][2] = {{1, 1}, {2, 0}, {1, 3}, {0, 0}};
    Z<R> sum[12] = {};
#pragma unroll
    for (int way = 0, stride = 1; way < 8; stride *= way % 2 ? n : 1, way++) {
        const int mu = way / 2, back = way % 2;
        const bool wraps = site / stride % n == (back ? 0 : n - 1);
        const int next = site + (back ? -stride : stride) * (wraps ? 1 - n : 1);
        Z<R> u[9];
#pragma unroll
        for (int k = 0; k < 6; k++) u[k] = links[(mu * 9 + k) * sites + (back ? next : site)];
#pragma unroll
        for (int k = 0; k < 3; k++) {
            u[6 + k] = (u[(k + 1) % 3] * u[3 + (k + 2) % 3] - u[(k + 2) % 3] * u[3 + (k + 1) % 3]).conj();
        }
#pragma unroll
        for (int upper = 0; upper < 2; upper++) {
            const int lower = lowers[mu][upper], power = powers[mu][upper] + (back ? 0 : 2);
            Z<R> h[3];
#pragma unroll
            for (int c = 0; c < 3; c++) {
                h[c] = in[(3 * upper + c) * sites + next] + in[(3 * lower + c) * sites + next].turn(power);
                if (mu == 3 && wraps) h[c] = h[c].turn(2);
            }
#pragma unroll
            for (int c = 0; c < 3; c++) {
                const Z<R> z = back ? u[c].conj() * h[0] + u[3 + c].conj() * h[1] + u[6 + c].conj() * h[2]
                                    : u[3 * c] * h[0] + u[3 * c + 1] * h[1] + u[3 * c + 2] * h[2];
                sum[3 * upper + c] = sum[3 * upper + c] + z;
                sum[3 * lower + c] = sum[3 * lower + c] + z.turn(-power);
            }
        }
    }
#pragma unroll
    for (int k = 0; k < 12; k++) out[k * sites + site] = sum[k];
}

__global__ void complex128Hop(int n, Z<double> *out, const Z<double> *links, const Z<double> *in) {
    hop(n, out, links, in);
}
__global__ void complex64Hop(int n, Z<float> *out, const Z<float> *links, const Z<float> *in) {
    hop(n, out, links, in);
}
