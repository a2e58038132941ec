/* Tests spheres and boxes against the frustum of any projection. The planes are carried into the model's space, so
 * that the tests are exact under any scale and shear. */
#ifndef SHARED_FRUSTUM_H
#define SHARED_FRUSTUM_H

#include "shared/view.h"

/* What floats may lose on the way from a model to a depth, relative to the largest term: 32 units in the last place. */
#define ROUNDING 4e-6f

STRUCT(Clipper) {
    Projective clip_from_model;
    float4 error;  /* bounds how far each clip coordinate of a drawn vertex is from the true one */
    float4 margin; /* as in View */
};

FUNCTION float4 row_times_affine(float4 row, Affine affine) {
    float4 product = add4(add4(scale4(affine.x, row.x), scale4(affine.y, row.y)), scale4(affine.z, row.z));
    return extend(xyz(product), product.w + row.w);
}

FUNCTION float row_error(float4 row, float reach) {
    return ROUNDING * ((fabsf(row.x) + fabsf(row.y) + fabsf(row.z)) * reach + fabsf(row.w));
}

/* For things in world space that lie within `reach` of the eye. */
FUNCTION Clipper clipper_for_world(View view, float reach) {
    Projective clip_from_world = view.clip_from_world;
    reach += view.outer_reach;
    Clipper clipper;
    clipper.clip_from_model = clip_from_world;
    clipper.error = make4(row_error(clip_from_world.x, reach), row_error(clip_from_world.y, reach),
                          row_error(clip_from_world.z, reach), row_error(clip_from_world.w, reach));
    clipper.error.z += clipper.error.w * (view.depth_rounding / ROUNDING);
    clipper.margin = add4(view.margin, scale4(view.margin_growth, reach));
    return clipper;
}

/* For a model that lies in `sphere`. */
FUNCTION Clipper clipper_for_model(View view, Affine world_from_model, float stretch, float4 sphere) {
    float3 origin = make3(world_from_model.x.w, world_from_model.y.w, world_from_model.z.w);
    Clipper clipper = clipper_for_world(view, length3(origin) + stretch * (length3(xyz(sphere)) + sphere.w));
    clipper.clip_from_model.x = row_times_affine(view.clip_from_world.x, world_from_model);
    clipper.clip_from_model.y = row_times_affine(view.clip_from_world.y, world_from_model);
    clipper.clip_from_model.z = row_times_affine(view.clip_from_world.z, world_from_model);
    clipper.clip_from_model.w = row_times_affine(view.clip_from_world.w, world_from_model);
    return clipper;
}

STRUCT(Volume) {
    float3 center;
    float3 extent; /* half of each side; a sphere's radius */
    bool is_sphere;
};

FUNCTION Volume box_volume(float3 center, float3 extent) {
    Volume volume;
    volume.center = center;
    volume.extent = extent;
    volume.is_sphere = false;
    return volume;
}

FUNCTION Volume sphere_volume(float4 sphere) {
    Volume volume = box_volume(xyz(sphere), make3(sphere.w, sphere.w, sphere.w));
    volume.is_sphere = true;
    return volume;
}

FUNCTION Volume cell_volume(View view, Cell cell) {
    float3 low = view_grid_point(view, cell.min_x, cell.min_y, cell.min_z);
    float3 high = view_grid_point(view, cell.max_x, cell.max_y, cell.max_z);
    return box_volume(scale3(add3(low, high), 0.5f), scale3(sub3(high, low), 0.5f));
}

FUNCTION Clipper clipper_for_cell(View view, Volume box) {
    float3 corner = add3(abs3(box.center), box.extent);
    return clipper_for_world(view, corner.x + corner.y + corner.z);
}

FUNCTION float reach_along(float4 plane, Volume volume) {
    return volume.is_sphere ? volume.extent.x * length3(xyz(plane)) : dot3(abs3(xyz(plane)), volume.extent);
}

/* How far in front of a plane the volume's foremost point may be. With a negative size, its hindmost point. */
FUNCTION float clearance(float4 plane, float error, Volume volume) {
    return row_times_point(plane, volume.center) + reach_along(plane, volume) + error;
}

/* The least clearance over the six planes. It has no branches, so that the CPU can vectorise it. */
FUNCTION float frustum_clearance(Clipper clipper, Volume volume) {
    Projective clip = clipper.clip_from_model;
    float4 error = add4(clipper.margin, make4(clipper.error.w + clipper.error.x, clipper.error.w + clipper.error.y,
                                              clipper.error.w + clipper.error.z, clipper.error.z));
    float sides =
        smaller(clearance(add4(clip.w, clip.x), error.x, volume), clearance(sub4(clip.w, clip.x), error.x, volume));
    float ends =
        smaller(clearance(add4(clip.w, clip.y), error.y, volume), clearance(sub4(clip.w, clip.y), error.y, volume));
    float depths = smaller(clearance(sub4(clip.w, clip.z), error.z, volume), clearance(clip.z, error.w, volume));
    return smaller(sides, smaller(ends, depths));
}

FUNCTION bool is_outside_frustum(Clipper clipper, Volume volume) {
    return frustum_clearance(clipper, volume) < 0.0f;
}

FUNCTION bool is_model_outside_frustum(Clipper clipper, float4 sphere, float3 box_center, float3 box_extent) {
    return smaller(frustum_clearance(clipper, sphere_volume(sphere)),
                   frustum_clearance(clipper, box_volume(box_center, box_extent))) < 0.0f;
}

/* Whether anything in a cell, or in a box around cells, may be drawn. */
FUNCTION bool is_cell_in_view(View view, Cell cell) {
    if ((cell.flags & CELL_LIVE) == 0u)
        return false;
    if (!view_tests_frustum(view, cell.flags) || (cell.flags & CELL_UNBOUNDED) != 0u)
        return true;
    Volume box = cell_volume(view, cell);
    return !is_outside_frustum(clipper_for_cell(view, box), box);
}

#endif
