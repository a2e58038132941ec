/* Puts a view of the last frame into the host's images. */
#include "render/renderer.h"

#include "shared/present.h"

extern const GpuShader shader_whole_image, shader_present_color, shader_present_depth;

static uint32_t choose_variant(const tuss_renderer *renderer, const tuss_target *target) {
    bool gives_linear = renderer->images[PLANE_COLOR]->desc.format == GPU_FORMAT_RGBA8_SRGB;
    uint32_t conversion = gives_linear ? PRESENT_ENCODES : PRESENT_DECODES;
    return (gives_linear != target->takes_linear ? conversion : 0) | (target->is_bottom_up ? PRESENT_FLIPS : 0) |
           (target->reversed_depth ? 0 : PRESENT_FORWARD_DEPTH);
}

static tuss_result record(tuss_renderer *renderer, GpuRect source, tuss_target *target, GpuRect place) {
    tuss_device *device = renderer->device;
    GpuTexture *depth = renderer->images[PLANE_DEPTH];
    if (target->depth && !depth) {
        TRY(gpu_depth_flatten(device, renderer->canvas.depth.samples, &renderer->flat_depth));
        depth = renderer->flat_depth;
    }
    if (target->is_bottom_up)
        place.y = target->height - place.y - place.height;

    PresentParameters parameters = {source.x, source.y, place.x, place.y, place.height};
    GpuDraw draw = {
        .vertex = &shader_whole_image,
        .fragment = target->depth ? &shader_present_depth : &shader_present_color,
        .layout = &gpu_no_vertices,
        .two_sided = true,
        .depth = target->depth ? GPU_DEPTH_REPLACE : GPU_DEPTH_IGNORE,
        .arguments = {{{GPU_SAMPLE, .texture = renderer->images[PLANE_COLOR]}},
                      &parameters,
                      sizeof parameters,
                      choose_variant(renderer, target)},
        .viewport = place,
        .command_count = 1,
        .cpu_commands = &(GpuDrawCommand){3, 1},
    };
    if (target->depth)
        draw.arguments.bindings[1] = (GpuBinding){GPU_SAMPLE, .texture = depth};

    gpu_texture_take(device, target->color);
    gpu_texture_take(device, target->depth);
    gpu_pass_begin(device, &(GpuPass){.colors = {target->color},
                                      .depth = target->depth,
                                      .width = target->width,
                                      .height = target->height,
                                      .uses = draw.arguments.bindings,
                                      .use_count = 2});
    gpu_draw(device, &draw);
    gpu_pass_end(device);
    gpu_texture_give_back(device, target->color);
    gpu_texture_give_back(device, target->depth);
    return gpu_submit(device);
}

tuss_result tuss_renderer_present(tuss_renderer *renderer, const tuss_view *view, tuss_target *target, uint32_t x,
                                  uint32_t y) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    const tuss_host *host = &renderer->device->host;
    const DrawnView *drawn;
    TRY(cameras_find_drawn(renderer, view, &drawn));
    GpuRect place = {x, y, drawn->rect.width, drawn->rect.height};
    TRY(gpu_target_check(renderer->device, target, place));
    if (!target->color)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the target has no colour image");
    if (target->depth && !renderer->desc.keeps_depth && !renderer->desc.data_outputs)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "a target with depth needs a renderer with keeps_depth");
    return place.width > 0 ? record(renderer, drawn->rect, target, place) : TUSS_OK;
}
