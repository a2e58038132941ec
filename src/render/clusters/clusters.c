/* Records the cluster path's part of a frame. */
#include "render/clusters/clusters.h"

#include <string.h>

extern const GpuShader shader_choose_instances, shader_choose_spans, shader_count_triangles, shader_raster_draws,
    shader_raster_spills, shader_raster_tiles, shader_hardware_mesh, shader_hardware_fragment, shader_cluster_pyramid,
    shader_depth_pyramid;

enum {
    INSTANCE_GROUPS = 2048,      /* enough to fill any device; the shader loops over the rest */
    COUNT_GROUPS = 32,           /* for one instance, and instances at once */
    LEAST_DRAWS = 1 << 16,       /* for small views */
    SPILL_GROUPS = 32,           /* at most, for one instance; ... */
    SPILL_GROUP_CLUSTERS = 1024, /* ... one for each so many clusters of the largest model */
    HARDWARE_DRAW_LIMIT = MESH_ROW * (CULL_MAX_GROUPS - 1),
};

static uint32_t within_limit(const tuss_device *device, uint64_t count, size_t size) {
    return (uint32_t)MIN(count, device->limits.binding_bytes / size);
}

/* Lists hold a cluster for each instance that could be visible and for every other pixel, or the worst case if that is
 * less. Even dense scenes need a tenth of that; a frame that needs more spills. Cascades, which have many pixels and
 * little in most of them, get a quarter as much. */
static void size_lists(const tuss_renderer *renderer, const Canvas *canvas, const Clusters *clusters) {
    const tuss_device *device = renderer->device;
    Workspace *work = workspace_of(renderer, canvas);
    uint64_t pixels = (uint64_t)canvas->width * canvas->height;
    uint64_t visibles = canvas->culler.visible_capacity;
    uint64_t worst = visibles * clusters->most_clusters;
    uint64_t draws = MIN(MIN(worst, visibles + pixels / (canvas->is_depth_only ? 8 : 2) + LEAST_DRAWS),
                         DRAW_LIMIT - HARDWARE_DRAW_LIMIT);
    GpuRect largest = culler_largest_view(&canvas->culler);
    uint64_t view_tiles = DIVIDE_UP((uint64_t)largest.width, TILE_PIXELS) * DIVIDE_UP(largest.height, TILE_PIXELS);

    ClusterParameters *parameters = &work->parameters;
    parameters->memory.pitch = canvas->width;
    parameters->memory.pixel_count = (uint32_t)pixels;
    parameters->memory.compute_capacity = within_limit(device, draws, sizeof(ClusterDraw));
    parameters->memory.hardware_capacity =
        isfinite(clusters->hardware_radius) ? MIN(parameters->memory.compute_capacity, HARDWARE_DRAW_LIMIT) : 0;
    work->can_spill = parameters->memory.compute_capacity < worst;
    parameters->span_capacity = work->can_spill
                                    ? parameters->memory.compute_capacity / 4
                                    : (uint32_t)(visibles * DIVIDE_UP(clusters->most_clusters, SPAN_CLUSTERS));
    parameters->deferred_capacity = parameters->memory.compute_capacity;
    uint64_t large = MIN(pixels / (canvas->is_depth_only ? 64 : 16) + LEAST_DRAWS, UINT32_MAX / 2 / view_tiles);
    parameters->large_size = sizeof(LargeTriangle) + (clusters->variant & VARIANT_MASKS ? sizeof(MaskPlanes) : 0);
    parameters->large_capacity = within_limit(device, large, parameters->large_size);
    parameters->floor_columns = 0;
    parameters->hardware_radius = clusters->hardware_radius;
    parameters->last_pass = canvas->culler.pass_count - 1;
}

static uint64_t pixel_size(const Canvas *canvas) {
    return canvas->is_depth_only ? sizeof(float) : sizeof(uint64_t);
}

static tuss_result reserve_memory(tuss_renderer *renderer, Canvas *canvas) {
    Workspace *work = workspace_of(renderer, canvas);
    tuss_device *device = renderer->device;
    const ClusterParameters *sizes = &work->parameters;
    ClusterMemory *memory = &work->parameters.memory;
    uint64_t list_bytes = ((uint64_t)memory->compute_capacity + memory->hardware_capacity) * sizeof(ClusterDraw) +
                          sizes->span_capacity * sizeof(ClusterSpan) +
                          (uint64_t)sizes->large_capacity * sizes->large_size +
                          (2 * (uint64_t)sizes->deferred_capacity + canvas->culler.visible_capacity) * sizeof(uint32_t);
    uint64_t pixel_bytes =
        memory->pixel_count * (pixel_size(canvas) + (work->can_spill && !canvas->is_depth_only ? sizeof(uint32_t) : 0));
    TRY(gpu_buffer_reserve(device, &renderer->arenas[ARENA_VERTICES].buffer, GPU_ACCOUNT_MODELS, 0, 0, 0));
    TRY(gpu_buffer_reserve(device, &work->lists, GPU_ACCOUNT_LISTS, list_bytes, 0.25, 0));
    TRY(gpu_buffer_reserve(device, &canvas->depth.buffer, GPU_ACCOUNT_IMAGES, pixel_bytes, 0, 0));
    gpu_split_address(canvas->culler.visibles, &memory->visibles_low, &memory->visibles_high);
    gpu_split_address(renderer->arenas[ARENA_VERTICES].buffer, &memory->geometry_low, &memory->geometry_high);
    gpu_split_address(work->lists, &memory->lists_low, &memory->lists_high);
    gpu_split_address(canvas->depth.buffer, &memory->pixels_low, &memory->pixels_high);

    canvas->depth.shader = canvas->is_depth_only ? &shader_depth_pyramid : &shader_cluster_pyramid;
    canvas->depth.pitch = canvas->width;
    return canvas->is_depth_only ? TUSS_OK : clusters_reserve_images(renderer);
}

/* Also lists all that is reached by address. */
static tuss_result describe_effects(tuss_renderer *renderer, const Canvas *canvas, Clusters *clusters) {
    Workspace *work = workspace_of(renderer, canvas);
    tuss_device *device = renderer->device;
    const GpuBinding own[] = {{GPU_READ, renderer->arenas[ARENA_VERTICES].buffer},
                              {GPU_WRITE, canvas->culler.visibles},
                              {GPU_WRITE, work->lists},
                              {GPU_WRITE, canvas->depth.buffer}};
    size_t count = renderer->effects.count;
    TRY(gpu_table_reserve(device, &clusters->effects, count));
    TRY(ARRAY_RESERVE(&device->host, work->addressed, COUNT_OF(own) + count * EFFECT_TABLES + MESH_DRAW_USES));
    memcpy(work->addressed.data, own, sizeof own);
    work->addressed.count = COUNT_OF(own);
    clusters->variant = (clusters->variant & ~EFFECT_VARIANTS) | (look_reach(renderer) > 0 ? LOOK_VARIANT : 0);

    for (size_t slot = 0; slot < count; slot++) {
        const Effect *effect = renderer->effects.data[slot].effect;
        EffectMemory memory = {.moving_corners = 3};
        if (effect) {
            GpuBinding *tables = work->addressed.data + work->addressed.count;
            for (size_t table = 0; table < EFFECT_TABLES; table++)
                work->addressed.data[work->addressed.count++] = effect_table_binding(renderer, effect, table);
            gpu_split_address(tables[0].buffer, &memory.first_low, &memory.first_high);
            gpu_split_address(tables[1].buffer, &memory.second_low, &memory.second_high);
            memory.kind = effect->kind;
            memory.is_fine = effect->is_fine;
            memory.moving_corners = effect->is_still ? 0 : effect->is_foliage ? 1 : 3;
            clusters->variant |= effect_variant(effect);
        }
        if (slot >= clusters->effects.count ||
            memcmp((EffectMemory *)clusters->effects.records + slot, &memory, sizeof memory) != 0)
            *(EffectMemory *)gpu_table_put(&clusters->effects, slot, 1) = memory;
    }
    return gpu_table_upload(device, &clusters->effects);
}

static tuss_result describe_overdraw(tuss_renderer *renderer, const Canvas *canvas) {
    Workspace *work = workspace_of(renderer, canvas);
    GpuBuffer *counts = renderer->instruments.overdraw_buffer;
    work->parameters.overdraw_low = work->parameters.overdraw_high = 0;
    if (!renderer->instruments.counts_overdraw || canvas != &renderer->canvas)
        return TUSS_OK;
    TRY(ARRAY_RESERVE(&renderer->device->host, work->addressed, work->addressed.count + 1 + MESH_DRAW_USES));
    work->addressed.data[work->addressed.count++] = (GpuBinding){GPU_WRITE, counts};
    gpu_split_address(counts, &work->parameters.overdraw_low, &work->parameters.overdraw_high);
    gpu_buffer_clear(renderer->device, counts, (GpuRange){0, counts->size});
    return TUSS_OK;
}

static tuss_result begin(tuss_renderer *renderer, Canvas *canvas) {
    Clusters *clusters = (Clusters *)renderer->half;
    tuss_device *device = renderer->device;
    Workspace *work = workspace_of(renderer, canvas);
    size_lists(renderer, canvas, clusters);
    TRY(reserve_memory(renderer, canvas));
    TRY(describe_effects(renderer, canvas, clusters));
    TRY(describe_overdraw(renderer, canvas));
    TRY(gpu_table_upload(device, &clusters->models));

    ClusterCounts counts[CULL_MAX_PASSES + 1];
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] = (ClusterCounts){
            .spans = {0, 1, 1},
            .compute_draws = {0, 1, 1},
            .hardware_draws = {MESH_ROW, 0, 1},
            .spills = {(uint32_t)MIN(clusters->most_clusters / SPILL_GROUP_CLUSTERS + 1, SPILL_GROUPS), 0, 1},
            .tiles = {0, 1, 1}};
    TRY(gpu_buffer_reserve(device, &work->counts, GPU_ACCOUNT_LISTS, sizeof counts, 0, 0));
    TRY(gpu_buffer_write(device, work->counts, 0, counts, sizeof counts));
    if (canvas->has_floor)
        return receivers_lay_floor(renderer, canvas);
    gpu_buffer_clear(device, canvas->depth.buffer,
                     (GpuRange){0, work->parameters.memory.pixel_count * pixel_size(canvas)});
    return TUSS_OK;
}

GpuArguments clusters_arguments(const tuss_renderer *renderer, const Canvas *canvas) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    const Workspace *work = workspace_of(renderer, canvas);
    return (GpuArguments){.bindings = {[BINDING_VIEWS] = gpu_table_binding(&canvas->culler.views),
                                       [BINDING_MODELS] = gpu_table_binding(&clusters->models),
                                       [BINDING_PARTS] = gpu_table_binding(&renderer->scene->catalog.parts),
                                       [BINDING_MATERIALS] = gpu_table_binding(&renderer->materials.records),
                                       [BINDING_MAPS] = gpu_table_binding(&renderer->materials.maps),
                                       [BINDING_EFFECTS] = gpu_table_binding(&clusters->effects)},
                          .parameters = &work->parameters,
                          .parameter_bytes = sizeof work->parameters,
                          .indexes_textures = true};
}

static GpuArguments pass_arguments(tuss_renderer *renderer, const Canvas *canvas, uint32_t pass) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    Workspace *work = workspace_of(renderer, canvas);
    work->parameters.pass = pass;
    GpuArguments arguments = clusters_arguments(renderer, canvas);
    arguments.bindings[BINDING_COUNTS] = (GpuBinding){GPU_WRITE, work->counts};
    arguments.bindings[BINDING_PYRAMID] = (GpuBinding){GPU_SAMPLE, .texture = canvas->culler.pyramid};
    arguments.bindings[BINDING_CULL_WORK] = (GpuBinding){GPU_WRITE, canvas->culler.slices.data[0].work};
    arguments.variant =
        (clusters->variant & EFFECT_VARIANTS) | (canvas == &renderer->canvas ? renderer->instruments.variant : 0);
    return arguments;
}

/* Only masks and effects make the rasterisers read attributes. */
static uint32_t raster_variant(const tuss_renderer *renderer, const Canvas *canvas) {
    const ClusterParameters *parameters = &workspace_of(renderer, canvas)->parameters;
    uint32_t variant = ((const Clusters *)renderer->half)->variant & ~VARIANT_SHIFTS;
    variant &= variant & (VARIANT_MASKS | EFFECT_VARIANTS) ? UINT32_MAX : VARIANT_FADES;
    variant |= parameters->overdraw_low | parameters->overdraw_high ? INSTRUMENTED : 0;
    return canvas->is_depth_only ? (variant & ~VARIANT_FADES) | VARIANT_DEPTH_ONLY : variant;
}

static uint64_t count_offset(const Workspace *work, size_t field_offset) {
    return work->parameters.pass * sizeof(ClusterCounts) + field_offset;
}

static void dispatch_counted(tuss_device *device, const Workspace *work, const GpuArguments *arguments,
                             const GpuShader *shader, size_t field_offset) {
    clusters_dispatch(device, work,
                      &(GpuDispatch){shader, *arguments, .indirect = work->counts,
                                     .indirect_offset = count_offset(work, field_offset)});
}

static void raster_spills_and_tiles(tuss_device *device, const Workspace *work, const GpuArguments *arguments) {
    if (work->can_spill)
        dispatch_counted(device, work, arguments, &shader_raster_spills, offsetof(ClusterCounts, spills));
    dispatch_counted(device, work, arguments, &shader_raster_tiles, offsetof(ClusterCounts, tiles));
    gpu_mark(device, TUSS_STAGE_RASTER);
}

static void aim_at_slice(Workspace *work, GpuArguments *arguments, const Slice *slice) {
    work->parameters.first_visible = (uint32_t)slice->first_visible;
    arguments->bindings[BINDING_CULL_WORK].buffer = slice->work;
}

void clusters_visit_visibles(tuss_renderer *renderer, GpuDispatch dispatch) {
    const Culler *culler = &renderer->canvas.culler;
    dispatch.arguments.bindings[BINDING_CATALOG] = gpu_table_binding(&renderer->scene->catalog.models);
    dispatch.groups[1] = dispatch.groups[2] = 1;
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        dispatch.arguments.bindings[BINDING_CULL_WORK] = (GpuBinding){GPU_READ};
        aim_at_slice(workspace_of(renderer, &renderer->canvas), &dispatch.arguments, slice);
        dispatch.groups[0] = (uint32_t)MIN(slice->cell_capacity * CELL_INSTANCES / CULL_GROUP_SIZE, INSTANCE_GROUPS);
        gpu_dispatch(renderer->device, &dispatch);
    }
}

static void count_deferred(tuss_renderer *renderer, Canvas *canvas) {
    Workspace *work = workspace_of(renderer, canvas);
    GpuArguments arguments = pass_arguments(renderer, canvas, 0);
    arguments.bindings[BINDING_LOD_MEMORY] = (GpuBinding){GPU_WRITE, renderer->scene->lod_memory.buffer};
    uint32_t groups =
        (uint32_t)MIN(((const Clusters *)renderer->half)->most_clusters / CULL_GROUP_SIZE + 1, COUNT_GROUPS);
    for (size_t i = 0; i < canvas->culler.slice_count; i++) {
        aim_at_slice(work, &arguments, &canvas->culler.slices.data[i]);
        clusters_dispatch(renderer->device, work,
                          &(GpuDispatch){&shader_count_triangles, arguments, {groups, COUNT_GROUPS}});
    }
}

static void choose_clusters(tuss_device *device, Workspace *work, const Culler *culler, GpuArguments arguments) {
    for (size_t i = culler->slice_count; i-- > 0;) {
        const Slice *slice = &culler->slices.data[i];
        uint64_t threads = slice->cell_capacity * CELL_INSTANCES + work->parameters.deferred_capacity;
        aim_at_slice(work, &arguments, slice);
        clusters_dispatch(device, work,
                          &(GpuDispatch){&shader_choose_instances,
                                         arguments,
                                         {(uint32_t)MIN(threads / CULL_GROUP_SIZE, INSTANCE_GROUPS)}});
    }
    dispatch_counted(device, work, &arguments, &shader_choose_spans, offsetof(ClusterCounts, spans));
    gpu_mark(device, TUSS_STAGE_CLUSTERS);
}

static void raster_in_hardware(tuss_renderer *renderer, const Workspace *work, const Culler *culler,
                               GpuArguments arguments) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    GpuBinding *bindings = arguments.bindings;
    bindings[BINDING_COUNTS].access = GPU_READ;
    bindings[BINDING_PYRAMID] = bindings[BINDING_CULL_WORK] = (GpuBinding){0};
    arguments.variant &=
        EFFECT_VARIANTS | VARIANT_DEPTH_ONLY | INSTRUMENTED | (clusters->variant & EFFECT_VARIANTS ? VARIANT_RICH : 0);
    const View *first = culler_view(culler, 0);
    arguments.variant |= culler->views.count == 1 && first->target_x + first->target_y == 0 ? VARIANT_ONE_VIEW : 0;

    GpuBinding *use = work->addressed.data + work->addressed.count;
    *use++ = (GpuBinding){GPU_COMMANDS, work->counts};
    memcpy(use, bindings, (BINDING_EFFECTS + 1) * sizeof *bindings);

    GpuRect area = culler_largest_view(culler);
    gpu_pass_begin(renderer->device, &(GpuPass){.width = area.width,
                                                .height = area.height,
                                                .uses = work->addressed.data,
                                                .use_count = work->addressed.count + MESH_DRAW_USES});
    gpu_draw(renderer->device, &(GpuDraw){
                                   .vertex = &shader_hardware_mesh,
                                   .fragment = &shader_hardware_fragment,
                                   .two_sided = true,
                                   .arguments = arguments,
                                   .viewport = {0, 0, HARDWARE_VIEWPORT, HARDWARE_VIEWPORT},
                                   .scissor = area,
                                   .viewport_margin = HARDWARE_MARGIN,
                                   .commands = work->counts,
                                   .command_offset = count_offset(work, offsetof(ClusterCounts, hardware_draws)),
                               });
    gpu_pass_end(renderer->device);
    gpu_mark(renderer->device, TUSS_STAGE_DRAW);
}

static void draw(tuss_renderer *renderer, Canvas *canvas, uint32_t pass) {
    tuss_device *device = renderer->device;
    Workspace *work = workspace_of(renderer, canvas);
    if (canvas->culler.slice_count == 0)
        return;
    GpuArguments arguments = pass_arguments(renderer, canvas, pass);
    choose_clusters(device, work, &canvas->culler, arguments);

    arguments.variant = raster_variant(renderer, canvas);
    dispatch_counted(device, work, &arguments, &shader_raster_draws, offsetof(ClusterCounts, compute_draws));
    raster_spills_and_tiles(device, work, &arguments);
    if (work->parameters.memory.hardware_capacity > 0)
        raster_in_hardware(renderer, work, &canvas->culler, arguments);

    if (work->can_spill && pass == work->parameters.last_pass && !canvas->is_depth_only) {
        arguments = pass_arguments(renderer, canvas, CULL_MAX_PASSES);
        arguments.variant = raster_variant(renderer, canvas) | VARIANT_RESOLVE;
        raster_spills_and_tiles(device, work, &arguments);
    }
}

static void destroy(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    tuss_device *device = renderer->device;
    for (Workspace *work = clusters->workspaces; work < clusters->workspaces + COUNT_OF(clusters->workspaces); work++) {
        gpu_buffer_destroy(device, &work->counts);
        gpu_buffer_destroy(device, &work->lists);
        ARRAY_FREE(&device->host, work->addressed);
    }
    gpu_buffer_destroy(device, &clusters->floors);
    gpu_buffer_destroy(device, &clusters->instance_lights);
    gpu_texture_destroy(device, &clusters->linear);
    gpu_texture_destroy(device, &clusters->veil);
    gpu_texture_destroy(device, &clusters->motion);
    gpu_table_free(device, &clusters->effects);
    gpu_table_free(device, &clusters->temporals);
    gpu_table_free(device, &clusters->models);
    host_free(&device->host, clusters);
}

tuss_result clusters_create(tuss_renderer *renderer) {
    Clusters *clusters = host_allocate(&renderer->device->host, 1, sizeof *clusters);
    if (!clusters)
        return TUSS_ERROR_HOST_MEMORY;
    *clusters = (Clusters){
        .half = {destroy, clusters_reserve, clusters_lay_out, clusters_add_model, begin, draw, clusters_shade,
                 count_deferred},
        .models = GPU_TABLE_OF(ClusterModel, "models", GPU_ACCOUNT_MODELS),
        .effects = GPU_TABLE_OF(EffectMemory, "effects", GPU_ACCOUNT_MODELS),
        .temporals = GPU_TABLE_OF(Temporal, "views", GPU_ACCOUNT_LISTS),
    };
    renderer->half = &clusters->half;
    return clusters_find_split(renderer, &clusters->hardware_radius);
}
