/* Finds the ground under probes, its colour, and the height of what stands on it. */
#include "probes/probes.h"

#include "shared/packing.h"

/* Texels to each side of a probe. Either reach spans a column. */
enum { HEIGHT_REACH = 2, COLOR_REACH = 1 };

static Glance glance_at(const Oven *oven, const Tile *tile, float up, float texel) {
    const tuss_world_box *box = &oven->probes->desc.box;
    float3 center =
        make3(tile->center.x, (float)((box->min[1] + box->max[1]) / 2 - oven->probes->origin[1]), tile->center.z);
    uint32_t side = 2 * ((uint32_t)(larger(tile->extent.x, tile->extent.z) / texel) + HEIGHT_REACH + 2);
    float behind = (float)(box->max[1] - box->min[1]) / 2 + tile->radius;
    return (Glance){center, make3(0, up, 0), make3(1, 0, 0), side, side, texel, behind, true};
}

static size_t texel_under(float4 point, Glance glance, SkyMap map) {
    float3 offset = make3(point.x - glance.center.x, 0, point.z - glance.center.z);
    float3 place = map_place(map, glance.texel, offset);
    return (size_t)place.y * glance.width + (size_t)place.x;
}

static tuss_result look(Oven *oven, Glance glance, SkyMap *map, const float **depths) {
    TRY(oven_aim(oven, 0, glance, map));
    Canvas *canvas = &oven->canvas;
    canvas->width = glance.width;
    canvas->height = glance.height;
    canvas->views.count = 0;
    TRY(ARRAY_PUSH(&oven->renderer->device->host, canvas->views, (CullView){oven->views[0]}));
    TRY(oven_draw(oven));
    return oven_read_depths(oven, depths);
}

/* The y of the surface that is nearest to the view within a few texels, or NaN. */
static float nearest_y(const float *center, Glance glance, SkyMap map, int reach) {
    float depth = 0;
    for (ptrdiff_t y = -reach; y <= reach; y++)
        for (ptrdiff_t x = -reach; x <= reach; x++)
            depth = larger(depth, center[y * glance.width + x]);
    return depth > 0 ? glance.center.y + glance.toward.y * (map.toward_sky.w + depth * map.metres_a_depth) : NAN;
}

/* A column at the very edge of the ground, or of a hole, takes it from a little to the side. */
static float terrain_ground(const tuss_probes *probes, const Probe *probe) {
    static const double steps[][2] = {{0, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    tuss_ground ground;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (tuss_terrain_get_ground(
                probes->desc.terrain, probes->origin[0] + probe->place.x + steps[i][0] * probes->desc.spacing / 2,
                probes->origin[2] + probe->place.z + steps[i][1] * probes->desc.spacing / 2, &ground))
            return (float)(ground.position[1] - probes->origin[1]);
    return NO_GROUND;
}

static tuss_result find_lowest_surface(Oven *oven, const Tile *tile) {
    Glance glance = glance_at(oven, tile, -1, tile->radius / 6);
    SkyMap map;
    const float *depths;
    TRY(look(oven, glance, &map, &depths));
    for (Sprout *sprout = tile->sprouts; sprout < tile->sprouts + tile->count; sprout++) {
        const float *under = depths + texel_under(sprout->probe.place, glance, map);
        float y = nearest_y(under, glance, map, *under > 0 ? 0 : HEIGHT_REACH);
        sprout->probe.ground = isnan(y) ? NO_GROUND : y;
    }
    return TUSS_OK;
}

/* A square is two texels wide, and takes those on its edges too. Returns the greatest height, in metres. */
static float measure_roofs(Sprout *sprout, Glance glance, SkyMap map, const float *depths) {
    const float side = 2 * glance.texel;
    uint32_t rows[ROOF_SQUARES] = {0};
    float tallest = 0;
    for (uint32_t row = 0; row < ROOF_SQUARES; row++)
        for (uint32_t column = 0; column < ROOF_SQUARES; column++) {
            float4 middle =
                add4(sprout->probe.place, scale4(make4((float)column - 1.5f, 0, (float)row - 1.5f, 0), side));
            float y = nearest_y(depths + texel_under(middle, glance, map), glance, map, 1);
            float height = fmaxf(y - sprout->probe.ground, 0);
            rows[row] |= (uint32_t)fminf(ceilf(height / (ROOF_SQUARES * side) * ROOF_STEPS), TALLEST_ROOF)
                         << 8 * column;
            tallest = fmaxf(tallest, height);
        }
    sprout->roofs = (Roofs){rows[0], rows[1], rows[2], rows[3]};
    return tallest;
}

tuss_result survey_ground(Oven *oven, const Tile *tile, float *tallest) {
    const tuss_probes *probes = oven->probes;
    Sprout *end = tile->sprouts + tile->count;
    if (!probes->desc.is_level && !probes->desc.terrain)
        TRY(find_lowest_surface(oven, tile));
    else
        for (Sprout *sprout = tile->sprouts; sprout < end; sprout++)
            sprout->probe.ground = probes->desc.is_level ? (float)(probes->desc.box.min[1] - probes->origin[1])
                                                         : terrain_ground(probes, &sprout->probe);

    Glance glance = glance_at(oven, tile, 1, probes->desc.spacing / (2 * ROOF_SQUARES));
    SkyMap map;
    const float *depths;
    TRY(look(oven, glance, &map, &depths));
    for (Sprout *sprout = tile->sprouts; sprout < end; sprout++)
        *tallest = fmaxf(*tallest, measure_roofs(sprout, glance, map, depths));
    return TUSS_OK;
}

static tuss_result photograph(tuss_renderer *renderer, tuss_view *view, uint8_t *pixels, size_t size) {
    PendingStats pending = {0};
    renderer->light.shows_colors = true;
    tuss_result result = renderer_submit(renderer, &view, 1, &(Recording){&pending});
    renderer->light.shows_colors = false;
    if (result == TUSS_OK)
        result = tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, pixels, size);
    stats_free(renderer->device, &pending);
    renderer->drawn.count = 0;
    renderer->cameras.count = 0;
    return result;
}

static float from_srgb(uint8_t byte) {
    return powf((float)byte / 255, 2.2f);
}

static uint32_t mean_color(const uint8_t *center, uint32_t width) {
    float4 sum = {0};
    for (ptrdiff_t y = -COLOR_REACH; y <= COLOR_REACH; y++)
        for (ptrdiff_t x = -COLOR_REACH; x <= COLOR_REACH; x++) {
            const uint8_t *pixel = center + 4 * (y * width + x);
            sum = add4(sum, make4(from_srgb(pixel[0]), from_srgb(pixel[1]), from_srgb(pixel[2]), 1));
        }
    return pack_color(extend(scale3(xyz(sum), 0.9999f / sum.w), 1));
}

tuss_result survey_colors(Oven *oven, const Tile *tile) {
    Glance glance = glance_at(oven, tile, 1, 3 * tile->texel);
    SkyMap map;
    TRY(oven_aim(oven, 0, glance, &map));
    size_t size = (size_t)glance.width * glance.height * 4;
    TRY(ARRAY_RESERVE(&oven->renderer->device->host, oven->vectors, DIVIDE_UP(size, sizeof(float4))));
    uint8_t *pixels = (uint8_t *)oven->vectors.data;
    TRY(photograph(oven->renderer, oven->views[0], pixels, size));
    for (Sprout *sprout = tile->sprouts; sprout < tile->sprouts + tile->count; sprout++)
        sprout->probe.ground_color =
            mean_color(pixels + 4 * texel_under(sprout->probe.place, glance, map), glance.width);
    return TUSS_OK;
}
