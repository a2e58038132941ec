/* The sky's update, and baking and using probes among hills and houses. */
#include "bench.h"

enum { SQUARE_METRES_A_HOUSE = 500, DIRECTIONS = 1024 };

/* An update is the difference between frames in which the sun moves, and frames in which it stands. */
static void time_sky(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){.no_shadows = true});
    need(bench, tuss_view_set(bench->view, &(tuss_view_desc){8, 8}));
    tuss_sky *sky;
    TIME(bench, "creating an atmosphere", tuss_sky_create(bench->renderer, NULL, &sky));
    draw_frame(bench);
    Cost still = measure_frames(bench, NULL, NULL, 0);
    need(bench, tuss_sky_set_time(sky, (tuss_sky_time){18.7, 1e-4}));
    Cost moving = measure_frames(bench, NULL, NULL, 0);
    note(bench, "an update: GPU", "ms", moving.gpu_ms - still.gpu_ms);
    note(bench, "an update: CPU", "ms", moving.cpu_ms - still.cpu_ms);

    uint32_t height = (uint32_t)ceil(sqrt((double)bench->size / 2));
    size_t count = 6 * (size_t)height * height;
    float *pixels = allocate(bench, count, sizeof *pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (float)uniform(bench, 0, 2);
    TIME(bench, "setting a panorama", tuss_sky_set(sky, &(tuss_sky_desc){{pixels, 2 * height, height}}));
}

static tuss_terrain *add_village(Bench *bench, uint32_t side) {
    float *heights = allocate(bench, (size_t)side * side, sizeof *heights);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            heights[(size_t)row * side + column] = hill_height(column, row);
    tuss_terrain *terrain;
    need(bench, tuss_terrain_create(bench->renderer, &(tuss_terrain_desc){{heights, TUSS_HEIGHT_FLOAT, side, side}},
                                    &terrain));
    tuss_model box = make_box(bench);
    for (size_t i = 0; i < bench->size / SQUARE_METRES_A_HOUSE; i++) {
        double x = uniform(bench, 0, side);
        double z = uniform(bench, 0, side);
        float turn = (float)uniform(bench, 0, 1);
        tuss_instance_desc house = {{{x, hill_height(x, z), z}, {0, turn, 0, 1}, {4, 6 + 4 * turn, 6}}, box};
        need(bench, tuss_instance_add(bench->scene, &house, 0, 1, NULL));
    }
    look_at(bench, (const double[]){side / 2.0, 60, 0.9 * side}, (const double[]){side / 2.0, 0, 0.9 * side - 120}, 0);
    return terrain;
}

static void time_probes(Bench *bench) {
    open_stage(bench, (tuss_renderer_desc){.no_shadows = true});
    tuss_probes_desc desc = {.terrain = add_village(bench, (uint32_t)sqrt((double)bench->size) + 1),
                             .directions = DIRECTIONS};
    need(bench, tuss_sky_create(bench->renderer, NULL, &(tuss_sky *){NULL}));
    draw_frame(bench);
    double without_ms = measure_frames(bench, NULL, NULL, 0).gpu_ms;
    note(bench, "a frame without probes: GPU", "ms", without_ms);
    for (desc.layers = 1; desc.layers <= 3; desc.layers += 2) {
        const char *name = desc.layers == 1 ? "one layer" : "three layers";
        tuss_probes *probes;
        TIME(bench, format("%s: baking", name).text, tuss_probes_create(bench->renderer, &desc, &probes));
        note(bench, format("%s: probes", name).text, "", tuss_probes_get_info(probes).count);
        draw_frame(bench);
        note(bench, format("%s: lighting", name).text, "ms", measure_frames(bench, NULL, NULL, 0).gpu_ms - without_ms);
        tuss_probes_destroy(probes);
    }
}

const Case light_cases[] = {
    {"sky", 4096 * 2048, "pixels of a panorama", time_sky},
    {"probes", 1000000, "square metres", time_probes},
    {0},
};
