// Shades the ground. All of it follows from where a point is, and none from its patch, so levels never show.
#ifndef TERRAIN_SURFACE_GLSL
#define TERRAIN_SURFACE_GLSL

#include "shared/terrain.h"

READER(TerrainLayer, terrain_layer, effect_second)

struct Painter {
    HeightField field;
    uint material;
    vec2 anchors; // from the first sample to the anchor
    vec2 metres;  // from the anchor
    SurfacePoint point;
};

// `growth` is how much `uv` grows with a metre along x and z.
vec4 terrain_map(Painter painter, uint kind, vec2 uv, vec2 growth) {
    SurfacePoint point = painter.point;
    point.uvs = uv.xyxy;
    point.uvs_dx = (point.position_dx.xz * growth).xyxy;
    point.uvs_dy = (point.position_dy.xz * growth).xyxy;
    return read_texture(locate_in_map(painter.material, kind, point));
}

vec3 painter_smooth(Painter painter, HeightPoint at, uint level) {
    return height_smooth(painter.field, terrain_level(PAGE_LEVELS_AT + min(level, painter.field.level_count - 1u)), at);
}

TerrainLayer painter_layer(Painter painter, uint index) {
    return terrain_layer(PAGE_LAYERS_AT + index * LAYER_VECTORS);
}

vec3 painter_texture(Painter painter, TerrainLayer layer) {
    vec2 uv =
        fract(painter.anchors * vec2(layer.anchor_shift_x, layer.anchor_shift_z)) + painter.metres * layer.repeats;
    return terrain_map(painter, layer.map_and_channel & 255u, uv, vec2(layer.repeats)).rgb;
}

#include "terrain/paint.h"

vec3 terrain_from_anchor(Visible visible, vec3 position) {
    Affine rows = visible.world_from_model;
    EXACT vec3 metres = position - vec3(rows.x.w, rows.y.w, rows.z.w);
    return metres;
}

// It is kept within the patch, since only that is sure to be in the page.
HeightPoint terrain_locate(TerrainPatch drawn, vec3 metres) {
    vec2 low = terrain_cells_from_anchor(drawn, drawn.place * drawn.cells);
    vec2 high = terrain_cells_from_anchor(drawn, (drawn.place + 1u) * drawn.cells);
    EXACT vec2 cells = metres.xz / vec2(drawn.field.spacing_x, drawn.field.spacing_z);
    ivec2 whole = clamp(ivec2(floor(cells)), ivec2(low), ivec2(high) - 1);
    vec2 share = clamp(cells - vec2(whole), 0.0, 1.0);
    uvec2 cell = uvec2(whole + drawn.anchor);
    return HeightPoint(cell.x, cell.y, share.x, share.y);
}

MaskPoint terrain_mask_point(Visible visible, uint material, SurfacePoint point) {
    return MaskPoint(terrain_from_anchor(visible, point.position), vec2(0.0), vec2(0.0), false);
}

Mask terrain_mask(Visible visible, uint material, MaskPoint point) {
    return Mask(0u, NO_TEXTURE, 0.0, 0.0, vec2(0.0));
}

float terrain_margin(Visible visible, Mask mask, vec3 metres, float margin) {
    enter_effect(visible);
    TerrainPatch drawn = terrain_patch(visible);
    HeightPoint at = terrain_locate(drawn, metres);
    return height_lacks_cell(drawn.field, terrain_level(PAGE_LEVELS_AT), at.column, at.row) ? -1.0 : 1.0;
}

// How much ground a pixel blurs, in metres. At a grazing angle this is less than its length, which would wipe out all.
float terrain_blur(View view, SurfacePoint point) {
    float pixel = view_pixel_size(view, length(point.position));
    return clamp(0.4 * max(length(point.position_dx), length(point.position_dy)), pixel, 4.0 * pixel);
}

uvec2 terrain_noise_position(Painter painter) {
    HeightField field = painter.field;
    vec2 metres = painter.metres + painter.anchors * vec2(field.pitch_rest_x, field.pitch_rest_z);
    return uvec2(painter.anchors) * uvec2(field.pitch_x, field.pitch_z) * uint(NOISE_STEPS * GRID_STEP) +
           uvec2(ivec2((metres - NOISE_PERIOD * round(metres / NOISE_PERIOD)) * NOISE_STEPS));
}

vec4 terrain_cover(Painter painter, TerrainLook look) {
    if ((material_at(painter.material).flags & 1u << MAP_COLOR) == 0u)
        return vec4(0.0);
    HeightField field = painter.field;
    vec2 spacing = vec2(field.spacing_x, field.spacing_z);
    vec2 cells = painter.metres / spacing + painter.anchors * float(ANCHOR_CELLS);
    vec4 cover = terrain_map(painter, MAP_COLOR, cells, 1.0 / spacing);
    vec2 inside = clamp(cells, vec2(0.0), vec2(field.last_column, field.last_row));
    return inside == clamp(inside, look.cover_bounds.xy, look.cover_bounds.zw) ? cover : vec4(0.0);
}

Surface terrain_surface(Visible visible, View view, uint material, SurfacePoint point) {
    TerrainPatch drawn = terrain_patch(visible);
    TerrainLook look = terrain_look(PAGE_LOOK_AT);
    vec3 metres = terrain_from_anchor(visible, point.position);
    Painter painter = Painter(drawn.field, material, vec2(drawn.anchor / ANCHOR_CELLS), metres.xz, point);
    uvec2 noise = terrain_noise_position(painter);
    Spot spot =
        Spot(terrain_locate(drawn, metres), noise.x, noise.y, terrain_blur(view, point), terrain_cover(painter, look));
    Painted painted = paint_spot(painter, drawn.field, look, spot);

    point.normal = painted.normal;
    Surface surface = plain_surface(point, vec4(painted.paint.color.rgb, 1.0));
    surface.normal = painted.bumped_normal;
    surface.is_invented = true;
    surface.roughness = painted.paint.color.w;
    surface.occlusion = painted.occlusion;
    return surface;
}

#endif
