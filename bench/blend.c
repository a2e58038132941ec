/* Times a cloud of blended quads of 16 materials at 1920 x 1080: tussock-bench-blend [TIER] */
#include "bench.h"

#include <math.h>
#include <string.h>

enum { MATERIALS = 16, TEXTURE_SIDE = 64, WARM_FRAMES = 5, TIMED_FRAMES = 30 };

/* A soft disc. */
static tuss_texture make_puff(tuss_renderer *renderer) {
    uint8_t pixels[TEXTURE_SIDE][TEXTURE_SIDE][4];
    for (int y = 0; y < TEXTURE_SIDE; y++)
        for (int x = 0; x < TEXTURE_SIDE; x++) {
            double radius = hypot(2 * x + 1 - TEXTURE_SIDE, 2 * y + 1 - TEXTURE_SIDE) / TEXTURE_SIDE;
            memset(pixels[y][x], 255, 3);
            pixels[y][x][3] = (uint8_t)(255 * fmax(1 - radius, 0));
        }
    tuss_texture texture;
    need(tuss_texture_create(renderer, &(tuss_texture_desc){pixels[0][0], TEXTURE_SIDE, TEXTURE_SIDE}, 1, &texture));
    return texture;
}

static void make_models(tuss_renderer *renderer, tuss_model models[MATERIALS]) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < MATERIALS; i++) {
        float share = (float)i / MATERIALS;
        const tuss_material_desc material = {
            {share, 0.5f, 1 - share, 0.8f}, .alpha = TUSS_ALPHA_BLEND, .maps[TUSS_MAP_COLOR] = {make_puff(renderer)}};
        tuss_mesh_desc mesh = {4, {positions}, .uvs[0] = {uvs}, .indices = indices, .index_count = 6};
        need(tuss_material_create(renderer, &material, &mesh.material));
        need(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &models[i]));
    }
}

/* All are in view, from 10 to 100 m away, and `pixels` a side. */
static void add_quads(tuss_scene *scene, const tuss_model models[MATERIALS], size_t count, double pixels) {
    const double slope = tan(3.14159265 / 6);
    tuss_instance_desc *descs = allocate(count, sizeof *descs);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        double shares[3];
        for (int axis = 0; axis < 3; axis++)
            shares[axis] = 2.0 * next_random(&state) / UINT32_MAX - 1;
        double depth = 55 + 45 * shares[2];
        float scale = (float)(depth * slope * pixels / 1080);
        descs[i] = (tuss_instance_desc){
            {{shares[0] * depth * slope * 16 / 9, shares[1] * depth * slope, -depth}, .scale = {scale, scale, scale}},
            models[i % MATERIALS]};
    }
    need(tuss_instance_add(scene, descs, 0, count, NULL));
    free(descs);
}

static tuss_frame_stats draw(tuss_device *device, tuss_renderer *renderer, tuss_view *view) {
    tuss_frame_stats stats = {0};
    need(tuss_renderer_draw(renderer, &view, 1));
    need(tuss_device_wait(device));
    tuss_renderer_take_stats(renderer, &stats);
    return stats;
}

static void time_cloud(tuss_device *device, tuss_path path, size_t count, double pixels, double wake_ms) {
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_model models[MATERIALS];
    need(tuss_scene_create(device, &scene));
    need(tuss_renderer_create(scene, &(tuss_renderer_desc){path, .plain = true}, &renderer));
    need(tuss_view_create(scene, &(tuss_view_desc){1920, 1080}, &view));
    make_models(renderer, models);
    add_quads(scene, models, count, pixels);
    for (int frame = 0; frame < WARM_FRAMES; frame++)
        draw(device, renderer, view);
    for (double start = now_ms(); now_ms() < start + wake_ms;)
        draw(device, renderer, view);

    double sums[4] = {0};
    for (int frame = 0; frame < TIMED_FRAMES; frame++) {
        tuss_frame_stats stats = draw(device, renderer, view);
        const double times[] = {stats.stage_ms[TUSS_STAGE_SORT], stats.stage_ms[TUSS_STAGE_BLEND], stats.gpu_ms,
                                stats.cpu_ms};
        for (int i = 0; i < 4; i++)
            sums[i] += times[i] / TIMED_FRAMES;
    }
    (void)printf("%-9s %8zu %7.0f %9.3f %9.3f %9.3f %9.3f\n", path == TUSS_PATH_LISTS ? "lists" : "clusters", count,
                 pixels, sums[0], sums[1], sums[2], sums[3]);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
}

int main(int count, char **arguments) {
    tuss_device *device = open_device(count > 1 ? arguments[1] : NULL);
    (void)printf("%-9s %8s %7s %9s %9s %9s %9s\n", "path", "quads", "pixels", "sort ms", "blend ms", "GPU ms",
                 "CPU ms");
    tuss_path last = tuss_device_get_info(device)->has_clusters ? TUSS_PATH_CLUSTERS : TUSS_PATH_LISTS;
    for (tuss_path path = TUSS_PATH_LISTS; path <= last; path++) {
        time_cloud(device, path, 100, 8, WAKE_MS);
        time_cloud(device, path, 100000, 1, 0);
        time_cloud(device, path, 100000, 8, 0);
    }
    tuss_device_destroy(device);
    return EXIT_SUCCESS;
}
