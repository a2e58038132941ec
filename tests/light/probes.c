/* Light probes against closed forms, and in the scenes that trouble them. */
#include "light/trials.h"

#include <string.h>
#include <tussock/vegetation.h>

static void add_white_sky(void) {
    make_sky((tuss_sky_desc){paint_panorama(8, white_everywhere), .haze_distance = INFINITY});
}

/* Grey boxes. */
typedef struct Yard {
    tuss_model model;
    float turn[4]; /* of what is added, about the origin */
} Yard;

static void add_box(const Yard *yard, Vector low, Vector high) {
    add(yard->model, box_between(yard->turn, low, high), 1);
}

/* With level ground at y = 0. */
static Yard make_yard(double degrees) {
    Yard yard = {make_model(shape_box(1), grey_material())};
    set_rotation(yard.turn, UP, degrees * DEGREE);
    add_box(&yard, vector(-200, -0.01, -200), vector(200, 0, 200));
    return yard;
}

static void open_ground_gives_the_sky_and_its_bounce(void) {
    Yard yard = make_yard(0);
    add_white_sky();
    make_probes((tuss_probes_desc){square_around(8)});
    add_box(&yard, vector(0, 1, 0), vector(0.2, 1.2, 0.2)); /* after the bake */
    assert_near(light_at(vector(0.1, 1.2, 0.1), UP), 1, 0.02);
    assert_near(light_at(vector(0.2, 1.1, 0.1), vector(1, 0, 0)), (1 + 0.96 * GREY) / 2, 0.02);
    assert_near(light_at(vector(0.1, 1, 0.1), vector(0, -1, 0)), 0.96 * GREY, 0.02);
    assert_near(light_at(vector(50, 0, 0), UP), 1, 0.01);
}

typedef struct Room {
    double degrees, height;
    double shift; /* of the grid, along x */
    uint32_t layers;
} Room;

/* It is 8 m a side within, and its walls are 0.3 m thick. Unturned and unshifted, a plane of probes lies in one. */
static Yard bake_room(Room room) {
    stage_restart((StageDesc){0});
    Yard yard = make_yard(room.degrees);
    add_box(&yard, vector(-0.15, 0, -4.3), vector(0.15, room.height, 4.3));
    add_box(&yard, vector(-8.45, 0, -4.3), vector(-8.15, room.height, 4.3));
    add_box(&yard, vector(-8.45, 0, -4.3), vector(0.15, room.height, -4));
    add_box(&yard, vector(-8.45, 0, 4), vector(0.15, room.height, 4.3));
    add_box(&yard, vector(-8.45, room.height, -4.3), vector(0.15, room.height + 0.3, 4.3));
    add_white_sky();
    make_probes((tuss_probes_desc){
        {{room.shift - 16, 0, -16}, {room.shift + 16, 0, 16}}, .layers = room.layers, .directions = 128});
    return yard;
}

static void check_sealed_room(Room room) {
    Yard yard = bake_room(room);
    const struct {
        Vector point, normal;
        double least, most;
    } lines[] = {
        {{0.15, 2, 0}, {1, 0, 0}, 0.62, 0.8},
        {{0.4, 0, 0}, UP, 0.72, 1},
        {{-4, room.height + 0.3, 0}, UP, 0.9, 1.02},
        {{-0.15, 2, 0}, {-1, 0, 0}, 0, 0.02},
        {{-0.4, 0, 0}, UP, 0, 0.02},
        {{-4, 0, 0}, UP, 0, 0.02},
        {{-4, room.height, 0}, {0, -1, 0}, 0, 0.02},
        {{-8.15, 3, 0}, {1, 0, 0}, 0, 0.02},
        {{-8.15, room.height - 0.3, 0}, {1, 0, 0}, 0, 0.02},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        for (int step = -2; step <= 2; step++) {
            set_context("%g degrees, line %zu, step %d", room.degrees, i, step);
            Vector point = plus(lines[i].point, vector(0, 0, 1.85 * step));
            assert_between(light_at(rotate(yard.turn, point), rotate(yard.turn, lines[i].normal)), lines[i].least,
                           lines[i].most);
        }
}

static void a_sealed_room_is_dark_and_its_yard_is_not(void) {
    check_sealed_room((Room){0, 4});
    check_sealed_room((Room){33, 4});
}

static void probes_at_corners_let_no_light_in(void) {
    const Room rooms[] = {
        {12, 4},             /* one is just off the roof's corner */
        {17.08, 3.21, 0.36}, /* one is high above it */
        {15.25, 4.99, 2.33}, /* one is barely inside the roof's edge */
        {8.54, 4.86, 0.18},  /* a layer is just above the roof */
        {35.38, 5.4, 0.75},  /* a layer is just under it, and pushed out through the walls */
    };
    for (size_t i = 0; i < COUNT_OF(rooms); i++)
        check_sealed_room(rooms[i]);
}

/* The only layer is under it, and all of that has been pushed out through the walls. */
static void a_roof_is_not_taken_for_the_inside(void) {
    Yard yard = bake_room((Room){29.89, 2.75, 2.64, .layers = 1});
    assert_between(light_at(rotate(yard.turn, vector(-4, 3.05, 0)), UP), 0.7, 1.02);
    assert_between(light_at(rotate(yard.turn, vector(-4, 0, 0)), UP), 0, 0.02);
}

static void probes_are_pushed_out_of_solids(void) {
    Yard yard = make_yard(0);
    add_box(&yard, vector(-10, 0, -10), vector(0, 10, 10));
    const tuss_placed_probe homes[] = {{{-1, 3, 0}}, {{0.1, 3, 0}}, {{5, 3, 0}}, {{-5, 3, 0}}};
    tuss_probes *probes = make_probes((tuss_probes_desc){.no_grid = true, .placed = homes, .placed_count = 4});
    const double ends[] = {0.75, 0.75, 5, -5};
    for (uint32_t i = 0; i < COUNT_OF(homes); i++) {
        tuss_probe probe = probe_at(probes, i);
        assert_near(length(minus(VECTOR_OF(probe.position), vector(ends[i], 3, 0))), 0, 0.1);
        assert_int_equal(probe.is_sealed, i == 3);
    }
}

/* It runs from beside a wall, across the cells, and out of the grid. */
static void a_line_across_cells_has_no_step(void) {
    make_yard(0);
    add_wall_beside_line();
    add_white_sky();
    const tuss_placed_probe extra = {{-3, 1, 2}, 5};
    tuss_probes *probes =
        make_probes((tuss_probes_desc){{{-12, 0, -8}, {8, 0, 8}}, .layers = 2, .placed = &extra, .placed_count = 1});
    double ends[2];
    assert_line_has_no_step(NULL, probes, ends);
    assert_between(ends[0], 0.6, 0.8);
    assert_near(ends[1], 1, 0.01);
}

/* Grey, 128 m a side, and with hills so many metres high. The renderer destroys it. */
static tuss_terrain *make_terrain(double hills) {
    enum { SAMPLES = 129 };
    float *heights = scratch(SAMPLES, SAMPLES * sizeof(float));
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            heights[row * SAMPLES + column] = (float)(hills * sin(column / 9.0) * sin(row / 7.0));
    const tuss_terrain_layer grey = {.color = {GREY, GREY, GREY}};
    const tuss_terrain_desc desc = {
        {heights, TUSS_HEIGHT_FLOAT, SAMPLES, SAMPLES}, {-64, 0, -64}, .layers = &grey, .layer_count = 1};
    tuss_terrain *terrain;
    assert_ok(tuss_terrain_create(stage.renderer, &desc, &terrain));
    return terrain;
}

static void a_slope_has_no_bands(void) {
    add_white_sky();
    assert_slope_has_no_bands(make_terrain(0));
}

static void a_cliff_edge_has_no_jump(void) {
    add_white_sky();
    assert_cliff_edge_has_no_jump(make_terrain(0));
}

/* Hills with a hut, and a roof that comes after the first bake. Near a placed probe the ground map is never read, so
 * one that is too high to count turns it off. */
static Picture look_at_hills(bool has_map, tuss_probe *middle) {
    stage_restart((StageDesc){0});
    make_sky((tuss_sky_desc){paint_panorama(32, brighter_in_the_east), .haze_distance = INFINITY});
    tuss_model box = make_model(shape_box(1), grey_material());
    add(box, stretched(vector(-13, 0, -9), vector(2.5, 4, 3)), 1);
    const tuss_placed_probe high = {{0, 9000, 0}, 50};
    tuss_probes *probes = make_probes((tuss_probes_desc){square_around(24), .layers = 2, .terrain = make_terrain(2),
                                                         .placed = &high, .placed_count = !has_map});
    tuss_view *view = make_view((tuss_view_desc){96, 96});
    look_at(view, vector(0, 45, 25), vector(0, 0, 0));
    draw(view);
    tuss_instance roof = add(box, stretched(vector(11, 4, 9), vector(5, 0.1, 5)), 2);
    assert_ok(tuss_probes_bake(probes, &(tuss_world_box){{7, 0, 7}, {13, 0, 13}}));
    take_away(roof);
    *middle = probe_at(probes, tuss_probes_get_info(probes).count / 2 & ~1u);
    draw(view);
    return take_picture(view);
}

static void the_ground_map_changes_no_pixel_by_over_a_level(void) {
    tuss_probe middles[2];
    Picture exact = look_at_hills(false, &middles[0]);
    Picture mapped = look_at_hills(true, &middles[1]);
    assert_memory_equal(middles[0].sky, middles[1].sky, sizeof middles[0].sky);
    size_t changed = 0;
    for (size_t i = 0; i < exact.size; i++) {
        set_context("pixel %zu", i);
        for (int channel = 0; channel < 3; channel++)
            assert_near(mapped.colors[i][channel], exact.colors[i][channel], 1);
        changed += mapped.colors[i][1] != exact.colors[i][1];
    }
    print_message("%zu of %zu pixels changed\n", changed, exact.size);
    assert_between(changed, 20, INFINITY);
}

/* A crown of leaves 10 m wide, from 3 to 9 m up. */
static void plant_tree(void) {
    enum { LEAVES = 900 };
    Shape crown = shape_triangles(LEAVES);
    Dice dice = {5};
    for (size_t leaf = 0; leaf < LEAVES; leaf++) {
        Vector middle = times(spread_direction(leaf, LEAVES), cbrt(roll(&dice, 0, 1)));
        for (size_t corner = 0; corner < 3; corner++)
            store_floats(plus(vector(5 * middle.x, 6 + 3 * middle.y, 5 * middle.z), roll_point(&dice, 0.7)),
                         crown.positions[3 * leaf + corner]);
    }
    tuss_material leaves = make_material((tuss_material_desc){.color = {GREY, GREY, GREY, 1}, .two_sided = true});
    const tuss_mesh_desc mesh = shape_describe(crown, leaves);
    tuss_vegetation *vegetation;
    assert_ok(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){.min = {-30, -30}, .max = {30, 30}},
                                     &vegetation));
    assert_ok(tuss_vegetation_add_species(vegetation, &(tuss_species_desc){&mesh, 1}, 1, NULL));
    assert_ok(tuss_vegetation_place(vegetation, &(tuss_plant){.id = TREE_ID}, 0, 1));
}

static void a_tree_shades_a_shrub_and_leaves_no_blotch(void) {
    make_yard(0);
    add_white_sky();
    plant_tree();
    assert_tree_shades_shrub_and_has_no_blotch(NULL);
}

static void other_layers_are_not_seen(void) {
    Yard yard = make_yard(0);
    tuss_instance crown = add(yard.model, placed(vector(0, 4, 0), 3.5), 9);
    assert_ok(tuss_instance_set_traits(stage.scene, &crown, &(tuss_traits){.layers = 2}, 0, 1));
    tuss_probes *probes = make_probes((tuss_probes_desc){square_around(4), .layer_mask = 1});
    assert_int_equal(tuss_probes_get_info(probes).layers, 1);
    assert_near(matte_light(sample_at(probes, vector(0, 0, 0)).sky, 1, UP), 1, 0.001);
}

static void a_region_is_baked_again_alone(void) {
    Yard yard = make_yard(0);
    add_white_sky();
    tuss_probes *probes = make_probes((tuss_probes_desc){square_around(12)});
    assert_near(light_at(vector(-8, 0, 0), UP), 1, 0.02);
    add_box(&yard, vector(-30, 3, -30), vector(30, 3.2, 30));
    assert_ok(tuss_probes_bake(probes, &(tuss_world_box){{-13, 0, -13}, {-1, 0, 13}}));
    assert_between(light_at(vector(-8, 0, 0), UP), 0, 0.15);
    assert_near(light_at(vector(8, 0, 0), UP), 1, 0.02);
}

typedef struct Bar {
    uint64_t reports, done, total;
} Bar;

static void note_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    Bar *bar = user;
    if (strcmp(task, "baking probes") == 0) {
        assert_true(done >= bar->done && done <= total);
        *bar = (Bar){bar->reports + 1, done, total};
    }
}

static void a_bake_reports_progress(void) {
    static Bar bar;
    tuss_device_desc desc = test_device_desc();
    desc.host.user = &bar;
    desc.host.progress = note_progress;
    tuss_device *device;
    assert_ok(tuss_device_create(&desc, &device));
    stage_restart((StageDesc){.device = device});
    add_flagged(make_model(shape_box(1), grey_material()), stretched(vector(0, 0, 0), vector(3, 0.01, 3)), 1,
                TUSS_INSTANCE_NO_CAST_SHADOW);
    assert_true(probe_at(make_probes((tuss_probes_desc){0}), 0).exists);
    stage_restart((StageDesc){0});
    tuss_device_destroy(device);
    assert_true(bar.reports > 3 && bar.done == bar.total);
}

/* With small bindings, the grid is cut into tiles. */
static void tiles_and_distance_change_nothing(void) {
    double lights[2];
    for (int i = 0; i < 2; i++) {
        stage_restart((StageDesc){.has_small_bindings = i == 1});
        Vector far = vector(i * 1e7, i * 1e3, 0);
        tuss_model box = make_model(shape_box(1), grey_material());
        add(box, stretched(far, vector(34, 0.1, 34)), 1);
        add(box, stretched(plus(far, vector(-5, 0, 0)), vector(2, 9, 20)), 2);
        tuss_probes *probes = make_probes((tuss_probes_desc){.layers = 1, .directions = 32});
        assert_int_equal(tuss_probes_get_info(probes).count, 18 * 18);
        lights[i] = light_at(plus(far, vector(0, 0.1, 0)), UP);
    }
    assert_near(lights[1], lights[0], 0.02);
}

static void bad_settings_are_refused(void) {
    const tuss_placed_probe lost = {{NAN}};
    const struct {
        tuss_probes_desc desc;
        const char *complaint;
    } cases[] = {{{{{1, 0, 0}}}, "box.min[0]"},
                 {{.spacing = -1}, "spacing"},
                 {{.height = NAN}, "height"},
                 {{.layers = 999}, "layers"},
                 {{.directions = 3}, "directions"},
                 {{.placed_count = 1}, "placed"},
                 {{.placed = &lost, .placed_count = 1}, "position"}};
    tuss_probes *probes;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(tuss_probes_create(stage.renderer, &cases[i].desc, &probes), TUSS_ERROR_ARGUMENT,
                       cases[i].complaint);
    assert_refused(tuss_probes_create(stage.renderer, &(tuss_probes_desc){square_around(1e6)}, &probes),
                   TUSS_ERROR_LIMIT, "limit");
    assert_ok(tuss_probes_create(stage.renderer, NULL, &probes)); /* an empty scene */
    assert_false(probe_at(probes, 0).exists);
    assert_refused(tuss_probes_get(probes, 1, &(tuss_probe){0}), TUSS_ERROR_ARGUMENT, "index");
    assert_refused(tuss_probes_create(stage.renderer, NULL, &probes), TUSS_ERROR_IN_USE, "already");
}

static void allocations_may_fail(void) {
    make_yard(0);
    const tuss_placed_probe extra = {{0, 1, 0}};
    const tuss_probes_desc desc = {square_around(1), .placed = &extra, .placed_count = 1, .directions = 16};
    tuss_probes_destroy(make_probes(desc));
    tuss_probes *probes = NULL;
    long turn = 1;
    for (; runs_out_at(turn, tuss_probes_create(stage.renderer, &desc, &probes)); turn += 1 + turn / 12)
        assert_true(!probes && !tuss_renderer_get_probes(stage.renderer));
    assert_between(turn, 50, INFINITY);
    assert_near(matte_light(probe_at(probes, 1).sky, 1, UP), 1, 0.01);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(open_ground_gives_the_sky_and_its_bounce),
        EACH_VARIANT(a_sealed_room_is_dark_and_its_yard_is_not),
        ONCE(probes_at_corners_let_no_light_in),
        EACH_VARIANT(a_roof_is_not_taken_for_the_inside),
        ONCE(probes_are_pushed_out_of_solids),
        ONCE(a_line_across_cells_has_no_step),
        ONCE(a_slope_has_no_bands),
        ONCE(a_cliff_edge_has_no_jump),
        EACH_VARIANT(the_ground_map_changes_no_pixel_by_over_a_level),
        EACH_VARIANT(a_tree_shades_a_shrub_and_leaves_no_blotch),
        ONCE(other_layers_are_not_seen),
        ONCE(a_region_is_baked_again_alone),
        ONCE(a_bake_reports_progress),
        ONCE(tiles_and_distance_change_nothing),
        ONCE(bad_settings_are_refused),
        ONCE(allocations_may_fail),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
