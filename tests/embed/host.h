/* A Vulkan host that lends its device, and draws boxes with shaders of its own. */
#ifndef TESTS_EMBED_HOST_H
#define TESTS_EMBED_HOST_H

#include "support/harness.h"
#include "support/shapes.h"

#include "app/app.h"

#include <tussock/tussock.h>
#include <tussock/vulkan.h>

enum { WIDTH = 61, HEIGHT = 47, BOX_INDICES = 36, FIRST_BOX_VERTEX = 5 };

typedef struct Host {
    App app;
    tuss_vulkan_desc lent;
    tuss_device *device;
    tuss_scene *scene;

    Buffer vertices, indices; /* shape_box(1), after FIRST_BOX_VERTEX others */
    Framebuffer framebuffer;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    tuss_target *target;
} Host;

extern Host host;

typedef uint8_t Pixels[HEIGHT][WIDTH][4];

/* For a group of tests. The VkDevice lasts, since a software driver compiles slowly. */
int host_start(void **state);
int host_stop(void **state);

/* Each test borrows the device afresh. `disabled` has capabilities to do without. */
void host_lend(bool with_queue, uint32_t disabled);
void host_give_back(void);
int host_take_back(void **state); /* as a teardown */

/* Replaces the images, the target and the pipeline. Returns false if the device lacks the depth format. */
bool host_use(Framebuffer framebuffer);
tuss_vulkan_target_desc host_describe_target(void);

void host_begin_frame(void);
void host_end_frame(void);

typedef struct Lens {
    float view_from_world[16], clip_from_view[16];
    tuss_camera camera;
} Lens;

/* It looks down -Z, or if left-handed down its own +Z, in the conventions of the framebuffer. */
Lens host_lens(Vector eye, bool is_left_handed);

/* Begins a pass. A fragment's colour is the bytes of its instance's id, its part's material and its user value. */
void host_begin_drawing(const Lens *lens, bool clears);

#endif
