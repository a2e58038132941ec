#include "support/annex.h"

static Stage waiting;
static tuss_view *view;

tuss_view *annex_open(const tuss_device_desc *device_desc, tuss_view_desc view_desc) {
    const tuss_renderer_desc renderer = tuss_renderer_get(stage.renderer);
    waiting = stage;
    stage = (Stage){.variant = waiting.variant, .device = waiting.device};
    if (device_desc)
        assert_ok(tuss_device_create(device_desc, &stage.device));
    assert_ok(tuss_scene_create(stage.device, &stage.scene));
    assert_ok(tuss_renderer_create(stage.scene, &renderer, &stage.renderer));
    assert_ok(tuss_view_create(stage.scene, &view_desc, &view));
    return view;
}

void annex_close(void) {
    tuss_view_destroy(view);
    tuss_renderer_destroy(stage.renderer);
    tuss_scene_destroy(stage.scene);
    if (stage.device != waiting.device)
        tuss_device_destroy(stage.device);
    stage = waiting;
}
