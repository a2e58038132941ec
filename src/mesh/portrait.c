#include "mesh/portrait.h"

#include "mesh/geometry.h"
#include "shared/packing.h"

Bearing bearing_from(float azimuth, float elevation) {
    float3 level = make3(sinf(azimuth), 0, cosf(azimuth));
    Bearing bearing = {.right = {level.z, 0, -level.x},
                       .toward = add3(scale3(level, cosf(elevation)), make3(0, sinf(elevation), 0))};
    bearing.up = cross3(bearing.toward, bearing.right);
    return bearing;
}

Framing framing_around(Bearing bearing, float3 low, float3 high) {
    float3 center = box_center((Box){low, high});
    float across = dot3(abs3(bearing.right), sub3(high, center));
    float upward = dot3(abs3(bearing.up), sub3(high, center));
    float x = dot3(bearing.right, center);
    float y = dot3(bearing.up, center);
    return (Framing){bearing, x - across, x + across, y - upward, y + upward};
}

float3 portrait_project(const Portrait *portrait, float3 position) {
    const Framing *framing = &portrait->framing;
    float columns = (float)portrait->width / MAX(framing->right - framing->left, 1e-20f);
    float rows = (float)portrait->height / MAX(framing->top - framing->bottom, 1e-20f);
    return make3((dot3(position, framing->bearing.right) - framing->left) * columns,
                 (framing->top - dot3(position, framing->bearing.up)) * rows, dot3(position, framing->bearing.toward));
}

static uint32_t wrapped_texel(float place, tuss_wrap wrap, uint32_t side) {
    if (wrap == TUSS_WRAP_MIRROR)
        place = fabsf(remainderf(place, 2));
    else if (wrap == TUSS_WRAP_REPEAT)
        place -= floorf(place);
    return place > 0 ? (uint32_t)MIN(place * (float)side, (float)side - 1) : 0;
}

static float4 swatch_color(const Swatch *swatch, float4 uvs) {
    if (!swatch->texels)
        return swatch->color;
    const MaterialMap *map = &swatch->map;
    float u = map->uv_set == 0 ? uvs.x : uvs.z;
    float v = map->uv_set == 0 ? uvs.y : uvs.w;
    uint32_t column =
        wrapped_texel(map->transform.x * u + map->transform.z * v + map->offset_u, swatch->wraps[0], swatch->width);
    uint32_t row =
        wrapped_texel(map->transform.y * u + map->transform.w * v + map->offset_v, swatch->wraps[1], swatch->height);
    float4 texel = unpack_color(swatch->texels[row * swatch->width + column]);
    float4 color = swatch->color;
    return make4(texel.x * color.x, texel.y * color.y, texel.z * color.z, texel.w * color.w);
}

static float4 blend(float4 a, float4 b, float4 c, PortraitPixel pixel) {
    return add4(a, add4(scale4(sub4(b, a), pixel.second), scale4(sub4(c, a), pixel.third)));
}

static const FigureVertex *corner_of(const Figure *figure, PortraitPixel pixel, uint32_t corner) {
    const FigurePart *part = &figure->parts[pixel.part];
    return &part->vertices.data[part->indices.data[pixel.first_index + corner]];
}

static float4 color_at(const Figure *figure, PortraitPixel pixel) {
    float4 uvs = blend(corner_of(figure, pixel, 0)->uvs, corner_of(figure, pixel, 1)->uvs,
                       corner_of(figure, pixel, 2)->uvs, pixel);
    return swatch_color(&figure->swatches[pixel.part], uvs);
}

/* The first pixel whose centre is at or past a place. */
static uint32_t first_center(float place, uint32_t side) {
    return place > 0.5f ? (uint32_t)MIN(ceilf(place - 0.5f), (float)side) : 0;
}

static void draw_triangle(const Portrait *portrait, const Figure *figure, PortraitPixel pixel) {
    const Swatch *swatch = &figure->swatches[pixel.part];
    float3 a = portrait_project(portrait, corner_of(figure, pixel, 0)->position);
    float3 b = sub3(portrait_project(portrait, corner_of(figure, pixel, 1)->position), a);
    float3 c = sub3(portrait_project(portrait, corner_of(figure, pixel, 2)->position), a);
    float area = b.x * c.y - b.y * c.x; /* negative in front */
    if (!(area < -1e-9f || (area > 1e-9f && swatch->usage.two_sided)))
        return;
    float3 low = add3(a, smaller3(make3(0, 0, 0), smaller3(b, c)));
    float3 high = add3(a, larger3(make3(0, 0, 0), larger3(b, c)));
    uint32_t first_column = first_center(low.x, portrait->width);
    uint32_t end_column = first_center(high.x, portrait->width);
    uint32_t end_row = first_center(high.y, portrait->height);
    float share = 1 / area;
    for (uint32_t row = first_center(low.y, portrait->height); row < end_row; row++)
        for (uint32_t column = first_column; column < end_column; column++) {
            float x = (float)column + 0.5f - a.x;
            float y = (float)row + 0.5f - a.y;
            pixel.second = (x * c.y - y * c.x) * share;
            pixel.third = (y * b.x - x * b.y) * share;
            pixel.nearness = a.z + b.z * pixel.second + c.z * pixel.third;
            PortraitPixel *kept = &portrait->pixels[row * portrait->width + column];
            if (pixel.second >= 0 && pixel.third >= 0 && pixel.second + pixel.third <= 1 &&
                pixel.nearness > kept->nearness && (swatch->cutoff == 0 || color_at(figure, pixel).w >= swatch->cutoff))
                *kept = pixel;
        }
}

size_t portrait_draw(const Portrait *portrait, const Figure *figure) {
    size_t count = (size_t)portrait->width * portrait->height;
    for (size_t i = 0; i < count; i++)
        portrait->pixels[i].nearness = -INFINITY;
    for (uint32_t part = 0; part < figure->part_count; part++)
        for (uint32_t first = 0; first < figure->parts[part].indices.count; first += 3)
            draw_triangle(portrait, figure, (PortraitPixel){.part = part, .first_index = first});
    size_t covered = 0;
    for (size_t i = 0; i < count; i++)
        covered += portrait->pixels[i].nearness > -INFINITY;
    return covered;
}

FigureVertex portrait_sample(const Portrait *portrait, const Figure *figure, size_t pixel) {
    PortraitPixel at = portrait->pixels[pixel];
    const FigureVertex *a = corner_of(figure, at, 0);
    const FigureVertex *b = corner_of(figure, at, 1);
    const FigureVertex *c = corner_of(figure, at, 2);
    float4 own = blend(a->color, b->color, c->color, at);
    float4 painted = color_at(figure, at);
    float3 normal = unit3(xyz(blend(extend(a->normal, 0), extend(b->normal, 0), extend(c->normal, 0), at)));
    return (FigureVertex){
        .position = xyz(blend(extend(a->position, 0), extend(b->position, 0), extend(c->position, 0), at)),
        .normal = normal,
        .color = {own.x * painted.x, own.y * painted.y, own.z * painted.z, own.w},
    };
}

bool portrait_shows_front(const Portrait *portrait, const Figure *figure, size_t pixel) {
    PortraitPixel at = portrait->pixels[pixel];
    float3 facing = triangle_cross(corner_of(figure, at, 0)->position, corner_of(figure, at, 1)->position,
                                   corner_of(figure, at, 2)->position);
    return dot3(facing, portrait->framing.bearing.toward) > 0;
}
