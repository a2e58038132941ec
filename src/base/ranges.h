/* Hands out ranges of a space that grows at its end, and takes them back. The zero value is an empty space. */
#ifndef BASE_RANGES_H
#define BASE_RANGES_H

#include "base/array.h"

typedef struct Range {
    uint64_t first, count;
} Range;

typedef struct Gap Gap;

typedef struct Ranges {
    ARRAY(Gap) gaps; /* a tree of them; no two are adjacent */
    uint32_t root, first_unused;
    uint64_t end;
    size_t taken;
} Ranges;

/* After this, `count` ranges can be taken without failing. Giving one back never fails. */
tuss_result ranges_reserve(const tuss_host *host, Ranges *ranges, size_t count);

/* The first gap that fits, or else the end. An empty range takes nothing. */
Range ranges_take(Ranges *ranges, uint64_t count);
void ranges_give(Ranges *ranges, Range range);
void ranges_free(const tuss_host *host, Ranges *ranges);

#endif
