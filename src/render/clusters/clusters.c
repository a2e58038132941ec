/* Records the cluster path's part of a frame. */
#include "render/clusters/clusters.h"

#include <string.h>

extern const GpuShader shader_choose_instances, shader_choose_spans, shader_count_triangles, shader_raster_draws,
    shader_raster_spills, shader_raster_tiles, shader_hardware_mesh, shader_hardware_fragment, shader_cluster_pyramid,
    shader_shade;

enum {
    BINDING_VIEWS,
    BINDING_MODELS,
    BINDING_PARTS,
    BINDING_MATERIALS,
    BINDING_MAPS,
    BINDING_COUNTS,
    BINDING_PYRAMID,
    BINDING_CULL_WORK,
    BINDING_LOD_MEMORY,
    BINDING_IMAGES = BINDING_COUNTS /* in shading */
};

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
 * less. Even dense scenes need a tenth of that; a frame that needs more spills. */
static void size_lists(const tuss_renderer *renderer, Clusters *clusters) {
    const tuss_device *device = renderer->device;
    uint64_t pixels = (uint64_t)renderer->width * renderer->height;
    uint64_t visibles = renderer->culler.visible_capacity;
    uint64_t worst = visibles * clusters->most_clusters;
    uint64_t draws = MIN(MIN(worst, visibles + pixels / 2 + LEAST_DRAWS), DRAW_LIMIT - HARDWARE_DRAW_LIMIT);
    uint64_t view_tiles = DIVIDE_UP((uint64_t)renderer->width, TILE_PIXELS) * DIVIDE_UP(renderer->height, TILE_PIXELS);

    ClusterParameters *parameters = &clusters->parameters;
    parameters->memory.pitch = renderer->width;
    parameters->memory.pixel_count = (uint32_t)pixels;
    parameters->memory.compute_capacity = within_limit(device, draws, sizeof(ClusterDraw));
    parameters->memory.hardware_capacity =
        isfinite(clusters->hardware_radius) ? MIN(parameters->memory.compute_capacity, HARDWARE_DRAW_LIMIT) : 0;
    clusters->can_spill = parameters->memory.compute_capacity < worst;
    parameters->span_capacity = clusters->can_spill
                                    ? parameters->memory.compute_capacity / 4
                                    : (uint32_t)(visibles * DIVIDE_UP(clusters->most_clusters, SPAN_CLUSTERS));
    parameters->deferred_capacity = parameters->memory.compute_capacity;
    parameters->large_capacity =
        within_limit(device, MIN(pixels / 16 + LEAST_DRAWS, UINT32_MAX / 2 / view_tiles), sizeof(LargeTriangle));
    parameters->hardware_radius = clusters->hardware_radius;
    parameters->last_pass = renderer->culler.pass_count - 1;
}

static void split_address(const GpuBuffer *buffer, uint32_t *low, uint32_t *high) {
    *low = (uint32_t)buffer->address;
    *high = (uint32_t)(buffer->address >> 32);
}

static tuss_result reserve_memory(tuss_renderer *renderer, Clusters *clusters) {
    tuss_device *device = renderer->device;
    const ClusterParameters *sizes = &clusters->parameters;
    ClusterMemory *memory = &clusters->parameters.memory;
    uint64_t list_bytes =
        ((uint64_t)memory->compute_capacity + memory->hardware_capacity) * sizeof(ClusterDraw) +
        sizes->span_capacity * sizeof(ClusterSpan) + sizes->large_capacity * sizeof(LargeTriangle) +
        (2 * (uint64_t)sizes->deferred_capacity + renderer->culler.visible_capacity) * sizeof(uint32_t);
    uint64_t pixel_bytes = memory->pixel_count * (sizeof(uint64_t) + (clusters->can_spill ? sizeof(uint32_t) : 0));
    TRY(gpu_buffer_reserve(device, &renderer->arenas[ARENA_VERTICES].buffer, GPU_ACCOUNT_MODELS, 0, 0, 0));
    TRY(gpu_buffer_reserve(device, &clusters->lists, GPU_ACCOUNT_LISTS, list_bytes, 0.25, 0));
    TRY(gpu_buffer_reserve(device, &clusters->pixels, GPU_ACCOUNT_IMAGES, pixel_bytes, 0, 0));
    split_address(renderer->culler.visibles, &memory->visibles_low, &memory->visibles_high);
    split_address(renderer->arenas[ARENA_VERTICES].buffer, &memory->geometry_low, &memory->geometry_high);
    split_address(clusters->lists, &memory->lists_low, &memory->lists_high);
    split_address(clusters->pixels, &memory->pixels_low, &memory->pixels_high);

    const GpuFormat formats[PLANE_COUNT] = {GPU_FORMAT_RGBA8, GPU_FORMAT_R32_FLOAT, GPU_FORMAT_RG32_UINT};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        bool is_wanted = plane != PLANE_DATA || renderer->desc.data_outputs;
        GpuTextureDesc desc = {GPU_USAGE_STORAGE, formats[plane], is_wanted ? renderer->width : 1,
                               is_wanted ? renderer->height : 1};
        TRY(gpu_texture_resize(device, &desc, &renderer->images[plane]));
    }
    return TUSS_OK;
}

static tuss_result begin(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    tuss_device *device = renderer->device;
    size_lists(renderer, clusters);
    TRY(reserve_memory(renderer, clusters));
    TRY(gpu_table_upload(device, &clusters->models));

    ClusterCounts counts[CULL_MAX_PASSES + 1];
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] = (ClusterCounts){
            .spans = {0, 1, 1},
            .compute_draws = {0, 1, 1},
            .hardware_draws = {MESH_ROW, 0, 1},
            .spills = {(uint32_t)MIN(clusters->most_clusters / SPILL_GROUP_CLUSTERS + 1, SPILL_GROUPS), 0, 1},
            .tiles = {0, 1, 1}};
    TRY(gpu_buffer_reserve(device, &clusters->counts, GPU_ACCOUNT_LISTS, sizeof counts, 0, 0));
    TRY(gpu_buffer_write(device, clusters->counts, 0, counts, sizeof counts));
    gpu_buffer_clear(device, clusters->pixels,
                     (GpuRange){0, clusters->parameters.memory.pixel_count * sizeof(uint64_t)});
    return TUSS_OK;
}

enum { ADDRESSED_COUNT = 4 };

/* What all of the path's commands have in common. */
typedef struct Common {
    GpuArguments arguments;
    GpuBinding addressed[ADDRESSED_COUNT];
} Common;

static Common common_arguments(const tuss_renderer *renderer) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    return (Common){
        .arguments = {.bindings = {[BINDING_VIEWS] = gpu_table_binding(&renderer->culler.views),
                                   [BINDING_MODELS] = gpu_table_binding(&clusters->models),
                                   [BINDING_PARTS] = gpu_table_binding(&renderer->scene->catalog.parts),
                                   [BINDING_MATERIALS] = gpu_table_binding(&renderer->materials.records),
                                   [BINDING_MAPS] = gpu_table_binding(&renderer->materials.maps)},
                      .parameters = &clusters->parameters,
                      .parameter_bytes = sizeof clusters->parameters,
                      .indexes_textures = true},
        .addressed = {{GPU_READ, renderer->arenas[ARENA_VERTICES].buffer},
                      {GPU_WRITE, renderer->culler.visibles},
                      {GPU_WRITE, clusters->lists},
                      {GPU_WRITE, clusters->pixels}},
    };
}

static Common pass_arguments(tuss_renderer *renderer, uint32_t pass) {
    Clusters *clusters = (Clusters *)renderer->half;
    clusters->parameters.pass = pass;
    Common common = common_arguments(renderer);
    GpuBinding *bindings = common.arguments.bindings;
    bindings[BINDING_COUNTS] = (GpuBinding){GPU_WRITE, clusters->counts};
    bindings[BINDING_PYRAMID] = (GpuBinding){GPU_SAMPLE, .texture = renderer->culler.pyramid};
    bindings[BINDING_CULL_WORK] = (GpuBinding){GPU_WRITE, renderer->culler.slices.data[0].work};
    return common;
}

/* Only masks make the rasterisers read attributes. */
static uint32_t raster_variant(const Clusters *clusters) {
    return clusters->variant & VARIANT_MASKS ? clusters->variant : clusters->variant & VARIANT_FADES;
}

static uint64_t count_offset(const Clusters *clusters, size_t field_offset) {
    return clusters->parameters.pass * sizeof(ClusterCounts) + field_offset;
}

static void dispatch_counted(tuss_renderer *renderer, const Common *common, const GpuShader *shader,
                             size_t field_offset) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    gpu_dispatch(renderer->device, &(GpuDispatch){shader, common->arguments, .indirect = clusters->counts,
                                                  .indirect_offset = count_offset(clusters, field_offset),
                                                  .addressed = common->addressed, .addressed_count = ADDRESSED_COUNT});
}

static void dispatch_on_slice(tuss_renderer *renderer, Common *common, const Slice *slice, GpuDispatch dispatch) {
    ((Clusters *)renderer->half)->parameters.first_visible = (uint32_t)slice->first_visible;
    common->arguments.bindings[BINDING_CULL_WORK].buffer = slice->work;
    dispatch.arguments = common->arguments;
    dispatch.addressed = common->addressed;
    dispatch.addressed_count = ADDRESSED_COUNT;
    gpu_dispatch(renderer->device, &dispatch);
}

static void count_deferred(tuss_renderer *renderer) {
    Common common = pass_arguments(renderer, 0);
    common.arguments.bindings[BINDING_LOD_MEMORY] = (GpuBinding){GPU_WRITE, renderer->scene->lod_memory.buffer};
    uint32_t groups =
        (uint32_t)MIN(((const Clusters *)renderer->half)->most_clusters / CULL_GROUP_SIZE + 1, COUNT_GROUPS);
    for (size_t i = 0; i < renderer->culler.slice_count; i++)
        dispatch_on_slice(renderer, &common, &renderer->culler.slices.data[i],
                          (GpuDispatch){&shader_count_triangles, .groups = {groups, COUNT_GROUPS}});
}

static void choose_clusters(tuss_renderer *renderer, Common common) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    for (size_t i = renderer->culler.slice_count; i-- > 0;) {
        const Slice *slice = &renderer->culler.slices.data[i];
        uint64_t threads = slice->cell_capacity * CELL_INSTANCES + clusters->parameters.deferred_capacity;
        dispatch_on_slice(renderer, &common, slice,
                          (GpuDispatch){&shader_choose_instances,
                                        .groups = {(uint32_t)MIN(threads / CULL_GROUP_SIZE, INSTANCE_GROUPS)}});
    }
    dispatch_counted(renderer, &common, &shader_choose_spans, offsetof(ClusterCounts, spans));
    gpu_mark(renderer->device, TUSS_STAGE_CLUSTERS);
}

static void raster_in_hardware(tuss_renderer *renderer, Common common) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    GpuBinding *bindings = common.arguments.bindings;
    bindings[BINDING_COUNTS].access = GPU_READ;
    bindings[BINDING_PYRAMID] = bindings[BINDING_CULL_WORK] = (GpuBinding){0};
    common.arguments.variant = renderer->culler.views.count == 1 ? VARIANT_ONE_VIEW : 0;

    GpuBinding uses[BINDING_COUNTS + 2 + ADDRESSED_COUNT] = {{GPU_COMMANDS, clusters->counts}};
    memcpy(uses + 1, common.addressed, sizeof common.addressed);
    memcpy(uses + 1 + ADDRESSED_COUNT, bindings, (BINDING_COUNTS + 1) * sizeof *bindings);
    GpuRect area = culler_largest_view(&renderer->culler);
    gpu_pass_begin(renderer->device,
                   &(GpuPass){.width = area.width, .height = area.height, .uses = uses, .use_count = COUNT_OF(uses)});
    gpu_draw(renderer->device, &(GpuDraw){
                                   .vertex = &shader_hardware_mesh,
                                   .fragment = &shader_hardware_fragment,
                                   .two_sided = true,
                                   .arguments = common.arguments,
                                   .viewport = {0, 0, HARDWARE_VIEWPORT, HARDWARE_VIEWPORT},
                                   .scissor = area,
                                   .viewport_margin = HARDWARE_MARGIN,
                                   .commands = clusters->counts,
                                   .command_offset = count_offset(clusters, offsetof(ClusterCounts, hardware_draws)),
                               });
    gpu_pass_end(renderer->device);
    gpu_mark(renderer->device, TUSS_STAGE_DRAW);
}

static void draw(tuss_renderer *renderer, uint32_t pass) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    if (renderer->culler.slice_count == 0)
        return;
    Common common = pass_arguments(renderer, pass);
    choose_clusters(renderer, common);

    common.arguments.variant = raster_variant(clusters);
    dispatch_counted(renderer, &common, &shader_raster_draws, offsetof(ClusterCounts, compute_draws));
    if (clusters->can_spill)
        dispatch_counted(renderer, &common, &shader_raster_spills, offsetof(ClusterCounts, spills));
    dispatch_counted(renderer, &common, &shader_raster_tiles, offsetof(ClusterCounts, tiles));
    gpu_mark(renderer->device, TUSS_STAGE_RASTER);
    if (clusters->parameters.memory.hardware_capacity > 0)
        raster_in_hardware(renderer, common);
}

static void build_pyramid(tuss_renderer *renderer) {
    culler_build_pyramid(&renderer->culler, (DepthSource){.shader = &shader_cluster_pyramid,
                                                          .buffer = ((Clusters *)renderer->half)->pixels,
                                                          .pitch = renderer->width});
}

static void resolve_spills(tuss_renderer *renderer) {
    Common common = pass_arguments(renderer, CULL_MAX_PASSES);
    common.arguments.variant = raster_variant((const Clusters *)renderer->half) | VARIANT_RESOLVE;
    dispatch_counted(renderer, &common, &shader_raster_spills, offsetof(ClusterCounts, spills));
    dispatch_counted(renderer, &common, &shader_raster_tiles, offsetof(ClusterCounts, tiles));
}

static void shade(tuss_renderer *renderer) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    if (clusters->can_spill && renderer->culler.slice_count > 0)
        resolve_spills(renderer);
    const float *background = renderer->lighting.background;
    ShadeParameters parameters = {clusters->parameters.memory, renderer_lighting(renderer),
                                  make4(background[0], background[1], background[2], 1)};
    Common common = common_arguments(renderer);
    common.arguments.parameters = &parameters;
    common.arguments.parameter_bytes = sizeof parameters;
    common.arguments.variant = (clusters->variant & VARIANT_RICH) | (renderer->desc.data_outputs ? VARIANT_DATA : 0) |
                               (renderer->device->info.is_software ? 0 : VARIANT_GRADIENTS);
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        common.arguments.bindings[BINDING_IMAGES + plane] = (GpuBinding){GPU_IMAGE, .texture = renderer->images[plane]};
    GpuRect area = culler_largest_view(&renderer->culler);
    gpu_dispatch(renderer->device, &(GpuDispatch){&shader_shade,
                                                  common.arguments,
                                                  {DIVIDE_UP(area.width, 8), DIVIDE_UP(area.height, 8),
                                                   (uint32_t)renderer->culler.views.count},
                                                  .addressed = common.addressed,
                                                  .addressed_count = ADDRESSED_COUNT});
    gpu_mark(renderer->device, TUSS_STAGE_SHADE);
}

static void destroy(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    tuss_device *device = renderer->device;
    gpu_buffer_destroy(device, &clusters->counts);
    gpu_buffer_destroy(device, &clusters->lists);
    gpu_buffer_destroy(device, &clusters->pixels);
    gpu_table_free(device, &clusters->models);
    host_free(&device->host, clusters);
}

tuss_result clusters_create(tuss_renderer *renderer) {
    Clusters *clusters = host_allocate(&renderer->device->host, 1, sizeof *clusters);
    if (!clusters)
        return TUSS_ERROR_HOST_MEMORY;
    *clusters = (Clusters){
        .half = {destroy, clusters_reserve, clusters_lay_out, clusters_add_model, begin, draw, build_pyramid, shade,
                 count_deferred},
        .models = GPU_TABLE_OF(ClusterModel, "models", GPU_ACCOUNT_MODELS),
    };
    renderer->half = &clusters->half;
    return clusters_find_split(renderer, &clusters->hardware_radius);
}
