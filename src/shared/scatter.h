/* Copies scattered chunks into a table. */
#ifndef SHARED_SCATTER_H
#define SHARED_SCATTER_H

#include "shared/language.h"

#define CHUNK_VECTORS 4u
#define SCATTER_GROUP_SIZE 128u

RECORD(Vector) {
    uint x;
    uint y;
    uint z;
    uint w;
};

/* The source holds the vectors, and then for each chunk of them its number in the table. */
RECORD(ScatterParameters) {
    uint vector_count;
    uint has_numbers; /* otherwise each vector keeps its place */
    uint unused_0;
    uint unused_1;
};

#endif
