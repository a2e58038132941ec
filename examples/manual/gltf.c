#include "manual/manual.h"

#include <tussock/gltf.h>

static void import(tuss_host host, tuss_renderer *renderer) {
    tuss_gltf *gltf;
    if (tuss_gltf_open(&(tuss_gltf_desc){.host = host, .path = "scene.gltf"}, &gltf) == TUSS_OK) {
        tuss_gltf_import(gltf, renderer);
        tuss_gltf_close(gltf);
    }
}

static void play(const tuss_gltf *gltf, tuss_renderer *renderer, double seconds) {
    tuss_gltf_player *player;
    tuss_gltf_import_with(gltf, renderer, &(tuss_gltf_import_desc){.player = &player});
    tuss_gltf_pose(player, 0, seconds); /* on each frame */
    tuss_gltf_player_destroy(player);   /* before tuss_gltf_close */
}

static void take_sun(const tuss_gltf *gltf, tuss_renderer *renderer, double seconds) {
    tuss_lighting lighting = tuss_renderer_get_lighting(renderer);
    if (tuss_gltf_get_sun(gltf, seconds, &lighting))
        tuss_renderer_set_lighting(renderer, &lighting);
}

bool show_gltf(const Stage *stage) {
    import(stage->host, stage->renderer);
    tuss_gltf *gltf;
    if (tuss_gltf_open(&(tuss_gltf_desc){.host = stage->host, .path = "scene.gltf"}, &gltf) != TUSS_OK)
        return false;
    tuss_gltf_info info = tuss_gltf_get_info(gltf);
    play(gltf, stage->renderer, 0.5);
    take_sun(gltf, stage->renderer, 0.5);
    tuss_gltf_close(gltf);
    return tuss_scene_get_info(stage->scene).instances == 2 * info.instances;
}
