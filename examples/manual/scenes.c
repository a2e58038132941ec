#include "manual/manual.h"

#include <tussock/vulkan.h>

typedef struct Unit {
    float health;
    tuss_transform transform;
} Unit;

static void move(tuss_scene *scene, const tuss_instance *ids, const Unit *units, size_t unit_count) {
    tuss_instance_move(scene, ids, &units[0].transform, sizeof units[0], unit_count);
}

static VkBuffer drive(tuss_device *device, tuss_scene *scene, const tuss_instance *ids, size_t count) {
    VkBuffer handle = VK_NULL_HANDLE;
    tuss_buffer *buffer;
    tuss_scene_reserve_transforms(scene, count, &buffer);
    tuss_instance_drive(scene, ids, count, 0, NULL);
    tuss_vulkan_get_buffer(device, buffer, &handle); /* or tuss_gles_get_buffer */
    return handle;
}

static tuss_hit pick_at(const Stage *stage, uint32_t mouse_x, uint32_t mouse_y) {
    tuss_renderer *renderer = stage->renderer;
    tuss_view *view = stage->view;
    tuss_pick pick;
    tuss_hit hit = {0};
    size_t count;
    bool is_ready = false;
    tuss_result result = tuss_pick_request(renderer, view, (tuss_rect){mouse_x, mouse_y}, &pick);
    while (result == TUSS_OK && !is_ready) {
        tuss_renderer_draw(renderer, &view, 1);
        result = tuss_pick_take(renderer, pick, &hit, 1, &count, &is_ready);
    }
    return hit;
}

bool show_scenes(const Stage *stage) {
    tuss_instance id = add_and_draw(stage, &(tuss_model_desc){&triangle, 1});
    move(stage->scene, &id, &(Unit){.transform.position = {0, 0, -1}}, 1);
    tuss_hit hit = pick_at(stage, 16, 16);
    bool has_vulkan = tuss_device_get_info(stage->device)->tier <= 1;
    return hit.id == 1 && hit.depth > 3.9f && (!has_vulkan || drive(stage->device, stage->scene, &id, 1));
}
