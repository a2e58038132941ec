/* Draws the lists that culling packed. */
#include "render/lists/lists.h"

#include "shared/lists.h"

/* By what they write beside colour, and then by how they find textures. */
#define FRAGMENTS(outputs) shader_lean_##outputs, shader_indexed_##outputs, shader_bound_##outputs
#define FRAGMENT_ROW(outputs) \
    { &shader_lean_##outputs, &shader_indexed_##outputs, &shader_bound_##outputs }

extern const GpuShader shader_lean_vertex, shader_rich_vertex, FRAGMENTS(color), FRAGMENTS(data), FRAGMENTS(depth),
    FRAGMENTS(data_depth), FRAGMENTS(shadow), FRAGMENTS(shadow_depth);
extern const GpuShader shader_lean_shadow_vertex, shader_rich_shadow_vertex;
extern const GpuShader shader_background_vertex, shader_background_color, shader_background_data;

enum {
    BINDING_VIEWS,
    BINDING_VISIBLES,
    BINDING_MATERIALS,
    BINDING_MAPS,
    BINDING_ITEMS,
    BINDING_RANGES,
    BINDING_TEXTURES,
    BINDING_EFFECT = BINDING_TEXTURES + MAP_COUNT
};

/* What a render pass draws into. With antialiasing, the data is drawn apart, at the pixels' centres. */
typedef enum Target {
    TARGET_COLOR,
    TARGET_COLOR_AND_DATA,
    TARGET_SHADOW,
    TARGET_SAMPLES,
    TARGET_DATA,
    TARGET_OVERDRAW
} Target;

static const GpuVertexLayout lean_layout = {sizeof(Vertex), {{GPU_FORMAT_RGBA32_UINT, 0}}};

static const GpuVertexLayout rich_layout = {
    sizeof(RichVertex),
    {{GPU_FORMAT_RGBA32_UINT, 0},
     {GPU_FORMAT_RGBA32_FLOAT, offsetof(RichVertex, extra.uvs)},
     {GPU_FORMAT_RG32_UINT, offsetof(RichVertex, extra.tangent)},
     {GPU_FORMAT_RG32_UINT, offsetof(RichVertex, extra.anchor)}},
};

static tuss_result reserve_images(tuss_renderer *renderer, Canvas *canvas) {
    bool has_samples = renderer_antialiases(renderer);
    bool keeps_data = renderer->desc.data_outputs;
    const struct {
        const char *name;
        GpuTexture **image;
        GpuFormat format;
        bool is_wanted, is_multisampled;
    } images[] = {
        {"colour", &renderer->images[PLANE_COLOR], GPU_FORMAT_RGBA8_SRGB, true},
        {"depth", &renderer->images[PLANE_DEPTH], GPU_FORMAT_DEPTH32, keeps_data || !has_samples},
        {"ids and normals", &renderer->images[PLANE_DATA], GPU_FORMAT_RG32_UINT, keeps_data},
        {"colour samples", &((Lists *)renderer->half)->color_samples, GPU_FORMAT_RGBA8_SRGB, has_samples, true},
        {"depth samples", &canvas->depth.samples, GPU_FORMAT_DEPTH32, has_samples, true},
    };
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        GpuTextureDesc desc = {GPU_USAGE_TARGET, images[i].format, canvas->width, canvas->height,
                               .is_multisampled = images[i].is_multisampled};
        if (images[i].is_wanted)
            TRY(gpu_texture_resize_as(images[i].name, renderer->device, &desc, images[i].image));
    }
    canvas->depth.texture = renderer->images[PLANE_DEPTH];
    return TUSS_OK;
}

static tuss_result begin(tuss_renderer *renderer, Canvas *canvas) {
    GpuTextureDesc depths = {GPU_USAGE_TARGET, GPU_FORMAT_DEPTH32, canvas->width, canvas->height};
    TRY(canvas->is_depth_only ? gpu_texture_resize(renderer->device, &depths, &canvas->depth.texture)
                              : reserve_images(renderer, canvas));
    return ARRAY_RESERVE(&renderer->device->host, ((Lists *)renderer->half)->uses,
                         5 + MAX_LIGHT_USES + 5 * canvas->culler.slice_count + EFFECT_TABLES * renderer->effects.count);
}

static bool has_data(Target target) {
    return target == TARGET_COLOR_AND_DATA || target == TARGET_DATA;
}

/* A shader's depth counts for all the samples that it covers, so there it must be that of a point among them. */
static uint32_t target_variant(const Culler *culler, Target target) {
    bool is_coarse = !gpu_can(culler->scene->device, TUSS_CAPABILITY_CLIP_CONTROL);
    bool refines = has_data(target) ? is_coarse : target == TARGET_SAMPLES && culler_bounds_depth(culler);
    return (culler_has_ranges(culler) ? LIST_HAS_RANGES : 0) | (is_coarse ? LIST_LACKS_CLIP_CONTROL : 0) |
           (culler_bounds_depth(culler) ? LIST_BOUNDS_DEPTH : 0) | (refines ? LIST_REFINES_DEPTH : 0) |
           (target == TARGET_DATA ? LIST_IS_UNLIT : 0);
}

static GpuDraw draw_for_bucket(const tuss_renderer *renderer, const Culler *culler, Target target, ListBucket bucket) {
    static const GpuShader *const vertices[2][2] = {{&shader_lean_vertex, &shader_rich_vertex},
                                                    {&shader_lean_shadow_vertex, &shader_rich_shadow_vertex}};
    static const GpuShader *const fragments[3][2][3] = {{FRAGMENT_ROW(color), FRAGMENT_ROW(depth)},
                                                        {FRAGMENT_ROW(data), FRAGMENT_ROW(data_depth)},
                                                        {FRAGMENT_ROW(shadow), FRAGMENT_ROW(shadow_depth)}};
    const Materials *materials = &renderer->materials;
    const Effect *effect = renderer->effects.data[bucket.effect].effect;
    bool is_rich = bucket.kind & KIND_RICH;
    bool binds = is_rich && !gpu_can(renderer->device, TUSS_CAPABILITY_INDEXED_TEXTURES);
    bool covers = (bucket.kind & KIND_MASKED) && target == TARGET_SAMPLES;
    uint32_t variant = target_variant(culler, target) | (bucket.kind & KIND_MASKED ? LIST_IS_MASKED : 0) |
                       (covers ? LIST_COVERS : 0) | effect_variant(effect);
    bool writes_depth = variant & (LIST_BOUNDS_DEPTH | LIST_REFINES_DEPTH);
    GpuDraw draw = {
        .vertex = vertices[target == TARGET_SHADOW][is_rich],
        .fragment = fragments[target == TARGET_SHADOW ? 2 : has_data(target)][writes_depth][is_rich + binds],
        .layout = is_rich ? &rich_layout : &lean_layout,
        .two_sided = (bucket.kind & KIND_TWO_SIDED) || culler->desc.draws_shadows,
        .color = covers ? GPU_COLOR_COVER : GPU_COLOR_WRITE,
        .arguments = {.bindings = {[BINDING_VIEWS] = gpu_table_binding(&culler->views),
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
    for (size_t table = 0; table < EFFECT_TABLES; table++)
        draw.arguments.bindings[BINDING_EFFECT + table] = effect_table_binding(renderer, effect, table);
    if (target != TARGET_SHADOW)
        light_bind(renderer, &draw.arguments);
    if (target == TARGET_OVERDRAW)
        overdraw_redirect_draw(&draw);
    return draw;
}

/* Only for fragments that read them: NVIDIA's compiler (580) crashes if it finds the blend unused. */
static bool blends_probes_at_vertices(const Effect *effect, Target target, uint32_t variant) {
    return effect && effect->is_fine && (variant & LIGHT_HAS_PROBES) && !(variant & LIST_IS_UNLIT) &&
           target != TARGET_OVERDRAW;
}

static bool may_fade(const View *view) {
    return (view->flags & VIEW_FADES) && (view->flags & VIEW_RECALLS_LOD);
}

/* With samples, masked foliage is drawn twice: unlit for the depths of the samples that it covers, and then lit where
 * it is the nearest, writing no depth. So only one of its many layers is shaded, and its holes hide nothing. */
typedef enum Coat { COAT_DEPTH, COAT_COLOR, COAT_ERASE /* only for lists_erase_matches */ } Coat;

static void draw_bucket(tuss_renderer *renderer, const Culler *culler, Target target, uint32_t pass, uint32_t bucket,
                        uint32_t list, Coat coat) {
    ListBucket own = ((const Lists *)renderer->half)->buckets.data[bucket];
    const Effect *effect = renderer->effects.data[own.effect].effect;
    bool has_undercoat = target == TARGET_SAMPLES && (own.kind & KIND_MASKED) && effect && effect->is_foliage;
    if (coat == COAT_DEPTH && !has_undercoat)
        return;
    GpuDraw draw = draw_for_bucket(renderer, culler, target, own);
    draw.arguments.variant |= has_undercoat && coat != COAT_COLOR ? LIST_IS_UNLIT : 0;
    draw.arguments.variant |=
        blends_probes_at_vertices(effect, target, draw.arguments.variant) ? LIGHT_PROBES_ARE_GIVEN : 0;
    draw.depth = (coat == COAT_COLOR && has_undercoat) || coat == COAT_ERASE ? GPU_DEPTH_TEST : draw.depth;
    draw.color = coat == COAT_ERASE ? GPU_COLOR_ERASE : draw.color;
    ListParameters parameters = {0};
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
            if (!effect)
                shortlists_narrow_draw(culler, parameters.view, bucket, &draw);
            if (draw.command_count > 0)
                gpu_draw(renderer->device, &draw);
        }
    }
}

/* Wherever nothing has been drawn yet. */
static void draw_background(tuss_renderer *renderer, const Culler *culler, Target target, GpuColorMode color) {
    ListParameters parameters = {0};
    GpuDraw draw = {
        .vertex = &shader_background_vertex,
        .fragment = has_data(target) ? &shader_background_data : &shader_background_color,
        .layout = &gpu_no_vertices,
        .two_sided = true,
        .depth = GPU_DEPTH_TEST,
        .color = color,
        .arguments = {{[BINDING_VIEWS] = gpu_table_binding(&culler->views)},
                      &parameters,
                      sizeof parameters,
                      target_variant(culler, target)},
        .command_count = 1,
        .cpu_commands = &(const GpuDrawCommand){3, 1},
    };
    light_bind_background(renderer, &draw.arguments);
    for (; parameters.view < culler->views.count; parameters.view++) {
        const View *view = culler_view(culler, parameters.view);
        draw.viewport = (GpuRect){view->target_x, view->target_y, view->width, view->height};
        gpu_draw(renderer->device, &draw);
    }
}

/* There is room for these since `begin`. */
static void list_uses(const tuss_renderer *renderer, const Canvas *canvas, Lists *lists) {
    const Culler *culler = &canvas->culler;
    GpuBinding *use = lists->uses.data;
    *use++ = gpu_table_binding(&culler->views);
    *use++ = gpu_table_binding(&renderer->materials.records);
    *use++ = gpu_table_binding(&renderer->materials.maps);
    use += canvas->is_depth_only ? 0 : light_list_uses(renderer, use);
    for (size_t i = 0; i < EFFECT_TABLES * renderer->effects.count; i++)
        *use++ = effect_table_binding(renderer, renderer->effects.data[i / EFFECT_TABLES].effect, i % EFFECT_TABLES);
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

static GpuPass describe_pass(const tuss_renderer *renderer, const Canvas *canvas, Target target, bool is_first,
                             bool is_last) {
    const Lists *lists = (const Lists *)renderer->half;
    const float *background = light_in_force(&renderer->light)->background;
    bool is_final = is_last && renderer->group.end == renderer->cameras.data + renderer->cameras.count;
    GpuPass described = {
        .depth = target == TARGET_SAMPLES ? canvas->depth.samples : canvas->depth.texture,
        .resolved = target == TARGET_SAMPLES && is_final ? renderer->images[PLANE_COLOR] : NULL,
        .width = canvas->width,
        .height = canvas->height,
        .clear = is_first && !canvas->keeps_others,
        .clear_color = {background[0], background[1], background[2], 1},
        .discards_depth = is_final && !renderer->keeps_depth && !renderer->desc.keeps_depth &&
                          (target == TARGET_COLOR || target == TARGET_SAMPLES),
        .uses = lists->uses.data,
        .use_count = lists->uses.count,
    };
    if (target != TARGET_SHADOW)
        described.colors[0] = target == TARGET_SAMPLES ? lists->color_samples : renderer->images[PLANE_COLOR];
    if (has_data(target))
        described.colors[1] = renderer->images[PLANE_DATA];
    if (target == TARGET_OVERDRAW)
        overdraw_redirect_pass(renderer, &described);
    return described;
}

static void draw_into(tuss_renderer *renderer, const Canvas *canvas, Target target, uint32_t pass) {
    const Lists *lists = (const Lists *)renderer->half;
    const Catalog *catalog = &renderer->scene->catalog;
    uint32_t list_step = renderer->scene->mirrored_count > 0 ? 1 : 2;
    uint32_t skipped_kinds = target == TARGET_SHADOW ? KIND_UNLIT : 0;
    bool blends = !canvas->is_depth_only && blend_has_work(&renderer->blend);
    GpuPass described =
        describe_pass(renderer, canvas, target, pass == 0, pass == canvas->culler.pass_count - 1 && !blends);
    gpu_pass_begin(renderer->device, &described);
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        /* After most of what hides it, and before the soft edges that show it through. */
        if (kind == KIND_MASKED && pass == 0 && target != TARGET_SHADOW && target < TARGET_DATA &&
            light_shows_sky(renderer))
            draw_background(renderer, &canvas->culler, target, GPU_COLOR_WRITE);
        for (Coat coat = COAT_DEPTH; coat <= COAT_COLOR && !(kind & skipped_kinds); coat++)
            for (uint32_t list = 0; list < canvas->culler.view_lists; list += list_step)
                for (uint32_t bucket = 0; bucket < catalog->buckets.count; bucket++)
                    if (lists->buckets.data[bucket].kind == kind && catalog->buckets.data[bucket].batch_count > 0)
                        draw_bucket(renderer, &canvas->culler, target, pass, bucket, list, coat);
    }
    gpu_pass_end(renderer->device);
}

void lists_erase_matches(tuss_renderer *renderer, GpuPass pass) {
    const Lists *lists = (const Lists *)renderer->half;
    const Culler *culler = &renderer->canvas.culler;
    pass.uses = lists->uses.data;
    pass.use_count = lists->uses.count;
    gpu_pass_begin(renderer->device, &pass);
    draw_background(renderer, culler, TARGET_SAMPLES, GPU_COLOR_ERASE);
    for (uint32_t list = 0; list < culler->view_lists; list++)
        for (uint32_t bucket = 0; bucket < renderer->scene->catalog.buckets.count; bucket++)
            draw_bucket(renderer, culler, TARGET_SAMPLES, 0, bucket, list, COAT_ERASE);
    gpu_pass_end(renderer->device);
}

static void draw(tuss_renderer *renderer, Canvas *canvas, uint32_t pass) {
    culler_pack_lists(&canvas->culler, pass);
    list_uses(renderer, canvas, (Lists *)renderer->half);
    if (canvas->is_depth_only) {
        draw_into(renderer, canvas, TARGET_SHADOW, pass);
    } else if (!renderer_antialiases(renderer)) {
        draw_into(renderer, canvas, renderer->desc.data_outputs ? TARGET_COLOR_AND_DATA : TARGET_COLOR, pass);
    } else {
        if (renderer->desc.data_outputs)
            draw_into(renderer, canvas, TARGET_DATA, pass);
        draw_into(renderer, canvas, TARGET_SAMPLES, pass);
    }
    if (renderer->instruments.counts_overdraw && canvas == &renderer->canvas)
        draw_into(renderer, canvas, TARGET_OVERDRAW, pass);
    gpu_mark(renderer->device, TUSS_STAGE_DRAW);
}

static tuss_result shade(tuss_renderer *renderer) {
    if (!blend_has_work(&renderer->blend))
        return TUSS_OK;
    Target target = renderer_antialiases(renderer) ? TARGET_SAMPLES
                    : renderer->desc.data_outputs  ? TARGET_COLOR_AND_DATA
                                                   : TARGET_COLOR;
    BlendTarget blended = {describe_pass(renderer, &renderer->canvas, target, false, true),
                           .variant = target_variant(&renderer->canvas.culler, target)};
    blended.pass.colors[1] = NULL;
    return blend_draw(renderer, &blended);
}

/* Masks pile up many layers, which the depth test spares if the nearest comes first. Without them, that saves less than
 * the sort costs. */
static bool has_masks(const tuss_renderer *renderer) {
    const Catalog *catalog = &renderer->scene->catalog;
    for (size_t i = 0; i < catalog->buckets.count; i++)
        if ((((const Lists *)renderer->half)->buckets.data[i].kind & KIND_MASKED) &&
            catalog->buckets.data[i].batch_count > 0)
            return true;
    return false;
}

static void destroy(tuss_renderer *renderer) {
    Lists *lists = (Lists *)renderer->half;
    tuss_device *device = renderer->device;
    gpu_texture_destroy(device, &lists->color_samples);
    ARRAY_FREE(&device->host, lists->buckets);
    ARRAY_FREE(&device->host, lists->own_buckets);
    ARRAY_FREE(&device->host, lists->uses);
    host_free(&device->host, lists);
}

tuss_result lists_create(tuss_renderer *renderer) {
    Lists *lists = host_allocate(&renderer->device->host, 1, sizeof *lists);
    if (!lists)
        return TUSS_ERROR_HOST_MEMORY;
    *lists = (Lists){.half = {destroy, lists_reserve, lists_lay_out, lists_add_model, begin, draw, shade,
                              .wants_near_first = has_masks}};
    renderer->half = &lists->half;
    return TUSS_OK;
}
