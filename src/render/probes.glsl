// Finds the light probes around a point.
#ifndef RENDER_PROBES_GLSL
#define RENDER_PROBES_GLSL

#include "gpu/table.glsl"
#include "shared/light.h"
#include "shared/probes.h"
#include "shared/view.h"

VECTOR_TABLE(16, probe_vector)
READER(ProbeField, probe_field_at, probe_vector)
READER(ProbeRange, probe_range_at, probe_vector)
READER(Probe, probe_at, probe_vector)
READER(Roofs, roofs_at, probe_vector)
READER(PackedLight, packed_light_at, probe_vector)

#include "render/probe_blend.h"

ProbeSearch search_probes(ProbeField field, View view, vec3 position, vec3 normal) {
    return probe_search(0u, field, position - view_grid_point(view, field.grid_x, field.grid_y, field.grid_z), normal);
}

ProbeLight unpack_light(PackedLight record) {
    vec4 rest = vec4(unpackHalf2x16(record.last_and_red), unpackHalf2x16(record.green_and_blue));
    return ProbeLight(make_harmonics(vec4(unpackHalf2x16(record.sky_0), unpackHalf2x16(record.sky_1)),
                                     vec4(unpackHalf2x16(record.sky_2), unpackHalf2x16(record.sky_3)), rest.x),
                      rest.yzw, unpackHalf2x16(record.share_and_depth).x);
}

// Returns false where the map will not do.
bool read_ground_map(ProbeField field, ProbeSearch search, out ProbeLight light) {
    light = ProbeLight(harmonics_constant(0.0), vec3(0.0), 1.0);
    vec2 back = floor(vec2(search.x, search.z));
    uvec2 cell = uvec2(ivec2(search.column, search.row) + ivec2(back));
    if (field.ground_map_at == 0u || search.in_grid == 0u || search.count > search.in_grid ||
        search.normal.y < GROUND_MAP_NORMAL_Y || cell.x >= field.columns || cell.y >= field.rows)
        return false;
    uint first = field.ground_map_at + (cell.y * field.columns + cell.x) * PACKED_LIGHT_VECTORS;
    float depth = unpackHalf2x16(packed_light_at(first).share_and_depth).y;
    if (depth == 0.0)
        return false;

    vec2 within = vec2(search.x, search.z) - back;
    float ground = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        PackedLight record = packed_light_at(first + (i / 2u * field.columns + i % 2u) * PACKED_LIGHT_VECTORS);
        ProbeLight corner = unpack_light(record);
        float weight = (i % 2u == 0u ? 1.0 - within.x : within.x) * (i < 2u ? 1.0 - within.y : within.y);
        light.sky = harmonics_add(light.sky, corner.sky, weight);
        light.ground_color += corner.ground_color * weight;
        ground += record.ground * weight;
    }
    float height = (search.point.y - ground) / field.spacing;
    return height >= -depth && height <= GROUND_MAP_HEIGHT;
}

ProbeLight blend_probes(View view, vec3 position, vec3 normal) {
    ProbeField field = probe_field_at(0u);
    ProbeSearch search = search_probes(field, view, position, normal);
    ProbeLight mapped;
    return read_ground_map(field, search, mapped) ? mapped : probes_blend(0u, field, search);
}

#endif
