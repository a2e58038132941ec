#include "io/gltf/sampler.h"

#include <math.h>

/* The last key that is not after `seconds`, or else the first. Keys are floats, and one at 0.1 must count at 0.1. */
static size_t find_key(const Floats *times, float seconds) {
    size_t low = 0;
    size_t high = times->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (*floats_at(times, middle) <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void add_scaled(const Sampler *sampler, size_t element, double weight, double *value) {
    const float *source = floats_at(&sampler->values, element);
    for (uint32_t i = 0; i < sampler->values.width; i++)
        value[i] += weight * source[i];
}

static double quaternion_dot(const float a[4], const float b[4]) {
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

/* Along the shorter arc. Quantised keys are not quite of unit length, which the angle must allow for. */
static void add_spherical(const Sampler *sampler, size_t key, double t, double *value) {
    const float *from = floats_at(&sampler->values, key);
    const float *to = floats_at(&sampler->values, key + 1);
    double cosine = quaternion_dot(from, to) / sqrt(quaternion_dot(from, from) * quaternion_dot(to, to));
    double sign = cosine < 0 ? -1 : 1;
    bool apart = fabs(cosine) < 1 - 1e-12;
    double angle = apart ? acos(fabs(cosine)) : 0;
    add_scaled(sampler, key, apart ? sin((1 - t) * angle) : 1 - t, value);
    add_scaled(sampler, key + 1, sign * (apart ? sin(t * angle) : t), value);
}

static void add_hermite(const Sampler *sampler, size_t key, double t, double span, double *value) {
    double ease = t * t * (3 - 2 * t);
    add_scaled(sampler, 3 * key + 1, 1 - ease, value);
    add_scaled(sampler, 3 * key + 2, span * t * (1 - t) * (1 - t), value);
    add_scaled(sampler, 3 * key + 3, span * t * t * (t - 1), value);
    add_scaled(sampler, 3 * key + 4, ease, value);
}

void sampler_evaluate(const Sampler *sampler, double seconds, double *value) {
    for (uint32_t i = 0; i < sampler->values.width; i++)
        value[i] = 0;
    size_t key = find_key(&sampler->times, (float)seconds);
    double start = *floats_at(&sampler->times, key);
    bool cubic = sampler->interpolation == INTERPOLATION_CUBIC;
    if (sampler->interpolation == INTERPOLATION_STEP || seconds <= start || key + 1 == sampler->times.count) {
        add_scaled(sampler, cubic ? 3 * key + 1 : key, 1, value);
    } else {
        double span = *floats_at(&sampler->times, key + 1) - start;
        double t = (seconds - start) / span;
        if (cubic) {
            add_hermite(sampler, key, t, span, value);
        } else if (sampler->is_rotation) {
            add_spherical(sampler, key, t, value);
        } else {
            add_scaled(sampler, key, 1 - t, value);
            add_scaled(sampler, key + 1, t, value);
        }
    }
    if (!sampler->is_rotation)
        return;
    double length = sqrt(value[0] * value[0] + value[1] * value[1] + value[2] * value[2] + value[3] * value[3]);
    for (int i = 0; i < 4 && length > 0; i++)
        value[i] /= length;
}
