/* Lays a model's hierarchy out, and describes it to the shaders and to the catalog. */
#include "render/clusters/clusters.h"

enum { SECTION_LEVELS, SECTION_NODES, SECTION_CLUSTERS, SECTION_WORDS };

/* For a triangle budget, which counts only near instances by cluster, the catalog gets the sizes of cuts at errors
 * about this far apart. */
#define CUT_RATIO 1.2f

static float greatest_error(const MeshHierarchy *hierarchy) {
    float greatest = 0;
    for (size_t i = 0; i < hierarchy->cluster_count; i++) {
        const Cluster *cluster = &hierarchy->clusters[i];
        greatest = MAX(greatest, cluster->parent_error < NO_PARENT_ERROR ? cluster->parent_error : cluster->error);
    }
    return greatest;
}

/* Each of these sets the levels' errors, from 0 up, and returns how many there are. */
static uint32_t list_own_errors(const MeshHierarchy *hierarchy, SceneLevel levels[MAX_LEVELS]) {
    uint32_t count = 0;
    for (float error = 0; error < NO_PARENT_ERROR && count < MAX_LEVELS;) {
        levels[count++] = (SceneLevel){error};
        float next = NO_PARENT_ERROR;
        for (const ClusterLevel *level = hierarchy->levels; level < hierarchy->levels + hierarchy->level_count;
             level++) {
            float end = level->least_error > error ? level->least_error : level->greatest_parent_error;
            next = level->cluster_count > 0 && end > error ? MIN(next, end) : next;
        }
        error = next;
    }
    return count;
}

static uint32_t spread_errors(const MeshHierarchy *hierarchy, SceneLevel levels[MAX_LEVELS]) {
    float greatest = greatest_error(hierarchy);
    float least = greatest;
    for (size_t i = 0; i < hierarchy->cluster_count; i++)
        least = MIN(least, hierarchy->clusters[i].parent_error);
    uint32_t count =
        greatest > 0 ? 2 + (uint32_t)MIN(ceilf(logf(greatest / least) / logf(CUT_RATIO)), MAX_LEVELS - 2) : 1;
    levels[0] = (SceneLevel){0};
    for (uint32_t i = 1; i < count; i++)
        levels[i] = (SceneLevel){i + 1 < count ? least * powf(greatest / least, (float)(i - 1) / (float)(count - 2))
                                               : greatest};
    return count;
}

/* Level i has the triangles of the cut that allows its error everywhere. Returns how many there are. */
static uint32_t measure_cuts(const PreparedMesh *mesh, SceneLevel levels[MAX_LEVELS]) {
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    uint32_t count = mesh->has_own_levels ? list_own_errors(hierarchy, levels) : spread_errors(hierarchy, levels);
    for (size_t i = 0; i < hierarchy->cluster_count; i++) {
        const Cluster *cluster = &hierarchy->clusters[i];
        for (uint32_t level = 0; level < count && levels[level].error < cluster->parent_error; level++) {
            uint32_t counts = levels[level].error >= cluster->error ? cluster->counts : 0;
            levels[level].triangles += counts >> 8 & 0xff;
            levels[level].vertices += counts & 0xff;
        }
    }
    return count;
}

void clusters_lay_out(const PreparedMesh *mesh, Layout *layout) {
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    SceneLevel levels[MAX_LEVELS];
    *layout = (Layout){
        {[SECTION_LEVELS] = {ARENA_VERTICES, hierarchy->levels, hierarchy->level_count * sizeof(ClusterLevel)},
         [SECTION_NODES] = {ARENA_VERTICES, hierarchy->nodes, hierarchy->node_count * sizeof(ClusterNode)},
         [SECTION_CLUSTERS] = {ARENA_VERTICES, hierarchy->clusters, hierarchy->cluster_count * sizeof(Cluster)},
         [SECTION_WORDS] = {ARENA_VERTICES, hierarchy->words, hierarchy->word_count * sizeof(uint32_t)}},
        .level_count = measure_cuts(mesh, levels)};
}

tuss_result clusters_reserve(tuss_renderer *renderer, size_t model_end, size_t new_parts) {
    (void)new_parts;
    return gpu_table_reserve(renderer->device, &((Clusters *)renderer->half)->models, model_end);
}

static uint32_t draw_flags(tuss_renderer *renderer, const MeshPart *part, uint32_t material) {
    uint32_t flags = material_at(&renderer->materials, material)->flags;
    uint32_t masks = VARIANT_MASKS | (part->is_anchored ? VARIANT_ANCHORED_MASKS : 0);
    ((Clusters *)renderer->half)->variant |=
        (part->is_rich ? VARIANT_RICH : 0) | (flags & MATERIAL_MASKED ? masks : 0) |
        (material_at(&renderer->materials, material)->shift > 0 ? VARIANT_SHIFTS : 0);
    return (part->is_rich ? DRAW_RICH : 0) | (part->is_anchored ? DRAW_ANCHORED : 0) |
           (flags & MATERIAL_TWO_SIDED ? DRAW_TWO_SIDED : 0) | (flags & MATERIAL_MASKED ? DRAW_MASKED : 0) |
           (flags & MATERIAL_UNLIT ? DRAW_UNLIT : 0);
}

tuss_model clusters_add_model(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                              const uint32_t *materials) {
    Clusters *clusters = (Clusters *)renderer->half;
    Catalog *catalog = &renderer->scene->catalog;
    const MeshHierarchy *hierarchy = &mesh->hierarchy;
    Model record = layout->record;
    record.flags = mesh->has_own_levels ? record.flags
                                        : (record.flags & MODEL_IS_FOLIAGE) | MODEL_HAS_PIECES | MODEL_IS_CONTINUOUS;
    clusters->variant |= mesh->has_own_levels && !renderer->desc.plain ? VARIANT_FADES : 0;
    tuss_model model = catalog_add_model(catalog, record, layout->level_count);

    /* The first part stands for the whole model's triangles. */
    SceneLevel levels[MAX_LEVELS];
    uint32_t level_count = measure_cuts(mesh, levels);
    for (uint32_t i = 0; i < mesh->part_count; i++)
        catalog_add_part(catalog, model.index,
                         (Part){hierarchy->lod_sphere, 0, i == 0 ? level_count : 0, materials[i],
                                draw_flags(renderer, &mesh->parts[i], materials[i])},
                         levels);

    *(ClusterModel *)gpu_table_put(&clusters->models, model.index, 1) = (ClusterModel){
        .lod_sphere = hierarchy->lod_sphere,
        .grid = hierarchy->grid,
        .levels_at = (uint32_t)(layout->sections[SECTION_LEVELS].offset / GEOMETRY_UNIT),
        .nodes_at = (uint32_t)(layout->sections[SECTION_NODES].offset / GEOMETRY_UNIT),
        .clusters_at = (uint32_t)(layout->sections[SECTION_CLUSTERS].offset / GEOMETRY_UNIT),
        .words_at = (uint32_t)(layout->sections[SECTION_WORDS].offset / GEOMETRY_UNIT),
        .level_count = (uint32_t)hierarchy->level_count,
        .first_part = scene_model(renderer->scene, model.index)->first_part,
        .flags = record.flags,
        .effect = layout->storage.effect,
    };
    clusters->most_clusters = MAX(clusters->most_clusters, hierarchy->cluster_count);
    return model;
}
