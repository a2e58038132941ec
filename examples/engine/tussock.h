#ifndef ENGINE_TUSSOCK_H
#define ENGINE_TUSSOCK_H

#include "engine/engine.h"

#include <tussock/vulkan.h>

typedef struct Tussock {
    tuss_vulkan_desc lent;
    tuss_device *device;
    tuss_scene *scene;
    tuss_culler *culler;
    tuss_culler_view camera;
} Tussock;

void tussock_start(Tussock *t, Engine *engine);
void tussock_draw(Tussock *t, Engine *engine);
void tussock_stop(Tussock *t);

#endif
