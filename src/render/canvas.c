#include "render/renderer.h"

void canvas_create(tuss_renderer *renderer, Canvas *canvas, bool is_depth_only) {
    const tuss_renderer_desc *desc = &renderer->desc;
    *canvas = (Canvas){.is_depth_only = is_depth_only};
    culler_create(&canvas->culler, renderer->scene,
                  (CullerDesc){.makes_lists = desc->path == TUSS_PATH_LISTS,
                               .remembers_lod = !desc->plain && !is_depth_only,
                               .late_counts = desc->late_counts,
                               .draws_shadows = is_depth_only,
                               .pyramid_limit = desc->pyramid_limit});
}

void canvas_destroy(tuss_renderer *renderer, Canvas *canvas) {
    tuss_device *device = renderer->device;
    culler_destroy(&canvas->culler);
    if (canvas->is_depth_only)
        gpu_texture_destroy(device, &canvas->depth.texture);
    gpu_texture_destroy(device, &canvas->depth.samples);
    gpu_buffer_destroy(device, &canvas->depth.buffer);
    ARRAY_FREE(&device->host, canvas->views);
}

tuss_result canvas_begin(tuss_renderer *renderer, Canvas *canvas, bool untested) {
    Culler *culler = &canvas->culler;
    const BackHalf *half = renderer->half;
    TRY(culler_begin(culler, &(CullFrame){canvas->views.data, canvas->views.count, renderer->producers.data,
                                          renderer->producers.count, untested,
                                          .keeps_blended = !canvas->is_depth_only && blend_has_work(&renderer->blend),
                                          .near_first = half->wants_near_first && half->wants_near_first(renderer)}));
    if (canvas == &renderer->canvas)
        renderer->drawn.count = 0; /* their images are about to go */
    TRY(half->begin(renderer, canvas));
    gpu_mark(renderer->device, TUSS_STAGE_UPLOAD);

    if (culler_count_triangles(culler)) {
        if (half->count_deferred)
            half->count_deferred(renderer, canvas);
        culler_settle_budgets(culler);
        gpu_mark(renderer->device, TUSS_STAGE_CULL);
    }
    return TUSS_OK;
}

void canvas_draw(tuss_renderer *renderer, Canvas *canvas) {
    static const char *const pass_names[CULL_MAX_PASSES] = {"pass 0", "pass 1", "pass 2", "pass 3"};
    Culler *culler = &canvas->culler;
    for (uint32_t pass = 0; pass < culler->pass_count; pass++) {
        gpu_group_begin(renderer->device, pass_names[pass]);
        if (pass > 0)
            culler_build_pyramid(culler, canvas->depth);
        culler_cull(culler, pass);
        renderer->half->draw(renderer, canvas, pass);
        gpu_group_end(renderer->device);
    }
}
