/* Preparing meshes and textures, and models that come and go among many. */
#include "bench.h"

#include <tussock/culler.h>

enum { SPACING = 3, STREAMED_TRIANGLES = 24, HOST_LEVELS = 4 };

static void show_model(Bench *bench, tuss_model model) {
    need(bench, tuss_instance_add(bench->scene, &(tuss_instance_desc){.model = model}, 0, 1, NULL));
    look_at(bench, (const double[]){0, 1, 3}, (const double[3]){0}, 0);
    time_frames(bench, NULL, NULL);
}

static void time_dense_mesh(Bench *bench) {
    Lumps lump = make_lumps(bench, 1, bench->size);
    tuss_mesh_desc mesh = lump_mesh(&lump, 0);
    tuss_model model;
    for (int is_cached = bench->is_repeat; is_cached < 2; is_cached++) {
        open_stage(bench, (tuss_renderer_desc){.plain = true});
        bench->ignores_cache = !is_cached;
        TIME(bench, is_cached ? "loading from the cache" : "preparing",
             tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &model));
    }
    show_model(bench, model);
}

static void time_texture(Bench *bench) {
    uint32_t side = (uint32_t)ceil(sqrt((double)bench->size));
    uint8_t *pixels = allocate(bench, (size_t)side * side, 4);
    paint_texture(pixels, side, 0);
    Lumps lump = make_lumps(bench, 1, 500);
    tuss_mesh_desc mesh = lump_mesh(&lump, 0);
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    tuss_material_desc material = {0};
    TIME(bench, "making mips and uploading",
         tuss_texture_create(bench->renderer, &(tuss_texture_desc){pixels, side, side}, 1, &material.maps[0].texture));
    need(bench, tuss_material_create(bench->renderer, &material, &mesh.material));
    tuss_model model;
    need(bench, tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &model));
    show_model(bench, model);
}

/* Each model has one instance. */
typedef struct Stream {
    tuss_model_desc *shapes;
    tuss_model *models;
    tuss_instance_desc *descs;
    tuss_instance *instances;
} Stream;

static double replace_model(Bench *bench, void *context) {
    const Stream *stream = context;
    size_t i = next_random(&bench->random) % bench->size;
    double start = now_ms();
    need(bench, tuss_instance_remove(bench->scene, &stream->instances[i], 1));
    need(bench, tuss_model_remove(bench->renderer, &stream->models[i], 1));
    need(bench, tuss_model_create(bench->renderer, &stream->shapes[i], 1, &stream->models[i]));
    stream->descs[i].model = stream->models[i];
    need(bench, tuss_instance_add(bench->scene, &stream->descs[i], 0, 1, &stream->instances[i]));
    return now_ms() - start;
}

static tuss_instance_desc *lay_out(Bench *bench, const tuss_model *models) {
    tuss_instance_desc *descs = allocate(bench, bench->size, sizeof *descs);
    for (size_t i = 0; i < bench->size; i++) {
        place_on_grid(i, bench->size, SPACING, descs[i].transform.position);
        descs[i].model = models[i];
    }
    return descs;
}

static void time_streaming(Bench *bench) {
    size_t count = bench->size;
    Lumps lumps = make_lumps(bench, count, STREAMED_TRIANGLES);
    tuss_mesh_desc *meshes = allocate(bench, count, sizeof *meshes);
    Stream stream = {allocate(bench, count, sizeof *stream.shapes), allocate(bench, count, sizeof *stream.models),
                     .instances = allocate(bench, count, sizeof *stream.instances)};
    for (size_t i = 0; i < count; i++) {
        meshes[i] = lump_mesh(&lumps, i);
        stream.shapes[i] = (tuss_model_desc){&meshes[i], 1};
    }
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    TIME(bench, "creating", tuss_model_create(bench->renderer, stream.shapes, count, stream.models));
    stream.descs = lay_out(bench, stream.models);
    need(bench, tuss_instance_add(bench->scene, stream.descs, 0, count, stream.instances));
    TIME(bench, "committing", settle(bench));
    look_at(bench, (const double[]){0, 30, 10}, (const double[3]){0}, 0);
    time_frames(bench, NULL, NULL);
    Cost cost = measure_frames(bench, replace_model, &stream, 0);
    note_frames(bench, "replacing one", &cost);

    need(bench, tuss_instance_remove(bench->scene, stream.instances, count));
    for (size_t i = count; i > 1; i--) {
        size_t other = next_random(&bench->random) % i;
        tuss_model model = stream.models[other];
        stream.models[other] = stream.models[i - 1];
        stream.models[i - 1] = model;
    }
    TIME(bench, "removing all, in no order", tuss_model_remove(bench->renderer, stream.models, count));
}

static void destroy_culler(void *culler) {
    tuss_culler_destroy(culler);
}

/* Nothing is drawn, so there is no depth, and no occlusion. */
static void time_culler(Bench *bench) {
    if (tuss_device_get_info(bench->device)->tier > 1)
        return;
    tuss_range ranges[HOST_LEVELS];
    for (uint32_t i = 0; i < HOST_LEVELS; i++)
        ranges[i] = (tuss_range){3072u >> 2 * i, .error = 0.01f * (float)(i * i)};
    tuss_range_model *shapes = allocate(bench, bench->size, sizeof *shapes);
    tuss_model *models = allocate(bench, bench->size, sizeof *models);
    const tuss_range_part part = {ranges, HOST_LEVELS};
    for (size_t i = 0; i < bench->size; i++)
        shapes[i] = (tuss_range_model){{{-1, -1, -1}, {1, 1, 1}}, .parts = &part, .part_count = 1};
    need(bench, tuss_scene_create(bench->device, &bench->scene));
    tuss_view_desc view = {bench->options.width, bench->options.height, .culling = TUSS_CULLING_FRUSTUM};
    need(bench, tuss_view_create(bench->scene, &view, &bench->view));
    tuss_culler *culler;
    need(bench, tuss_culler_create(bench->scene, NULL, &culler));
    hold(bench, destroy_culler, culler);
    TIME(bench, "adding models", tuss_culler_add_models(culler, shapes, bench->size, models));
    need(bench, tuss_instance_add(bench->scene, lay_out(bench, models), 0, bench->size, NULL));
    TIME(bench, "committing", settle(bench));
    look_down_on_grid(bench, bench->size, SPACING);
    for (int frame = 0; frame < 8; frame++) {
        need(bench, tuss_culler_early(culler, &(tuss_culler_view){bench->view}, 1));
        need(bench, tuss_culler_late(culler));
        need(bench, tuss_device_wait(bench->device));
    }
    tuss_frame_stats stats = {0};
    tuss_culler_get_stats(culler, &stats);
    note(bench, "frame: visibility", "ms", stats.visibility_ms);
    note(bench, "frame: CPU", "ms", stats.cpu_ms);
}

const Case model_cases[] = {
    {"mesh", 1000000, "triangles of one mesh", time_dense_mesh},
    {"texture", 4096 * 4096, "texels of one texture", time_texture},
    {"streaming", 50000, "models, of which few are in view", time_streaming},
    {"culler", 50000, "models of a host that draws", time_culler},
    {0},
};
