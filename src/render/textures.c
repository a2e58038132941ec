/* Creates textures in batches, whose mips are made in parallel. */
#include "render/renderer.h"

#include "shared/packing.h"

#include <inttypes.h>

enum { BATCH_TEXTURES = 256, BATCH_BYTES = 512 << 20, THUMBNAIL_SIDE = 64 };

typedef struct TextureBatch {
    const tuss_texture_desc *descs;
    size_t count;
    size_t offsets[BATCH_TEXTURES + 1];
    uint8_t *levels;
    Texture *textures;
    SrgbTables tables;
} TextureBatch;

static tuss_result check_desc(const tuss_device *device, const tuss_texture_desc *desc, size_t index) {
    const tuss_host *host = &device->host;
    if (!desc->pixels || desc->width == 0 || desc->height == 0)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "texture %zu has no pixels", index);
    if (MAX(desc->width, desc->height) > device->limits.texture_side)
        return FAIL(host, TUSS_ERROR_LIMIT,
                    "texture %zu is %" PRIu32 " x %" PRIu32 ", past the device's limit of %" PRIu32 " a side", index,
                    desc->width, desc->height, device->limits.texture_side);
    if ((unsigned)desc->wrap_u > TUSS_WRAP_MIRROR || (unsigned)desc->wrap_v > TUSS_WRAP_MIRROR)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "texture %zu wraps by %d and %d, which must be tuss_wrap values", index,
                    (int)desc->wrap_u, (int)desc->wrap_v);
    if ((unsigned)desc->use > TUSS_TEXTURE_CUT_OUT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "texture %zu has the use %d, which is no tuss_texture_use", index,
                    (int)desc->use);
    return TUSS_OK;
}

/* If so, the levels of its cut-out follow those of its image. */
static bool is_kept_twice(const TextureBatch *batch, size_t index) {
    return batch->textures[index].coverage && batch->descs[index].use == TUSS_TEXTURE_ANY_USE;
}

static tuss_result start_thumbnail(const tuss_host *host, const tuss_texture_desc *desc, Thumbnail *thumbnail) {
    *thumbnail = (Thumbnail){NULL, desc->width, desc->height};
    while (MAX(thumbnail->width, thumbnail->height) > THUMBNAIL_SIDE)
        *thumbnail = (Thumbnail){NULL, MAX(thumbnail->width / 2, 1), MAX(thumbnail->height / 2, 1)};
    thumbnail->texels = host_allocate(host, (size_t)thumbnail->width * thumbnail->height, sizeof *thumbnail->texels);
    return thumbnail->texels ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
}

/* Its level and those after it end the mips. */
static void fill_thumbnail(const SrgbTables *tables, const uint8_t *levels_end, const Thumbnail *thumbnail) {
    const uint8_t *texel =
        levels_end - mips_size(&(tuss_texture_desc){.width = thumbnail->width, .height = thumbnail->height});
    for (size_t i = 0; i < (size_t)thumbnail->width * thumbnail->height; i++, texel += 4)
        thumbnail->texels[i] = pack_color(
            make4(tables->linear[texel[0]], tables->linear[texel[1]], tables->linear[texel[2]], (float)texel[3] / 255));
}

static void build_mips(void *context, size_t index) {
    const TextureBatch *batch = context;
    const tuss_texture_desc *desc = &batch->descs[index];
    uint8_t *levels = batch->levels + batch->offsets[index];
    mips_build(desc, &batch->tables, batch->textures[index].coverage && desc->use == TUSS_TEXTURE_CUT_OUT, levels);
    if (is_kept_twice(batch, index))
        mips_build(desc, &batch->tables, true, levels + mips_size(desc));
    if (batch->textures[index].thumbnail.texels)
        fill_thumbnail(&batch->tables, batch->levels + batch->offsets[index + 1], &batch->textures[index].thumbnail);
    if (batch->textures[index].coverage)
        mips_measure_alpha(desc, levels, batch->textures[index].coverage);
}

static tuss_result upload_batch(tuss_renderer *renderer, const TextureBatch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const tuss_texture_desc *desc = &batch->descs[i];
        GpuTextureDesc texture = {
            .usage = GPU_USAGE_MATERIAL,
            .format = desc->is_data ? GPU_FORMAT_RGBA8 : GPU_FORMAT_RGBA8_SRGB,
            .width = desc->width,
            .height = desc->height,
            .levels = mips_level_count(desc),
            .nearest = desc->nearest,
            .wrap_u = (GpuWrap)desc->wrap_u,
            .wrap_v = (GpuWrap)desc->wrap_v,
            .pixels = batch->levels + batch->offsets[i],
        };
        TRY(gpu_texture_create(renderer->device, &texture, &batch->textures[i].image));
        texture.pixels = batch->levels + batch->offsets[i] + mips_size(desc);
        if (is_kept_twice(batch, i))
            TRY(gpu_texture_create(renderer->device, &texture, &batch->textures[i].cut_out));
    }
    return TUSS_OK;
}

void texture_free(tuss_device *device, Texture *texture) {
    gpu_texture_destroy(device, &texture->image);
    gpu_texture_destroy(device, &texture->cut_out);
    host_free(&device->host, texture->coverage);
    host_free(&device->host, texture->thumbnail.texels);
    texture->coverage = NULL;
    texture->thumbnail.texels = NULL;
}

static tuss_result fill_textures(tuss_renderer *renderer, const tuss_texture_desc *descs, size_t count,
                                 Texture *textures) {
    const tuss_host *host = &renderer->device->host;
    for (size_t i = 0; i < count; i++)
        if (mips_have_alpha(&descs[i]) && !(textures[i].coverage = host_allocate(host, 1, sizeof(AlphaCoverage))))
            return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        if (!descs[i].is_data)
            TRY(start_thumbnail(host, &descs[i], &textures[i].thumbnail));
    TextureBatch batch = {0};
    srgb_tables_fill(&batch.tables);
    for (size_t done = 0; done < count; done += batch.count) {
        batch.descs = descs + done;
        batch.textures = textures + done;
        for (batch.count = 0;
             batch.count < MIN(count - done, BATCH_TEXTURES) && batch.offsets[batch.count] < BATCH_BYTES; batch.count++)
            batch.offsets[batch.count + 1] =
                batch.offsets[batch.count] +
                mips_size(&batch.descs[batch.count]) * (is_kept_twice(&batch, batch.count) ? 2 : 1);
        if (!(batch.levels = host_allocate(host, batch.offsets[batch.count], 1)))
            return TUSS_ERROR_HOST_MEMORY;
        host_run_jobs(host, build_mips, &batch, batch.count);
        tuss_result result = upload_batch(renderer, &batch);
        host_free(host, batch.levels);
        TRY(result);
    }
    return TUSS_OK;
}

tuss_result tuss_texture_create(tuss_renderer *renderer, const tuss_texture_desc *descs, size_t count,
                                tuss_texture *textures) {
    if (!renderer || (count > 0 && (!descs || !textures)))
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "descs or textures is NULL");
    tuss_device *device = renderer->device;
    Materials *materials = &renderer->materials;
    size_t first = materials->texture_ids.alive;
    if (count > GPU_MAX_INDEXED_TEXTURES - first)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "%zu more textures are past the limit of %d", count,
                    GPU_MAX_INDEXED_TEXTURES);
    for (size_t i = 0; i < count; i++)
        TRY(check_desc(device, &descs[i], i));
    TRY(id_pool_reserve(&device->host, &materials->texture_ids, count));
    TRY(ARRAY_RESERVE(&device->host, materials->textures, first + count));

    Texture *made = host_allocate_zeroed(&device->host, count, sizeof *made);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    tuss_result result = fill_textures(renderer, descs, count, made);
    for (size_t i = 0; result != TUSS_OK && i < count; i++)
        texture_free(device, &made[i]);
    for (size_t i = 0; result == TUSS_OK && i < count; i++) {
        uint32_t index = id_pool_take(&materials->texture_ids, 0);
        materials->textures.count = MAX(materials->textures.count, index + 1);
        materials->textures.data[index] = made[i];
        textures[i] = (tuss_texture){index, materials->texture_ids.entries.data[index].generation};
    }
    host_free(&device->host, made);
    return result;
}

tuss_result tuss_texture_remove(tuss_renderer *renderer, const tuss_texture *textures, size_t count) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    Materials *materials = &renderer->materials;
    TRY(id_pool_check_removal(&renderer->device->host, &materials->texture_ids, "textures", textures, count,
                              USERS_IN(materials->textures, Texture)));
    for (size_t i = 0; i < count; i++) {
        texture_free(renderer->device, &materials->textures.data[textures[i].index]);
        id_pool_release(&materials->texture_ids, textures[i].index);
    }
    return TUSS_OK;
}
