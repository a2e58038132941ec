/* The tool's demos, along their flights. */
#include "bench.h"

#include <demos/demos.h>

typedef struct Flight {
    const Demo *demo;
    DemoTally tally;
    uint32_t frame;
} Flight;

static double fly(Bench *bench, void *context) {
    Flight *flight = context;
    double seconds = flight->frame++ / 60.0;
    tuss_camera camera = demo_camera(flight->demo, 0, seconds);
    need(bench, tuss_view_set_camera(bench->view, &camera));
    need(bench, tuss_scene_set_time(bench->scene, seconds));
    if (flight->tally.state)
        need(bench, flight->demo->move(flight->tally.state, seconds));
    return 0;
}

static void time_demo(Bench *bench) {
    Flight flight = {demo_find(bench->name, strlen(bench->name))};
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    uint32_t count = (uint32_t)fmin((double)bench->size, flight.demo->count_limit);
    double start = now_ms();
    tuss_result result =
        demo_build(flight.demo, count, (DemoSettings){0}, &bench->host, bench->renderer, &flight.tally);
    hold(bench, free, flight.tally.state);
    need(bench, result);
    need(bench, settle(bench));
    note(bench, "generating and loading", "ms", now_ms() - start);
    fly(bench, &flight);
    time_frames(bench, fly, &flight);
}

const Case demo_cases[] = {
    {"meadow", 20000, "birches, among grass", time_demo},
    {"town", 4000, "houses", time_demo},
    {"debris", 1000000, "instances", time_demo},
    {"metropolis", 2000000, "instances", time_demo},
    {"crags", 50000, "rocks", time_demo},
    {"battle", 1000, "soldiers", time_demo},
    {0},
};
