// The steps of aggregate.go that reduce over a row, which a whole block shares if it is long.
#include "coarsen/rows.cuh"

constexpr uint32 covered = 0, root = ~0u;
constexpr int waiting = -1;

template <class Team> uint32 highest(const uint32* keys, const int* col, Team team) {
    uint32 key = 0;
    for (int64 k = team.first; k < team.end; k += team.size) key = max(key, keys[col[k]]);
    return team.reduce(key, Greatest());
}

template <class T> __global__ void spreadKeys(ROWS_OF(T), uint32* near, const uint32* key) {
    EACH_ROW({
        if (near[i] == root) return;
        uint32 best = highest(key, col, team);
        if (team.leads()) near[i] = best;
    });
}

template <class T> __global__ void elect(ROWS_OF(T), uint32* key, int* label, int* left, const uint32* near) {
    EACH_ROW({
        if (key[i] == covered || key[i] == root) return;
        uint32 best = highest(near, col, team);
        if (!team.leads()) return;
        if (best == root) key[i] = covered;
        else if (best == key[i]) key[i] = root, label[i] = i;
        else if (left) *left = 1;
    });
}

// Of two Offers the larger is better, and of equal ones the earlier.
struct Offer {
    double size;
    int place, label;
    bool operator<(Offer o) const { return size < o.size || (size == o.size && place > o.place); }
};

template <class T> __global__ void join(ROWS_OF(T), int* to, const int* from) {
    EACH_ROW({
        Offer best{};
        if (from[i] == waiting) {
            for (int64 k = team.first; k < team.end; k += team.size)
                if (int label = from[col[k]]; label >= 0 && magnitude(val[k]) > best.size) best = {magnitude(val[k]), int(k - team.begin), label};
            best = team.reduce(best, Greatest());
        }
        if (team.leads()) to[i] = best.size > 0 ? best.label : from[i];
    });
}
