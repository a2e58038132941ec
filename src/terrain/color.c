/* The ground's colour on the CPU, by the functions that shade it. */
#include "terrain/terrain.h"

#include <float.h>

typedef const tuss_terrain *Painter;

static float3 painter_smooth(Painter terrain, HeightPoint at, uint32_t level) {
    const Heights *heights = &terrain->heights;
    return height_smooth(heights->words, heights->field, heights->levels[MIN(level, terrain->page_height_levels - 1)],
                         at);
}

static TerrainLayer painter_layer(Painter terrain, uint32_t index) {
    return terrain->look.layers[index];
}

static float3 painter_texture(Painter terrain, TerrainLayer layer) {
    return terrain->look.mean_colors[layer.map_and_channel & 255];
}

#include "terrain/paint.h"

static float4 cover_at(const Look *look, HeightPoint at) {
    float4 bounds = look->record.cover_bounds;
    float u = ((float)at.column + at.across - bounds.x) / (bounds.z - bounds.x);
    float v = ((float)at.row + at.down - bounds.y) / (bounds.w - bounds.y);
    const Sketch *sketch = &look->sketch;
    if (!sketch->texels || !(u >= 0 && u <= 1 && v >= 0 && v <= 1))
        return make4(0, 0, 0, 0);
    const uint8_t *texel = sketch->texels[MIN((uint32_t)(v * sketch->rows), sketch->height - 1) * sketch->width +
                                          MIN((uint32_t)(u * sketch->columns), sketch->width - 1)];
    if (look->record.cover == COVER_SPLAT)
        return scale4(make4(texel[0], texel[1], texel[2], texel[3]), 1.0f / 255);
    const float *linear = look->srgb.linear;
    return make4(linear[texel[0]], linear[texel[1]], linear[texel[2]], (float)texel[3] / 255);
}

static uint32_t noise_place(double metres) {
    return (uint32_t)(int64_t)(metres * NOISE_STEPS);
}

bool tuss_terrain_get_color(const tuss_terrain *terrain, double x, double z, float blur, float color[3]) {
    const Heights *heights = &terrain->heights;
    Spot spot = {.blur = blur > 0 ? blur : FLT_MIN};
    if (!heights_locate(heights, x, z, &spot.point))
        return false;
    spot.noise_x = noise_place(x - heights->origin[0]);
    spot.noise_z = noise_place(z - heights->origin[2]);
    spot.cover = cover_at(&terrain->look, spot.point);
    float4 painted = paint_spot(terrain, heights->field, terrain->look.record, spot).paint.color;
    color[0] = painted.x;
    color[1] = painted.y;
    color[2] = painted.z;
    return true;
}
