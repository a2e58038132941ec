/* A case's scene, and the timing of its frames. */
#include "bench.h"

#include <tussock/image.h>

/* A GPU that idles for about three seconds lowers its clock, and needs a second of work to raise it. Frames that are
 * light, or far apart, may count as idling, so only that second is trusted. */
enum { DOZE_MS = 2000, WAKE_MS = 1000 };

enum { WARM_FRAMES = 3, PATIENCE_MS = 100 };

static void *load_cached(void *user, const tuss_host *host, const uint8_t key[16], size_t *size) {
    const Bench *bench = user;
    tuss_cache cache = tuss_disk_cache_get(bench->cache);
    return bench->ignores_cache ? NULL : cache.load(cache.user, host, key, size);
}

static void store_cached(void *user, const uint8_t key[16], const void *data, size_t size) {
    tuss_cache cache = tuss_disk_cache_get(((const Bench *)user)->cache);
    cache.store(cache.user, key, data, size);
}

void open_stage(Bench *bench, tuss_renderer_desc desc) {
    close_stage(bench);
    desc.path = bench->device_desc.forces_tier ? TUSS_PATH_LISTS : TUSS_PATH_CLUSTERS;
    desc.cache = (tuss_cache){bench, load_cached, store_cached};
    desc.plain &= !bench->options.is_full;
    need(bench, tuss_scene_create(bench->device, &bench->scene));
    need(bench, tuss_renderer_create(bench->scene, &desc, &bench->renderer));
    tuss_view_desc view = {bench->options.width, bench->options.height};
    need(bench, tuss_view_create(bench->scene, &view, &bench->view));
}

void close_stage(Bench *bench) {
    tuss_view_destroy(bench->view);
    tuss_renderer_destroy(bench->renderer);
    tuss_scene_destroy(bench->scene);
    bench->view = NULL;
    bench->renderer = NULL;
    bench->scene = NULL;
    bench->ignores_cache = false;
}

void look_at(Bench *bench, const double eye[3], const double target[3], float far_plane) {
    tuss_camera camera = {.far_plane = far_plane};
    tuss_camera_look_at(&camera, eye, target);
    need(bench, tuss_view_set_camera(bench->view, &camera));
}

tuss_result settle(Bench *bench) {
    need(bench, tuss_scene_commit(bench->scene));
    return tuss_device_wait(bench->device);
}

tuss_frame_stats draw_frame(Bench *bench) {
    need(bench, tuss_renderer_draw(bench->renderer, &bench->view, 1));
    need(bench, tuss_device_wait(bench->device));
    tuss_frame_stats stats = {0};
    while (tuss_renderer_take_stats(bench->renderer, &stats))
        continue;
    return stats;
}

static void raise_clock(Bench *bench) {
    if (now_ms() < bench->woken_ms + DOZE_MS || tuss_device_get_info(bench->device)->is_software)
        return;
    bench->woken_ms = now_ms() + WAKE_MS;
    while (now_ms() < bench->woken_ms)
        need(bench, tuss_renderer_draw(bench->renderer, &bench->view, 1));
}

static void warm_up(Bench *bench, Step *step, void *context) {
    raise_clock(bench);
    double end = now_ms() + PATIENCE_MS;
    for (int frame = 0; frame < WARM_FRAMES && now_ms() < end; frame++) {
        if (step)
            step(bench, context);
        draw_frame(bench);
    }
}

Cost measure_frames(Bench *bench, Step *step, void *context, uint32_t least_frames) {
    warm_up(bench, step, context);
    Cost cost = {0};
    uint32_t frames = bench->options.frames ? bench->options.frames : 120;
    least_frames = bench->options.frames ? frames : least_frames;
    double end = now_ms() + PATIENCE_MS;
    for (uint32_t count = 1; count <= frames && (count <= least_frames || count == 1 || now_ms() < end); count++) {
        double step_ms = step ? step(bench, context) : 0;
        cost.last = draw_frame(bench);
        cost.gpu_ms += (cost.last.gpu_ms - cost.gpu_ms) / count;
        cost.cpu_ms += (step_ms + cost.last.cpu_ms - cost.cpu_ms) / count;
        cost.worst_cpu_ms = fmax(cost.worst_cpu_ms, step_ms + cost.last.cpu_ms);
        cost.step_ms += (step_ms - cost.step_ms) / count;
        cost.visibility_ms += (cost.last.visibility_ms - cost.visibility_ms) / count;
        cost.uploaded_bytes += ((double)cost.last.uploaded_bytes - cost.uploaded_bytes) / count;
        for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
            cost.stage_ms[stage] += (cost.last.stage_ms[stage] - cost.stage_ms[stage]) / count;
    }
    return cost;
}

void note_frames(Bench *bench, const char *name, const Cost *cost) {
    note(bench, format("%s: GPU", name).text, "ms", cost->gpu_ms);
    note(bench, format("%s: CPU", name).text, "ms", cost->cpu_ms);
    if (!bench->options.has_details)
        return;
    note(bench, format("%s: visibility", name).text, "ms", cost->visibility_ms);
    for (tuss_stage stage = 0; stage < TUSS_STAGE_COUNT; stage++)
        if (cost->stage_ms[stage] > 0)
            note(bench, format("%s: %s stage", name, tuss_stage_name(stage)).text, "ms", cost->stage_ms[stage]);
    note(bench, format("%s: draw calls", name).text, "", cost->last.draw_calls);
    note(bench, format("%s: instances drawn", name).text, "", (double)cost->last.visible_instances);
    note(bench, format("%s: triangles", name).text, "", (double)cost->last.triangles);
    note(bench, format("%s: lists", name).text, "MB", (double)tuss_device_get_memory(bench->device).lists / 1e6);
}

static void save_picture(Bench *bench) {
    tuss_view_desc view = tuss_view_get(bench->view);
    size_t size = tuss_output_pixel_size(TUSS_OUTPUT_COLOR) * view.width * view.height;
    void *pixels = allocate(bench, size, 1);
    need(bench, tuss_renderer_read(bench->renderer, bench->view, TUSS_OUTPUT_COLOR, pixels, size));
    need(bench, tuss_image_save(&bench->host, &(tuss_image){TUSS_OUTPUT_COLOR, view.width, view.height, pixels},
                                path_for(bench, format("-%s.png", bench->target).text).text));
}

void time_frames(Bench *bench, Step *step, void *context) {
    double start = now_ms();
    draw_frame(bench);
    note(bench, "first frame", "ms", now_ms() - start);
    Cost cost = measure_frames(bench, step, context, 0);
    note_frames(bench, "frame", &cost);
    if (bench->options.has_pictures)
        save_picture(bench);
}
