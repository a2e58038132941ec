/* Which plants a layer has, and how that changes at run time. */
#include "vegetation/garden.h"

static double least_gap(Plants plants) {
    double least = INFINITY;
    for (size_t i = 0; i < plants.count; i++)
        for (size_t k = 0; k < i; k++)
            least = fmin(least, hypot(plants.list[i].position[0] - plants.list[k].position[0],
                                      plants.list[i].position[1] - plants.list[k].position[1]));
    return least;
}

static void density_spacing_weights_and_scale_are_kept(void) {
    garden_on_level(100);
    const uint32_t species[] = {add_species(shape_cap(), AS_GRASS), add_species(shape_crown(8), AS_TREE)};
    tuss_layer_desc desc = {species, (float[]){1, 3}, 2, .density = 0.05f, .spacing = 2.2f, .scale = {2, 3}};
    Plants plants = find_plants(add_layer(0, desc), square_at(0, 0, 999));
    assert_near(plants.count, 2000, 100);
    assert_int_equal(tuss_scene_get_info(stage.scene).instances, plants.count);
    assert_between(least_gap(plants), 2.2, 2.3);
    size_t caps = 0;
    for (const tuss_plant *plant = plants.list; plant < plants.list + plants.count; plant++)
        if (plant->species == species[0]) {
            assert_between(plant->height, 2, 3);
            caps++;
        }
    assert_near(caps, 500, 60);

    /* The same seed in another layer gives other places. */
    assert_true(find_plants(add_layer(0, desc), square_at(0, 0, 999)).list->position[0] != plants.list->position[0]);
    uint64_t stored = tuss_vegetation_get_info(garden).stored_plants;
    assert_near(find_plants(add_layer(species[0], (tuss_layer_desc){.density = 0.7f}), square_at(0, 0, 100)).count,
                7000, 140);
    assert_int_equal(tuss_scene_get_info(stage.scene).instances, stored);
    assert_near(tuss_vegetation_get_info(garden).generated_plants, 28000, 500);
}

static void maps_patches_and_bands_choose_among_the_plants(void) {
    Land land = land_flat(65, 65, 2, 2);
    for (uint32_t i = 0; i < 65 * 65; i++)
        land.heights[i] = i % 65 > 32 ? (float)(i % 65 - 32) : 0; /* past x = 64 it rises by 27 degrees */
    *land_sample(&land, 8, 8) = NAN;
    garden_on(land_create(&land));
    uint32_t cap = add_species(shape_cap(), AS_GRASS);
    const tuss_region west = {{32, 64}, {64, 128}};
    const tuss_region east = {{96, 64}, {64, 128}};

    uint32_t level = add_layer(cap, (tuss_layer_desc){.density = 2, .slopes = {0, 0.4f}});
    assert_near(find_plants(level, west).count, 2 * 64 * 128, 300);
    assert_int_equal(find_plants(level, (tuss_region){{96.1, 64}, {64, 128}}).count, 0);
    assert_int_equal(find_plants(level, square_at(16, 16, 3.9)).count, 0); /* the hole */
    uint32_t high = add_layer(cap, (tuss_layer_desc){.density = 2, .heights = {8, 16}});
    assert_near(find_plants(high, (tuss_region){{88, 64}, {16.1, 128}}).count, 2 * 16 * 128, 150);
    assert_int_equal(find_plants(high, (tuss_region){{88, 64}, {16.1, 128}}).count,
                     find_plants(high, square_at(0, 0, 999)).count);

    static const uint8_t values[][2] = {{255, 1}, {255, 2}, {0, 3}, {0, 4}, {51, 5}, {51, 6}, {51, 7}, {51, 8}};
    uint32_t mapped = add_layer(cap, (tuss_layer_desc){.density = 2, .map = {*values, 4, 2, 2}});
    assert_near(find_plants(mapped, (tuss_region){{24, 24}, {48, 8}}).count, 2 * 48 * 8, 40);
    assert_int_equal(find_plants(mapped, square_at(110, 16, 30)).count, 0);
    assert_near(find_plants(mapped, (tuss_region){{64, 112}, {128, 32}}).count, 0.4 * 128 * 32, 120);

    uint32_t patchy = add_layer(cap, (tuss_layer_desc){.density = 2, .patch_size = 6, .patch_share = 0.25f});
    assert_near(find_plants(patchy, east).count + find_plants(patchy, west).count, 0.5 * 128 * 128, 1000);
    size_t bare = 0;
    for (int x = 2; x < 128; x += 3)
        bare += find_plants(patchy, square_at(x, 64, 3)).count == 0;
    assert_between(bare, 8, 38); /* of 42; spread evenly, one would be */
}

/* From above, each cap that the CPU finds is a square at its height over the ground, and nothing else is there. */
static void assert_caps_are_drawn(const Land *land, uint32_t layer, double density, Vector center, double eye_height) {
    enum { SIDE = 200 };
    const double pixel = 0.1;
    tuss_view_desc desc = view_of_map(SIDE, SIDE, center, pixel);
    desc.camera.position[1] = land_height(land, center.x, center.z) + eye_height;
    desc.lod_error = TUSS_LOD_FULL_DETAIL;
    desc.layer_mask = 2;
    tuss_view *view = make_view(desc);
    verify(view);
    Picture picture = take_depths_and_ids(view);
    Plants plants = find_plants(layer, square_at(center.x, center.z, SIDE * pixel - 0.01));
    assert_between(plants.count, 200 * density, 600 * density);
    for (const tuss_plant *plant = plants.list; plant < plants.list + plants.count; plant++) {
        uint32_t column = (uint32_t)((plant->position[0] - center.x) / pixel + SIDE / 2.0);
        uint32_t row = (uint32_t)((plant->position[1] - center.z) / pixel + SIDE / 2.0);
        assert_int_equal(picture.ids[pixel_at(picture, column, row)], PLANT_ID);
        Vector shown = point_shown(&desc, picture, column, row);
        assert_near(shown.y - land_height(land, shown.x, shown.z), plant->height, 0.03);
    }
    assert_near((double)count_id(picture, PLANT_ID) / 25, plants.count, 3);
}

static void sow_caps_and_look(Land land, float density, float draw_distance) {
    garden_on(land_create(&land));
    tuss_layer_desc desc = {
        .density = density, .spacing = 1, .draw_distance = draw_distance, .id = PLANT_ID, .layer_mask = 2};
    uint32_t layer = add_layer(add_species(shape_cap(), AS_GRASS), desc);
    assert_caps_are_drawn(&land, layer, density, land_point(&land, 0.49, 0.5, 0), 30);
    assert_caps_are_drawn(&land, layer, density, land_point(&land, 0.51, 0.49, 0), 55);
}

static void every_tier_and_camera_has_the_same_plants_on_the_ground(void) {
    Land land = land_rough(257, 257, 1.5, 1.25, 0.15);
    sow_caps_and_look(land, 0.1f, 200);
    set_context("far from the origin, with the heights in several pages");
    stage_restart((StageDesc){.has_small_bindings = true});
    store_doubles(vector(-9e6 + 0.3, 2000.7, 5e6 + 0.1), land.desc.origin);
    sow_caps_and_look(land, 0.1f, 200);
    set_context("so sparse and far that tiles are culled sixteen at a time");
    stage_restart((StageDesc){.has_small_bindings = true});
    sow_caps_and_look(land, 0.018f, 2000);
}

static void regions_are_cleared_and_repainted(void) {
    garden_on_level(64);
    uint32_t tree = add_species(shape_crown(8), AS_TREE);
    uint32_t trees = add_layer(tree, (tuss_layer_desc){.density = 0.1f, .layer_mask = 2});
    uint32_t grass = add_layer(add_species(shape_cap(), AS_GRASS), (tuss_layer_desc){.density = 8, .id = PLANT_ID});
    place_plant(tree, 30, -30, 0);
    place_plant(tree, 30, 30, 0);
    const tuss_region all = square_at(0, 0, 999);
    const tuss_region road = {{10, -10}, {100, 12}, (float)(PI / 4)}; /* it runs north-east */
    const tuss_region within = {{10, -10}, {99, 11}, road.heading};
    Plants before = find_plants(trees, all);
    size_t on_road = find_plants(trees, road).count;
    tuss_view *view = make_view(view_from(64, 64, vector(10, 9, -10), vector(10, 0, -10.01)));
    draw(view);
    assert_between(count_id(take_depths_and_ids(view), PLANT_ID), 2000, 4096);

    assert_ok(tuss_vegetation_clear(garden, &road));
    assert_int_equal(find_plants(trees, within).count + find_plants(grass, within).count, 0);
    Plants after = find_plants(trees, all);
    assert_near(after.count, before.count - on_road, 10);
    assert_int_equal(tuss_scene_get_info(stage.scene).instances, after.count + 1);
    verify(view);
    assert_between(count_id(take_depths_and_ids(view), PLANT_ID), 0, 300); /* in two corners */

    assert_ok(tuss_vegetation_paint(garden, grass, &all, 0.25f));
    assert_near(find_plants(grass, within).count, 2 * 99 * 11, 150);
    assert_ok(tuss_vegetation_paint(garden, trees, &(tuss_region){{0, 0}, {300, 300}, 1, true}, TUSS_UNPAINTED));
    Plants restored = find_plants(trees, all);
    assert_int_equal(restored.count, before.count);
    assert_memory_equal(restored.list, after.list, after.count * sizeof *after.list);
}

static void plants_follow_the_terrains_edits(void) {
    Land land = land_flat(33, 33, 1, 1);
    tuss_terrain *terrain = land_create(&land);
    garden_on(terrain);
    uint32_t cap = add_species(shape_cap(), AS_GRASS);
    place_plant(cap, 16, 16, 4);
    add_layer(cap, (tuss_layer_desc){.density = 4, .id = PLANT_ID + 1, .draw_distance = 900});
    tuss_view_desc desc = view_from(64, 64, vector(16, 103, 26), vector(16, 102, 16));
    tuss_view *view = make_view(desc);
    assert_int_equal(draw(view).visible_instances, 0);
    for (size_t i = 0; i < (size_t)33 * 33; i++)
        land.heights[i] = 100;
    assert_ok(tuss_terrain_edit(terrain, 0, 0, &land.desc.heights));
    verify(view);
    Picture picture = take_depths_and_ids(view);
    assert_between(count_id(picture, PLANT_ID), 4, 100);
    assert_between(count_id(picture, PLANT_ID + 1), 500, 3000);
}

#define assert_bad_layer(result, fragment, ...)                                                                      \
    assert_refused(tuss_vegetation_add_layer(garden, &(tuss_layer_desc){&tree, NULL, 1, __VA_ARGS__}, NULL), result, \
                   fragment)

static void bad_input_is_refused(void) {
    tuss_vegetation *other;
    assert_refused(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){0}, &other), TUSS_ERROR_ARGUMENT,
                   "min[0]");
    assert_refused(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){.max = {2e6, 1}}, &other),
                   TUSS_ERROR_LIMIT, "across");
    garden_on_level(4e5);
    assert_refused(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){.max = {1, 1}}, &other),
                   TUSS_ERROR_IN_USE, "already");
    tuss_mesh_desc buried =
        shape_describe(shape_moved(shape_cap(), vector(0, -2, 0), vector(1, 1, 1)), DEFAULT_MATERIAL);
    assert_refused(tuss_vegetation_add_species(garden, &(tuss_species_desc){&buried, 1}, 1, NULL), TUSS_ERROR_ARGUMENT,
                   "no triangle above");
    uint32_t tree = add_species(shape_crown(8), AS_TREE);
    assert_bad_layer(TUSS_ERROR_ARGUMENT, "density", .density = NAN);
    assert_bad_layer(TUSS_ERROR_ARGUMENT, "scale[1]", .density = 1, .scale = {2, 1});
    assert_bad_layer(TUSS_ERROR_ARGUMENT, "not all within", .density = 1, .max = {5e5, 1});
    assert_bad_layer(TUSS_ERROR_LIMIT, "would store", .density = 1);
    assert_bad_layer(TUSS_ERROR_LIMIT, "draw_distance", .density = 1, .is_generated = true, .draw_distance = 1e4f);
    const tuss_plant plants[] = {{.species = tree}, {.species = tree + 1}};
    assert_refused(tuss_vegetation_place(garden, plants, 0, 2), TUSS_ERROR_ARGUMENT, "plants[1].species");
    assert_refused(tuss_vegetation_clear(garden, &(tuss_region){0}), TUSS_ERROR_ARGUMENT, "size[0]");
    assert_refused(tuss_vegetation_paint(garden, 0, &(tuss_region){.size = {1, 1}}, 1), TUSS_ERROR_ARGUMENT,
                   "0 layers");
    assert_refused(tuss_vegetation_set_wind(garden, &(tuss_wind){{INFINITY}}), TUSS_ERROR_ARGUMENT, "velocity");
    assert_int_equal(tuss_vegetation_get_info(garden).layers + tuss_scene_get_info(stage.scene).instances, 0);
}

/* Fails allocations ever further into the call, until it gets through. */
#define FAIL_IN_TURN(call)                                              \
    for (long turn = 1;; turn += 1 + turn / 6) {                        \
        tuss_vegetation_info before = tuss_vegetation_get_info(garden); \
        if (!runs_out_at(turn, call))                                   \
            break;                                                      \
        tuss_vegetation_info after = tuss_vegetation_get_info(garden);  \
        assert_memory_equal(&before, &after, sizeof before);            \
        failures++;                                                     \
    }

static void a_call_without_memory_changes_nothing(void) {
    size_t failures = 0;
    garden = NULL;
    tuss_material material = make_material((tuss_material_desc){.alpha = TUSS_ALPHA_BLEND, .two_sided = true});
    tuss_mesh_desc mesh = shape_describe(shape_moved(shape_crown(40), vector(0, 0, 0), vector(0.1, 1, 0.1)), material);
    const uint32_t tree = 0;
    const tuss_region region = square_at(0, 0, 9);
    FAIL_IN_TURN(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){NULL, {-9, -9}, {9, 9}}, &garden));
    FAIL_IN_TURN(tuss_vegetation_add_species(garden, &(tuss_species_desc){&mesh, 1}, 1, NULL));
    FAIL_IN_TURN(tuss_vegetation_add_layer(garden, &(tuss_layer_desc){&tree, NULL, 1, .density = 1}, NULL));
    uint64_t sown = tuss_scene_get_info(stage.scene).instances;
    FAIL_IN_TURN(tuss_vegetation_clear(garden, &region));
    FAIL_IN_TURN(tuss_vegetation_paint(garden, 0, &region, 1));
    assert_int_equal(tuss_scene_get_info(stage.scene).instances, sown);
    assert_between(failures, 30, INFINITY);
    tuss_vegetation_destroy(garden);
    assert_int_equal(tuss_scene_get_info(stage.scene).models + tuss_scene_get_info(stage.scene).instances, 0);
    assert_ok(tuss_material_remove(stage.renderer, &material, 1));
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(density_spacing_weights_and_scale_are_kept),
        ONCE(maps_patches_and_bands_choose_among_the_plants),
        EACH_VARIANT(every_tier_and_camera_has_the_same_plants_on_the_ground),
        ONCE(regions_are_cleared_and_repainted),
        ONCE(plants_follow_the_terrains_edits),
        ONCE(bad_input_is_refused),
        ONCE(a_call_without_memory_changes_nothing),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
