// The twin of Normals in random.go.
#pragma once
#include "mat3/su3.cuh"
#include "philox/philox.cuh"

struct Normals {
    philox::Stream stream;
    int64 skip;

    // haar returns matrix i. It draws only the two rows that are used.
    template <class T> su3::Mat<T> haar(int64 i) const {
        int64 first = skip + 18 * i;
        Real<T> drawn[14] = {};
        SU3_EACH(k, 7) if (k < 6 || skip % 2 == 1) pair(first / 2 + k, drawn[2 * k], drawn[2 * k + 1]);
        auto a = su3::zero<T>();
        SU3_EACH(k, 6) a[k / 3][k % 3] = skip % 2 == 1 ? T(drawn[2 * k + 1], drawn[2 * k + 2]) : T(drawn[2 * k], drawn[2 * k + 1]);
        return su3::reunitarize(a);
    }

  private:
    void pair(int64 k, double& x, double& y) const {
        double2 z = philox::normal(stream.block(k));
        x = z.x, y = z.y;
    }
    void pair(int64 k, float& x, float& y) const {
        auto w = stream.block(k / 2);
        float2 z = philox::normal(k % 2 ? w[2] : w[0], k % 2 ? w[3] : w[1]);
        x = z.x, y = z.y;
    }
};
