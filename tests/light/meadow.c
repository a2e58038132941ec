/* The trials of the sky and the probes, in a small demo:meadow. */
#include "light/trials.h"
#include "support/demos.h"

#include <tussock/vegetation.h>

enum { BIRCHES = 10, WEEPING_BIRCH = 1 };

/* The views look all around. One alone grows brighter as the sun, or its glow, comes into it. */
static void try_a_day(tuss_sky *sky) {
    assert_day_has_no_dip_and_no_cast(sky);
    tuss_view *views[4];
    for (int i = 0; i < 4; i++) {
        views[i] = make_view((tuss_view_desc){14, 8, .no_history = true});
        look_at(views[i], vector(0, 1.6, 0), vector(sin(i * PI / 2), 1.6, cos(i * PI / 2)));
    }
    assert_picture_of_day_has_no_dip(sky, views, COUNT_OF(views));
}

static void try_its_own_probes(const tuss_terrain *terrain) {
    tuss_probes *probes = tuss_renderer_get_probes(stage.renderer);
    tuss_instance wall = add_wall_beside_line();
    assert_ok(tuss_probes_bake(probes, NULL));
    double ends[2];
    assert_line_has_no_step(terrain, probes, ends);
    assert_between(ends[0] / ends[1], 0.5, 0.9);
    take_away(wall);
    tuss_probes_destroy(probes);
}

static void try_a_birch(const tuss_terrain *terrain) {
    tuss_vegetation *vegetation = tuss_renderer_get_vegetation(stage.renderer);
    assert_ok(tuss_vegetation_place(vegetation, &(tuss_plant){{0, 0}, WEEPING_BIRCH, 12, .id = TREE_ID}, 0, 1));
    assert_tree_shades_shrub_and_has_no_blotch(terrain);
    assert_ok(tuss_vegetation_clear(vegetation, &(tuss_region){.size = {1, 1}}));
}

/* Its plants take long to make, so one meadow serves all. */
static void the_meadow_passes_every_trial(void) {
    tuss_terrain *terrain = borrow_meadow(&watched_host, stage.renderer, BIRCHES);
    assert_non_null(terrain);
    size_t birches;
    assert_ok(tuss_vegetation_find(tuss_renderer_get_vegetation(stage.renderer), 0, &(tuss_region){.size = {999, 999}},
                                   NULL, 0, &birches));
    assert_between(birches, BIRCHES, 3 * BIRCHES);

    tuss_sky *sky = tuss_renderer_get_sky(stage.renderer);
    try_a_day(sky);
    assert_ok(tuss_sky_set(sky, &(tuss_sky_desc){paint_panorama(8, white_everywhere), .haze_distance = INFINITY}));
    try_its_own_probes(terrain);
    try_a_birch(terrain);
    assert_slope_has_no_bands(terrain);
    assert_cliff_edge_has_no_jump(terrain);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {EACH_VARIANT(the_meadow_passes_every_trial)};
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
