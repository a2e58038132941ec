/* A square of heights, and the forces that shape it. */
#ifndef DEMOS_MOUNTAINS_RELIEF_H
#define DEMOS_MOUNTAINS_RELIEF_H

#include "demos/maths.h"

#define RELIEF_METRES 8192.0f

typedef struct Relief {
    uint32_t side; /* samples: a power of two, and one */
    float *heights;
    float *spare; /* as large, for a step to write into */
} Relief;

static inline float relief_spacing(const Relief *relief) {
    return RELIEF_METRES / (float)(relief->side - 1);
}

/* Where the water goes. Each array has an element for each sample. */
typedef struct Drainage {
    uint32_t *receivers; /* a lower neighbour, or in a pit the sample itself */
    uint32_t *order;     /* every sample comes before its receiver */
    uint8_t *donors;
    float *areas; /* square metres that drain through it */
} Drainage;

/* The largest side that is ever drained. */
enum { DRAINAGE_SIDE = 2049 };

/* Calls `work` for each row, on all processors. */
typedef void RowWork(const void *context, uint32_t row);
void for_each_row(uint32_t rows, RowWork *work, const void *context);

/* From 0 to 1, with no pattern; quick, and fit for vectors. */
static inline float speckle(uint32_t index, uint32_t seed) {
    uint32_t bits = (index + seed * 0x632be5abu) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca77u;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3du;
    return (float)(int32_t)(bits >> 8) * 0x1p-24f;
}

/* Makes the range from nothing: ground that rises as fast as its rivers cut into it. */
void relief_raise(Relief *relief, const Drainage *drainage);

/* Lets streams cut gullies into the slopes. */
void relief_carve(Relief *relief, const Drainage *drainage, int passes);

/* Lets loose ground settle in the hollows, most of all in the low valleys. */
void relief_settle(Relief *relief, int passes);

#endif
