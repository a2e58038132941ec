/* From samples of any type to the grid's. A float holds every 16-bit value exactly, so all pass through floats. */
#include "base/platform.h"
#include "io/maps/raster.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 1024 };

/* Float files mark voids with -FLT_MAX, and often name that value with too few digits to match it. */
#define ABSURD 1e30f

/* Of the full scale. Editors dither each channel by itself. */
#define COLOUR_TOLERANCE 0.02f

size_t grid_sample_size(const Grid *grid) {
    return grid->format == TUSS_HEIGHT_FLOAT ? sizeof(float) : sizeof(uint16_t);
}

VECTORISED void grid_clear_rows(const Grid *grid, uint32_t first, uint32_t count) {
    size_t start = (size_t)first * grid->width;
    size_t end = start + (size_t)count * grid->width;
    float *floats = grid->values;
    uint16_t *codes = grid->values;
    uint16_t void_code = grid->void_code;
    if (grid->format == TUSS_HEIGHT_FLOAT)
        for (size_t i = start; i < end; i++)
            floats[i] = NAN;
    else
        for (size_t i = start; i < end; i++)
            codes[i] = void_code;
}

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    float size = exponent == 31 ? NAN : ldexpf((float)((bits & 1023) + (exponent ? 1024 : 0)), MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

#define WIDEN(Type, convert)                                                 \
    for (size_t i = 0; i < count; i++) {                                     \
        Type value;                                                          \
        memcpy(&value, samples + i * channels * sizeof value, sizeof value); \
        values[i] = convert(value);                                          \
    }                                                                        \
    break

static void widen(SampleType type, const uint8_t *samples, size_t channels, size_t count, float *restrict values) {
    switch (type) {
    case SAMPLE_UINT8:
        WIDEN(uint8_t, (float));
    case SAMPLE_INT8:
        WIDEN(int8_t, (float));
    case SAMPLE_UINT16:
        WIDEN(uint16_t, (float));
    case SAMPLE_INT16:
        WIDEN(int16_t, (float));
    case SAMPLE_UINT32:
        WIDEN(uint32_t, (float));
    case SAMPLE_INT32:
        WIDEN(int32_t, (float));
    case SAMPLE_HALF:
        WIDEN(uint16_t, from_half);
    case SAMPLE_FLOAT:
        WIDEN(float, (float));
    default:
        WIDEN(double, (float));
    }
}

/* Many files of heights use one of the customary marks without saying so. */
static void mark_voids(const Raster *raster, size_t count, float *values) {
    float no_data = raster->has_no_data ? (float)raster->no_data : NAN;
    for (size_t i = 0; i < count; i++)
        values[i] = ((values[i] == no_data) | (fabsf(values[i]) >= ABSURD)) ? NAN : values[i];
    if (raster_full_scale(raster) > 0)
        return;
    bool is_coarse = raster->scale >= 0.25; /* in tenths of a metre, some of the marks are likely heights */
    for (size_t i = 0; i < count; i++) {
        float value = values[i];
        bool is_lesser_mark = (value == -9999) | (value == -99999) | (value == -999999) | (fabsf(value) == INT16_MAX);
        bool is_mark =
            (is_coarse & is_lesser_mark) | (value == INT16_MIN) | (value == UINT16_MAX) | (value == (float)INT32_MIN);
        values[i] = is_mark ? NAN : value;
    }
}

static tuss_result apply_channels(const Raster *raster, const uint8_t *samples, size_t count, float *values) {
    size_t size = sample_size(raster->type);
    float other[CHUNK];
    if (raster->alpha_channel) {
        widen(raster->type, samples + raster->alpha_channel * size, raster->channels, count, other);
        for (size_t i = 0; i < count; i++)
            values[i] = other[i] == 0 ? NAN : values[i];
    }
    float tolerance = COLOUR_TOLERANCE * (float)(size == 1 ? UINT8_MAX : size == 2 ? UINT16_MAX : 1);
    for (size_t channel = 1; channel < 3 && raster->is_colour; channel++) {
        widen(raster->type, samples + channel * size, raster->channels, count, other);
        for (size_t i = 0; i < count; i++)
            if (fabsf(other[i] - values[i]) > tolerance)
                return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, NOT_GREY);
    }
    return TUSS_OK;
}

static void store_floats(const Raster *raster, const float *values, size_t count, float *restrict floats) {
    float scale = (float)raster->scale;
    float offset = (float)raster->offset;
    for (size_t i = 0; i < count; i++) {
        float height = offset + scale * values[i];
        floats[i] = fabsf(height) < ABSURD ? height : floats[i];
    }
}

/* A true value that equals the code of voids gives way by one step. */
static void store_codes(const Grid *grid, const float *values, size_t count, uint16_t *restrict codes) {
    uint16_t void_code = grid->void_code;
    uint16_t spare = grid->has_void_code ? void_code ^ 1 : void_code;
    for (size_t i = 0; i < count; i++) {
        bool is_void = values[i] != values[i];
        uint16_t code = (uint16_t)(int32_t)(is_void ? 0 : values[i]);
        code = code == void_code ? spare : code;
        codes[i] = is_void ? codes[i] : code;
    }
}

VECTORISED tuss_result grid_store(const Grid *grid, const Raster *raster, Span span) {
    bool is_south_up = raster->place.is_known && raster->place.step[1] > 0;
    size_t row = raster->row + (is_south_up ? raster->height - 1 - span.row : span.row);
    size_t start = row * grid->width + raster->column + span.column;
    for (size_t done = 0; done < span.count; done += CHUNK) {
        size_t count = MIN(span.count - done, CHUNK);
        const uint8_t *samples = span.samples + done * raster->channels * sample_size(raster->type);
        float values[CHUNK];
        if (raster->channels == 1)
            widen(raster->type, samples, 1, count, values);
        else
            widen(raster->type, samples, raster->channels, count, values);
        mark_voids(raster, count, values);
        for (size_t i = 0; span.mask && i < count; i++)
            values[i] = mask_has(span.mask, done + i) ? values[i] : NAN;
        TRY(apply_channels(raster, samples, count, values));
        if (grid->format == TUSS_HEIGHT_FLOAT)
            store_floats(raster, values, count, (float *)grid->values + start + done);
        else
            store_codes(grid, values, count, (uint16_t *)grid->values + start + done);
    }
    return TUSS_OK;
}
