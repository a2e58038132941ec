/* What is drawn over a view's finished picture: the pyramid or the overdraw, the probes, the bounds, and the frozen
 * frustum. */
#include "render/instruments/inspector.h"

#include "shared/probes.h"
#include "shared/pyramid.h"

#include <string.h>

extern const GpuShader shader_whole_image, shader_sheet, shader_sheet_from_buffer, shader_line_vertex,
    shader_line_fragment, shader_overdraw, shader_probe_vertex, shader_probe_fragment;

enum { BINDING_VIEW_TABLE, BINDING_SOURCE, BINDING_DEPTHS };

tuss_result overdraw_reserve(tuss_renderer *renderer) {
    Instruments *instruments = &renderer->instruments;
    const Canvas *canvas = &renderer->canvas;
    if (renderer->desc.path == TUSS_PATH_LISTS)
        return gpu_texture_resize(renderer->device,
                                  &(GpuTextureDesc){GPU_USAGE_TARGET, GPU_FORMAT_RGBA8, canvas->width, canvas->height},
                                  &instruments->overdraw_image);
    uint64_t size = (uint64_t)canvas->width * canvas->height * sizeof(uint32_t);
    if (size > renderer->device->limits.binding_bytes)
        return FAIL(&renderer->device->host, TUSS_ERROR_LIMIT, "counting overdraw is past the device's binding limit");
    return gpu_buffer_reserve(renderer->device, &instruments->overdraw_buffer, GPU_ACCOUNT_IMAGES, size, 0, 0);
}

void overdraw_redirect_pass(const tuss_renderer *renderer, GpuPass *pass) {
    *pass = (GpuPass){.colors = {renderer->instruments.overdraw_image},
                      .width = pass->width,
                      .height = pass->height,
                      .clear = pass->clear,
                      .uses = pass->uses,
                      .use_count = pass->use_count};
}

void overdraw_redirect_draw(GpuDraw *draw) {
    draw->fragment = &shader_overdraw;
    draw->color = GPU_COLOR_BLEND;
}

/* `draw` has its shaders, its source, its bits of the variant, and its command. */
static void lay_over(tuss_renderer *renderer, GpuDraw draw, OverlayParameters parameters) {
    const Canvas *canvas = &renderer->canvas;
    const View *view = culler_view(&canvas->culler, parameters.view);
    GpuTexture *picture = renderer->images[PLANE_COLOR];
    GpuBinding *bindings = draw.arguments.bindings;
    bindings[BINDING_VIEW_TABLE] = gpu_table_binding(&canvas->culler.views);
    draw.layout = &gpu_no_vertices;
    draw.two_sided = true;
    draw.color = GPU_COLOR_BLEND;
    draw.arguments.parameters = &parameters;
    draw.arguments.parameter_bytes = sizeof parameters;
    draw.arguments.variant |= picture->desc.format == GPU_FORMAT_RGBA8_SRGB ? 0 : OVERLAY_ENCODES;
    draw.viewport = (GpuRect){view->target_x, view->target_y, view->width, view->height};
    draw.command_count = 1;

    GpuBinding uses[GPU_MAX_BINDINGS + 1] = {{draw.commands ? GPU_COMMANDS : GPU_UNBOUND, draw.commands}};
    memcpy(uses + 1, bindings, sizeof draw.arguments.bindings);
    gpu_pass_begin(renderer->device, &(GpuPass){.colors = {picture},
                                                .width = canvas->width,
                                                .height = canvas->height,
                                                .uses = uses,
                                                .use_count = COUNT_OF(uses)});
    gpu_draw(renderer->device, &draw);
    gpu_pass_end(renderer->device);
}

static void draw_sheet(const tuss_inspector *inspector, OverlayParameters parameters) {
    tuss_renderer *renderer = inspector->renderer;
    const Instruments *instruments = &renderer->instruments;
    const Culler *culler = &renderer->canvas.culler;
    GpuDraw draw = {&shader_whole_image, &shader_sheet, .cpu_commands = &(GpuDrawCommand){3, 1}};
    GpuBinding *source = &draw.arguments.bindings[BINDING_SOURCE];
    if (inspector->instruments.coloring == TUSS_COLORING_PYRAMID) {
        const View *judge = culler_view(culler, parameters.judge);
        uint32_t top =
            view_has(*judge, VIEW_OCCLUSION) ? pyramid_top_level(judge->pyramid_width, judge->pyramid_height) : 0;
        parameters.level_or_pitch = MIN(inspector->instruments.pyramid_level, top);
        draw.arguments.variant = OVERLAY_IS_PYRAMID;
        *source = (GpuBinding){GPU_SAMPLE, .texture = culler->pyramid};
    } else if (instruments->overdraw_image) {
        *source = (GpuBinding){GPU_SAMPLE, .texture = instruments->overdraw_image};
    } else {
        parameters.level_or_pitch = renderer->canvas.width;
        draw.fragment = &shader_sheet_from_buffer;
        *source = (GpuBinding){GPU_READ, instruments->overdraw_buffer};
    }
    lay_over(renderer, draw, parameters);
}

static GpuDraw line_draw(const tuss_renderer *renderer, GpuBinding source) {
    return (GpuDraw){
        &shader_line_vertex, &shader_line_fragment,
        .arguments.bindings = {
            [BINDING_SOURCE] = source, [BINDING_DEPTHS] = {GPU_SAMPLE, .texture = renderer->images[PLANE_DEPTH]}}};
}

static tuss_result draw_outlines(tuss_renderer *renderer, Range notes, OverlayParameters parameters) {
    tuss_device *device = renderer->device;
    Instruments *instruments = &renderer->instruments;
    const LodMemory *memory = &renderer->scene->lod_memory;
    uint64_t size = notes.count * sizeof(uint32_t);
    TRY(gpu_table_buffer_reserve(device, &instruments->outlines, GPU_ACCOUNT_LISTS, size, 0));
    GpuDraw draw = line_draw(renderer, gpu_read_table(instruments->outlines));
    GpuDrawCommand command = {OUTLINE_VERTICES};
    if (renderer->canvas.culler.is_on_cpu) {
        const uint32_t *words = memory->words.data + notes.first;
        command.instance_count = words[NOTES_ENTRY_COUNT_AT];
        TRY(gpu_buffer_write(device, instruments->outlines, 0, words,
                             sizeof(Notes) + command.instance_count * sizeof(BoxOutline)));
        draw.cpu_commands = &command;
    } else {
        TRY(gpu_buffer_reserve(device, &instruments->outline_commands, GPU_ACCOUNT_LISTS, size, 0, 0));
        draw.commands = instruments->outline_commands;
        /* Lavapipe would otherwise use the count of an earlier draw. Any word but 0 leaves the one command. */
        draw.count = gpu_can(device, TUSS_CAPABILITY_INDIRECT_COUNT) ? draw.commands : NULL;
        gpu_buffer_copy(device, memory->buffer, (GpuRange){notes.first * sizeof(uint32_t), size}, draw.commands, 0);
        gpu_copy_to_table(device, draw.commands, size, instruments->outlines);
    }
    lay_over(renderer, draw, parameters);
    return TUSS_OK;
}

static void draw_probes(tuss_renderer *renderer, OverlayParameters parameters) {
    GpuDrawCommand command = {6};
    GpuDraw draw = {&shader_probe_vertex, &shader_probe_fragment, .cpu_commands = &command};
    light_bind(renderer, &draw.arguments);
    draw.arguments.bindings[BINDING_DEPTHS] = (GpuBinding){GPU_SAMPLE, .texture = renderer->images[PLANE_DEPTH]};
    if (!(draw.arguments.variant & LIGHT_HAS_PROBES))
        return;
    const ProbeField *field = renderer->light.probes->records;
    command.instance_count = (field->bins_at - PROBES_AT) / PROBE_VECTORS;
    lay_over(renderer, draw, parameters);
}

/* The far plane may be out of sight, so the frustum gets a second end at a share of the onlooker's distance. */
static float section_depth(const tuss_inspector *inspector) {
    const double *eye = inspector->own_lens.desc.camera.position;
    const double *frozen = inspector->frozen->desc.camera.position;
    const double *clip = inspector->frozen->clip_from_view;
    double z = -0.3 * hypot(hypot(eye[0] - frozen[0], eye[1] - frozen[1]), eye[2] - frozen[2]);
    double w = clip[11] * z + clip[15];
    return w > 0 ? (float)MIN(MAX((clip[10] * z + clip[14]) / w, 0), 1) : 1;
}

tuss_result overlay_draw(const tuss_inspector *inspector, uint32_t view, uint32_t judge) {
    tuss_renderer *renderer = inspector->renderer;
    const tuss_instruments *given = &inspector->instruments;
    OverlayParameters parameters = {view, judge};
    if (given->coloring == TUSS_COLORING_PYRAMID || given->coloring == TUSS_COLORING_OVERDRAW)
        draw_sheet(inspector, parameters);
    if (shows_probes(given))
        draw_probes(renderer, parameters);
    if (given->shows_bounds)
        TRY(draw_outlines(renderer, inspector->view->instruments.notes, parameters));
    if (given->is_frozen) {
        GpuDraw draw = line_draw(renderer, gpu_table_binding(&renderer->canvas.culler.views)); /* it is not read */
        draw.arguments.variant = OVERLAY_IS_FRUSTUM;
        draw.cpu_commands = &(GpuDrawCommand){OUTLINE_VERTICES, 2};
        parameters.section_depth = section_depth(inspector);
        lay_over(renderer, draw, parameters);
    }
    return TUSS_OK;
}
