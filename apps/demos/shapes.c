#include "demos/shapes.h"

/* A level direction in the plane with that normal: to the right, seen from the front. */
static vec3s level_across(vec3s normal) {
    return fabsf(normal.y) > 0.999f ? xyz(1, 0, 0) : glms_normalize(xyz(normal.z, 0, -normal.x));
}

void shape_polygon(Workshop *workshop, const vec3s *corners, const float *shades, uint32_t count) {
    vec3s normal = {0};
    for (uint32_t i = 2; i < count; i++)
        normal = plus(normal, glms_cross(minus(corners[i - 1], corners[0]), minus(corners[i], corners[0])));
    normal = glms_normalize(normal);
    vec3s across = times(level_across(normal), 1 / workshop->pen.tile);
    vec3s down = glms_cross(across, normal);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2s uv = {{glms_dot(corners[i], across), glms_dot(corners[i], down)}};
        first = workshop_vertex(workshop, (Vertex){corners[i], normal, uv, grey(shades ? shades[i] : 1)}) - i;
    }
    for (uint32_t i = 2; i < count; i++)
        workshop_triangle(workshop, first, first + i - 1, first + i);
}

void shape_quad(Workshop *workshop, vec3s a, vec3s b, vec3s c, vec3s d) {
    shape_polygon(workshop, (const vec3s[]){a, b, c, d}, NULL, 4);
}

void shape_panel(Workshop *workshop, float left, float right, float bottom, float top, float z) {
    shape_quad(workshop, xyz(left, bottom, z), xyz(right, bottom, z), xyz(right, top, z), xyz(left, top, z));
}

/* Bit 0, 1 or 2 of a corner's number says that it is high in x, y or z. The back comes last. */
static void draw_box_faces(Workshop *workshop, vec3s low, vec3s high, int face_count) {
    static const int faces[6][4] = {{0, 1, 5, 4}, {6, 7, 3, 2}, {0, 4, 6, 2}, {5, 1, 3, 7}, {4, 5, 7, 6}, {1, 0, 2, 3}};
    static const float underside[4] = {0.55f, 0.55f, 0.55f, 0.55f};
    for (int face = 0; face < face_count; face++) {
        vec3s corners[4];
        for (int i = 0; i < 4; i++)
            for (int axis = 0; axis < 3; axis++)
                corners[i].raw[axis] = faces[face][i] >> axis & 1 ? high.raw[axis] : low.raw[axis];
        shape_polygon(workshop, corners, face == 0 ? underside : NULL, 4);
    }
}

void shape_box(Workshop *workshop, vec3s low, vec3s high) {
    draw_box_faces(workshop, low, high, 6);
}

void shape_relief(Workshop *workshop, vec3s low, vec3s high) {
    draw_box_faces(workshop, low, high, 5);
}

void shape_lathe(Workshop *workshop, const float (*outline)[2], size_t count, uint32_t sides) {
    float step = TURN / (float)sides;
    for (uint32_t side = 0; side < sides; side++)
        for (uint32_t i = 0; i + 1 < count; i++) {
            vec3s corners[4];
            uint32_t used = 0;
            for (uint32_t corner = 0; corner < 4; corner++) {
                const float *point = outline[i + corner / 2];
                float angle = ((float)((side + (corner == 1 || corner == 2)) % sides) - 0.5f) * step;
                float radius = point[0] / cosf(step / 2);
                if (radius > 0 || corner % 2 == 0)
                    corners[used++] = xyz(radius * sinf(angle), point[1], radius * cosf(angle));
            }
            shape_polygon(workshop, corners, NULL, used);
        }
}

void shape_grid(Workshop *workshop, uint32_t columns, uint32_t rows, Surface *surface, const void *context) {
    for (uint32_t row = 0; row <= rows; row++)
        for (uint32_t column = 0; column <= columns; column++) {
            Vertex vertex = surface(context, (float)column / (float)columns, (float)row / (float)rows);
            uint32_t corner = workshop_vertex(workshop, vertex);
            if (row == 0 || column == 0)
                continue;
            uint32_t below = corner - (columns + 1);
            workshop_triangle(workshop, below - 1, below, corner);
            workshop_triangle(workshop, below - 1, corner, corner - 1);
        }
}

typedef struct Card {
    vec3s centre, right, up, normal;
} Card;

static Vertex card_vertex(const void *context, float u, float v) {
    const Card *card = context;
    vec3s position = plus(card->centre, plus(times(card->right, 2 * u - 1), times(card->up, 2 * v - 1)));
    return (Vertex){position, card->normal, {{u, 1 - v}}, grey(1)};
}

void shape_card(Workshop *workshop, vec3s centre, vec3s right, vec3s up, vec3s normal) {
    shape_grid(workshop, 1, 1, card_vertex, &(Card){centre, right, up, normal});
}

typedef struct Tube {
    vec3s from, to;
    float from_radius, to_radius;
} Tube;

static Vertex tube_vertex(const void *context, float u, float v) {
    const Tube *tube = context;
    vec3s axis = glms_normalize(minus(tube->to, tube->from));
    vec3s across = level_across(axis);
    float angle = fraction(u) * TURN;
    vec3s normal = plus(times(across, cosf(angle)), times(glms_cross(axis, across), sinf(angle)));
    vec3s position = plus(mix(tube->from, tube->to, v), times(normal, glm_lerp(tube->from_radius, tube->to_radius, v)));
    return (Vertex){position, normal, {{u, v}}, grey(1)};
}

void shape_tube(Workshop *workshop, vec3s from, vec3s to, float from_radius, float to_radius, uint32_t sides) {
    shape_grid(workshop, sides, 1, tube_vertex, &(Tube){from, to, from_radius, to_radius});
}

typedef struct Rock {
    uint32_t cells, seed;
    float roughness;
    int octaves;
    int face; /* of the cube that is blown up into the rock */
} Rock;

static vec3s rock_point(const Rock *rock, vec3s direction) {
    float bulge = solid_fractal(times(direction, 1.3f), rock->seed, rock->octaves) - 0.5f;
    float ridge = 0.12f - fabsf(bulge);
    return times(direction, 1 + rock->roughness * (bulge + 0.5f * ridge));
}

/* Everything follows from the point on the cube, so that faces agree exactly along their edges. */
static Vertex rock_vertex(const void *context, float u, float v) {
    const Rock *rock = context;
    float cells = (float)rock->cells;
    float sign = rock->face < 3 ? 1 : -1;
    vec3s on_cube;
    on_cube.raw[rock->face % 3] = sign * cells;
    on_cube.raw[(rock->face + 1) % 3] = sign * (2 * roundf(u * cells) - cells);
    on_cube.raw[(rock->face + 2) % 3] = 2 * roundf(v * cells) - cells;
    vec3s direction = glms_normalize(on_cube);
    vec3s across = times(level_across(direction), 1 / cells);
    vec3s position = rock_point(rock, direction);
    vec3s right = rock_point(rock, glms_normalize(plus(direction, across)));
    vec3s above = rock_point(rock, glms_normalize(plus(direction, glms_cross(direction, across))));
    vec3s normal = glms_normalize(glms_cross(minus(right, position), minus(above, position)));
    return (Vertex){position, normal, .color = grey(1)};
}

void shape_rock(Workshop *workshop, uint32_t cells, float roughness, uint32_t seed) {
    /* The finest octave spans a few triangles. */
    Rock rock = {cells, seed, roughness, .octaves = (int)fmaxf(log2f((float)cells) - 1, 1)};
    for (rock.face = 0; rock.face < 6; rock.face++)
        shape_grid(workshop, cells, cells, rock_vertex, &rock);
}
