/* toon SCENE.gltf: draws a scene with the look of bands.glsl and fog.glsl, and writes toon.png. Only the ground around
 * the scene's centre has been seen. */
#include "toon_look.h"

#include <math.h>
#include <stdio.h>
#include <tussock/gltf.h>
#include <tussock/image.h>

enum { WIDTH = 640, HEIGHT = 360, MAP_SIDE = 32 };

static void print(void *stream, tuss_log_level level, const char *message) {
    (void)level;
    fprintf(stream, "%s\n", message);
}

static tuss_result spread_fog(tuss_renderer *renderer, const double center[3], float radius) {
    static uint8_t seen[MAP_SIDE][MAP_SIDE][4];
    for (int row = 0; row < MAP_SIDE; row++)
        for (int column = 0; column < MAP_SIDE; column++)
            seen[row][column][0] =
                (uint8_t)(255 * exp2(-hypot(row - MAP_SIDE / 2.0, column - MAP_SIDE / 2.0) * 4 / MAP_SIDE));
    const float rectangle[1][4] = {{(float)center[0] - radius, (float)center[2] - radius, 2 * radius, 2 * radius}};
    tuss_texture texture;
    tuss_result result = tuss_texture_create(
        renderer, &(tuss_texture_desc){seen[0][0], MAP_SIDE, MAP_SIDE, .is_data = true}, 1, &texture);
    if (result == TUSS_OK)
        result = tuss_look_set_texture(renderer, 0, texture);
    return result == TUSS_OK ? tuss_look_set_parameters(renderer, 0, rectangle, 1) : result;
}

/* Returns the scene's radius. */
static float frame_scene(const tuss_gltf *gltf, double center[3], tuss_view_desc *view) {
    tuss_gltf_info info = tuss_gltf_get_info(gltf);
    double radius = 0;
    for (int i = 0; i < 3; i++) {
        center[i] = (info.bounds_min[i] + info.bounds_max[i]) / 2;
        radius = hypot(radius, info.bounds_max[i] - center[i]);
    }
    tuss_camera_look_at(&view->camera, (double[]){center[0], center[1] + radius, center[2] + 1.2 * radius}, center);
    view->shadows.distance = 3 * (float)radius;
    return (float)radius;
}

int main(int count, char **arguments) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    tuss_host host = {.user = stderr, .log = print};
    tuss_gltf *gltf = NULL;
    if (tuss_gltf_open(&(tuss_gltf_desc){host, .path = count > 1 ? arguments[1] : "scene.glb"}, &gltf))
        return 1;
    double center[3];
    tuss_view_desc view_desc = {WIDTH, HEIGHT};
    float radius = frame_scene(gltf, center, &view_desc);

    tuss_device *device = NULL;
    tuss_scene *scene = NULL;
    tuss_renderer *renderer = NULL;
    tuss_view *view = NULL;
    int failed =
        tuss_device_create(&(tuss_device_desc){.host = host}, &device) || tuss_scene_create(device, &scene) ||
        tuss_renderer_create(scene, &(tuss_renderer_desc){.look = &toon_look, .no_tone_mapping = true}, &renderer) ||
        tuss_gltf_import(gltf, renderer) || spread_fog(renderer, center, radius) ||
        tuss_view_create(scene, &view_desc, &view) || tuss_renderer_draw(renderer, &view, 1) ||
        tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, pixels, sizeof pixels) ||
        tuss_image_save(&host, &(tuss_image){TUSS_OUTPUT_COLOR, WIDTH, HEIGHT, pixels}, "toon.png");
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_device_destroy(device);
    tuss_gltf_close(gltf);
    return failed;
}
