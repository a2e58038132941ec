/* Paints the map of how much sky the stored trees hide. */
#include "vegetation/vegetation.h"

/* The sky is hidden from the side too, so a crown's shade is wider than it is. */
#define SHADE_SPREAD 1.7f

/* What a crown that is solid from above adds to the optical depth, over its own area. */
#define SHADE_DEPTH 2.6f

/* Light always comes through and between the leaves. */
#define DEEPEST_SHADE 0.72f

#define PI 3.14159265f

/* Over the crowns above a texel; the last two are weighted by the first. */
typedef struct CrownSums {
    float optical_depth, top, depth;
} CrownSums;

static float shade_radius(const tuss_vegetation *vegetation, const Standing *plant) {
    float own = SHADE_SPREAD * plant->scale * vegetation->species.data[plant->species].crown_radius;
    return MAX(own, 1.5f / land_of(vegetation)->map.texels_a_metre);
}

void canopy_touch(tuss_vegetation *vegetation, const Standing *plant) {
    if (vegetation->species.data[plant->species].is_grass)
        return;
    const CanopyMap *map = &land_of(vegetation)->map;
    Area shaded = area_around(map->grid_x * (double)GRID_STEP + plant->x, map->grid_z * (double)GRID_STEP + plant->z,
                              shade_radius(vegetation, plant));
    vegetation->stale_canopy = area_joined(vegetation->stale_canopy, shaded);
    vegetation->has_trees = true;
}

static void add_crown(const tuss_vegetation *vegetation, const Standing *plant, Area texels, CrownSums *sums) {
    const SpeciesNotes *species = &vegetation->species.data[plant->species];
    float texels_a_metre = land_of(vegetation)->map.texels_a_metre;
    float metres = shade_radius(vegetation, plant);
    float radius = metres * texels_a_metre;
    float x = plant->x * texels_a_metre - 0.5f;
    float z = plant->z * texels_a_metre - 0.5f;
    Area own = {(uint32_t)clamped(x - radius + 1, (float)texels.x, (float)texels.end_x),
                (uint32_t)clamped(z - radius + 1, (float)texels.z, (float)texels.end_z),
                (uint32_t)clamped(x + radius + 1, (float)texels.x, (float)texels.end_x),
                (uint32_t)clamped(z + radius + 1, (float)texels.z, (float)texels.end_z)};

    /* The kernel's mean over its circle is a third. */
    float peak = 3 * SHADE_DEPTH * species->crown_area * plant->scale * plant->scale / (PI * metres * metres);
    for (uint32_t row = own.z; row < own.end_z; row++)
        for (uint32_t column = own.x; column < own.end_x; column++) {
            float3 offset = make3((float)column - x, 0, (float)row - z);
            float inward = larger(1 - dot3(offset, offset) / (radius * radius), 0);
            float depth = peak * inward * inward;
            CrownSums *sum = &sums[(size_t)(row - texels.z) * (texels.end_x - texels.x) + column - texels.x];
            sum->optical_depth += depth;
            sum->top += depth * (plant->y + species->height * plant->scale);
            sum->depth += depth * species->crown_depth * plant->scale;
        }
}

static void store_row(tuss_vegetation *vegetation, Area texels, uint32_t row, const CrownSums *sums) {
    const Land *land = land_of(vegetation);
    uint32_t count = texels.end_x - texels.x;
    uint32_t *words =
        gpu_table_edit(&vegetation->canopy, CANOPY_FIRST_WORD + (size_t)row * land->map.columns + texels.x, count);
    for (uint32_t i = 0; i < count; i++) {
        float depth = sums[i].optical_depth;
        words[i] = depth > 1e-6f
                       ? canopy_pack(DEEPEST_SHADE * (1 - expf(-depth)), sums[i].top / depth, sums[i].depth / depth)
                       : 0;
    }
    size_t first = land->texels_at + (size_t)row / 2 * (land->map.columns / 2) + texels.x / 2;
    uint32_t *colors = gpu_table_edit(&vegetation->land, first, count / 2);
    for (uint32_t i = 0; i < count; i += 2)
        colors[i / 2] = (colors[i / 2] & 0xffffffu) | words[i] << 24;
}

tuss_result canopy_refresh(tuss_vegetation *vegetation) {
    Area texels = land_texels(vegetation, vegetation->stale_canopy);
    if (area_is_empty(texels))
        return TUSS_OK;
    CrownSums *sums = host_allocate_zeroed(vegetation->host, area_size(texels), sizeof *sums);
    if (!sums)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < vegetation->standing.count; i++)
        if (!vegetation->species.data[vegetation->standing.data[i].species].is_grass)
            add_crown(vegetation, &vegetation->standing.data[i], texels, sums);
    for (uint32_t row = texels.z; row < texels.end_z; row++)
        store_row(vegetation, texels, row, sums + (size_t)(row - texels.z) * (texels.end_x - texels.x));
    host_free(vegetation->host, sums);
    vegetation->stale_canopy = (Area){0};
    return TUSS_OK;
}
