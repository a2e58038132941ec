/* Times edits to the instances of a glTF file: tussock-bench-edits FILE [lists] */
#include "bench.h"

#include <tussock/gltf.h>

#include <math.h>
#include <string.h>

enum { WARM_FRAMES = 30, TIMED_FRAMES = 120 };

typedef struct Bench {
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    size_t count;
    tuss_instance *instances;
    tuss_instance_desc *descs;
    tuss_instance *movers;
    tuss_transform *transforms; /* of the movers */
} Bench;

/* Means over frames. */
typedef struct Cost {
    double call_ms, cpu_ms, upload_ms, visibility_ms, gpu_ms, bytes;
    double worst_cpu_ms;
} Cost;

/* Visits every index below `count` once, in no spatial order. */
static size_t scatter(size_t index, size_t count) {
    return (size_t)(index * UINT64_C(2654435761) % count);
}

static void load(Bench *bench, const char *path, tuss_path draw_path) {
    const tuss_host host = {.user = stderr, .log = print};
    tuss_gltf *gltf;
    need(tuss_gltf_open(&(tuss_gltf_desc){host, .path = path}, &gltf));
    need(tuss_device_create(&(tuss_device_desc){.host = host}, &bench->device));
    need(tuss_scene_create(bench->device, &bench->scene));
    need(tuss_renderer_create(bench->scene, &(tuss_renderer_desc){draw_path, .plain = true}, &bench->renderer));
    bench->count = (size_t)tuss_gltf_get_info(gltf).instances;
    bench->instances = allocate(bench->count, sizeof *bench->instances);
    bench->descs = allocate(bench->count, sizeof *bench->descs);
    bench->movers = allocate(bench->count, sizeof *bench->movers);
    bench->transforms = allocate(bench->count, sizeof *bench->transforms);
    need(tuss_gltf_import_with(gltf, bench->renderer, &(tuss_gltf_import_desc){.instances = bench->instances}));
    for (size_t i = 0; i < bench->count; i++)
        need(tuss_instance_get(bench->scene, bench->instances[i], &bench->descs[i]));

    tuss_view_desc view = {1920, 1080};
    if (tuss_gltf_get_info(gltf).cameras > 0)
        need(tuss_gltf_get_camera(gltf, 0, 0, &view.camera));
    need(tuss_view_create(bench->scene, &view, &bench->view));
    tuss_gltf_close(gltf);
}

typedef struct Build {
    double add_ms, commit_ms;
} Build;

static Build build_afresh(Bench *bench) {
    need(tuss_instance_remove(bench->scene, bench->instances, bench->count));
    need(tuss_scene_commit(bench->scene));
    need(tuss_device_wait(bench->device));
    double start = now_ms();
    need(tuss_instance_add(bench->scene, bench->descs, 0, bench->count, bench->instances));
    double added = now_ms();
    need(tuss_scene_commit(bench->scene));
    return (Build){added - start, now_ms() - added};
}

/* An idle GPU lowers its clock. This also drops the figures of all earlier frames. */
static void wake_gpu(Bench *bench) {
    for (double start = now_ms(); now_ms() < start + WAKE_MS;)
        need(tuss_renderer_draw(bench->renderer, &bench->view, 1));
    need(tuss_device_wait(bench->device));
    for (tuss_frame_stats stats; tuss_renderer_take_stats(bench->renderer, &stats);)
        continue;
}

/* Each of `count` instances, at even steps through the file, drifts its own way at about 3 m/s. */
static Cost run_frames(Bench *bench, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bench->movers[i] = bench->instances[i * (bench->count / count)];
        bench->transforms[i] = bench->descs[i * (bench->count / count)].transform;
    }
    wake_gpu(bench);
    Cost cost = {0};
    for (int frame = -WARM_FRAMES; frame < TIMED_FRAMES; frame++) {
        for (size_t i = 0; i < count; i++)
            for (size_t axis = 0; axis < 3; axis++)
                bench->transforms[i].position[axis] += 0.007 * ((double)(i >> 4 * axis & 15) - 7.5);
        double start = now_ms();
        need(tuss_instance_move(bench->scene, bench->movers, bench->transforms, 0, count));
        double call_ms = now_ms() - start;
        need(tuss_renderer_draw(bench->renderer, &bench->view, 1));
        need(tuss_device_wait(bench->device));
        tuss_frame_stats stats;
        if (!tuss_renderer_take_stats(bench->renderer, &stats) || frame < 0)
            continue;
        cost.call_ms += call_ms / TIMED_FRAMES;
        cost.cpu_ms += (call_ms + stats.cpu_ms) / TIMED_FRAMES;
        cost.upload_ms += stats.stage_ms[TUSS_STAGE_UPLOAD] / TIMED_FRAMES;
        cost.visibility_ms += stats.visibility_ms / TIMED_FRAMES;
        cost.gpu_ms += stats.gpu_ms / TIMED_FRAMES;
        cost.bytes += (double)stats.uploaded_bytes / TIMED_FRAMES;
        cost.worst_cpu_ms = fmax(cost.worst_cpu_ms, call_ms + stats.cpu_ms);
    }
    return cost;
}

static void print_cost(const char *title, size_t count, Cost cost) {
    printf("%-10s%10zu%11.3f%11.3f%11.3f%11.3f%11.3f%11.3f%11.0f\n", title, count, cost.call_ms, cost.cpu_ms,
           cost.worst_cpu_ms, cost.upload_ms, cost.visibility_ms, cost.gpu_ms, cost.bytes);
}

/* Every instance takes the place of another, a twentieth of them in each frame. */
static void shuffle(Bench *bench) {
    for (size_t i = 0; i < bench->count; i++)
        bench->transforms[i] = bench->descs[scatter(i, bench->count)].transform;
    for (size_t i = 0; i < bench->count; i++)
        bench->descs[i].transform = bench->transforms[i];
    for (size_t first = 0, step = bench->count / 20 + 1; first < bench->count; first += step) {
        size_t count = bench->count - first < step ? bench->count - first : step;
        need(tuss_instance_move(bench->scene, bench->instances + first, bench->transforms + first, 0, count));
        need(tuss_renderer_draw(bench->renderer, &bench->view, 1));
    }
}

int main(int count, char **arguments) {
    if (count < 2 || count > 3 || (count == 3 && strcmp(arguments[2], "lists") != 0)) {
        (void)fprintf(stderr, "usage: %s FILE [lists]\n", arguments[0]);
        return 2;
    }
    Bench bench = {0};
    load(&bench, arguments[1], count == 3 ? TUSS_PATH_LISTS : TUSS_PATH_AUTO);
    printf("%s; times are in milliseconds a frame\n", tuss_device_get_info(bench.device)->name);
    Build build = build_afresh(&bench);
    printf("adding %zu instances: %.1f, and %.1f to commit\n\n", bench.count, build.add_ms, build.commit_ms);
    printf("%-10s%10s%11s%11s%11s%11s%11s%11s%11s\n", "", "instances", "the call", "all CPU", "worst CPU", "GPU upload",
           "visibility", "all GPU", "bytes");
    const size_t movers[] = {0, 1, 100, 10000, 100000, 1000000};
    for (size_t i = 0; i < sizeof movers / sizeof *movers && movers[i] <= bench.count; i++) {
        print_cost("moving", movers[i], run_frames(&bench, movers[i]));
        build_afresh(&bench);
    }
    shuffle(&bench);
    print_cost("shuffled", bench.count, run_frames(&bench, 0));
    build_afresh(&bench);
    print_cost("afresh", bench.count, run_frames(&bench, 0));

    tuss_view_destroy(bench.view);
    tuss_renderer_destroy(bench.renderer);
    tuss_scene_destroy(bench.scene);
    tuss_device_destroy(bench.device);
    free(bench.instances);
    free(bench.descs);
    free(bench.movers);
    free(bench.transforms);
    return EXIT_SUCCESS;
}
