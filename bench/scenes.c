/* Many instances of few models, laid out in awkward ways. */
#include "bench.h"

enum { SPACING = 3 };

static void time_instances(Bench *bench, const tuss_instance_desc *descs) {
    TIME(bench, "adding", tuss_instance_add(bench->scene, descs, 0, bench->size, NULL));
    TIME(bench, "committing", settle(bench));
    time_frames(bench, NULL, NULL);
}

static void time_swarm(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    time_instances(bench, make_swarm(bench, bench->size));
}

static void time_shadows(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){0});
    time_instances(bench, make_swarm(bench, bench->size));
}

/* Boxes at the origin, each turned its own way. */
static tuss_instance_desc *make_boxes(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    tuss_instance_desc *descs = allocate(bench, bench->size, sizeof *descs);
    tuss_model box = make_box(bench);
    for (size_t i = 0; i < bench->size; i++) {
        descs[i].model = box;
        for (int axis = 0; axis < 4; axis++)
            descs[i].transform.rotation[axis] = (float)uniform(bench, -1, 1);
    }
    return descs;
}

static void time_point(Bench *bench) {
    tuss_instance_desc *descs = make_boxes(bench);
    look_at(bench, (const double[]){0, 0, 200}, (const double[3]){0}, 0);
    time_instances(bench, descs);
}

static void time_open(Bench *bench) {
    tuss_instance_desc *descs = make_boxes(bench);
    for (size_t i = 0; i < bench->size; i++)
        place_on_grid(i, bench->size, SPACING, descs[i].transform.position);
    look_down_on_grid(bench, bench->size, SPACING);
    time_instances(bench, descs);
}

/* Each power of ten has as many. A box lies 200 to 1,000 times its width from the eye, so all are a few pixels wide. */
static void time_sizes(Bench *bench) {
    tuss_instance_desc *descs = make_boxes(bench);
    for (size_t i = 0; i < bench->size; i++) {
        tuss_transform *transform = &descs[i].transform;
        double width = pow(10, uniform(bench, -3, 4));
        double distance = width * uniform(bench, 200, 1000);
        double up = uniform(bench, -1, 1);
        double around = uniform(bench, 0, 2 * PI);
        const double direction[3] = {sqrt(1 - up * up) * cos(around), up, sqrt(1 - up * up) * sin(around)};
        for (int axis = 0; axis < 3; axis++) {
            transform->position[axis] = distance * direction[axis];
            transform->scale[axis] = (float)width / 2;
        }
    }
    time_instances(bench, descs);
}

const Case scene_cases[] = {
    {"swarm", 10000000, "instances, mostly out of view", time_swarm},
    {"shadows", 1000000, "instances, with all defaults", time_shadows},
    {"point", 1000000, "instances at one point", time_point},
    {"open", 1000000, "instances, none hidden", time_open},
    {"sizes", 1000000, "instances from 1 mm to 10 km", time_sizes},
    {0},
};
