/* The shape of the ground, the fields and woods on it, and its textures. */
#include "demos/town/town.h"

#define HILL_HEIGHT 24.0f
#define COBBLE_TILE 3.4f

static float ground_height(float x, float z) {
    float distance = hypotf(x, z);
    float rolling = fractal(x / 700, z / 700, 31, 0, 3) - 0.3f;
    return HILL_HEIGHT * ease(440, 55, distance) + 230 * rolling * ease(420, 2300, distance);
}

vec3s on_ground(vec3s point) {
    return xyz(point.x, ground_height(point.x, point.z), point.z);
}

vec3s plan_point(float radius, float angle) {
    angle += 7 * sinf((radius - 58) / 75) * ease(58, 260, radius) / fmaxf(radius, 1) + 0.2f * ease(300, 1500, radius);
    radius *= 1 + (0.05f * sinf(3 * angle) + 0.02f * sinf(5 * angle)) * ease(60, 300, radius);
    return on_ground(xyz(radius * sinf(angle), 0, radius * cosf(angle)));
}

typedef struct Field {
    float crop;     /* from 0 to 1 */
    float to_hedge; /* metres */
    float furrow;   /* from -1 to 1 */
    float woods;    /* from 0 to 1 */
} Field;

/* Bent rows of fields, each row cut to its own length. */
static Field field_at(vec3s point) {
    const float row_width = 125;
    float across = 0.82f * point.x + 0.57f * point.z + 190 * noise(point.x / 520, point.z / 520, 41, 0);
    float along = 0.82f * point.z - 0.57f * point.x + 120 * noise(point.x / 430, point.z / 430, 42, 0);
    float row = across / row_width;
    float length = 70 + 130 * cell_noise(row, 0, 43);
    float column = along / length;
    float crop = cell_noise(row, column, 44);
    return (Field){
        .crop = crop,
        .to_hedge =
            fminf((0.5f - fabsf(fraction(row) - 0.5f)) * row_width, (0.5f - fabsf(fraction(column) - 0.5f)) * length),
        .furrow = 4 * fabsf(fraction((fraction(crop * 64) < 0.5f ? across : along) / 11) - 0.5f) - 1,
        .woods = ease(0.6f, 0.63f,
                      fractal(point.x / 330, point.z / 330, 45, 0, 2) * ease(300, 900, hypotf(point.x, point.z))),
    };
}

void lay_out_country(Town *town) {
    Dice *dice = &town->workshop->dice;
    float reach = town->radius + COUNTRY_WIDTH;
    for (int i = 0; i < 5; i++) {
        float angle = TURN * (0.36f + 0.21f * (float)i);
        Site site = {.centre = plan_point(town->radius + roll(dice, 110, 260), angle), .yaw = -0.3f};
        erect(town, &town->windmill, site, 1.3f);
    }
    for (int i = 0; (float)i < 260 * town->radius; i++) {
        Site site = {{2.5f, 2.5f, .form = DOME}, times(roll_point(dice), reach), (float)i};
        float past_wall = hypotf(site.centre.x, site.centre.z) - 1.08f * town->radius - 15;
        if (past_wall < 0 || hypotf(site.centre.x, site.centre.z) > reach)
            continue;
        Field field = field_at(site.centre);
        bool is_hedge = field.to_hedge < 3.5f && noise(site.centre.x / 150, site.centre.z / 150, 46, 0) > 0.4f;
        if ((!is_hedge && field.woods < 0.5f) || !plot_is_free(&town->country, site))
            continue;
        site.centre = on_ground(site.centre);
        erect(town, &town->grove, site, roll(dice, 0.7f, 1.1f) + 0.45f * field.woods);
    }
}

static vec3s plot_point(const Plot *plot, float u, float v) {
    return xyz((2 * u - 1) * plot->half_width, 0, (2 * v - 1) * plot->half_width);
}

static vec3s shaded(vec3s color, PlotCell cell) {
    return times(color, 1 - 0.4f * cell.crowding);
}

static Texel paint_streets(const void *context, float u, float v) {
    const Town *town = context;
    vec3s point = plot_point(&town->streets, u, v);
    PlotCell cell = plot_at(&town->streets, point);
    float wear = noise(point.x / 3, point.z / 3, 51, 0);
    vec3s grass = mix(srgb(0x688c3c), srgb(0x8ca44c), wear);
    vec3s stone = mix(srgb(0xb0a490), srgb(0xc4b49a), wear);
    /* Nothing grows in the narrow gaps between buildings. */
    vec3s color = mix(grass, stone, fmaxf(cell.paving, ease(0.25f, 0.5f, cell.crowding)));
    return (Texel){.color = shaded(color, cell)};
}

static Texel paint_country(const void *context, float u, float v) {
    static const uint32_t crops[] = {0x7fa246, 0xd4b85c, 0x95ae4c, 0x6c9644, 0xc9a654, 0xaab650,
                                     0x7fa246, 0xa08458, 0xdcc848, 0x88a850, 0x749c4c};
    const Town *town = context;
    vec3s point = plot_point(&town->country, u, v);
    PlotCell cell = plot_at(&town->country, point);
    Field field = field_at(point);
    float past_wall = hypotf(point.x, point.z) - town->radius;
    size_t crop = (size_t)(field.crop * 1024) % COUNT_OF(crops);
    vec3s color = times(srgb(crops[crop]), 1 + 0.025f * field.furrow);
    color = mix(color, srgb(0x587c38), fmaxf(ease(4.5f, 1.5f, field.to_hedge), field.woods));
    color = mix(color, srgb(0x80a448), ease(45, 35, past_wall));
    color = times(color, 0.93f + 0.12f * noise(point.x / 30, point.z / 30, 52, 0));
    color = shaded(mix(color, srgb(0xd8c8a4), cell.paving), cell);
    return (Texel){.color = color};
}

typedef struct Annulus {
    const Plot *plot;
    float inner, outer;
} Annulus;

static Vertex ground_vertex(const void *context, float u, float v) {
    const Annulus *annulus = context;
    vec3s point = plan_point(glm_lerp(annulus->outer, annulus->inner, v), fraction(u) * TURN);
    vec3s normal = xyz(point.y - ground_height(point.x + 1, point.z), 1, point.y - ground_height(point.x, point.z + 1));
    float width = 2 * annulus->plot->half_width;
    return (Vertex){point, glms_normalize(normal), {{point.x / width + 0.5f, point.z / width + 0.5f}}, grey(1)};
}

static void draw_ground(Town *town, Annulus annulus, Painter *painter, tuss_material_desc desc) {
    uint32_t side = (uint32_t)annulus.plot->side;
    desc.maps[TUSS_MAP_COLOR].texture = paint(town->workshop, (Painting){side, side, painter, town}, NULL);
    town->workshop->pen.material = workshop_material(town->workshop, &desc);
    shape_grid(town->workshop, 192, 64, ground_vertex, &annulus);
}

void place_ground(Town *town) {
    plot_bake(&town->streets);
    plot_bake(&town->country);
    float repeats = 2 * town->streets.half_width / COBBLE_TILE;
    tuss_material_desc cobbled = {
        .smoothness = 0.15f,
        .maps[TUSS_MAP_NORMAL] = {town->materials.cobble_normals, .scale = {repeats, repeats}},
        .maps[TUSS_MAP_OCCLUSION] = {town->materials.cobbles, .scale = {repeats, repeats}},
    };
    draw_ground(town, (Annulus){&town->streets, 0, town->radius}, paint_streets, cobbled);
    draw_ground(town, (Annulus){&town->country, town->radius, town->radius + COUNTRY_WIDTH + 200}, paint_country,
                (tuss_material_desc){0});
    workshop_place(town->workshop, workshop_finish_model(town->workshop), &(tuss_transform){0});
}
