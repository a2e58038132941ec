#include "demos/demos.h"

#include "demos/workshop.h"

#include <string.h>

const Demo *const demos[] = {&demo_town,   &demo_debris, &demo_metropolis, &demo_crags, &demo_mountains,
                             &demo_meadow, &demo_battle, &demo_valley,     NULL};

const Demo *demo_find(const char *name, size_t length) {
    for (const Demo *const *demo = demos; *demo; demo++)
        if (strlen((*demo)->name) == length && strncmp((*demo)->name, name, length) == 0)
            return *demo;
    return NULL;
}

tuss_result demo_build(const Demo *demo, uint32_t count, DemoSettings settings, const tuss_host *host,
                       tuss_renderer *renderer, DemoTally *tally) {
    Workshop workshop = workshop_open(host, renderer);
    workshop.settings = settings;
    demo->build(&workshop, count);
    workshop_close(&workshop);
    *tally = workshop.tally;
    return workshop.result;
}

tuss_camera demo_camera(const Demo *demo, uint32_t index, double seconds) {
    DemoCamera path = demo->cameras[index];
    double along = fmin(fmax(seconds / demo->duration, 0), 1);
    DemoPose *poses = path.poses;
    for (uint32_t count = path.pose_count; count > 1; count--)
        for (uint32_t i = 0; i + 1 < count; i++)
            for (int axis = 0; axis < 3; axis++) {
                poses[i].eye[axis] += (poses[i + 1].eye[axis] - poses[i].eye[axis]) * along;
                poses[i].target[axis] += (poses[i + 1].target[axis] - poses[i].target[axis]) * along;
            }
    tuss_camera camera = {.vertical_fov = glm_rad(path.fov_degrees), .near_plane = 0.1f, .far_plane = path.far_plane};
    tuss_camera_look_at(&camera, poses->eye, poses->target);
    return camera;
}
