/* Key frames, interpolated as in appendix C of the glTF 2.0 specification. */
#ifndef IO_GLTF_SAMPLER_H
#define IO_GLTF_SAMPLER_H

#include <tussock/base.h>

/* `count` elements of `width` floats. */
typedef struct Floats {
    const float *data;
    size_t stride; /* in floats */
    size_t count;
    uint32_t width;
} Floats;

static inline const float *floats_at(const Floats *floats, size_t index) {
    return floats->data + index * floats->stride;
}

typedef enum Interpolation { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC } Interpolation;

typedef struct Sampler {
    Floats times;  /* at least one, and none before the one ahead of it */
    Floats values; /* one a key; for a cubic spline three: the tangent in, the value and the tangent out */
    Interpolation interpolation;
    bool is_rotation;
} Sampler;

/* Writes `values.width` numbers. The first and the last key hold outside their range. */
void sampler_evaluate(const Sampler *sampler, double seconds, double *value);

#endif
