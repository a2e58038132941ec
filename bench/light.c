/* Times the sky's update, and baking and using a square kilometre of probes: tussock-bench-light [TIER] */
#include "bench.h"

#include <math.h>

enum { FRAMES = 30, SAMPLES = 1001, HOUSES = 2000, DIRECTIONS = 1024 };

typedef struct Times {
    double gpu_ms, cpu_ms;
} Times;

static Times time_frames(tuss_device *device, tuss_renderer *renderer, tuss_view *view, double wake_ms) {
    for (double start = now_ms(); now_ms() < start + wake_ms;)
        need(tuss_renderer_draw(renderer, &view, 1));
    Times times = {0};
    tuss_frame_stats stats;
    for (int frame = -FRAMES / 10; frame < FRAMES; frame++) {
        need(tuss_renderer_draw(renderer, &view, 1));
        need(tuss_device_wait(device));
        while (tuss_renderer_take_stats(renderer, &stats))
            if (frame >= 0)
                times = (Times){times.gpu_ms + stats.gpu_ms / FRAMES, times.cpu_ms + stats.cpu_ms / FRAMES};
    }
    return times;
}

static float height_at(double x, double z) {
    return (float)(25 * sin(x / 110) * cos(z / 170) + 3 * sin(x / 17 + z / 23) + 0.3 * sin(x / 2) * sin(z / 3));
}

static tuss_terrain *add_terrain(tuss_renderer *renderer) {
    float *heights = allocate((size_t)SAMPLES * SAMPLES, sizeof *heights);
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            heights[row * SAMPLES + column] = height_at(column, row);
    tuss_terrain *terrain;
    need(tuss_terrain_create(renderer, &(tuss_terrain_desc){{heights, TUSS_HEIGHT_FLOAT, SAMPLES, SAMPLES}}, &terrain));
    free(heights);
    return terrain;
}

static void add_houses(tuss_renderer *renderer) {
    static const float corners[][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                       {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 2, 6, 3,
                                       3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    const tuss_mesh_desc mesh = {.positions = {corners[0]}, .vertex_count = 8, .indices = indices, .index_count = 30};
    tuss_model model;
    need(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &model));
    uint64_t state = 1;
    for (int i = 0; i < HOUSES; i++) {
        double x = next_random(&state) % 1000;
        double z = next_random(&state) % 1000;
        float turn = (float)(next_random(&state) % 100) / 100;
        tuss_instance_desc house = {{{x, height_at(x, z), z}, {0, turn, 0, 1}, {4, 6 + 4 * turn, 6}}, model};
        need(tuss_instance_add(tuss_renderer_get_scene(renderer), &house, 0, 1, NULL));
    }
}

/* The difference between frames in which the sun moves, and frames in which it stands. */
static void time_sky(tuss_device *device, tuss_renderer *renderer, tuss_view *view, tuss_sky *sky) {
    Times still = time_frames(device, renderer, view, WAKE_MS);
    need(tuss_sky_set_time(sky, (tuss_sky_time){18.7, 1e-4}));
    Times moving = time_frames(device, renderer, view, 0);
    (void)printf("  a sky update: %.3f ms on the GPU, %.3f ms on the CPU\n", moving.gpu_ms - still.gpu_ms,
                 moving.cpu_ms - still.cpu_ms);
    need(tuss_sky_set_time(sky, (tuss_sky_time){15}));
}

static void time_probes(tuss_device *device, tuss_renderer *renderer, tuss_view *view, const tuss_terrain *terrain) {
    time_frames(device, renderer, view, WAKE_MS);
    for (uint32_t layers = 1; layers <= 3; layers += 2) {
        tuss_probes *probes;
        double start = now_ms();
        need(tuss_probes_create(
            renderer, &(tuss_probes_desc){.layers = layers, .terrain = terrain, .directions = DIRECTIONS}, &probes));
        double first = now_ms();
        need(tuss_probes_bake(probes, NULL));
        double second = now_ms();
        (void)printf("  %u probes: baked in %.0f ms, and again in %.0f ms\n", tuss_probes_get_info(probes).count,
                     first - start, second - first);
        time_frames(device, renderer, view, 0); /* this compiles shaders */
        double with = time_frames(device, renderer, view, WAKE_MS / 3.0).gpu_ms;
        tuss_probes_destroy(probes);
        (void)printf("    a frame takes %.3f ms, and %.3f ms without them\n", with,
                     time_frames(device, renderer, view, 0).gpu_ms);
    }
}

static void time_path(tuss_device *device, tuss_path path) {
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_sky *sky;
    (void)puts(path == TUSS_PATH_LISTS ? "lists" : "clusters");
    need(tuss_scene_create(device, &scene));
    need(tuss_renderer_create(scene, &(tuss_renderer_desc){path, .no_shadows = true}, &renderer));
    need(tuss_view_create(scene, &(tuss_view_desc){8, 8}, &view));
    need(tuss_sky_create(renderer, NULL, &sky));
    time_sky(device, renderer, view, sky);

    tuss_view_desc wide = {1920, 1080};
    tuss_camera_look_at(&wide.camera, (const double[]){500, 60, 900}, (const double[]){500, 0, 780});
    need(tuss_view_set(view, &wide));
    tuss_terrain *terrain = add_terrain(renderer);
    add_houses(renderer);
    if (tuss_device_get_info(device)->tier < 3)
        time_probes(device, renderer, view, terrain);
    tuss_terrain_destroy(terrain);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
}

int main(int count, char **arguments) {
    tuss_device *device = open_device(count > 1 ? arguments[1] : NULL);
    time_path(device, tuss_device_get_info(device)->has_clusters ? TUSS_PATH_CLUSTERS : TUSS_PATH_LISTS);
    tuss_device_destroy(device);
    return EXIT_SUCCESS;
}
