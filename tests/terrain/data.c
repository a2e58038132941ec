/* A terrain on the CPU: its queries, its quadtree, its edits, and what it refuses. */
#include "support/oracle.h"
#include "terrain/land.h"
#include "terrain/terrain.h"

static Land roll_land(Dice *dice) {
    uint32_t width = roll_chance(dice, 0.3) ? 129 : 2 + roll_below(dice, 280);
    uint32_t height = 2 + roll_below(dice, 280);
    double spacing = roll_magnitude(dice, 0.5, 3);
    Land land = land_rough(width, height, spacing, spacing * roll(dice, 0.5, 2), 0.6);
    for (uint32_t holes = roll_below(dice, 2) * width * height / 100; holes > 0; holes--)
        land.heights[roll_below(dice, (size_t)width * height)] = NAN;
    if (roll_chance(dice, 0.5))
        land_as_integers(&land, roll_chance(dice, 0.5) ? TUSS_HEIGHT_INT16 : TUSS_HEIGHT_UINT16, 1.0 / 32, -500);
    store_doubles(roll_point(dice, 1e7), land.desc.origin);
    return land;
}

static Vector roll_place(Dice *dice, const Land *land, double above) {
    double across = roll(dice, -0.1, 1.1);
    Vector place = land_point(land, across, roll(dice, -0.1, 1.1), 0);
    place.y = land->desc.origin[1] + above;
    return place;
}

static bool is_over(const Land *land, Vector point) {
    Vector low = land_point(land, 0, 0, 0);
    Vector high = land_point(land, 1, 1, 0);
    return point.x >= low.x && point.x <= high.x && point.z >= low.z && point.z <= high.z;
}

static void heights_and_normals_are_those_of_the_triangles(void) {
    Dice dice = {1};
    for (int i = 0; i < 8; i++) {
        Land land = roll_land(&dice);
        tuss_terrain *terrain = land_create(&land);
        for (int j = 0; j < 500; j++) {
            set_context("land %d, point %d", i, j);
            Vector point = j < 2 ? land_point(&land, j, j, 0) : roll_place(&dice, &land, 0);
            double height = is_over(&land, point) ? land_height(&land, point.x, point.z) : NAN;
            tuss_ground ground;
            double y;
            assert_int_equal(tuss_terrain_get_ground(terrain, point.x, point.z, &ground), !isnan(height));
            assert_int_equal(tuss_terrain_desc_get_height(&land.desc, point.x, point.z, &y), !isnan(height));
            if (isnan(height))
                continue;
            assert_near(ground.position[1], height, 1e-4);
            assert_near(y, height, 1e-4);
            const double step = 1e-5;
            Vector normal = vector(height - land_height(&land, point.x + step, point.z), step,
                                   height - land_height(&land, point.x, point.z + step));
            assert_between(j < 2 ? 0 : degrees_between(VECTOR_OF(ground.normal), normal), 0, 0.1);
        }
        tuss_terrain_destroy(terrain);
    }
}

/* Embree's distance, or infinity. */
static double reference_distance(const Oracle *oracle, Vector start, Vector direction) {
    start = minus(start, VECTOR_OF(oracle->view.camera.position));
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {.ray = {(float)start.x, (float)start.y, (float)start.z, 0, (float)direction.x,
                                      (float)direction.y, (float)direction.z, .tfar = INFINITY, .mask = UINT32_MAX}};
    rtcIntersect1(oracle->scene, &context, &query);
    return query.ray.tfar;
}

static void rays_meet_what_embree_meets(void) {
    Dice dice = {2};
    size_t hits = 0;
    size_t disagreements = 0;
    for (int i = 0; i < 6; i++) {
        Land land = roll_land(&dice);
        tuss_terrain *terrain = land_create(&land);
        Oracle oracle = {{{land_shape(&land), placed(VECTOR_OF(land.desc.origin), 1), LAND_ID}}, 1};
        memcpy(oracle.view.camera.position, land.desc.origin, sizeof land.desc.origin);
        build_scene(&oracle);
        for (int j = 0; j < 500; j++) {
            Vector start = roll_place(&dice, &land, j % 3 == 0 ? 0 : 100);
            Vector direction = minus(roll_place(&dice, &land, 0), start);
            direction = j % 10 == 1 ? vector(0, -3, 0) : j % 10 == 3 ? vector(0, 0, 2) : direction;
            double expected = reference_distance(&oracle, start, unit(direction));
            const double from[3] = {start.x, start.y, start.z};
            const double along[3] = {direction.x, direction.y, direction.z};
            tuss_ground ground = {.distance = INFINITY};
            bool has_hit = tuss_terrain_cast_ray(terrain, from, along, INFINITY, &ground);
            disagreements += ground.distance != expected && !(fabs(ground.distance - expected) < 0.01);
            if (!has_hit)
                continue;
            hits++;
            assert_near(ground.position[1], land_height(&land, ground.position[0], ground.position[2]), 1e-4);
            assert_false(tuss_terrain_cast_ray(terrain, from, along, 0.999 * ground.distance, &ground));
        }
        rtcReleaseScene(oracle.scene);
        tuss_terrain_destroy(terrain);
    }
    assert_between(hits, 1500, 2900);
    assert_between(disagreements, 0, 2); /* Embree has only floats */
}

static void rays_through_samples_and_edges_do_not_slip_through(void) {
    Land land = land_rough(70, 70, 1, 1, 0.1);
    tuss_terrain *terrain = land_create(&land);
    tuss_ground ground;
    for (int row = 0; row < 139; row++)
        for (int column = 0; column < 139; column++) {
            const double from[3] = {column / 2.0 - 3, land_height(&land, column / 2.0, row / 2.0) + 9, row / 2.0 + 3};
            assert_true(tuss_terrain_cast_ray(terrain, from, (const double[]){1, -3, -1}, 100, &ground));
            assert_near(ground.distance, 3 * sqrt(11), 1e-6);
        }
    assert_false(tuss_terrain_cast_ray(terrain, (const double[]){5, 9, 5}, (const double[]){0, 0, 0}, 100, &ground));
    assert_false(tuss_terrain_cast_ray(terrain, (const double[]){NAN, 9, 5}, (const double[]){0, -1, 0}, 100, &ground));
    assert_false(tuss_terrain_get_ground(terrain, NAN, 1e300, &ground));
}

/* The farthest that any sample under a node is from the node's triangles. */
static double measure_error(const Land *land, PatchPlace place, const PatchNode *node) {
    uint32_t step = 1u << place.level;
    double error = 0;
    for (uint32_t row = place.z * 32 * step; row <= (place.z + 1) * 32 * step && row < land->height; row++)
        for (uint32_t column = place.x * 32 * step; column <= (place.x + 1) * 32 * step && column < land->width;
             column++) {
            uint32_t left = MIN(column, land->width - 2) / step * step;
            uint32_t top = MIN(row, land->height - 2) / step * step;
            uint32_t right = MIN(left + step, land->width - 1);
            uint32_t bottom = MIN(top + step, land->height - 1);
            float corners[] = {*land_sample(land, left, top), *land_sample(land, right, top),
                               *land_sample(land, left, bottom), *land_sample(land, right, bottom)};
            Land cell = {{.spacing = {right - left, bottom - top}}, 2, 2, corners};
            double height = *land_sample(land, column, row);
            assert_between(height, node->low, node->high);
            error = fmax(error, fabs(height - land_height(&cell, column - left, row - top)));
        }
    return error;
}

static void errors_are_measured_and_close(void) {
    Land land = land_rough(700, 530, 1, 1, 0.5);
    tuss_terrain *terrain = land_create(&land);
    for (uint32_t level = 0; level <= terrain->tree.top_level; level++)
        for (uint32_t z = 0; z < tree_rows(terrain->tree, level); z++)
            for (uint32_t x = 0; x < tree_columns(terrain->tree, level); x++) {
                set_context("level %u, node %u, %u", level, x, z);
                const PatchNode *node = terrain_node(terrain, (PatchPlace){level, x, z});
                double error = measure_error(&land, (PatchPlace){level, x, z}, node);
                assert_between(node->error, error - 1e-4, level <= MEASURED_LEVELS ? error + 1e-4 : 1.3 * error);
            }
}

static void edit_at_random(Dice *dice, const Land *land, tuss_terrain *terrain) {
    uint32_t width = 1 + roll_below(dice, MIN(land->width, 40));
    uint32_t height = 1 + roll_below(dice, MIN(land->height, 40));
    uint32_t column = roll_chance(dice, 0.3) ? land->width - width : roll_below(dice, land->width - width + 1);
    uint32_t row = roll_below(dice, land->height - height + 1);
    row = roll_chance(dice, 0.5) ? row / 32 * 32 : row;
    for (uint32_t z = row; z < row + height; z++)
        for (uint32_t x = column; x < column + width; x++)
            *land_sample(land, x, z) = (float)roll_below(dice, 4000) / 32;
    assert_ok(tuss_terrain_edit(terrain, column, row,
                                &(tuss_heights){land_sample(land, column, row), TUSS_HEIGHT_FLOAT, width, height,
                                                land->width * sizeof(float)}));
}

static void edits_leave_what_a_fresh_terrain_has(void) {
    Dice dice = {3};
    for (int i = 0; i < 6; i++) {
        set_context("land %d", i);
        Land land = land_rough(257 + 60 * (uint32_t)i, 300, 1, 1, 0.5);
        land.desc.patch_cells = i < 4 ? 32 : 64;
        if (i % 2)
            land_as_integers(&land, TUSS_HEIGHT_UINT16, 1.0 / 32, -500);
        tuss_terrain *edited = land_create(&land);
        for (int edit = 0; edit < 12; edit++)
            edit_at_random(&dice, &land, edited);
        if (i % 2)
            land_as_integers(&land, TUSS_HEIGHT_UINT16, 1.0 / 32, -500);
        tuss_terrain *fresh = land_create(&land);
        const Heights *heights = &fresh->heights;
        assert_memory_equal(edited->heights.words, heights->words,
                            heights->levels[heights->field.level_count - 1].first_word * sizeof(uint32_t));
        for (size_t at = 0; at < fresh->nodes.count; at++) {
            PatchNode node = ((const PatchNode *)edited->nodes.records)[at];
            node.model = ((const PatchNode *)fresh->nodes.records)[at].model;
            assert_memory_equal(&node, (const PatchNode *)fresh->nodes.records + at, sizeof node);
        }
        tuss_terrain_destroy(edited);
        tuss_terrain_destroy(fresh);
    }
}

static void holes_make_no_spikes(void) {
    Land land = land_flat(150, 100, 1, 1);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 0; column < land.width; column++)
            *land_sample(&land, column, row) = row >= 40 && row < 70 && column > 20 ? NAN : 900 + 0.1f * (float)column;
    land_as_integers(&land, TUSS_HEIGHT_INT16, 0.1, 0);
    tuss_terrain *terrain = land_create(&land);
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    assert_near(info.bounds_min[1], 900, 0.01);
    assert_near(info.bounds_max[1], 914.9, 0.01);
    for (int column = 30; column < 149; column++) {
        tuss_ground ground;
        assert_true(tuss_terrain_get_ground(terrain, column, 38.9, &ground));
        assert_between(degrees_between(VECTOR_OF(ground.smooth_normal), vector(-0.1, 1, 0)), 0, 5);
    }

    for (size_t at = 0; at < (size_t)land.width * land.height; at++)
        land.heights[at] = NAN;
    land.desc.heights = (tuss_heights){land.heights, TUSS_HEIGHT_FLOAT, land.width, land.height};
    assert_true(tuss_terrain_get_info(land_create(&land)).bounds_max[1] == 0);
}

static void a_sample_takes_under_three_bytes(void) {
    tuss_terrain_desc desc = {{SCRATCH(uint16_t, 1025 * 2049), TUSS_HEIGHT_UINT16, 1025, 2049}};
    uint64_t before = tuss_device_get_memory(stage.device).models;
    tuss_terrain *terrain;
    assert_ok(tuss_terrain_create(stage.renderer, &desc, &terrain));
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    /* The last column and row take whole tiles, which count for less in a larger terrain. */
    assert_between((double)info.gpu_bytes / (1040 * 2064), 2, 3);
    assert_between(tuss_device_get_memory(stage.device).models - before, (double)info.gpu_bytes,
                   (double)info.gpu_bytes + 1e5);
    assert_true(info.id == 1 && info.levels == 7 && info.patch_cells == 32 && info.bounds_max[2] == 2048);
}

#define assert_desc_refused(change, result, fragment)                                           \
    do {                                                                                        \
        tuss_terrain_desc desc = land.desc;                                                     \
        tuss_terrain_layer layers[TUSS_TERRAIN_LAYER_LIMIT + 1] = {0};                          \
        desc.layers = layers;                                                                   \
        desc.layer_count = 2;                                                                   \
        change;                                                                                 \
        assert_refused(tuss_terrain_create(stage.renderer, &desc, &terrain), result, fragment); \
    } while (0)

static void bad_descriptors_are_refused(void) {
    static const uint8_t pixel[4] = {0};
    const tuss_terrain_image image = {pixel, 1, 1};
    Land land = land_flat(40, 40, 1, 1);
    tuss_terrain *terrain = NULL;
    assert_desc_refused(desc.heights.values = NULL, TUSS_ERROR_ARGUMENT, "values");
    assert_desc_refused(desc.heights.width = 1, TUSS_ERROR_ARGUMENT, "2 x 2");
    assert_desc_refused(desc.heights.width = 300000, TUSS_ERROR_LIMIT, "300000");
    assert_desc_refused(desc.heights.width = desc.heights.height = 50000, TUSS_ERROR_LIMIT, "in all");
    assert_desc_refused(desc.heights.row_stride = 40, TUSS_ERROR_ARGUMENT, "row_stride");
    assert_desc_refused(desc.heights.scale = -1, TUSS_ERROR_ARGUMENT, "scale");
    assert_desc_refused(desc.spacing[1] = NAN, TUSS_ERROR_ARGUMENT, "spacing");
    assert_desc_refused(desc.origin[0] = TUSS_WORLD_LIMIT, TUSS_ERROR_ARGUMENT, "far edge");
    assert_desc_refused(desc.patch_cells = 48, TUSS_ERROR_ARGUMENT, "patch_cells is 48");
    assert_desc_refused(desc.error_factor = -1, TUSS_ERROR_ARGUMENT, "error_factor");
    assert_desc_refused(desc.layer_count = COUNT_OF(layers), TUSS_ERROR_LIMIT, "9 layers");
    assert_desc_refused(layers[1].heights.min = 5, TUSS_ERROR_ARGUMENT, "layers[1].heights");
    assert_desc_refused(layers[1].channel = TUSS_CHANNEL_RED, TUSS_ERROR_ARGUMENT, "layers[1].channel");
    assert_desc_refused(layers[1].texture.generation = 3, TUSS_ERROR_STALE_ID, "layers[1].texture");
    assert_desc_refused(desc.splat = image, TUSS_ERROR_ARGUMENT, "no layer has a channel");
    assert_desc_refused(desc.splat = desc.photograph = image, TUSS_ERROR_UNSUPPORTED, "both");
    assert_desc_refused((desc.photograph = image, desc.photograph.max[0] = 9), TUSS_ERROR_ARGUMENT, "along z");
    assert_desc_refused(for (desc.layer_count = 0; desc.layer_count < 5;) layers[desc.layer_count++].texture =
                            make_texture((tuss_texture_desc){pixel, 1, 1}),
                        TUSS_ERROR_LIMIT, "5 textures");
    assert_desc_refused(land.heights[77] = -3.4e38f, TUSS_ERROR_LIMIT, "mark samples without data");
    assert_null(terrain);
    assert_int_equal(tuss_scene_get_info(stage.scene).models, 0);
}

static void a_bad_edit_changes_nothing(void) {
    Land land = land_flat(40, 40, 1, 1);
    land_as_integers(&land, TUSS_HEIGHT_UINT16, 0.01, 0);
    tuss_terrain *terrain = land_create(&land);
    const tuss_heights edit = {(const float[]){5, 700}, TUSS_HEIGHT_FLOAT, 2, 1};
    assert_refused(tuss_terrain_edit(terrain, 39, 0, &edit), TUSS_ERROR_ARGUMENT, "reach past");
    assert_refused(tuss_terrain_edit(terrain, UINT32_MAX, 0, &edit), TUSS_ERROR_ARGUMENT, "reach past");
    assert_refused(tuss_terrain_edit(terrain, 3, 4, &edit), TUSS_ERROR_LIMIT, "sample (4, 4) is 700 m high");
    assert_refused(tuss_terrain_edit(terrain, 3, 4, NULL), TUSS_ERROR_ARGUMENT, "NULL");
    assert_true(tuss_terrain_get_info(terrain).bounds_max[1] == 0);
}

static void each_allocation_may_fail(void) {
    static const uint8_t pixel[4] = {0};
    Land land = land_rough(40, 70, 1, 1, 0.3);
    *land_sample(&land, 9, 9) = NAN;
    land.desc.photograph = (tuss_terrain_image){pixel, 1, 1};
    tuss_terrain *terrain = NULL;
    long turn = 1;
    for (; runs_out_at(turn, tuss_terrain_create(stage.renderer, &land.desc, &terrain)); turn++) {
        set_context("allocation %ld", turn);
        assert_true(!terrain && tuss_scene_get_info(stage.scene).models == 0);
        stage_restart((StageDesc){0});
    }
    assert_int_equal(tuss_scene_get_info(stage.scene).models, 4);
    assert_between(turn, 30, INFINITY);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(heights_and_normals_are_those_of_the_triangles),
        ONCE(rays_meet_what_embree_meets),
        ONCE(rays_through_samples_and_edges_do_not_slip_through),
        ONCE(errors_are_measured_and_close),
        ONCE(edits_leave_what_a_fresh_terrain_has),
        ONCE(holes_make_no_spikes),
        ONCE(a_sample_takes_under_three_bytes),
        ONCE(bad_descriptors_are_refused),
        ONCE(a_bad_edit_changes_nothing),
        ONCE(each_allocation_may_fail),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
