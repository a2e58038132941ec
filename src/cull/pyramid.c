/* The depth pyramids of all views, side by side in one image. */
#include "cull/culler.h"

#include "base/shelf.h"
#include "shared/pyramid.h"

#include <string.h>

extern const GpuShader shader_pyramid_base, shader_pyramid_lent, shader_pyramid_lent_samples, shader_pyramid_samples,
    shader_pyramid_centers, shader_pyramid_top;

static GpuRect pyramid_extent(const View *view) {
    uint32_t top = MAX(pyramid_top_level(view->pyramid_width, view->pyramid_height), 1);
    return (GpuRect){
        .width = pyramid_side(view->pyramid_width, 0) + pyramid_side(view->pyramid_width, 1),
        .height = MAX(pyramid_side(view->pyramid_height, 0), pyramid_level_y(view->pyramid_height, top + 1)),
    };
}

static void size_pyramid(View *view, uint32_t limit) {
    while (limit > 0 && pyramid_side(MAX(view->width, view->height), view->pyramid_shift) > limit)
        view->pyramid_shift++;
    view->pyramid_width = DIVIDE_UP(view->width, 1u << view->pyramid_shift);
    view->pyramid_height = DIVIDE_UP(view->height, 1u << view->pyramid_shift);
}

static void note_place(const Culler *culler, tuss_view *view, View *record) {
    GpuRect place = {record->pyramid_x, record->pyramid_y, record->width, record->height};
    if ((record->flags & VIEW_WARM) && culler->pyramid_frame != 0 && view->pyramid_frame == culler->pyramid_frame &&
        memcmp(&place, &view->pyramid_place, sizeof place) == 0)
        record->flags |= VIEW_HAS_PYRAMID;
    view->pyramid_frame = culler->scene->device->frame;
    view->pyramid_place = place;
}

tuss_result culler_place_pyramids(Culler *culler, const CullFrame *frame) {
    View *views = culler->views.records;
    Shelf shelf = {0};
    for (int is_placing = 0; is_placing < 2; is_placing++)
        for (size_t i = 0; i < culler->views.count; i++) {
            if (!(views[i].flags & VIEW_OCCLUSION))
                continue;
            size_pyramid(&views[i], culler->desc.pyramid_limit);
            GpuRect extent = pyramid_extent(&views[i]);
            if (is_placing)
                shelf_place(&shelf, extent.width, extent.height, &views[i].pyramid_x, &views[i].pyramid_y);
            else
                shelf_expect(&shelf, extent.width, extent.height);
        }
    if (shelf.area == 0 && culler->pyramid)
        return TUSS_OK;

    const GpuTexture *old = culler->pyramid;
    GpuTextureDesc desc = {GPU_USAGE_STORAGE, GPU_FORMAT_R32_FLOAT, MAX(shelf.width, 1), MAX(shelf.height, 1)};
    TRY(gpu_texture_resize(culler->scene->device, &desc, &culler->pyramid));
    if (culler->pyramid != old)
        culler->pyramid_frame = 0;
    for (size_t i = 0; i < culler->views.count; i++)
        if (views[i].flags & VIEW_OCCLUSION)
            note_place(culler, frame->views[i].view, &views[i]);
    culler->pyramid_frame = culler->scene->device->frame;
    return TUSS_OK;
}

/* How much farther a stored depth may really be. Near 1, even a float has only 24 bits. */
static float rounding_of(const tuss_target *target) {
    if (target->depth_bits == 16)
        return 0x1p-15f;
    return target->depth_bits == 32 && target->reversed_depth ? 0 : 0x1p-20f;
}

/* One dispatch for each run of views that share an image. */
static void reduce_targets(Culler *culler, tuss_target *const *targets, GpuDispatch dispatch) {
    tuss_device *device = culler->scene->device;
    for (uint32_t first = 0, end = 1; first < culler->views.count; first = end++) {
        const tuss_target *target = targets[first];
        while (end < culler->views.count && targets[end] == target)
            end++;
        if (!target)
            continue;
        PyramidParameters parameters = {.first_view = first,
                                        .sample_count = target->samples,
                                        .is_forward = !target->reversed_depth,
                                        .rounding = rounding_of(target)};
        dispatch.shader = target->samples > 1 ? &shader_pyramid_lent_samples : &shader_pyramid_lent;
        dispatch.arguments.bindings[2] = (GpuBinding){GPU_SAMPLE, .texture = target->depth};
        dispatch.arguments.parameters = &parameters;
        dispatch.groups[2] = end - first;
        gpu_texture_take(device, target->depth);
        gpu_dispatch(device, &dispatch);
        gpu_texture_give_back(device, target->depth);
    }
}

void culler_build_pyramid(Culler *culler, DepthSource depth) {
    tuss_device *device = culler->scene->device;
    uint32_t width = 1;
    uint32_t height = 1;
    bool is_capped = false;
    for (size_t i = 0; i < culler->views.count; i++) {
        width = MAX(width, culler_view(culler, i)->pyramid_width);
        height = MAX(height, culler_view(culler, i)->pyramid_height);
        is_capped |= culler_view(culler, i)->pyramid_shift > 0;
    }
    for (uint32_t level = 0; level <= pyramid_top_level(width, height); level += PYRAMID_STEP_LEVELS) {
        uint32_t tile_level = level + PYRAMID_STEP_LEVELS - 1;
        PyramidParameters parameters = {0, 0, depth.pitch, level};
        gpu_split_address(depth.buffer, &parameters.buffer_low, &parameters.buffer_high);
        GpuBinding buffer = {GPU_READ, depth.buffer};
        GpuDispatch dispatch = {
            .shader = &shader_pyramid_top,
            .arguments = {.bindings = {{GPU_IMAGE, .texture = culler->pyramid}, gpu_table_binding(&culler->views)},
                          .parameters = &parameters,
                          .parameter_bytes = sizeof(PyramidParameters)},
            .groups = {pyramid_side(width, tile_level), pyramid_side(height, tile_level),
                       (uint32_t)culler->views.count},
        };
        dispatch.arguments.variant = level == 0 && is_capped ? PYRAMID_IS_CAPPED : 0;
        if (level == 0 && depth.targets) {
            reduce_targets(culler, depth.targets, dispatch);
            continue;
        }
        if (level == 0 && !depth.buffer) {
            const GpuShader *multisampled = depth.texture ? &shader_pyramid_centers : &shader_pyramid_samples;
            dispatch.shader = depth.samples ? multisampled : &shader_pyramid_base;
            dispatch.arguments.bindings[2] =
                (GpuBinding){depth.texture ? GPU_SAMPLE : GPU_UNBOUND, .texture = depth.texture};
            dispatch.arguments.bindings[3] =
                (GpuBinding){depth.samples ? GPU_SAMPLE : GPU_UNBOUND, .texture = depth.samples};
        } else if (level == 0) {
            dispatch.shader = depth.shader;
            dispatch.addressed = &buffer;
            dispatch.addressed_count = 1;
        }
        gpu_dispatch(device, &dispatch);
    }
    gpu_mark(device, TUSS_STAGE_PYRAMID);
}
