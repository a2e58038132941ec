/* Shows a tile of probes the sky: one parallel view for each direction, several to a canvas, which all probes read. */
#include "probes/probes.h"

#include <string.h>

extern const GpuShader shader_probe_gather, shader_probe_gather_buffer;

enum {
    MOST_PROBES = 1 << 17,
    SURFACE_TAPS = 1024,     /* for a probe, over all directions */
    MOST_TAPS = 8,           /* in one map */
    MOST_VISIBLES = 1 << 21, /* over a canvas's views, for the memory of their lists */
    JOB_PROBES = 256,
};

#define GOLDEN_ANGLE 2.399963229728653

size_t exposure_limit(const Oven *oven) {
    return MIN(MOST_PROBES, oven->renderer->device->limits.binding_bytes / (SUM_VECTORS * sizeof(float4)));
}

uint32_t exposure_taps(uint32_t directions) {
    return MIN(DIVIDE_UP(SURFACE_TAPS, directions), MOST_TAPS);
}

/* There is room for the farthest tap and its neighbours. */
static double side_for(const Tile *tile, double half_extent) {
    return 2 * (floor((half_extent + PROBE_REACH * tile->radius) / tile->texel) + 3);
}

double exposure_map_side(const Tile *tile) {
    return side_for(tile, length3(tile->extent));
}

/* A Fibonacci spiral, whose points have equal shares of the upper half of the sphere. */
static float3 direction_of(uint32_t number, uint32_t count) {
    double y = (number + 0.5) / count;
    double level = sqrt(1 - y * y);
    return make3((float)(level * cos(GOLDEN_ANGLE * number)), (float)y, (float)(level * sin(GOLDEN_ANGLE * number)));
}

/* A view's rows run along that side of the tile which looks the longer. That takes a quarter fewer texels than level
 * rows. */
static Glance glance_from(const Tile *tile, float3 toward) {
    float3 side = fabsf(toward.x) < fabsf(toward.z) ? make3(1, 0, 0) : make3(0, 0, 1);
    float3 down = cross3(side, toward);
    down = scale3(down, 1 / length3(down));
    float3 across = cross3(toward, down);
    double most = exposure_map_side(tile);
    return (Glance){tile->center,
                    toward,
                    across,
                    (uint32_t)MIN(side_for(tile, dot3(abs3(across), tile->extent)), most),
                    (uint32_t)MIN(side_for(tile, dot3(abs3(down), tile->extent)), most),
                    tile->texel,
                    dot3(abs3(toward), tile->extent) + 2 * PROBE_REACH * tile->radius};
}

/* The most that one canvas may have. */
static uint32_t count_maps(const Oven *oven, uint32_t directions) {
    uint64_t instances = MAX(oven->renderer->scene->instances.alive, 1);
    return (uint32_t)MAX(MIN(MIN(directions, MAX_MAPS), MOST_VISIBLES / instances), 1);
}

/* One canvas of maps. */
typedef struct Tray {
    const Tile *tile;
    BakeParameters parameters;
    SkyMap maps[MAX_MAPS];
    const float *depths; /* these two on a device without compute */
    float4 *sums;
} Tray;

/* Takes as many directions from `first` on as fit, in rows. Clearing the canvas is much of a bake's time where the
 * hardware rasterises, and low directions need only flat maps, so they are packed closely. */
static tuss_result draw_tray(Oven *oven, Tray *tray, uint32_t first, uint32_t directions) {
    Canvas *canvas = &oven->canvas;
    GpuRect next = {0}; /* its height is that of the row so far */
    canvas->views.count = 0;
    for (uint32_t i = 0; i < MIN(count_maps(oven, directions), directions - first); i++) {
        Glance glance = glance_from(tray->tile, direction_of(first + i, directions));
        if (next.x + glance.width > canvas->width)
            next = (GpuRect){0, next.y + next.height};
        if (next.y + glance.height > canvas->height)
            break;
        SkyMap *map = &tray->maps[i];
        TRY(oven_aim(oven, i, glance, map));
        map->across.w += (float)next.x;
        map->down.w += (float)next.y;
        map->number = first + i;
        TRY(ARRAY_PUSH(&oven->renderer->device->host, canvas->views, (CullView){oven->views[i], next.x, next.y}));
        next.x += glance.width;
        next.height = MAX(next.height, glance.height);
    }
    tray->parameters.map_count = (uint32_t)canvas->views.count;
    return oven_draw(oven);
}

static float4 point_of(const Tile *tile, size_t index) {
    float4 place = tile->sprouts[index].probe.place;
    return extend(sub3(xyz(place), tile->center), place.w);
}

static void gather_job(void *context, size_t job) {
    const Tray *tray = context;
    for (uint32_t map = 0; map < tray->parameters.map_count; map++)
        for (size_t i = job * JOB_PROBES; i < MIN((job + 1) * JOB_PROBES, tray->tile->count); i++)
            gather_map(tray->depths, tray->sums + i * SUM_VECTORS, tray->parameters, tray->maps[map],
                       point_of(tray->tile, i));
}

static tuss_result gather_on_cpu(Oven *oven, Tray *tray) {
    TRY(oven_read_depths(oven, &tray->depths));
    host_run_jobs(&oven->renderer->device->host, gather_job, tray, DIVIDE_UP(tray->tile->count, JOB_PROBES));
    return TUSS_OK;
}

static tuss_result gather_on_gpu(Oven *oven, const Tray *tray) {
    tuss_device *device = oven->renderer->device;
    const DepthSource *depth = &oven->canvas.depth;
    TRY(gpu_buffer_write(device, oven->maps, 0, tray->maps, tray->parameters.map_count * sizeof(SkyMap)));
    GpuBinding depths =
        depth->buffer ? (GpuBinding){GPU_READ, depth->buffer} : (GpuBinding){GPU_SAMPLE, .texture = depth->texture};
    GpuArguments arguments = {{{GPU_WRITE, oven->sums}, {GPU_READ, oven->points}, {GPU_READ, oven->maps}, depths},
                              &tray->parameters,
                              sizeof tray->parameters};
    gpu_dispatch(device, &(GpuDispatch){depth->buffer ? &shader_probe_gather_buffer : &shader_probe_gather,
                                        arguments,
                                        {DIVIDE_UP(tray->parameters.point_count, BAKE_GROUP_SIZE)}});
    return gpu_submit(device);
}

static tuss_result start_on_gpu(Oven *oven, const Tile *tile, uint64_t sum_bytes) {
    tuss_device *device = oven->renderer->device;
    for (size_t i = 0; i < tile->count; i++)
        oven->vectors.data[i] = point_of(tile, i);
    TRY(gpu_buffer_reserve(device, &oven->points, GPU_ACCOUNT_LISTS, tile->count * sizeof(float4), 0, 0));
    TRY(gpu_buffer_reserve(device, &oven->maps, GPU_ACCOUNT_LISTS, MAX_MAPS * sizeof(SkyMap), 0, 0));
    TRY(gpu_buffer_reserve(device, &oven->sums, GPU_ACCOUNT_LISTS, sum_bytes, 0, 0));
    gpu_buffer_clear(device, oven->sums, (GpuRange){0, sum_bytes});
    return gpu_buffer_write(device, oven->points, 0, oven->vectors.data, tile->count * sizeof(float4));
}

static tuss_result finish_on_gpu(Oven *oven, uint64_t sum_bytes) {
    tuss_device *device = oven->renderer->device;
    TRY(gpu_buffer_reserve(device, &oven->readback, GPU_ACCOUNT_READBACK, sum_bytes, 0, 0));
    gpu_buffer_copy(device, oven->sums, (GpuRange){0, sum_bytes}, oven->readback, 0);
    TRY(tuss_device_wait(device));
    memcpy(oven->vectors.data, gpu_buffer_view(device, oven->readback), sum_bytes);
    return gpu_take_failure(device);
}

static void size_canvas(Oven *oven, const Tile *tile, uint32_t directions) {
    uint32_t side = (uint32_t)exposure_map_side(tile);
    uint32_t count = count_maps(oven, directions);
    uint32_t columns = (uint32_t)ceil(sqrt(count));
    oven->canvas.width = MAX(MIN(columns * side, oven->image_side), side);
    oven->canvas.height = MAX(MIN(DIVIDE_UP(count, columns) * side, oven->image_side), side);
}

tuss_result expose_tile(Oven *oven, const Tile *tile, uint32_t directions) {
    tuss_device *device = oven->renderer->device;
    bool is_on_gpu = gpu_can(device, TUSS_CAPABILITY_COMPUTE);
    size_t sum_bytes = tile->count * SUM_VECTORS * sizeof(float4);
    TRY(ARRAY_RESERVE(&device->host, oven->vectors, tile->count * SUM_VECTORS));
    memset(oven->vectors.data, 0, sum_bytes);
    if (is_on_gpu)
        TRY(start_on_gpu(oven, tile, sum_bytes));

    size_canvas(oven, tile, directions);
    Tray tray = {tile,
                 {(uint32_t)tile->count, 0, exposure_taps(directions), oven->canvas.width, tile->texel},
                 .sums = oven->vectors.data};
    for (uint32_t first = 0; first < directions; first += tray.parameters.map_count) {
        host_progress(&device->host, "baking probes", oven->done, oven->total);
        TRY(draw_tray(oven, &tray, first, directions));
        TRY(is_on_gpu ? gather_on_gpu(oven, &tray) : gather_on_cpu(oven, &tray));
        oven->done += tile->count * tray.parameters.map_count;
    }
    return is_on_gpu ? finish_on_gpu(oven, sum_bytes) : TUSS_OK;
}
