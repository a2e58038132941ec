/* Makes a generated layer's plant for a view. Like src/shared, this is both C and GLSL. */
#ifndef VEGETATION_GENERATE_H
#define VEGETATION_GENERATE_H

#include "shared/cull.h"
#include "shared/sowing.h"

/* In heights of the tallest plant: how far from the eye plants cast shadows, and the coarsest texel that shows them. */
#define CASTING_DISTANCE 40.0f
#define CASTING_TEXEL 0.08f

/* Grass follows the ground's slope up to this rise along x and along z. */
#define STEEPEST_SHEAR 1.0f

/* How far from the eye a view has the layer's plants. */
FUNCTION float layer_reach(PlantLayer layer, View view) {
    if (!view_takes(view, layer.flags) || (layer.layer_mask & view.layer_mask) == 0u)
        return 0.0f;
    if (!view_has(view, VIEW_IS_SHADOW))
        return layer.draw_distance;
    return view.pixel_base > CASTING_TEXEL * layer.tallest
               ? 0.0f
               : smaller(layer.draw_distance, CASTING_DISTANCE * layer.tallest);
}

FUNCTION uint plot_sites(PlantLayer layer) {
    return layer.sites * layer.sites << 2u * layer.plot_shift;
}

/* A run's first cell has its plot in its upper bytes, as a column and a row that count from this many plots before the
 * eye's. */
#define RUN_PLOT_BIAS 128u
#define RUN_CELL_MASK 0xffffu

FUNCTION uint run_first_plot(PlantLayer layer, int eye) {
    return ((to_uint(eye) + WORLD_CORNER) / TILE_STEPS >> layer.plot_shift) - RUN_PLOT_BIAS;
}

FUNCTION Site run_site(View view, PlantLayer layer, CellRun run, uint number) {
    uint x = run_first_plot(layer, view.grid_x) + (run.first_cell >> 16 & 255u);
    uint z = run_first_plot(layer, view.grid_z) + (run.first_cell >> 24);
    uint side = layer.sites << layer.plot_shift;
    return site_at(layer, x * side + number % side, z * side + number / side);
}

FUNCTION float site_vigour(uint density) {
    return to_float(density) * (1.0f / to_float(FULL_DENSITY));
}

FUNCTION uint land_texel(SOIL Land land, Site site) {
    float steps = 0.5f * GRID_STEP * land.map.texels_a_metre;
    uint column = to_uint(to_float(grid_of(site.x) - land.map.grid_x) * steps);
    uint row = to_uint(to_float(grid_of(site.z) - land.map.grid_z) * steps);
    return land_word(land.texels_at + row * (land.map.columns / 2u) + column);
}

/* `growth` scales its height alone. */
FUNCTION Affine sprout_affine(Sprout sprout, Footing footing, float3 position, float growth) {
    float cosine = sprout.scale * cosf(sprout.heading);
    float sine = sprout.scale * sinf(sprout.heading);
    float steepest = sprout.choice.is_grass != 0u ? STEEPEST_SHEAR : 0.0f;
    float rise_x = clamped(footing.slope_x, -steepest, steepest);
    float rise_z = clamped(footing.slope_z, -steepest, steepest);
    Affine affine;
    affine.x = make4(cosine, 0.0f, sine, position.x);
    affine.y =
        make4(rise_x * cosine - rise_z * sine, sprout.scale * growth, rise_x * sine + rise_z * cosine, position.y);
    affine.z = make4(-sine, 0.0f, cosine, position.z);
    return affine;
}

/* Its model and flags are 0 if the site has no plant on that page of the heights. Its words for the effect are the
 * land's texel, the share of its colour that is the ground's, and how remote it is, from 0 to 1. */
FUNCTION Visible generate_plant(SOIL View view, Land land, uint page, HeightLevel finest, PlantLayer layer, Site site) {
#ifdef VULKAN
    Visible plant;
#else
    Visible plant = {0};
#endif
    plant.model_and_flags = 0u;
    HeightField field = land.field;
    float3 position = view_grid_point(view, grid_of(site.x), field.grid_y, grid_of(site.z));

    /* Each has a distance of its own by which it has sunk into the ground, so the layer thins out with no edge. */
    float reach = layer_reach(layer, view) * (1.0f - 0.5f * site_share(site, DRAW_REACH));
    if (position.x * position.x + position.z * position.z >= reach * reach || !site_is_in_layer(layer, site))
        return plant;
    uint density = site_density(WITH_SOIL layer, site, paint_at(WITH_SOIL layer, site));
    if (!site_takes(layer, site, density) || !site_has_room(layer, site))
        return plant;
    Footing footing = footing_place(field, site);
    uint own_page =
        (footing.point.row >> land.page_shift) * land.page_columns + (footing.point.column >> land.page_shift);
    if (!footing.is_there || own_page != page)
        return plant;
    footing = footing_read(WITH_SOIL field, finest, layer, site, footing);
    position.y += field.grid_offset.y + footing.height;
    float away = length3(position);
    float growth = smooth_step(reach, 0.75f * reach, away);
    if (!footing.is_there || growth < 0.02f)
        return plant;

    Sprout sprout = sprout_at(WITH_SOIL layer, site, site_vigour(density));
    float remoteness = smooth_step(0.15f, 0.9f, away / layer.draw_distance);
    float blend = layer.ground_blend + (1.0f - layer.ground_blend) * remoteness;
    plant.world_from_model = sprout_affine(sprout, footing, position, growth);
    plant.id = layer.id;
    plant.model_and_flags = sprout.choice.model | layer.flags;
    plant.tint = pack_tint(sprout.tint);
    plant.user_value = sprout.choice.species;
    plant.key = site.hash;
    plant.effect_0 = land_texel(WITH_SOIL land, site);
    plant.effect_1 = bits_of_float(land.has_colors != 0u ? blend : 0.0f);
    plant.effect_2 = bits_of_float(remoteness);
    return plant;
}

#endif
