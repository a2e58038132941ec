#include "render/plants.h"

#include "mesh/scratch.h"
#include "render/renderer.h"

/* A model with more is a landscape, whose near end must be finer than its far end. */
enum { PLANT_TRIANGLE_LIMIT = 300000 };

/* A mask that keeps more than this has only stray holes. */
#define SOLID_SHARE 0.9995f

/* The cutoff at which the thumbnail keeps as much as the colour map does; 0 if that has no holes. */
static float thumbnail_cutoff(const Material *material, const Texture *texture) {
    if (!(material->flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) || !texture->coverage || !(material->color.w > 0))
        return 0;
    float share = texture->coverage->shares[0][(int)ceilf(MIN(material->alpha_cutoff / material->color.w, 1) * 255)];
    if (share > SOLID_SHARE)
        return 0;
    size_t count = (size_t)texture->thumbnail.width * texture->thumbnail.height;
    uint32_t alphas[256] = {0};
    for (size_t i = 0; i < count; i++)
        alphas[texture->thumbnail.texels[i] >> 24]++;
    int cutoff = 255;
    for (double kept = alphas[cutoff]; cutoff > 1 && kept + alphas[cutoff - 1] / 2.0 < share * (double)count;)
        kept += alphas[--cutoff];
    return material->color.w * ((float)cutoff - 0.5f) / 255;
}

static Swatch swatch_of(const tuss_renderer *renderer, tuss_material id, uint32_t part) {
    const Materials *materials = &renderer->materials;
    const Material *material = material_at(materials, id.index);
    Swatch swatch = {id, models_usage(materials, id.index, part), material->color};
    swatch.usage.blended = false;
    if (!(material->flags & 1u << MAP_COLOR))
        return swatch;
    const Texture *texture = &materials->textures.data[materials->notes.data[id.index].textures[MAP_COLOR]];
    swatch.cutoff = thumbnail_cutoff(material, texture);
    swatch.texels = texture->thumbnail.texels;
    swatch.width = texture->thumbnail.width;
    swatch.height = texture->thumbnail.height;
    swatch.wraps[0] = (tuss_wrap)texture->image->desc.wrap_u;
    swatch.wraps[1] = (tuss_wrap)texture->image->desc.wrap_v;
    swatch.map = *material_map_at(materials, id.index, MAP_COLOR);
    return swatch;
}

/* Returns false if there are too many. `usages` may be NULL. */
static bool list_parts(const tuss_renderer *renderer, const tuss_mesh_desc *meshes, size_t mesh_count,
                       Swatch swatches[FIGURE_PART_LIMIT], uint32_t *part_count, MeshUsage *usages) {
    for (size_t mesh = 0; mesh < mesh_count; mesh++) {
        uint32_t part = 0;
        while (part < *part_count && swatches[part].material.index != meshes[mesh].material.index)
            part++;
        if (part == FIGURE_PART_LIMIT)
            return false;
        if (part == *part_count)
            swatches[(*part_count)++] = swatch_of(renderer, meshes[mesh].material, part);
        if (usages)
            usages[mesh] = swatches[part].usage;
    }
    return true;
}

tuss_result plant_open(const tuss_renderer *renderer, const tuss_mesh_desc *meshes, size_t mesh_count, size_t number,
                       Plant *plant) {
    const tuss_host *host = &renderer->device->host;
    TRY(models_check(renderer, &(tuss_model_desc){meshes, mesh_count}, number));
    MeshUsage *usages = host_allocate(host, mesh_count, sizeof *usages);
    if (!usages)
        return TUSS_ERROR_HOST_MEMORY;
    MeshSource source = {meshes, usages, mesh_count};
    tuss_result result = TUSS_ERROR_LIMIT;
    if (list_parts(renderer, meshes, mesh_count, plant->swatches, &source.part_count, usages))
        result = foliage_open(host, &source, number, plant->swatches, &plant->foliage);
    else
        host_log(host, TUSS_LOG_ERROR, "plant %zu has more than the limit of %d materials", number, FIGURE_PART_LIMIT);
    host_free(host, usages);
    return result;
}

static bool may_be_plant(const tuss_renderer *renderer, const tuss_model_desc *desc) {
    size_t corners = 0;
    bool has_cards = false;
    for (const tuss_mesh_desc *mesh = desc->meshes; mesh < desc->meshes + desc->mesh_count; mesh++) {
        uint32_t flags = material_at(&renderer->materials, mesh->material.index)->flags;
        corners += mesh->indices ? mesh->index_count : mesh->vertex_count;
        has_cards |= (flags & MATERIAL_MASKED) && (flags & MATERIAL_TWO_SIDED) && (flags & 1u << MAP_COLOR);
    }
    Swatch swatches[FIGURE_PART_LIMIT];
    uint32_t part_count = 0;
    return has_cards && desc->level_count == 0 && !desc->keeps_detail && !desc->parts_apart &&
           corners / 3 <= PLANT_TRIANGLE_LIMIT &&
           list_parts(renderer, desc->meshes, desc->mesh_count, swatches, &part_count, NULL);
}

typedef struct Nursery {
    Scratch scratch;
    ARRAY(Foliage *) plants;
    ARRAY(size_t) numbers; /* of their models */
} Nursery;

static tuss_result examine(const tuss_renderer *renderer, const tuss_model_desc *desc, size_t number,
                           Nursery *nursery) {
    const tuss_host *host = nursery->scratch.host;
    Plant *plant;
    TRY(SCRATCH_NEW(&nursery->scratch, plant, 1));
    TRY(ARRAY_PUSH(host, nursery->plants, &plant->foliage));
    TRY(plant_open(renderer, desc->meshes, desc->mesh_count, number, plant));
    if (foliage_is_plant(&plant->foliage))
        return ARRAY_PUSH(host, nursery->numbers, number);
    foliage_free(host, nursery->plants.data[--nursery->plants.count]);
    return TUSS_OK;
}

static tuss_result create(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count, Nursery *nursery,
                          tuss_model *models) {
    const tuss_host *host = nursery->scratch.host;
    for (size_t i = 0; i < count; i++) {
        TRY(models_check(renderer, &descs[i], i));
        if (may_be_plant(renderer, &descs[i]))
            TRY(examine(renderer, &descs[i], i, nursery));
    }
    if (nursery->plants.count == 0)
        return models_create(renderer, descs, NULL, count, models);
    tuss_model_desc *thinned;
    TRY(SCRATCH_NEW(&nursery->scratch, thinned, count));
    for (size_t i = 0; i < count; i++)
        thinned[i] = descs[i];
    TRY(foliage_thin(host, &renderer->desc.cache, nursery->plants.data, nursery->plants.count));
    for (size_t i = 0; i < nursery->plants.count; i++)
        TRY(foliage_describe(host, nursery->plants.data[i], &thinned[nursery->numbers.data[i]]));
    return models_create(renderer, thinned, NULL, count, models);
}

tuss_result plants_create_models(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count,
                                 tuss_model *models) {
    const tuss_host *host = &renderer->device->host;
    Nursery nursery = {{.host = host}};
    tuss_result result = create(renderer, descs, count, &nursery, models);
    for (size_t i = 0; i < nursery.plants.count; i++)
        foliage_free(host, nursery.plants.data[i]);
    ARRAY_FREE(host, nursery.plants);
    ARRAY_FREE(host, nursery.numbers);
    scratch_free(&nursery.scratch);
    return result;
}
