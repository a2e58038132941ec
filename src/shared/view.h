/* One view of one frame. Its world space has the eye at the origin, which keeps floats precise anywhere. */
#ifndef SHARED_VIEW_H
#define SHARED_VIEW_H

#include "shared/instance.h"

#define VIEW_FRUSTUM 1u       /* tests against the frustum */
#define VIEW_OCCLUSION 2u     /* tests against the depth pyramid */
#define VIEW_KEEPS_HISTORY 4u /* the last pass records what is visible */
#define VIEW_WARM 8u          /* the first pass draws what was visible */
#define VIEW_CASTERS_ONLY 16u
#define VIEW_FLIPPED 32u     /* the projection mirrors the picture */
#define VIEW_HAS_PYRAMID 64u /* the first pass finds the view's last pyramid in place */
#define VIEW_RECALLS_LOD 128u
#define VIEW_KEEPS_LOD 256u
#define VIEW_FADES 512u
#define VIEW_IS_SHADOW 1024u /* triangles count from both sides, and unlit parts not at all */
#define VIEW_SKIPS_FOLIAGE 2048u
#define VIEW_TAKES_ALL 0x40000000u /* instruments want even what flags, layers and draw distances leave out */

/* The rows of a 4 x 4 matrix. */
RECORD(Projective) {
    float4 x;
    float4 y;
    float4 z;
    float4 w;
};

RECORD(View) {
    Projective clip_from_world;
    Projective world_from_clip;

    /* With VIEW_HAS_PYRAMID: what the pyramid was made with, until this frame makes one. */
    Projective last_clip_from_world;

    /* The eye's point on the grid, and how far past that it is. */
    int grid_x;
    int grid_y;
    int grid_z;
    uint flags;
    float4 grid_offset;

    /* Where the lines of sight meet: a point with w = 1, or with w = 0 the direction toward an orthographic camera. */
    float4 viewpoint;

    /* A pixel spans max(pixel_growth * distance + pixel_base, least_pixel) metres. */
    float pixel_growth;
    float pixel_base;
    float least_pixel;
    float lod_error; /* pixels */

    /* The view's place in the frame's images, and in the depth pyramid's. */
    uint target_x;
    uint target_y;
    uint width;
    uint height;
    uint pyramid_x;
    uint pyramid_y;

    /* The pyramid is that of a smaller image, each pixel of which is the farthest of 2^shift pixels a side. */
    uint pyramid_width;
    uint pyramid_height;
    uint pyramid_shift;

    float depth_rounding; /* how far a stored depth may be off, beyond a float's own rounding */

    uint history_slot;
    uint layer_mask;

    uint lod_at;      /* its first word of LOD memory */
    uint lod_entries; /* in each of its two tables: a power of two, or 0 */
    uint lod_stamp;   /* counts its frames */
    uint triangle_budget;
    float fade_step; /* the share of a fade that this frame takes */
    float zoom;      /* the size of a pixel one metre away */
    float inverse_zoom;
    float time_step; /* seconds since its last frame */

    /* The four numbers from `pixel_growth` on, of the camera that a cascade serves. Other views have their own here. */
    float4 leader_pixels;

    uint first_cascade; /* a vector of the table of light */
    uint cascade_count;
    float outer_reach; /* added to every distance from the eye when rounding is bounded */
    uint unused_0;

    /* What is added to the tests of the frustum's sides, its ends, its near and its far plane; and for each metre from
     * the eye. */
    float4 margin;
    float4 margin_growth;

    uint instruments; /* for these two, see instruments.h */
    uint notes_at;
    uint unused_2;
    uint unused_3;
};

/* The same projection, for a world whose origin lies at `step`. */
FUNCTION Projective projective_moved(Projective rows, float3 step) {
    rows.x.w = row_times_point(rows.x, step);
    rows.y.w = row_times_point(rows.y, step);
    rows.z.w = row_times_point(rows.z, step);
    rows.w.w = row_times_point(rows.w, step);
    return rows;
}

/* The homogeneous point of the world at a depth and a place, in pixels from the view's top left corner. */
FUNCTION float4 view_unproject(View view, float x, float y, float depth) {
    float3 clip = make3(2.0f * x / to_float(view.width) - 1.0f, 2.0f * y / to_float(view.height) - 1.0f, depth);
    return make4(row_times_point(view.world_from_clip.x, clip), row_times_point(view.world_from_clip.y, clip),
                 row_times_point(view.world_from_clip.z, clip), row_times_point(view.world_from_clip.w, clip));
}

/* The view with its leader's pixels, for what must have the same detail in a cascade as in the camera. */
FUNCTION View view_as_leader(View view) {
    view.pixel_growth = view.leader_pixels.x;
    view.pixel_base = view.leader_pixels.y;
    view.least_pixel = view.leader_pixels.z;
    view.lod_error = view.leader_pixels.w;
    return view;
}

FUNCTION bool view_has(View view, uint flag) {
    return (view.flags & flag) != 0u;
}

/* Whether an instance with these flags is tested against the frustum, and against the pyramid. */
FUNCTION bool view_tests_frustum(View view, uint instance_flags) {
    return view_has(view, VIEW_FRUSTUM) && (instance_flags & INSTANCE_ALWAYS_VISIBLE) == 0u;
}

FUNCTION bool view_tests_occlusion(View view, uint instance_flags) {
    return view_has(view, VIEW_OCCLUSION) &&
           (instance_flags & (INSTANCE_ALWAYS_VISIBLE | INSTANCE_SKIP_OCCLUSION)) == 0u;
}

FUNCTION float3 view_grid_point(View view, int x, int y, int z) {
    float3 steps = make3(to_float(x - view.grid_x), to_float(y - view.grid_y), to_float(z - view.grid_z));
    return sub3(scale3(steps, GRID_STEP), xyz(view.grid_offset));
}

/* From a model to the view's world, given the map to metres around the instance's grid point. */
FUNCTION Affine view_place(View view, Instance instance, Affine affine) {
    return affine_moved(affine, view_grid_point(view, instance.x, instance.y, instance.z));
}

/* Whether an instance belongs in the view at all. */
FUNCTION bool view_takes(View view, uint instance_flags) {
    uint unwanted = INSTANCE_HIDDEN | (view_has(view, VIEW_CASTERS_ONLY) ? INSTANCE_NO_CAST_SHADOW : 0u);
    return (instance_flags & (INSTANCE_LIVE | (view_has(view, VIEW_TAKES_ALL) ? 0u : unwanted))) == INSTANCE_LIVE;
}

/* These are the user's wishes and not culling, so they hold when that is off. */
FUNCTION bool view_admits(View view, Traits traits, float eye_distance) {
    return (traits.layers & view.layer_mask) != 0u &&
           !(traits.draw_distance > 0.0f && eye_distance > traits.draw_distance && !view_has(view, VIEW_TAKES_ALL));
}

/* The view as it counts triangles for its budget: all that is in the frustum, whatever it otherwise culls. */
FUNCTION View view_for_counting(View view) {
    view.flags = (view.flags | VIEW_FRUSTUM) & ~VIEW_OCCLUSION;
    return view;
}

/* The size of a pixel, in metres. It follows distance, not depth, so that turning the camera changes no LOD. */
FUNCTION float view_pixel_size(View view, float eye_distance) {
    EXACT float size = multiply_add(view.pixel_growth, eye_distance, view.pixel_base);
    return larger(size, view.least_pixel);
}

#endif
