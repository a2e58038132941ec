/* Times what a terrain costs the CPU, on a heightmap that is mirrored and repeated: tussock-bench-terrain HEIGHTMAP
 * SIDE
 */
#include "tiling.h"

enum { QUERIES = 1000000, RAYS = 100000, EDITS = 50 };

/* Evenly spread points of the unit square, in no spatial order. */
static double spread(size_t index, int axis) {
    double value = (double)index * (axis == 0 ? 0.7548776662466927 : 0.5698402909980532);
    return value - floor(value);
}

static void time_queries(const tuss_terrain *terrain) {
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    tuss_ground ground;
    double start = now_ms();
    for (size_t i = 0; i < QUERIES; i++)
        tuss_terrain_get_ground(terrain, spread(i, 0) * info.bounds_max[0], spread(i, 1) * info.bounds_max[2], &ground);
    printf("a height with its normals: %.2f us\n", 1e3 * (now_ms() - start) / QUERIES);

    size_t hits = 0;
    start = now_ms();
    for (size_t i = 0; i < RAYS; i++) {
        const double origin[3] = {spread(i, 0) * info.bounds_max[0], info.bounds_max[1],
                                  spread(i, 1) * info.bounds_max[2]};
        hits += tuss_terrain_cast_ray(terrain, origin, (const double[]){cos((double)i), -0.1, sin((double)i)}, INFINITY,
                                      &ground);
    }
    printf("a ray that falls by 1 in 10: %.2f us, and %.0f%% hit\n", 1e3 * (now_ms() - start) / RAYS,
           100.0 * (double)hits / RAYS);
}

static void time_edits(tuss_renderer *renderer, tuss_terrain *terrain, tuss_heights heights, uint32_t side) {
    uint32_t room = heights.width - side;
    heights.row_stride = heights.width * sizeof(uint16_t);
    heights.width = heights.height = side;
    double milliseconds = 0;
    double bytes = 0;
    for (size_t i = 0; i < EDITS; i++) {
        double start = now_ms();
        need(tuss_terrain_edit(terrain, (uint32_t)(spread(i, 0) * room), (uint32_t)(spread(i, 1) * room), &heights));
        need(tuss_renderer_draw(renderer, NULL, 0));
        milliseconds += (now_ms() - start) / EDITS;
        for (tuss_frame_stats stats; tuss_renderer_take_stats(renderer, &stats);)
            bytes = fmax(bytes, (double)stats.uploaded_bytes);
    }
    printf("an edit of %u x %u, with its upload: %.3f ms, and at most %.0f bytes\n", side, side, milliseconds, bytes);
}

int main(int count, char **arguments) {
    uint32_t side = count == 3 ? side_from(arguments[2]) : 0;
    if (side == 0) {
        (void)fprintf(stderr, "usage: %s HEIGHTMAP SIDE\n", arguments[0]);
        return 2;
    }
    const tuss_host host = {.user = stderr, .log = print};
    tuss_terrain_desc desc = tile_heightmap(&host, arguments[1], side);
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_terrain *terrain;
    need(tuss_device_create(&(tuss_device_desc){.host = host}, &device));
    need(tuss_scene_create(device, &scene));
    need(tuss_renderer_create(scene, &(tuss_renderer_desc){.plain = true}, &renderer));
    double start = now_ms();
    need(tuss_terrain_create(renderer, &desc, &terrain));
    need(tuss_device_wait(device));
    printf("creating and uploading: %.0f ms, and %.3f bytes of GPU memory a sample\n", now_ms() - start,
           (double)tuss_terrain_get_info(terrain).gpu_bytes / side / side);

    time_queries(terrain);
    for (uint32_t edit = 1; edit <= 1024 && edit <= side; edit *= 32)
        time_edits(renderer, terrain, desc.heights, edit);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_device_destroy(device);
    free((void *)desc.heights.values);
    return EXIT_SUCCESS;
}
