/* manual: runs the code of every page. It reads scene.gltf, which needs an animation, in the current folder. */
#include "manual/manual.h"

#include <stdatomic.h>
#include <stdio.h>

static bool (*const pages[])(const Stage *) = {
    show_crowds, show_files_in_memory, show_gltf, show_lod, show_scenes, show_terrain, show_transparency, show_views,
};

const tuss_mesh_desc triangle = {.vertex_count = 3, .positions = {(const float[]){-1, -1, -3, 1, -1, -3, 0, 1, -3}}};

static void count_errors(void *errors, tuss_log_level level, const char *message) {
    *(atomic_int *)errors += level == TUSS_LOG_ERROR;
    fprintf(stderr, "%s\n", message);
}

tuss_instance add_and_draw(const Stage *stage, const tuss_model_desc *model) {
    tuss_instance_desc desc = {0};
    tuss_instance instance = {0};
    tuss_model_create(stage->renderer, model, 1, &desc.model);
    tuss_instance_add(stage->scene, &desc, 0, 1, &instance);
    tuss_renderer_draw(stage->renderer, &stage->view, 1);
    return instance;
}

static bool run(Stage stage, bool (*page)(const Stage *)) {
    tuss_renderer_desc desc = {.path = TUSS_PATH_LISTS, .plain = true, .data_outputs = true};
    bool is_shown = tuss_scene_create(stage.device, &stage.scene) == TUSS_OK &&
                    tuss_renderer_create(stage.scene, &desc, &stage.renderer) == TUSS_OK &&
                    tuss_view_create(stage.scene, &(tuss_view_desc){32, 32}, &stage.view) == TUSS_OK && page(&stage);
    tuss_view_destroy(stage.view);
    tuss_renderer_destroy(stage.renderer);
    tuss_scene_destroy(stage.scene);
    return is_shown;
}

int main(void) {
    atomic_int errors = 0;
    Stage stage = {.host = {.user = &errors, .log = count_errors}};
    tuss_device_create(&(tuss_device_desc){.host = stage.host}, &stage.device);
    for (size_t i = 0; i < sizeof pages / sizeof *pages && errors == 0; i++)
        if (!run(stage, pages[i]))
            count_errors(&errors, TUSS_LOG_ERROR, "a page did not do what it says");
    tuss_device_destroy(stage.device);
    return errors > 0;
}
