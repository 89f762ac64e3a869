// The terms of a product of two sparse matrices, for product.go and merge.go.
#include "spalg/entries.cuh"

__global__ void countTerms(uint64* total, const int* aCol, int64 entries, const int64* bPtr) {
    uint64 terms = 0;
    for (int64 k = threadIndex(); k < entries; k += threadCount()) terms += bPtr[aCol[k] + 1] - bPtr[aCol[k]];
    terms = blockReduce(terms);
    if (threadIdx.x == 0) atomicAdd(total, terms);
}

// countMissing finds the row of each entry of a, and its terms if c lacks that row.
__global__ void countMissing(int64* terms, int* rowOf, const int64* cPtr, int64 rows, const int64* aPtr, const int* aCol, const int64* bPtr) {
    eachEntry(aPtr, rows, 0, aPtr[rows], [&](int64 i, int64 k) {
        rowOf[k] = i, terms[k] = cPtr[i] < cPtr[i + 1] ? 0 : bPtr[aCol[k] + 1] - bPtr[aCol[k]];
    });
}

// listTerms lists the terms [from, to), of which entry k of a has those from firstTerm[k] on.
template <class T>
__global__ void listTerms(int* row, int* col, T* val, int64 from, int64 to, const int64* firstTerm, const int* rowOf, int64 entries, MATRIX(T, a), MATRIX(T, b)) {
    eachEntry(firstTerm, entries, from, to, [&](int64 k, int64 term) {
        int64 e = bPtr[aCol[k]] + term - firstTerm[k];
        row[term - from] = rowOf[k], col[term - from] = bCol[e], val[term - from] = aVal[k] * bVal[e];
    });
}
