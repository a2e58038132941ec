/* Refuses what a terrain cannot be made from. */
#include "terrain/terrain.h"

#include "base/check.h"

#include <inttypes.h>

#define LEAST_SPACING 1e-5
#define GREATEST_SPACING 1e5

static tuss_result check_double(const tuss_host *host, const char *field, double value, double low, double high) {
    if (value >= low && value <= high)
        return TUSS_OK;
    return FAIL(host, TUSS_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", field, value, low, high);
}

/* For a field whose 0 is the default. */
static tuss_result check_optional(const tuss_host *host, const char *field, double value, double low, double high) {
    return value == 0 ? TUSS_OK : check_double(host, field, value, low, high);
}

static tuss_result check_heights(const tuss_host *host, const tuss_heights *given) {
    if (!given || !given->values)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "heights.values is NULL");
    if ((unsigned)given->format > TUSS_HEIGHT_INT16)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "heights.format is %d, which is no tuss_height_format",
                    (int)given->format);
    if (given->row_stride != 0 && given->row_stride < given->width * given_value_size(given))
        return FAIL(host, TUSS_ERROR_ARGUMENT,
                    "heights.row_stride is %zu, which is less than a row of %" PRIu32 " samples", given->row_stride,
                    given->width);
    TRY(check_optional(host, "heights.scale", given->scale, 1e-12, 1e12));
    return check_double(host, "heights.offset", given->offset, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT);
}

static tuss_result check_place(const tuss_host *host, const tuss_terrain_desc *desc) {
    const uint32_t sides[2] = {desc->heights.width, desc->heights.height};
    if (MIN(sides[0], sides[1]) < 2)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the heights are %" PRIu32 " x %" PRIu32 ", but a terrain needs 2 x 2",
                    sides[0], sides[1]);
    if (MAX(sides[0], sides[1]) > TUSS_TERRAIN_SIDE_LIMIT || (uint64_t)sides[0] * sides[1] > TUSS_TERRAIN_SAMPLE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT,
                    "the heights are %" PRIu32 " x %" PRIu32 ", past the limit of %d a side and %u in all", sides[0],
                    sides[1], TUSS_TERRAIN_SIDE_LIMIT, TUSS_TERRAIN_SAMPLE_LIMIT);
    for (int axis = 0; axis < 3; axis++)
        TRY(check_double(host, "origin", desc->origin[axis], -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT));
    for (int axis = 0; axis < 2; axis++) {
        TRY(check_optional(host, "spacing", desc->spacing[axis], LEAST_SPACING, GREATEST_SPACING));
        TRY(check_double(host, "the terrain's far edge",
                         desc->origin[2 * axis] + given_spacing(desc, axis) * (sides[axis] - 1), -TUSS_WORLD_LIMIT,
                         TUSS_WORLD_LIMIT));
    }
    return check_double(host, "origin[1] + heights.offset", desc->origin[1] + desc->heights.offset, -TUSS_WORLD_LIMIT,
                        TUSS_WORLD_LIMIT);
}

static tuss_result check_band(const tuss_host *host, size_t layer, const char *field, tuss_band band) {
    if (band.min <= band.max && band.min < INFINITY && band.max > -INFINITY && band.blend >= 0 && band.blend <= 1e8f)
        return TUSS_OK;
    return FAIL(host, TUSS_ERROR_ARGUMENT, "layers[%zu].%s runs from %g to %g with a blend of %g, which is no band",
                layer, field, band.min, band.max, band.blend);
}

static tuss_result check_layer(const tuss_renderer *renderer, const tuss_terrain_desc *desc, size_t index) {
    const tuss_host *host = &renderer->device->host;
    const tuss_terrain_layer *layer = &desc->layers[index];
    TRY(check_floats(host, "a layer's color", layer->color, 3, 0, FLT_MAX));
    TRY(check_floats(host, "a layer's mottle", layer->mottle, 3, 0, FLT_MAX));
    TRY(check_floats(host, "a layer's smoothness", &layer->smoothness, 1, 0, 1));
    TRY(check_floats(host, "a layer's bumpiness", &layer->bumpiness, 1, 0, 1));
    TRY(check_optional(host, "a layer's texture_size", layer->texture_size, 1e-6, 1e9));
    TRY(check_band(host, index, "heights", layer->heights));
    TRY(check_band(host, index, "slopes", layer->slopes));
    if ((unsigned)layer->channel > TUSS_CHANNEL_ALPHA || (layer->channel != TUSS_CHANNEL_NONE && !desc->splat.pixels))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "layers[%zu].channel is %d, which is no channel of a splat map", index,
                    (int)layer->channel);
    tuss_texture texture = layer->texture;
    if ((texture.index != 0 || texture.generation != 0) &&
        !id_pool_holds(&renderer->materials.texture_ids, texture.index, texture.generation))
        return FAIL(host, TUSS_ERROR_STALE_ID,
                    "layers[%zu].texture is {%" PRIu32 ", %" PRIu32 "}, which is not the renderer's", index,
                    texture.index, texture.generation);
    return TUSS_OK;
}

static bool has_new_texture(const tuss_terrain_layer *layers, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (memcmp(&layers[i].texture, &layers[index].texture, sizeof(tuss_texture)) == 0)
            return false;
    return layers[index].texture.generation != 0;
}

static tuss_result check_layers(const tuss_renderer *renderer, const tuss_terrain_desc *desc) {
    const tuss_host *host = &renderer->device->host;
    if (desc->layer_count > 0 && !desc->layers)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "layers is NULL, but layer_count is %zu", desc->layer_count);
    if (desc->layer_count > TUSS_TERRAIN_LAYER_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%zu layers are past the limit of %d", desc->layer_count,
                    TUSS_TERRAIN_LAYER_LIMIT);
    int textures = 0;
    bool has_channel = false;
    for (size_t i = 0; i < desc->layer_count; i++) {
        TRY(check_layer(renderer, desc, i));
        textures += has_new_texture(desc->layers, i);
        has_channel |= desc->layers[i].channel != TUSS_CHANNEL_NONE;
    }
    if (textures > TUSS_TERRAIN_TEXTURE_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the layers have %d textures, past the limit of %d", textures,
                    TUSS_TERRAIN_TEXTURE_LIMIT);
    if (desc->splat.pixels && !has_channel)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "there is a splat map, but no layer has a channel");
    return TUSS_OK;
}

static tuss_result check_image(const tuss_host *host, const char *field, const tuss_terrain_image *image) {
    if (!image->pixels)
        return TUSS_OK;
    if (image->width == 0 || image->height == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the %s is %" PRIu32 " x %" PRIu32 " pixels", field, image->width,
                    image->height);
    for (int axis = 0; axis < 2 && !image_fills_terrain(image); axis++)
        if (!(image->max[axis] - image->min[axis] >= LEAST_SPACING && image->min[axis] >= -2 * TUSS_WORLD_LIMIT &&
              image->max[axis] <= 2 * TUSS_WORLD_LIMIT))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "the %s runs from %g to %g along %c, which is no extent", field,
                        image->min[axis], image->max[axis], "xz"[axis]);
    return TUSS_OK;
}

tuss_result terrain_check_error_factor(const tuss_host *host, float factor) {
    return check_optional(host, "error_factor", factor, 1e-6, 1e6);
}

tuss_result terrain_check_desc(const tuss_renderer *renderer, const tuss_terrain_desc *desc) {
    const tuss_host *host = &renderer->device->host;
    TRY(check_heights(host, &desc->heights));
    TRY(check_place(host, desc));
    uint32_t cells = desc->patch_cells;
    if (cells != 0 && cells != 32 && cells != 64 && cells != 128 && cells != 256)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "patch_cells is %" PRIu32 ", but must be 32, 64, 128 or 256", cells);
    if (desc->flags & ~(INSTANCE_USER_FLAGS >> INSTANCE_MODEL_BITS))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "flags is 0x%" PRIx32 ", which has unknown bits", desc->flags);
    if (desc->splat.pixels && desc->photograph.pixels)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "a terrain cannot have both a splat map and a photograph");
    TRY(terrain_check_error_factor(host, desc->error_factor));
    TRY(check_image(host, "splat map", &desc->splat));
    TRY(check_image(host, "photograph", &desc->photograph));
    return check_layers(renderer, desc);
}

tuss_result terrain_check_edit(const tuss_terrain *terrain, uint32_t column, uint32_t row, const tuss_heights *given) {
    const tuss_host *host = terrain_host(terrain);
    const Heights *heights = &terrain->heights;
    TRY(check_heights(host, given));
    Area all = heights_area(heights, 0);
    if ((uint64_t)column + given->width > all.end_x || (uint64_t)row + given->height > all.end_z)
        return FAIL(host, TUSS_ERROR_ARGUMENT,
                    "%" PRIu32 " x %" PRIu32 " samples at (%" PRIu32 ", %" PRIu32 ") reach past the terrain's %" PRIu32
                    " x %" PRIu32,
                    given->width, given->height, column, row, all.end_x, all.end_z);

    double low = -TUSS_WORLD_LIMIT - heights->origin[1];
    double high = TUSS_WORLD_LIMIT - heights->origin[1];
    if (heights->field.value_shift > 0) {
        low = MAX(low, (-0.49 - heights->field.bias) * heights->scale);
        high = MIN(high, (UINT16_MAX + 0.49 - heights->field.bias) * heights->scale);
    }
    for (uint32_t z = 0; z < given->height; z++)
        for (uint32_t x = 0; x < given->width; x++) {
            double height = given_height(given, x, z);
            if (height < heights->offset + low || height > heights->offset + high)
                return FAIL(host, TUSS_ERROR_LIMIT,
                            "sample (%" PRIu32 ", %" PRIu32 ") is %g m high, but the terrain holds from %g to %g m",
                            column + x, row + z, height, heights->offset + low, heights->offset + high);
        }
    return TUSS_OK;
}
