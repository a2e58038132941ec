/* Tests spheres and boxes against the frustum of any projection. The planes are carried into the model's space, so
 * that the tests are exact under any scale and shear. */
#ifndef SHARED_FRUSTUM_H
#define SHARED_FRUSTUM_H

#include "shared/view.h"

/* What floats may lose on the way from a model to a depth, relative to the largest term: 32 units in the last place. */
#define ROUNDING 4e-6f

STRUCT(Clipper) {
    Projective clip_from_model;
    float4 error; /* bounds how far each clip coordinate of a drawn vertex is from the true one */
};

FUNCTION float4 row_times_affine(float4 row, Affine affine) {
    float4 product = add4(add4(scale4(affine.x, row.x), scale4(affine.y, row.y)), scale4(affine.z, row.z));
    return extend(xyz(product), product.w + row.w);
}

FUNCTION float row_error(float4 row, float reach) {
    return ROUNDING * ((fabsf(row.x) + fabsf(row.y) + fabsf(row.z)) * reach + fabsf(row.w));
}

/* For things in world space that lie within `reach` of the eye. */
FUNCTION Clipper clipper_for_world(Projective clip_from_world, float reach) {
    Clipper clipper;
    clipper.clip_from_model = clip_from_world;
    clipper.error = make4(row_error(clip_from_world.x, reach), row_error(clip_from_world.y, reach),
                          row_error(clip_from_world.z, reach), row_error(clip_from_world.w, reach));
    return clipper;
}

/* For a model that lies in `sphere`. */
FUNCTION Clipper clipper_for_model(Projective clip_from_world, Affine world_from_model, float stretch, float4 sphere) {
    float3 origin = make3(world_from_model.x.w, world_from_model.y.w, world_from_model.z.w);
    Clipper clipper = clipper_for_world(clip_from_world, length3(origin) + stretch * (length3(xyz(sphere)) + sphere.w));
    clipper.clip_from_model.x = row_times_affine(clip_from_world.x, world_from_model);
    clipper.clip_from_model.y = row_times_affine(clip_from_world.y, world_from_model);
    clipper.clip_from_model.z = row_times_affine(clip_from_world.z, world_from_model);
    clipper.clip_from_model.w = row_times_affine(clip_from_world.w, world_from_model);
    return clipper;
}

/* A box that is rounded by `radius`: a sphere if `extent` is 0, and a plain box if `radius` is. */
STRUCT(Volume) {
    float3 center;
    float3 extent;
    float radius;
};

FUNCTION Volume sphere_volume(float4 sphere) {
    Volume volume;
    volume.center = xyz(sphere);
    volume.extent = make3(0.0f, 0.0f, 0.0f);
    volume.radius = sphere.w;
    return volume;
}

FUNCTION Volume box_volume(float3 center, float3 extent) {
    Volume volume;
    volume.center = center;
    volume.extent = extent;
    volume.radius = 0.0f;
    return volume;
}

FUNCTION Volume cell_volume(View view, Cell cell) {
    float3 low = view_grid_point(view, cell.min_x, cell.min_y, cell.min_z);
    float3 high = view_grid_point(view, cell.max_x, cell.max_y, cell.max_z);
    return box_volume(scale3(add3(low, high), 0.5f), scale3(sub3(high, low), 0.5f));
}

FUNCTION Clipper clipper_for_cell(View view, Volume box) {
    float3 corner = add3(abs3(box.center), box.extent);
    return clipper_for_world(view.clip_from_world, corner.x + corner.y + corner.z);
}

FUNCTION bool is_behind(float4 plane, float error, Volume volume) {
    float reach = dot3(abs3(xyz(plane)), volume.extent);
    if (volume.radius > 0.0f)
        reach += volume.radius * length3(xyz(plane));
    return row_times_point(plane, volume.center) + reach + error < 0.0f;
}

FUNCTION bool is_outside_frustum(Clipper clipper, Volume volume) {
    Projective clip = clipper.clip_from_model;
    float4 error = clipper.error;
    return is_behind(add4(clip.w, clip.x), error.w + error.x, volume) ||
           is_behind(sub4(clip.w, clip.x), error.w + error.x, volume) ||
           is_behind(add4(clip.w, clip.y), error.w + error.y, volume) ||
           is_behind(sub4(clip.w, clip.y), error.w + error.y, volume) ||
           is_behind(sub4(clip.w, clip.z), error.w + error.z, volume) || is_behind(clip.z, error.z, volume);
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
