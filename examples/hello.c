#include <stdio.h>
#include <tussock/gltf.h>
#include <tussock/image.h>

static void print(void *stream, tuss_log_level level, const char *message) {
    fprintf(stream, "%s: %s\n", level == TUSS_LOG_ERROR ? "error" : "note", message);
}

int main(int count, char **arguments) {
    static uint8_t pixels[720][1280][4];
    tuss_host host = {.user = stderr, .log = print};
    tuss_gltf *gltf = NULL;
    tuss_device *device = NULL;
    tuss_scene *scene = NULL;
    tuss_renderer *renderer = NULL;
    tuss_view *view = NULL;
    int failed = tuss_gltf_open(&(tuss_gltf_desc){host, .path = count > 1 ? arguments[1] : "scene.glb"}, &gltf) ||
                 tuss_device_create(&(tuss_device_desc){.host = host}, &device) || tuss_scene_create(device, &scene) ||
                 tuss_renderer_create(scene, NULL, &renderer) || tuss_gltf_import(gltf, renderer) ||
                 tuss_view_create(scene, &(tuss_view_desc){1280, 720, .camera.position = {0, 1, 5}}, &view) ||
                 tuss_renderer_draw(renderer, &view, 1) ||
                 tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, pixels, sizeof pixels) ||
                 tuss_image_save(&host, &(tuss_image){TUSS_OUTPUT_COLOR, 1280, 720, pixels}, "hello.png");
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_scene_destroy(scene);
    tuss_device_destroy(device);
    tuss_gltf_close(gltf);
    return failed;
}
