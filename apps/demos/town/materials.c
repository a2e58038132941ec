#include "demos/town/town.h"

/* Courses of blocks, every other one shifted by half. */
typedef struct Masonry {
    float columns, rows;
    float joint, rounding; /* in heights of a course */
    float relief;
    vec3s dark, light, mortar;
} Masonry;

static Texel paint_masonry(const void *context, float u, float v) {
    const Masonry *masonry = context;
    float y = fraction(v + (noise(u * 16, v * 16, 7, 16) - 0.5f) * masonry->rounding * 0.03f) * masonry->rows;
    float shift = floorf(y) / 2 + 0.3f * cell_noise(0, y, 3);
    float x = fraction(u + shift / masonry->columns) * masonry->columns;
    float aspect = masonry->rows / masonry->columns;
    float inset = masonry->joint / 2 + masonry->rounding;
    float past_side = fmaxf((fabsf(fraction(x) - 0.5f) - 0.5f) * aspect + inset, 0);
    float past_end = fmaxf(fabsf(fraction(y) - 0.5f) - 0.5f + inset, 0);
    float inside = 1 - hypotf(past_side, past_end) / masonry->rounding;
    float grain = fractal(u * 32, v * 32, 5, 32, 3);
    vec3s block = times(mix(masonry->dark, masonry->light, cell_noise(x, y, 1)), 0.9f + 0.2f * grain);
    float height = ease(-0.3f, 1, inside) + 0.25f * grain;
    return (Texel){mix(masonry->mortar, block, ease(-0.2f, 0.3f, inside)), .height = masonry->relief * height};
}

static Texel paint_plaster(const void *context, float u, float v) {
    (void)context;
    float stains = fractal(u * 4, v * 4, 11, 4, 5);
    float grain = fractal(u * 32, v * 32, 17, 32, 3);
    return (Texel){grey(0.86f + 0.17f * stains + 0.03f * grain), .height = 0.004f * grain + 0.01f * stains};
}

/* Round-ended tiles, each lying on the course below. */
static Texel paint_tiles(const void *context, float u, float v) {
    (void)context;
    const float columns = 16;
    const float rows = 14;
    float row = floorf(v * rows);
    float x = 0;
    float along = 0; /* from the tile's top, where it comes out from under the course above */
    for (int above = 1; above >= 0; above--) {
        float course = fmodf(row - (float)above + rows, rows);
        x = fraction(u + course / 2 / columns) * columns;
        along = fraction(v * rows) + (float)above;
        if (along < 1.35f - 1.4f * powf(fraction(x) - 0.5f, 2) || above == 0) {
            row = course;
            break;
        }
    }
    float gap = ease(0.5f, 0.42f, fabsf(fraction(x) - 0.5f));
    float weather = fractal(u * 4, v * 4, 23, 4, 3);
    vec3s color = mix(xyz(0.76f, 0.77f, 0.8f), xyz(1, 0.98f, 0.92f), cell_noise(x, row, 21));
    float shade = (0.62f + 0.38f * ease(0.05f, 0.7f, along)) * (0.78f + 0.22f * gap) * (0.88f + 0.26f * weather);
    return (Texel){times(color, shade), .height = 0.007f * along + 0.002f * gap};
}

/* Six panes that mirror the sky, with a curtain behind each side. */
static Texel paint_window(const void *context, float u, float v) {
    (void)context;
    bool is_bar = fabsf(fraction(2 * u) - 0.5f) > 0.43f || fabsf(fraction(3 * v) - 0.5f) > 0.455f;
    vec3s glass = mix(srgb(0x1a2733), srgb(0x56789a), ease(0.1f, 1.5f, v + 0.5f * cell_noise(2 * u, 3 * v, 2)));
    if (fabsf(u - 0.5f) > 0.12f + 0.3f * sqrtf(v))
        glass = mix(glass, srgb(0xd8d2c0), 0.3f + 0.08f * sinf(90 * u));
    return (Texel){.color = times(is_bar ? srgb(0xece6d8) : glass, 0.6f + 0.4f * ease(0, 0.18f, v))};
}

/* A round spray of pointed leaves. */
static Texel paint_leaves(const void *context, float u, float v) {
    (void)context;
    enum { LEAVES = 46 };
    Texel texel = {grey(0.8f), .is_hole = true};
    for (int i = 0; i < LEAVES; i++) {
        float angle = GOLDEN_ANGLE * (float)i;
        float distance = 0.39f * sqrtf(1 - (float)i / LEAVES);
        float x = u - 0.5f - distance * cosf(angle);
        float y = v - 0.5f - distance * sinf(angle);
        if (x * x + y * y > 0.01f)
            continue;
        angle += 1.6f * cell_noise((float)i, 0, 4) - 0.8f;
        float along = (x * cosf(angle) + y * sinf(angle)) / 0.1f;
        float across = (y * cosf(angle) - x * sinf(angle)) / 0.047f;
        if (fabsf(across) < 1 - along * along) {
            vec3s color = mix(xyz(0.66f, 0.72f, 0.72f), xyz(1, 1, 0.86f), cell_noise((float)i, 1, 4));
            texel = (Texel){.color = times(color, across > 0 ? 1 : 0.88f)};
        }
    }
    return texel;
}

static tuss_material make_bumpy(Workshop *workshop, Painting painting, float smoothness) {
    tuss_material_desc desc = {.smoothness = smoothness};
    desc.maps[TUSS_MAP_COLOR].texture = paint(workshop, painting, &desc.maps[TUSS_MAP_NORMAL].texture);
    return workshop_material(workshop, &desc);
}

void make_materials(Town *town) {
    Workshop *workshop = town->workshop;
    Materials *materials = &town->materials;
    Masonry brick = {10, 28, 0.14f, 0.12f, 0.002f, srgb(0xa5533c), srgb(0xd98a62), srgb(0xd6c8b0)};
    Masonry stone = {5, 10, 0.04f, 0.08f, 0.003f, grey(0.8f), xyz(1, 0.98f, 0.94f), grey(0.62f)};
    Masonry cobbles = {11, 16, 0.08f, 0.34f, 0.008f, grey(0.74f), grey(1), grey(0.42f)};
    materials->brick = make_bumpy(workshop, (Painting){512, 512, paint_masonry, &brick}, 0.05f);
    materials->stone = make_bumpy(workshop, (Painting){512, 512, paint_masonry, &stone}, 0.05f);
    materials->plaster = make_bumpy(workshop, (Painting){256, 256, paint_plaster, NULL}, 0);
    materials->tiles = make_bumpy(workshop, (Painting){512, 512, paint_tiles, NULL}, 0.2f);
    materials->cobbles = paint(workshop, (Painting){512, 512, paint_masonry, &cobbles}, &materials->cobble_normals);
    materials->paint = workshop_plain_material(workshop, grey(1), 0.2f);
    materials->cloth = workshop_material(workshop, &(tuss_material_desc){.two_sided = true});
    materials->glow = workshop_material(workshop, &(tuss_material_desc){.emissive = {0.9f, 0.55f, 0.15f}});

    tuss_material_desc window = {.smoothness = 0.6f};
    window.maps[TUSS_MAP_COLOR].texture = paint(workshop, (Painting){64, 128, paint_window, NULL}, NULL);
    materials->window = workshop_material(workshop, &window);
    materials->leaf_texture = paint(workshop, (Painting){128, 128, paint_leaves, NULL}, NULL);
    tuss_material_desc leaves = {
        .alpha = TUSS_ALPHA_MASK, .two_sided = true, .maps[TUSS_MAP_COLOR].texture = materials->leaf_texture};
    materials->leaves = workshop_material(town->workshop, &leaves);
}
