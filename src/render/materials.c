#include "render/renderer.h"

#include "base/check.h"

#include <inttypes.h>

static tuss_result check_map(const tuss_host *host, const Materials *materials, const tuss_map *map, int kind) {
    tuss_texture texture = map->texture;
    if (texture.index == 0 && texture.generation == 0)
        return TUSS_OK;
    if (!id_pool_holds(&materials->texture_ids, texture.index, texture.generation))
        return FAIL(host, TUSS_ERROR_STALE_ID,
                    "maps[%d].texture is {%" PRIu32 ", %" PRIu32 "}, which is not the renderer's", kind, texture.index,
                    texture.generation);
    if (map->uv_set > 1)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "maps[%d].uv_set is %" PRIu32 ", but must be 0 or 1", kind, map->uv_set);
    TRY(check_floats(host, "a map's offset", map->offset, 2, -FLT_MAX, FLT_MAX));
    TRY(check_floats(host, "a map's rotation", &map->rotation, 1, -FLT_MAX, FLT_MAX));
    return check_floats(host, "a map's scale", map->scale, 2, -FLT_MAX, FLT_MAX);
}

static tuss_result check_desc(const tuss_host *host, const Materials *materials, const tuss_material_desc *desc) {
    TRY(check_floats(host, "color", desc->color, 4, 0, FLT_MAX));
    TRY(check_floats(host, "emissive", desc->emissive, 3, 0, FLT_MAX));
    TRY(check_floats(host, "metallic", &desc->metallic, 1, 0, 1));
    TRY(check_floats(host, "smoothness", &desc->smoothness, 1, 0, 1));
    TRY(check_floats(host, "normal_fade", &desc->normal_fade, 1, -FLT_MAX, FLT_MAX));
    TRY(check_floats(host, "occlusion_fade", &desc->occlusion_fade, 1, 0, 1));
    TRY(check_floats(host, "alpha_cutoff", &desc->alpha_cutoff, 1, 0, FLT_MAX));
    if ((unsigned)desc->alpha > TUSS_ALPHA_BLEND)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "alpha is %d, which is no tuss_alpha", (int)desc->alpha);
    for (int kind = 0; kind < TUSS_MAP_COUNT; kind++)
        TRY(check_map(host, materials, &desc->maps[kind], kind));
    return TUSS_OK;
}

static MaterialMap describe_map(const tuss_map *map, const GpuTexture *texture) {
    bool is_scaled = map->scale[0] != 0 || map->scale[1] != 0;
    float u = is_scaled ? map->scale[0] : 1;
    float v = is_scaled ? map->scale[1] : 1;
    float cosine = cosf(map->rotation);
    float sine = sinf(map->rotation);
    return (MaterialMap){make4(cosine * u, -sine * u, sine * v, cosine * v),
                         map->offset[0],
                         map->offset[1],
                         map->uv_set,
                         texture->slot,
                         (float)texture->desc.width,
                         (float)texture->desc.height};
}

static Material describe(const tuss_material_desc *desc) {
    const float *color = desc->color;
    bool has_color = color[0] != 0 || color[1] != 0 || color[2] != 0 || color[3] != 0;
    return (Material){
        .color = has_color ? make4(color[0], color[1], color[2], color[3]) : make4(1, 1, 1, 1),
        .emissive = make4(desc->emissive[0], desc->emissive[1], desc->emissive[2], 0),
        .metallic = desc->metallic,
        .roughness = 1 - desc->smoothness,
        .alpha_cutoff = desc->alpha_cutoff != 0 ? desc->alpha_cutoff : 0.5f,
        .flags = (desc->alpha == TUSS_ALPHA_MASK ? MATERIAL_MASKED : 0) | (desc->two_sided ? MATERIAL_TWO_SIDED : 0) |
                 (desc->unlit ? MATERIAL_UNLIT : 0) | (desc->alpha == TUSS_ALPHA_BLEND ? MATERIAL_BLENDED : 0),
        .normal_scale = 1 - desc->normal_fade,
        .occlusion_strength = 1 - desc->occlusion_fade,
    };
}

/* Below 8 texels a side no threshold gives the right coverage, so masks stop there. */
static void keep_coverage(const Texture *texture, Material *record) {
    uint32_t last_level = MAX(texture->image->desc.levels, 4) - 4;
    float threshold = record->color.w > 0 ? record->alpha_cutoff / record->color.w : 2;
    uint32_t *words[] = {&record->mask_factors_0, &record->mask_factors_1, &record->mask_factors_2,
                         &record->mask_factors_3};
    for (uint32_t level = 0; level < MAX_MIPS; level++) {
        float factor = 1;
        if (texture->coverage && threshold > 0 && threshold <= 1) {
            float matching = mips_matching_threshold(texture->coverage, MIN(level, last_level), threshold);
            factor = matching <= threshold ? matching / threshold : 1 + (matching - threshold) / (1 - threshold);
        }
        *words[level / 4] |= (uint32_t)MIN(MAX(factor * MASK_FACTOR_ONE + 0.5f, 1), 255) << level % 4 * 8;
    }
    record->last_mask_level = (float)MIN(last_level, MAX_MIPS - 2);
}

static bool blends_maps(const Material *material) {
    return (material->flags & MATERIAL_BLENDED) && (material->flags & MATERIAL_ANY_MAP);
}

static tuss_result add(tuss_device *device, Materials *materials, const tuss_material_desc *desc, tuss_material *id) {
    size_t total = MAX(materials->records.count, materials->ids.alive + 1);
    TRY(id_pool_reserve(&device->host, &materials->ids, 1));
    TRY(gpu_table_reserve(device, &materials->records, total));
    TRY(gpu_table_reserve(device, &materials->maps, total * MAP_COUNT));
    TRY(ARRAY_RESERVE(&device->host, materials->notes, total));

    uint32_t index = id_pool_take(&materials->ids, 0);
    Material *record = gpu_table_put(&materials->records, index, 1);
    MaterialMap *maps = gpu_table_put(&materials->maps, index * MAP_COUNT, MAP_COUNT);
    MaterialNotes *notes = &materials->notes.data[index];
    notes->users = 0;
    *record = describe(desc);
    for (uint32_t kind = 0; kind < MAP_COUNT; kind++) {
        const tuss_map *map = &desc->maps[kind];
        notes->maps[kind] = materials->white;
        if (map->texture.generation != 0) {
            const Texture *texture = &materials->textures.data[map->texture.index];
            bool is_cut_out = kind == MAP_COLOR && desc->alpha != TUSS_ALPHA_OPAQUE && texture->cut_out;
            notes->maps[kind] = is_cut_out ? texture->cut_out : texture->image;
            maps[kind] = describe_map(map, notes->maps[kind]);
            notes->textures[kind] = map->texture.index;
            materials->textures.data[map->texture.index].users++;
            record->flags |= 1u << kind;
        }
    }
    if ((record->flags & MATERIAL_MASKED) && (record->flags & 1u << MAP_COLOR))
        keep_coverage(&materials->textures.data[desc->maps[MAP_COLOR].texture.index], record);
    materials->blended_edits += blends_maps(record);
    *id = (tuss_material){index, materials->ids.entries.data[index].generation};
    return TUSS_OK;
}

tuss_result tuss_material_create(tuss_renderer *renderer, const tuss_material_desc *desc, tuss_material *material) {
    if (!renderer || !material)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "material is NULL");
    desc = desc ? desc : &(const tuss_material_desc){0};
    TRY(check_desc(&renderer->device->host, &renderer->materials, desc));
    return add(renderer->device, &renderer->materials, desc, material);
}

tuss_result material_derive(tuss_renderer *renderer, bool is_masked, tuss_material *id) {
    Materials *materials = &renderer->materials;
    uint32_t source = id->index;
    Material record = *material_at(materials, source);
    tuss_material_desc desc = {.alpha = is_masked ? TUSS_ALPHA_MASK : TUSS_ALPHA_OPAQUE};
    for (uint32_t kind = 0; kind < MAP_COUNT; kind++)
        if (record.flags & 1u << kind)
            desc.maps[kind].texture = (tuss_texture){materials->notes.data[source].textures[kind], 1};
    TRY(add(renderer->device, materials, &desc, id));

    record.flags = (record.flags & ~(MATERIAL_MASKED | MATERIAL_BLENDED)) | (is_masked ? MATERIAL_MASKED : 0);
    record.mask_factors_0 = record.mask_factors_1 = record.mask_factors_2 = record.mask_factors_3 = 0;
    if (is_masked && (record.flags & 1u << MAP_COLOR))
        keep_coverage(&materials->textures.data[desc.maps[MAP_COLOR].texture.index], &record);
    *(Material *)gpu_table_edit(&materials->records, id->index, 1) = record;
    MaterialMap *maps = gpu_table_edit(&materials->maps, id->index * MAP_COUNT, MAP_COUNT);
    for (uint32_t kind = 0; kind < MAP_COUNT; kind++) {
        maps[kind] = *material_map_at(materials, source, kind);
        materials->notes.data[id->index].maps[kind] = materials->notes.data[source].maps[kind];
    }
    return TUSS_OK;
}

tuss_result tuss_material_remove(tuss_renderer *renderer, const tuss_material *ids, size_t count) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    Materials *materials = &renderer->materials;
    TRY(id_pool_check_removal(&renderer->device->host, &materials->ids, "materials", ids, count,
                              USERS_IN(materials->notes, MaterialNotes)));
    for (size_t i = 0; i < count; i++) {
        for (uint32_t kind = 0; kind < MAP_COUNT; kind++)
            if (material_at(materials, ids[i].index)->flags & 1u << kind)
                materials->textures.data[materials->notes.data[ids[i].index].textures[kind]].users--;
        materials->blended_edits += blends_maps(material_at(materials, ids[i].index));
        id_pool_release(&materials->ids, ids[i].index);
    }
    return TUSS_OK;
}

tuss_result materials_create(tuss_device *device, Materials *materials) {
    *materials = (Materials){
        .records = GPU_TABLE_OF(Material, "materials", GPU_ACCOUNT_MATERIALS),
        .maps = GPU_TABLE_OF(MaterialMap, "maps of materials", GPU_ACCOUNT_MATERIALS),
    };
    GpuTextureDesc white = {GPU_USAGE_MATERIAL, GPU_FORMAT_RGBA8, 1, 1, .pixels = &(uint32_t){UINT32_MAX}};
    TRY(gpu_texture_create(device, &white, &materials->white));
    TRY(add(device, materials, &(tuss_material_desc){0}, &(tuss_material){0}));
    materials->notes.data[0].users = 1; /* it stays */
    return TUSS_OK;
}

void materials_destroy(tuss_device *device, Materials *materials) {
    for (size_t i = 0; i < materials->textures.count; i++)
        texture_free(device, &materials->textures.data[i]);
    gpu_texture_destroy(device, &materials->white);
    gpu_table_free(device, &materials->records);
    gpu_table_free(device, &materials->maps);
    id_pool_free(&device->host, &materials->texture_ids);
    id_pool_free(&device->host, &materials->ids);
    ARRAY_FREE(&device->host, materials->textures);
    ARRAY_FREE(&device->host, materials->notes);
}

tuss_result materials_upload(tuss_device *device, Materials *materials) {
    TRY(gpu_table_upload(device, &materials->records));
    return gpu_table_upload(device, &materials->maps);
}
