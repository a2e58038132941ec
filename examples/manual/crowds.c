#include "manual/manual.h"

#include <tussock/gltf.h>

static tuss_crowd *march(const tuss_gltf *gltf, const tuss_gltf_figure_desc *desc, tuss_renderer *renderer,
                         double seconds, const tuss_place *places) {
    tuss_scene *scene = tuss_renderer_get_scene(renderer);
    tuss_figure *figure;
    tuss_crowd *crowd;
    tuss_gltf_create_figure(gltf, renderer, desc, &figure);
    tuss_crowd_create(&(tuss_crowd_desc){figure, .count = 1000}, &crowd);

    tuss_crowd_dress(crowd, 7, &(tuss_outfit){.team = {0.8f, 0.1f, 0.1f}}, 0, 1);
    tuss_crowd_play(crowd, 7, &(tuss_play){.clip = 0, .phase = 0.5f, .blend = 0.2f}, 0, 1);

    /* On each frame: */
    tuss_scene_set_time(scene, seconds);
    tuss_crowd_move(crowd, 0, places, 0, 1000);
    return crowd;
}

bool show_crowds(const Stage *stage) {
    static tuss_place places[1000];
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        places[i].position[2] = -10 - (float)i;
    tuss_gltf *gltf;
    if (tuss_gltf_open(&(tuss_gltf_desc){.host = stage->host, .path = "scene.gltf"}, &gltf) != TUSS_OK)
        return false;
    tuss_crowd *crowd = march(gltf, NULL, stage->renderer, 0.5, places);
    tuss_gltf_close(gltf);
    return crowd && tuss_renderer_draw(stage->renderer, &stage->view, 1) == TUSS_OK;
}
