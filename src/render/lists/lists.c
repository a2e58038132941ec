/* Draws the lists that culling packed. */
#include "render/lists/lists.h"

#include "shared/lists.h"

/* By what they write beside colour, and then by how they find textures. */
#define FRAGMENTS(outputs) shader_lean_##outputs, shader_indexed_##outputs, shader_bound_##outputs
#define FRAGMENT_ROW(outputs) \
    { &shader_lean_##outputs, &shader_indexed_##outputs, &shader_bound_##outputs }

extern const GpuShader shader_lean_vertex, shader_rich_vertex, FRAGMENTS(color), FRAGMENTS(data), FRAGMENTS(depth),
    FRAGMENTS(data_depth);

enum {
    BINDING_VIEWS,
    BINDING_VISIBLES,
    BINDING_MATERIALS,
    BINDING_MAPS,
    BINDING_ITEMS,
    BINDING_RANGES,
    BINDING_TEXTURES
};

static const GpuVertexLayout lean_layout = {sizeof(Vertex), {{GPU_FORMAT_RGBA32_UINT, 0}}};

static const GpuVertexLayout rich_layout = {
    sizeof(RichVertex),
    {{GPU_FORMAT_RGBA32_UINT, 0},
     {GPU_FORMAT_RGBA32_FLOAT, offsetof(RichVertex, extra.uvs)},
     {GPU_FORMAT_RG32_UINT, offsetof(RichVertex, extra.tangent)}},
};

static tuss_result begin(tuss_renderer *renderer) {
    Lists *lists = (Lists *)renderer->half;
    const GpuFormat formats[] = {
        [PLANE_COLOR] = GPU_FORMAT_RGBA8_SRGB, [PLANE_DEPTH] = GPU_FORMAT_DEPTH32, [PLANE_DATA] = GPU_FORMAT_RG32_UINT};
    for (int plane = 0; plane <= (renderer->desc.data_outputs ? PLANE_DATA : PLANE_DEPTH); plane++)
        TRY(gpu_texture_resize(renderer->device,
                               &(GpuTextureDesc){GPU_USAGE_TARGET, formats[plane], renderer->width, renderer->height},
                               &renderer->images[plane]));
    return ARRAY_RESERVE(&renderer->device->host, lists->uses, 5 + 5 * renderer->culler.slice_count);
}

static uint32_t device_variant(const tuss_renderer *renderer) {
    bool is_coarse = !gpu_can(renderer->device, TUSS_CAPABILITY_CLIP_CONTROL);
    return (culler_has_ranges(&renderer->culler) ? LIST_HAS_RANGES : 0) | (is_coarse ? LIST_LACKS_CLIP_CONTROL : 0) |
           (culler_bounds_depth(&renderer->culler) ? LIST_BOUNDS_DEPTH : 0) |
           (is_coarse && renderer->desc.data_outputs ? LIST_REFINES_DEPTH : 0);
}

static GpuDraw draw_for_bucket(const tuss_renderer *renderer, ListBucket bucket) {
    static const GpuShader *const fragments[4][3] = {FRAGMENT_ROW(color), FRAGMENT_ROW(data), FRAGMENT_ROW(depth),
                                                     FRAGMENT_ROW(data_depth)};
    uint32_t variant = device_variant(renderer) | (bucket.kind & KIND_MASKED ? LIST_IS_MASKED : 0);
    bool writes_depth = variant & (LIST_BOUNDS_DEPTH | LIST_REFINES_DEPTH);
    const Materials *materials = &renderer->materials;
    bool is_rich = bucket.kind & KIND_RICH;
    bool binds = is_rich && !gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    GpuDraw draw = {
        .vertex = is_rich ? &shader_rich_vertex : &shader_lean_vertex,
        .fragment = fragments[2 * writes_depth + renderer->desc.data_outputs][is_rich + binds],
        .layout = is_rich ? &rich_layout : &lean_layout,
        .two_sided = bucket.kind & KIND_TWO_SIDED,
        .arguments = {.bindings = {[BINDING_VIEWS] = gpu_table_binding(&renderer->culler.views),
                                   [BINDING_MATERIALS] = gpu_table_binding(&materials->records),
                                   [BINDING_MAPS] = gpu_table_binding(&materials->maps)},
                      .variant = variant,
                      .indexes_textures = is_rich && !binds},
        .vertices = renderer->arenas[ARENA_VERTICES].buffer,
        .indices = renderer->arenas[ARENA_INDICES].buffer,
    };
    for (size_t map = 0; binds && map < MAP_COUNT; map++)
        draw.arguments.bindings[BINDING_TEXTURES + map] =
            (GpuBinding){GPU_SAMPLE, .texture = materials->notes.data[bucket.material].maps[map]};
    return draw;
}

static bool may_fade(const View *view) {
    return (view->flags & VIEW_FADES) && (view->flags & VIEW_RECALLS_LOD);
}

static void draw_bucket(tuss_renderer *renderer, uint32_t pass, uint32_t bucket, uint32_t list) {
    const Culler *culler = &renderer->culler;
    GpuDraw draw = draw_for_bucket(renderer, ((const Lists *)renderer->half)->buckets.data[bucket]);
    ListParameters parameters = {.lighting = renderer_lighting(renderer)};
    draw.arguments.variant |= list & LIST_FADING ? LIST_DISSOLVES : 0;
    draw.arguments.parameters = &parameters;
    draw.arguments.parameter_bytes = sizeof parameters;
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        draw.arguments.bindings[BINDING_VISIBLES] = gpu_read_table(slice->visibles);
        draw.arguments.bindings[BINDING_ITEMS] = gpu_read_table(slice->items);
        draw.arguments.bindings[BINDING_RANGES] = gpu_read_table(slice->ranges);
        for (parameters.view = slice->first_view; parameters.view < slice->first_view + slice->view_count;
             parameters.view++) {
            const View *view = culler_view(culler, parameters.view);
            if (!culler_pass_concerns(culler, pass, view) || ((list & LIST_FADING) && !may_fade(view)))
                continue;
            draw.viewport = (GpuRect){view->target_x, view->target_y, view->width, view->height};
            draw.clockwise = ((list & LIST_MIRRORED) != 0) != ((view->flags & VIEW_FLIPPED) != 0);
            parameters.range = culler_aim_draw(culler, slice, pass, parameters.view, list, bucket, &draw);
            gpu_draw(renderer->device, &draw);
        }
    }
}

/* There is room for these since `begin`. */
static void list_uses(const tuss_renderer *renderer, Lists *lists) {
    const Culler *culler = &renderer->culler;
    GpuBinding *use = lists->uses.data;
    *use++ = gpu_table_binding(&culler->views);
    *use++ = gpu_table_binding(&renderer->materials.records);
    *use++ = gpu_table_binding(&renderer->materials.maps);
    if (renderer->arenas[ARENA_INDICES].buffer) {
        *use++ = (GpuBinding){GPU_VERTICES, renderer->arenas[ARENA_VERTICES].buffer};
        *use++ = (GpuBinding){GPU_VERTICES, renderer->arenas[ARENA_INDICES].buffer};
    }
    for (size_t i = 0; i < culler->slice_count; i++) {
        const Slice *slice = &culler->slices.data[i];
        *use++ = gpu_read_table(slice->visibles);
        *use++ = gpu_read_table(slice->items);
        *use++ = gpu_read_table(slice->ranges);
        if (culler->is_on_cpu)
            continue;
        *use++ = (GpuBinding){GPU_COMMANDS, slice->commands};
        *use++ = (GpuBinding){GPU_COMMANDS, slice->work};
    }
    lists->uses.count = (size_t)(use - lists->uses.data);
}

static void draw(tuss_renderer *renderer, uint32_t pass) {
    Lists *lists = (Lists *)renderer->half;
    const Catalog *catalog = &renderer->scene->catalog;
    const float *background = renderer->lighting.background;
    culler_pack_lists(&renderer->culler, pass);
    list_uses(renderer, lists);
    gpu_pass_begin(renderer->device,
                   &(GpuPass){
                       .colors = {renderer->images[PLANE_COLOR], renderer->images[PLANE_DATA]},
                       .depth = renderer->images[PLANE_DEPTH],
                       .width = renderer->width,
                       .height = renderer->height,
                       .clear = pass == 0,
                       .clear_color = {background[0], background[1], background[2], 1},
                       .discards_depth = pass == renderer->culler.pass_count - 1 && !renderer->keeps_depth,
                       .uses = lists->uses.data,
                       .use_count = lists->uses.count,
                   });
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        for (uint32_t list = 0; list<renderer->culler.view_lists; list += renderer->scene->mirrored_count> 0 ? 1 : 2)
            for (uint32_t bucket = 0; bucket < catalog->buckets.count; bucket++)
                if (lists->buckets.data[bucket].kind == kind && catalog->buckets.data[bucket].batch_count > 0)
                    draw_bucket(renderer, pass, bucket, list);
    gpu_pass_end(renderer->device);
    gpu_mark(renderer->device, TUSS_STAGE_DRAW);
}

static void build_pyramid(tuss_renderer *renderer) {
    GpuTexture *depth = renderer->images[PLANE_DEPTH];
    culler_build_pyramid(&renderer->culler, (DepthSource){.texture = depth});
}

static void destroy(tuss_renderer *renderer) {
    Lists *lists = (Lists *)renderer->half;
    tuss_device *device = renderer->device;
    ARRAY_FREE(&device->host, lists->buckets);
    ARRAY_FREE(&device->host, lists->own_buckets);
    ARRAY_FREE(&device->host, lists->uses);
    host_free(&device->host, lists);
}

tuss_result lists_create(tuss_renderer *renderer) {
    Lists *lists = host_allocate(&renderer->device->host, 1, sizeof *lists);
    if (!lists)
        return TUSS_ERROR_HOST_MEMORY;
    *lists = (Lists){.half = {destroy, lists_reserve, lists_lay_out, lists_add_model, begin, draw, build_pyramid}};
    renderer->half = &lists->half;
    return TUSS_OK;
}
