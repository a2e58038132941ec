/* The depth pyramids of all views, side by side in one image. */
#include "cull/culler.h"

#include "base/shelf.h"
#include "shared/pyramid.h"

extern const GpuShader shader_pyramid_base, shader_pyramid_top;

static GpuRect pyramid_extent(const View *view) {
    uint32_t top = MAX(pyramid_top_level(view->width, view->height), 1);
    return (GpuRect){
        .width = pyramid_side(view->width, 0) + pyramid_side(view->width, 1),
        .height = MAX(pyramid_side(view->height, 0), pyramid_level_y(view->height, top + 1)),
    };
}

tuss_result culler_place_pyramids(Culler *culler) {
    View *views = culler->views.records;
    Shelf shelf = {0};
    for (int is_placing = 0; is_placing < 2; is_placing++)
        for (size_t i = 0; i < culler->views.count; i++) {
            if (!(views[i].flags & VIEW_OCCLUSION))
                continue;
            GpuRect extent = pyramid_extent(&views[i]);
            if (is_placing)
                shelf_place(&shelf, extent.width, extent.height, &views[i].pyramid_x, &views[i].pyramid_y);
            else
                shelf_expect(&shelf, extent.width, extent.height);
        }
    if (shelf.area == 0 && culler->pyramid)
        return TUSS_OK;
    GpuTextureDesc desc = {GPU_USAGE_STORAGE, GPU_FORMAT_R32_FLOAT, MAX(shelf.width, 1), MAX(shelf.height, 1)};
    return gpu_texture_resize(culler->scene->device, &desc, &culler->pyramid);
}

void culler_build_pyramid(Culler *culler, DepthSource depth) {
    tuss_device *device = culler->scene->device;
    uint32_t width = culler_largest_view(culler).width;
    uint32_t height = culler_largest_view(culler).height;
    for (uint32_t level = 0; level <= pyramid_top_level(width, height); level += PYRAMID_STEP_LEVELS) {
        uint32_t tile_level = level + PYRAMID_STEP_LEVELS - 1;
        uint64_t address = depth.buffer ? depth.buffer->address : 0;
        PyramidParameters parameters = {(uint32_t)address, (uint32_t)(address >> 32), depth.pitch, level};
        GpuBinding buffer = {GPU_READ, depth.buffer};
        GpuDispatch dispatch = {
            .shader = &shader_pyramid_top,
            .arguments = {.bindings = {{GPU_IMAGE, .texture = culler->pyramid}, gpu_table_binding(&culler->views)},
                          .parameters = &parameters,
                          .parameter_bytes = sizeof(PyramidParameters)},
            .groups = {pyramid_side(width, tile_level), pyramid_side(height, tile_level),
                       (uint32_t)culler->views.count},
        };
        if (level == 0 && depth.texture) {
            dispatch.shader = &shader_pyramid_base;
            dispatch.arguments.bindings[2] = (GpuBinding){GPU_SAMPLE, .texture = depth.texture};
        } else if (level == 0) {
            dispatch.shader = depth.shader;
            dispatch.addressed = &buffer;
            dispatch.addressed_count = 1;
        }
        gpu_dispatch(device, &dispatch);
    }
    gpu_mark(device, TUSS_STAGE_PYRAMID);
}
