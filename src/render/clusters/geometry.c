/* Puts every model's hierarchy into one buffer. */
#include "render/clusters/clusters.h"

enum { SECTION_LEVELS, SECTION_NODES, SECTION_CLUSTERS, SECTION_WORDS, SECTION_COUNT };

typedef struct Sections {
    const void *data[SECTION_COUNT];
    GpuRange ranges[SECTION_COUNT];
} Sections;

/* Places a model at `*end`, and moves that past it. */
static Sections place(const MeshHierarchy *hierarchy, uint64_t *end) {
    Sections sections = {
        .data = {hierarchy->levels, hierarchy->nodes, hierarchy->clusters, hierarchy->words},
        .ranges = {{.size = hierarchy->level_count * sizeof(ClusterLevel)},
                   {.size = hierarchy->node_count * sizeof(ClusterNode)},
                   {.size = hierarchy->cluster_count * sizeof(Cluster)},
                   {.size = hierarchy->word_count * sizeof(uint32_t)}},
    };
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        sections.ranges[i].offset = *end;
        *end += ROUND_UP(sections.ranges[i].size, sizeof(float4));
    }
    return sections;
}

static tuss_result upload(tuss_device *device, Clusters *clusters, const PreparedMesh *meshes, size_t count) {
    uint64_t end = clusters->geometry_bytes;
    for (size_t i = 0; i < count; i++)
        place(&meshes[i].hierarchy, &end);
    if (end / GEOMETRY_UNIT > UINT32_MAX)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "the models' clusters are past the limit of 32 GiB");
    TRY(gpu_buffer_reserve(device, &clusters->geometry, GPU_ACCOUNT_MODELS, end, clusters->geometry_bytes ? 0.5 : 0,
                           clusters->geometry_bytes));
    end = clusters->geometry_bytes;
    for (size_t i = 0; i < count; i++) {
        Sections sections = place(&meshes[i].hierarchy, &end);
        for (size_t section = 0; section < SECTION_COUNT; section++)
            TRY(gpu_buffer_write(device, clusters->geometry, sections.ranges[section].offset, sections.data[section],
                                 sections.ranges[section].size));
    }
    return TUSS_OK;
}

static void add_part(tuss_renderer *renderer, const MeshPart *part, uint32_t material) {
    uint32_t flags = material_at(&renderer->materials, material)->flags;
    ((Clusters *)renderer->half)->variant |=
        (part->is_rich ? VARIANT_RICH : 0) | (flags & MATERIAL_MASKED ? VARIANT_MASKS : 0);
    uint32_t draw_flags = (part->is_rich ? DRAW_RICH : 0) | (flags & MATERIAL_TWO_SIDED ? DRAW_TWO_SIDED : 0) |
                          (flags & MATERIAL_MASKED ? DRAW_MASKED : 0);
    catalog_add_part(&renderer->scene->catalog, material, draw_flags, NULL, 0);
}

tuss_result clusters_add_models(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                                size_t count, tuss_model *models) {
    Clusters *clusters = (Clusters *)renderer->half;
    Catalog *catalog = &renderer->scene->catalog;
    TRY(gpu_table_reserve(renderer->device, &clusters->models, clusters->models.count + count));
    TRY(upload(renderer->device, clusters, meshes, count));
    for (size_t i = 0; i < count; i++) {
        const MeshHierarchy *hierarchy = &meshes[i].hierarchy;
        Sections sections = place(hierarchy, &clusters->geometry_bytes);
        *(ClusterModel *)gpu_table_append(&clusters->models, 1) = (ClusterModel){
            .lod_sphere = hierarchy->lod_sphere,
            .grid = hierarchy->grid,
            .levels_at = (uint32_t)(sections.ranges[SECTION_LEVELS].offset / GEOMETRY_UNIT),
            .nodes_at = (uint32_t)(sections.ranges[SECTION_NODES].offset / GEOMETRY_UNIT),
            .clusters_at = (uint32_t)(sections.ranges[SECTION_CLUSTERS].offset / GEOMETRY_UNIT),
            .words_at = (uint32_t)(sections.ranges[SECTION_WORDS].offset / GEOMETRY_UNIT),
            .level_count = (uint32_t)hierarchy->level_count,
            .first_part = (uint32_t)catalog->parts.count,
        };
        clusters->most_clusters = MAX(clusters->most_clusters, hierarchy->cluster_count);
        const MeshBounds *bounds = &meshes[i].bounds;
        models[i] = catalog_add_model(catalog, bounds->sphere, bounds->box_center, bounds->box_extent);
        for (uint32_t part = 0; part < meshes[i].part_count; part++)
            add_part(renderer, &meshes[i].parts[part], *materials++);
    }
    return TUSS_OK;
}
