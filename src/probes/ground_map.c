/* Blends the grid's probes at the foot of each column, and finds the cells in which those blends can be interpolated.
 * That is most of open country, and saves a pixel there the seven probes that it would weigh. */
#include "probes/probes.h"

#include "render/probe_blend.h"

/* Of the light, at the points that are tried. That leaves room for those between them, and for an uneven sky, within
 * one level of an 8-bit picture. */
#define TOLERANCE 0.006f

/* Between columns the ground may sag, and there the probes begin to lose sight of it. */
enum { DEPTH_STEPS = 3 };
#define DEPTH_STEP 0.02f /* spacings */

/* A cell is within reach of the columns this far beyond its own two. */
enum { MARGIN = 1 };

static const float3 normals[] = {{0, 1, 0},
                                 {0.5f, GROUND_MAP_NORMAL_Y, 0},
                                 {-0.5f, GROUND_MAP_NORMAL_Y, 0},
                                 {0, GROUND_MAP_NORMAL_Y, 0.5f},
                                 {0, GROUND_MAP_NORMAL_Y, -0.5f}};

/* A point by the ground, and what it gets. */
typedef struct Foot {
    float3 point;
    ProbeLight light;
} Foot;

static const Probe *lowest_probe(const tuss_probes *probes, uint32_t column, uint32_t row) {
    return probes_at(probes, (row * probes->field.columns + column) * probes->field.layers);
}

/* Shaders do not use the map near placed probes, so it leaves them out. */
static ProbeLight blend_grid(const tuss_probes *probes, float3 point) {
    ProbeSearch search = probe_search(probes->table.records, probes->field, point, normals[0]);
    search.count = search.in_grid;
    return probes_blend(probes->table.records, probes->field, search);
}

static Foot foot_of(const tuss_probes *probes, uint32_t column, uint32_t row) {
    const ProbeField *field = &probes->field;
    float3 point = make3(field->first_x + (float)column * field->spacing, lowest_probe(probes, column, row)->ground,
                         field->first_z + (float)row * field->spacing);
    return point.y == NO_GROUND ? (Foot){.point = point} : (Foot){point, blend_grid(probes, point)};
}

static Foot mix_feet(Foot a, Foot b, float share) {
    Harmonics sky = harmonics_add(harmonics_add(a.light.sky, a.light.sky, -share), b.light.sky, share);
    return (Foot){mix3(a.point, b.point, share), {sky, mix3(a.light.ground_color, b.light.ground_color, share), 1}};
}

/* Under a white sky, with a sun on the ground that is twice as bright. */
static float3 light_on(ProbeLight light, Harmonics kernel) {
    float seen = harmonics_dot(light.sky, kernel);
    float3 through = add3(make3(seen, seen, seen), scale3(light.ground_color, 3 * (1 - seen)));
    return mix3(make3(1, 1, 1), through, light.share);
}

static bool look_alike(ProbeLight exact, ProbeLight mapped) {
    bool are_alike = true;
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        Harmonics kernel = harmonics_matte(normals[i]);
        float3 light = light_on(exact, kernel);
        float3 excess = sub3(abs3(sub3(light_on(mapped, kernel), light)), scale3(light, TOLERANCE));
        are_alike &= excess.x <= 0 && excess.y <= 0 && excess.z <= 0;
    }
    return are_alike;
}

static GridArea widen(const ProbeField *field, GridArea area, uint32_t margin) {
    return (GridArea){area.first_column - MIN(area.first_column, margin), area.first_row - MIN(area.first_row, margin),
                      MIN(area.end_column + margin, field->columns), MIN(area.end_row + margin, field->rows)};
}

/* A sealed probe darkens places that may be too small for any sample to find. */
static bool has_only_open_probes(const tuss_probes *probes, GridArea area) {
    bool are_open = true;
    for (uint32_t row = area.first_row; row < area.end_row; row++)
        for (uint32_t column = area.first_column; column < area.end_column; column++)
            for (uint32_t layer = 0; layer < MIN(probes->field.layers, 2); layer++)
                are_open &= lowest_probe(probes, column, row)[layer].flags == PROBE_EXISTS;
    return are_open;
}

/* A cell is tried at its corners, edges and middle. `height` is in spacings. */
static bool serves_at(const tuss_probes *probes, const Foot corners[4], float height) {
    for (int along = 0; along <= 2; along++)
        for (int across = 0; across <= 2; across++) {
            Foot foot = mix_feet(mix_feet(corners[0], corners[1], 0.5f * (float)across),
                                 mix_feet(corners[2], corners[3], 0.5f * (float)across), 0.5f * (float)along);
            foot.point.y += height * probes->field.spacing;
            if (!look_alike(blend_grid(probes, foot.point), foot.light))
                return false;
        }
    return true;
}

/* As a PackedLight has it. */
static float find_depth(const tuss_probes *probes, uint32_t column, uint32_t row) {
    const ProbeField *field = &probes->field;
    if (column + 1 >= field->columns || row + 1 >= field->rows ||
        !has_only_open_probes(probes, widen(field, (GridArea){column, row, column + 2, row + 2}, MARGIN)))
        return 0;
    Foot corners[4];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = foot_of(probes, column + i % 2, row + i / 2);
    if (!serves_at(probes, corners, GROUND_MAP_HEIGHT))
        return 0;
    int steps = 0;
    while (steps < DEPTH_STEPS && serves_at(probes, corners, -DEPTH_STEP * (float)(steps + 1)))
        steps++;
    return DEPTH_STEP * (float)steps;
}

typedef struct Update {
    const tuss_probes *probes;
    GridArea area;
} Update;

static size_t vector_of(const ProbeField *field, uint32_t column, uint32_t row) {
    return field->ground_map_at + ((size_t)row * field->columns + column) * PACKED_LIGHT_VECTORS;
}

static void update_row(void *context, size_t job) {
    const Update *update = context;
    const tuss_probes *probes = update->probes;
    uint32_t row = update->area.first_row + (uint32_t)job;
    for (uint32_t column = update->area.first_column; column < update->area.end_column; column++) {
        Foot foot = foot_of(probes, column, row);
        *(PackedLight *)((float4 *)probes->table.records + vector_of(&probes->field, column, row)) =
            pack_light(foot.light, foot.point.y, find_depth(probes, column, row));
    }
}

void ground_map_update(tuss_probes *probes, GridArea changed) {
    const ProbeField *field = &probes->field;
    if (field->ground_map_at == 0 || changed.first_row >= changed.end_row)
        return;
    GridArea area = widen(field, changed, MARGIN + 1);
    for (uint32_t row = area.first_row; row < area.end_row; row++)
        gpu_table_edit(&probes->table, vector_of(field, area.first_column, row),
                       (size_t)(area.end_column - area.first_column) * PACKED_LIGHT_VECTORS);
    host_run_jobs(&probes->renderer->device->host, update_row, &(Update){probes, area}, area.end_row - area.first_row);
}
