/* Makes species: a model with its occlusion, its levels and its impostor, and a record for the effect. */
#include "vegetation/bake.h"
#include "vegetation/vegetation.h"

#include "base/check.h"
#include "mesh/scratch.h"
#include "render/plants.h"

_Static_assert(sizeof(Species) == SPECIES_VECTORS * sizeof(float4) && sizeof(Wind) == WIND_VECTORS * sizeof(float4),
               "the effect's table");
_Static_assert(TUSS_SPECIES_MATERIAL_LIMIT == FIGURE_PART_LIMIT, "a part for each material");

/* By habit. Sway and flutter are shares of the height. */
static const struct {
    float sway, flutter, translucency;
} habits[] = {[TUSS_HABIT_TREE] = {0.07f, 0.022f, 0.6f}, [TUSS_HABIT_GRASS] = {0.6f, 0.12f, 0.6f}};

/* One species on its way. */
typedef struct Cutting {
    const tuss_host *host;
    Plant plant;
    Species record;
    SpeciesNotes notes;
    Impostor impostor;
    tuss_mesh_desc card;
    tuss_result result;
} Cutting;

static tuss_result check_desc(const tuss_host *host, const tuss_species_desc *desc, size_t index) {
    if ((unsigned)desc->habit > TUSS_HABIT_GRASS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the habit of species %zu is %d, which is no tuss_habit", index,
                    (int)desc->habit);
    TRY(check_floats(host, "stiffness", &desc->stiffness, 1, 0, 1));
    return check_floats(host, "opacity", &desc->opacity, 1, 0, 1);
}

static Species describe(const tuss_species_desc *desc, const Foliage *foliage) {
    float3 half = scale3(sub3(foliage->high, foliage->low), 0.5f);
    float height = foliage->high.y;
    float give = (1 - desc->stiffness) * height;
    bool is_grass = desc->habit == TUSS_HABIT_GRASS;

    /* Like a pendulum, a taller plant swings more slowly. Models that are not in metres get the nearest likely rate. */
    float sixteenths = roundf(16 * clamped(0.8f / sqrtf(height), 0.2f, 1));
    return (Species){
        .inverse_height = 1 / height,
        .sway = habits[desc->habit].sway * give,
        .flutter = habits[desc->habit].flutter * give,
        .is_grass = is_grass,
        .frequency = sixteenths / 16,
        .wave_count = (is_grass ? 0.8f : 3.5f) / height,
        .inverse_reach = 1 / MAX(MAX(half.x, half.z), 0.1f * height),
        .translucency = habits[desc->habit].translucency * (1 - desc->opacity),
        .center = extend(add3(foliage->low, half), 0),
        .radius = 0.01f * height,
        .impostor_material = UINT32_MAX,
        .has_round_normals = leaves_have_round_normals(&foliage->leaves),
        .half_height = MAX(half.y, 0.01f * height),
    };
}

/* The crown starts at the lowest leaves. */
static SpeciesNotes take_notes(const Foliage *foliage, const Species *record) {
    float3 size = sub3(foliage->high, foliage->low);
    float lowest = foliage->leaves.list.count > 0 ? foliage->high.y : foliage->high.y / 3;
    for (size_t i = 0; i < foliage->leaves.list.count; i++)
        lowest = MIN(lowest, foliage->leaves.list.data[i].center.y);
    return (SpeciesNotes){.is_grass = record->is_grass,
                          .triangles = figure_triangle_count(&foliage->source),
                          .height = foliage->high.y,
                          .crown_depth = foliage->high.y - MAX(lowest, 0),
                          .crown_radius = (size.x + size.z) / 4};
}

/* Only what has holes is masked, which is several times dearer, and nothing is blended. */
static tuss_result mend_materials(tuss_vegetation *vegetation, Plant *plant) {
    for (uint32_t i = 0; i < plant->foliage.source.part_count; i++) {
        Swatch *swatch = &plant->swatches[i];
        uint32_t flags = material_at(&vegetation->renderer->materials, swatch->material.index)->flags;
        if ((flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) == (swatch->cutoff > 0 ? MATERIAL_MASKED : 0))
            continue;
        TRY(ARRAY_RESERVE(vegetation->host, vegetation->materials, vegetation->materials.count + 1));
        TRY(material_derive(vegetation->renderer, swatch->cutoff > 0, &swatch->material));
        vegetation->materials.data[vegetation->materials.count++] = swatch->material;
    }
    return TUSS_OK;
}

/* In daylight, half of which comes from the sky. */
static float brightness_at(float openness) {
    return leaf_dimming(openness) * (1 + openness) / 2;
}

static float tree_brightness(const Foliage *foliage, const FigureVertex *spot) {
    (void)foliage;
    return brightness_at(spot->color.w);
}

static float grass_brightness(const Foliage *foliage, const FigureVertex *spot) {
    return brightness_at(grass_openness(spot->color.w, MAX(spot->position.y / foliage->high.y, 0)));
}

static tuss_result take_cutting(tuss_vegetation *vegetation, const tuss_species_desc *desc, size_t index,
                                Cutting *cutting) {
    Foliage *foliage = &cutting->plant.foliage;
    cutting->host = vegetation->host;
    TRY(check_desc(vegetation->host, desc, index));
    TRY(plant_open(vegetation->renderer, desc->meshes, desc->mesh_count, index, &cutting->plant));
    float diagonal = length3(sub3(foliage->high, foliage->low));
    if (figure_triangle_count(&foliage->source) == 0 || !(foliage->high.y > 1e-3f * diagonal))
        return FAIL(vegetation->host, TUSS_ERROR_ARGUMENT, "species %zu has no triangle above its origin", index);
    if (!(diagonal > 1e-4f && diagonal < 1e6f))
        return FAIL(vegetation->host, TUSS_ERROR_LIMIT, "species %zu is %g across, but must be from 1e-4 to 1e6", index,
                    diagonal);
    cutting->record = describe(desc, foliage);
    cutting->notes = take_notes(foliage, &cutting->record);
    foliage->brightness = cutting->record.is_grass ? grass_brightness : tree_brightness;
    if (!cutting->record.is_grass) {
        impostor_plan(foliage, &cutting->record, &cutting->impostor);
        foliage->last_error = cutting->impostor.error;
    }
    return mend_materials(vegetation, &cutting->plant);
}

/* Leaves take their colours from the vertices, so they are measured again. */
static void occlude_cutting(void *context, size_t index) {
    Cutting *cutting = (Cutting *)context + index;
    Foliage *foliage = &cutting->plant.foliage;
    cutting->result = occlusion_bake(cutting->host, foliage, &cutting->notes.crown_area);
    leaves_recolor(&foliage->leaves);
}

static void encode_alphas(const Cutting *cutting, Figure *figure) {
    for (uint32_t part = 0; part < figure->part_count; part++) {
        float least = foliage_part_is_leafy(&cutting->plant.foliage, part) ? LEAF_ALPHA : WOOD_ALPHA;
        for (size_t i = 0; i < figure->parts[part].vertices.count; i++) {
            float *alpha = &figure->parts[part].vertices.data[i].color.w;
            *alpha = least + OPENNESS_ALPHA * clamped(*alpha, 0, 1);
        }
    }
}

/* It is as rough as the leaves, or without any, as the last part. */
static const Material *main_material(const tuss_vegetation *vegetation, const Plant *plant) {
    uint32_t part = 0;
    while (part + 1 < plant->foliage.source.part_count && !foliage_part_is_leafy(&plant->foliage, part))
        part++;
    return material_at(&vegetation->renderer->materials, plant->swatches[part].material.index);
}

static tuss_result add_impostor(tuss_vegetation *vegetation, Cutting *cutting) {
    tuss_renderer *renderer = vegetation->renderer;
    Impostor *impostor = &cutting->impostor;
    TRY(impostor_bake(vegetation->host, &cutting->plant.foliage, &cutting->record, impostor));
    TRY(ARRAY_RESERVE(vegetation->host, vegetation->textures, vegetation->textures.count + IMPOSTOR_MAPS));
    TRY(ARRAY_RESERVE(vegetation->host, vegetation->materials, vegetation->materials.count + 1));
    tuss_texture *maps = vegetation->textures.data + vegetation->textures.count;
    TRY(tuss_texture_create(renderer, impostor->maps, IMPOSTOR_MAPS, maps));
    vegetation->textures.count += IMPOSTOR_MAPS;

    const Material *like = main_material(vegetation, &cutting->plant);
    tuss_material_desc desc = {
        .metallic = like->metallic,
        .smoothness = 1 - like->roughness,
        .alpha = TUSS_ALPHA_MASK,
        .two_sided = true,
        .maps = {[TUSS_MAP_COLOR] = {maps[IMPOSTOR_COLOR]},
                 [TUSS_MAP_NORMAL] = {maps[IMPOSTOR_SHAPE]},
                 [TUSS_MAP_OCCLUSION] = {maps[IMPOSTOR_WEIGHTS]}},
    };
    tuss_material material;
    TRY(tuss_material_create(renderer, &desc, &material));
    vegetation->materials.data[vegetation->materials.count++] = material;
    ((Material *)gpu_table_edit(&renderer->materials.records, material.index, 1))->shift = cutting->record.center.w;
    cutting->record.impostor_material = material.index;
    cutting->card = impostor_describe(impostor, material);
    return TUSS_OK;
}

static tuss_box bound_cutting(const Cutting *cutting) {
    const Foliage *foliage = &cutting->plant.foliage;
    float3 low = cutting->record.is_grass ? foliage->low : cutting->impostor.low;
    float3 high = cutting->record.is_grass ? foliage->high : cutting->impostor.high;
    figure_bound(&foliage->source, &low, &high);
    for (size_t i = 0; i < foliage->levels.count; i++)
        figure_bound(&foliage->levels.data[i], &low, &high);
    float rounding = 1e-4f * length3(sub3(high, low));
    float level = cutting->record.sway + cutting->record.flutter + rounding;
    float upward = cutting->record.flutter + rounding;
    return (tuss_box){{low.x - level, MIN(low.y, 0) - upward, low.z - level},
                      {high.x + level, high.y + upward, high.z + level}};
}

static tuss_result finish_cutting(tuss_vegetation *vegetation, Cutting *cutting, tuss_model_desc *desc,
                                  ModelEffect *effect) {
    Foliage *foliage = &cutting->plant.foliage;
    if (!cutting->record.is_grass)
        TRY(add_impostor(vegetation, cutting));
    encode_alphas(cutting, &foliage->source);
    for (size_t i = 0; i < foliage->levels.count; i++)
        encode_alphas(cutting, &foliage->levels.data[i]);
    TRY(foliage_describe(vegetation->host, foliage, desc));
    if (!cutting->record.is_grass)
        foliage->level_descs[desc->level_count++] = (tuss_level_desc){&cutting->card, 1, cutting->impostor.error};
    *effect = (ModelEffect){.effect = &vegetation->effect, .bounds = bound_cutting(cutting)};
    return TUSS_OK;
}

static tuss_result grow(tuss_vegetation *vegetation, Scratch *scratch, const tuss_species_desc *descs,
                        Cutting *cuttings, size_t count) {
    Foliage **foliages;
    tuss_model_desc *model_descs;
    ModelEffect *effects;
    tuss_model *models;
    TRY(SCRATCH_NEW(scratch, foliages, count));
    TRY(SCRATCH_NEW(scratch, model_descs, count));
    TRY(SCRATCH_NEW(scratch, effects, count));
    TRY(SCRATCH_NEW(scratch, models, count));
    for (size_t i = 0; i < count; i++) {
        TRY(take_cutting(vegetation, &descs[i], i, &cuttings[i]));
        foliages[i] = &cuttings[i].plant.foliage;
    }
    host_run_jobs(vegetation->host, occlude_cutting, cuttings, count);
    for (size_t i = 0; i < count; i++)
        TRY(cuttings[i].result);
    TRY(foliage_thin(vegetation->host, &vegetation->renderer->desc.cache, foliages, count));
    for (size_t i = 0; i < count; i++)
        TRY(finish_cutting(vegetation, &cuttings[i], &model_descs[i], &effects[i]));
    TRY(models_create(vegetation->renderer, model_descs, effects, count, models));
    for (size_t i = 0; i < count; i++) {
        cuttings[i].notes.model = models[i];
        vegetation->species.data[vegetation->species.count++] = cuttings[i].notes;
        *(Species *)gpu_table_append(&vegetation->table, SPECIES_VECTORS) = cuttings[i].record;
    }
    return TUSS_OK;
}

void species_release(tuss_vegetation *vegetation, size_t first_material, size_t first_texture) {
    for (; vegetation->materials.count > first_material; vegetation->materials.count--)
        tuss_material_remove(vegetation->renderer, &vegetation->materials.data[vegetation->materials.count - 1], 1);
    for (; vegetation->textures.count > first_texture; vegetation->textures.count--)
        tuss_texture_remove(vegetation->renderer, &vegetation->textures.data[vegetation->textures.count - 1], 1);
}

tuss_result tuss_vegetation_add_species(tuss_vegetation *vegetation, const tuss_species_desc *descs, size_t count,
                                        uint32_t *first) {
    if (!vegetation || (count > 0 && !descs))
        return FAIL(vegetation ? vegetation->host : NULL, TUSS_ERROR_ARGUMENT, "descs is NULL");
    const tuss_host *host = vegetation->host;
    size_t before = vegetation->species.count;
    size_t materials = vegetation->materials.count;
    size_t textures = vegetation->textures.count;
    TRY(ARRAY_RESERVE(host, vegetation->species, before + count));
    TRY(gpu_table_reserve(vegetation->renderer->device, &vegetation->table,
                          vegetation->table.count + count * SPECIES_VECTORS));
    Scratch scratch = {.host = host};
    Cutting *cuttings;
    TRY(SCRATCH_NEW(&scratch, cuttings, count));
    tuss_result result = grow(vegetation, &scratch, descs, cuttings, count);
    for (size_t i = 0; i < count; i++) {
        foliage_free(host, &cuttings[i].plant.foliage);
        host_free(host, cuttings[i].impostor.pixels);
    }
    scratch_free(&scratch);
    if (result != TUSS_OK)
        species_release(vegetation, materials, textures);
    else if (first)
        *first = (uint32_t)before;
    return result;
}
