/* The surface that a terrain draws: its error, its seams, its morph, and what is culled of it. */
#include "support/oracle.h"
#include "terrain/land.h"
#include "terrain/terrain.h"

#include <tussock/heightmap.h>

#include <stdlib.h>

/* The most that a pixel is above or below the heights, in pixels at its distance. */
static double worst_error(const Land *land, const tuss_view_desc *desc, Picture picture) {
    Window window = window_of(desc);
    double worst = 0;
    for (uint32_t row = 0; row < picture.height; row++)
        for (uint32_t column = 0; column < picture.width; column++) {
            if (picture.ids[pixel_at(picture, column, row)] == 0)
                continue;
            Vector point = point_shown(desc, picture, column, row);
            double away = window.is_perspective ? length(minus(point, VECTOR_OF(desc->camera.position))) : 1;
            double pixel = away * 2 * window.top / picture.height;
            worst = fmax(worst, fabs(point.y - land_height(land, point.x, point.z)) / pixel);
        }
    return worst;
}

/* Snapping vertices adds a little. */
#define ROUNDING_PIXELS 0.05

static void check_error(const Land *land, tuss_view_desc desc, float lod_error) {
    desc.lod_error = lod_error;
    tuss_view *view = make_view(desc);
    verify(view);
    Picture picture = take_depths_and_ids(view);
    assert_between(count_id(picture, LAND_ID), (double)picture.size / 10, INFINITY);
    assert_between(worst_error(land, &desc, picture), lod_error / 20, lod_error + ROUNDING_PIXELS);
}

static void the_surface_is_within_the_error(void) {
    const struct {
        uint32_t width, height, patch_cells;
        tuss_height_format format;
        double origin;
    } cases[] = {{420, 333, 0, TUSS_HEIGHT_FLOAT, 0},
                 {257, 513, 32, TUSS_HEIGHT_UINT16, 1.5e7},
                 {386, 290, 64, TUSS_HEIGHT_INT16, -1e4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("case %zu", i);
        Land land = land_rough(cases[i].width, cases[i].height, 2.3, 3.1, 0.5);
        if (cases[i].format != TUSS_HEIGHT_FLOAT)
            land_as_integers(&land, cases[i].format, 0.01, cases[i].format == TUSS_HEIGHT_INT16 ? 20 : -300);
        store_doubles(vector(cases[i].origin + 0.3, cases[i].origin / 2, -cases[i].origin), land.desc.origin);
        land.desc.patch_cells = cases[i].patch_cells;
        tuss_terrain *terrain = land_create(&land);
        Vector middle = land_point(&land, 0.5, 0.5, 0);
        check_error(&land, view_from(128, 96, land_point(&land, 0.1, 0.2, 40), middle), 1);
        check_error(&land, view_from(128, 96, land_point(&land, 0.95, 0.9, 500), middle), 2);
        check_error(&land, view_of_map(128, 96, middle, 9), 1);
        tuss_terrain_destroy(terrain);
    }
}

static void real_ground_is_within_the_error(void) {
    const char *path = data_path("terrain/bigtujunga/bigtujunga.tif");
    tuss_heightmap *heightmap;
    assert_ok(tuss_heightmap_open(&(tuss_heightmap_desc){watched_host, (const char *[]){path}, 1}, &heightmap));
    tuss_terrain_desc desc = tuss_heightmap_describe(heightmap);
    Land land = land_flat(desc.heights.width, desc.heights.height, desc.spacing[0], desc.spacing[1]);
    assert_int_equal(desc.heights.format, TUSS_HEIGHT_INT16);
    for (size_t i = 0; i < (size_t)land.width * land.height; i++)
        land.heights[i] = ((const int16_t *)desc.heights.values)[i];
    land.desc.heights = desc.heights;
    land_create(&land);
    tuss_heightmap_close(heightmap);
    check_error(&land, view_from(240, 135, land_point(&land, 0.4, 0.5, 50), land_point(&land, 0.7, 0.3, 0)), 1);
    check_error(&land, view_from(240, 135, land_point(&land, 0.1, 0.9, 3000), land_point(&land, 0.5, 0.4, 0)), 1);
}

static void full_detail_agrees_with_rays(void) {
    const uint32_t sizes[][3] = {{2, 2, 0}, {3, 70, 0}, {131, 97, 32}, {140, 131, 128}, {260, 34, 256}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        set_context("%u x %u", sizes[i][0], sizes[i][1]);
        Land land = land_rough(sizes[i][0], sizes[i][1], 100.0 / sizes[i][0], 80.0 / sizes[i][1], 0.3);
        land.desc.patch_cells = sizes[i][2];
        if (i == 2)
            *land_sample(&land, 64, 32) = *land_sample(&land, 65, 33) = *land_sample(&land, 130, 50) = NAN;
        tuss_terrain *terrain = land_create(&land);
        Oracle oracle = {{{land_shape(&land), placed(vector(0, 0, 0), 1), LAND_ID}}, 1};
        oracle.view = view_from(96, 64, land_point(&land, 0.3, 1, 60), land_point(&land, 0.5, 0.5, 0));
        oracle.view.lod_error = TUSS_LOD_FULL_DETAIL;
        oracle.window = window_of(&oracle.view);
        tuss_view *view = make_view(oracle.view);
        verify(view);
        Picture picture = take_depths_and_ids(view);
        build_scene(&oracle);
        size_t wrong = 0;
        for (uint32_t row = 0; row < picture.height; row++)
            for (uint32_t column = 0; column < picture.width; column++) {
                double depth = cast(&oracle, column + 0.5, row + 0.5).depth;
                wrong += fabs(picture.depths[pixel_at(picture, column, row)] - depth) > 1e-3 * depth;
            }
        rtcReleaseScene(oracle.scene);
        assert_between(count_id(picture, LAND_ID), 500, INFINITY);
        assert_between(wrong, 0, 6); /* on outlines, by snapping */
        tuss_terrain_destroy(terrain);
    }
}

static void a_cliff_on_a_border_leaves_no_crack(void) {
    Land land = land_rough(513, 513, 4, 4, 0.3);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 0; column < land.width; column++)
            *land_sample(&land, column, row) += column > 256 || (row > 256 && column > 130 + row % 3) ? 1000.0f : 0;
    store_doubles(vector(1e7, 0, -1e7), land.desc.origin);
    land.desc.patch_ids = true;
    land_create(&land);
    Dice dice = {22};
    tuss_view *view = make_view((tuss_view_desc){0});
    uint32_t levels = 0;
    for (int i = 0; i < 4; i++) {
        set_context("camera %d", i);
        Vector target = land_point(&land, 0.49, roll(&dice, 0.3, 0.48), 0);
        tuss_view_desc desc = view_from(160, 160, plus(target, vector(-60, 50 * pow(2.6, i), -30)), target);
        desc.camera.vertical_fov = 0.9f;
        desc.lod_error = (float)(16 >> i);
        assert_ok(tuss_view_set(view, &desc));
        draw(view);
        Picture picture = take_depths_and_ids(view);
        assert_int_equal(count_id(picture, 0), 0);
        for (size_t at = 0; at < picture.size; at++)
            levels |= 1u << (picture.ids[at] >> 26);
    }
    assert_true((levels & (levels - 1)) != 0); /* more than one */
}

/* Seen from straight above, a gap between two levels would be a line of single pixels. */
static void levels_meet_without_gaps(void) {
    Land land = land_rough(1025, 800, 1, 1, 0.4);
    land.desc.patch_ids = true;
    land_create(&land);
    tuss_view_desc desc = view_of_map(400, 300, vector(0, 0, 0), 1);
    desc.camera = (tuss_camera){{512.3, 110, 400.1}, .vertical_fov = 2.4f};
    set_rotation(desc.camera.rotation, vector(1, 0, 0), -PI / 2);
    tuss_view *view = make_view(desc);
    size_t steps = 0;
    for (int i = 0; i < 3; i++) {
        desc.lod_error = 0.2f * (float)(1 << i);
        assert_ok(tuss_view_set(view, &desc));
        draw(view);
        Picture picture = take_depths_and_ids(view);
        assert_int_equal(count_id(picture, 0), 0);
        for (size_t at = 1; at < picture.size; at++) {
            int step = abs((int)(picture.ids[at] >> 26) - (int)(picture.ids[at - 1] >> 26));
            steps += at % picture.width > 0 && step == 1;
            assert_true(at % picture.width == 0 || step <= 1);
        }
    }
    assert_between(steps, 200, INFINITY);
}

/* The eye flies east, and the projection moves the picture back, so that only the levels change it. */
static void nothing_pops_at_300_metres_a_second(void) {
    const double altitude = 150;
    Land land = land_rough(385, 257, 1, 1, 0.4);
    land_create(&land);
    tuss_view_desc desc = view_of_map(96, 64, vector(190, altitude - 2000, 128), 1);
    set_window(&desc.camera, (Window){true, -0.75, 0.75, -0.5, 0.5, 1, 1000});
    desc.lod_error = 0.25f;
    tuss_view *view = make_view(desc);
    Picture first = {0};
    Picture last = {0};
    double greatest_step = 0;
    double greatest_change = 0;
    uint64_t first_triangles = 0;
    uint64_t triangles = 0;
    for (int frame = 0; frame < 90; frame++) {
        double flown = frame * 300 / 60.0;
        desc.camera.position[0] = 190 + flown;
        desc.camera.clip_from_view[12] = (float)flown * desc.camera.clip_from_view[0];
        assert_ok(tuss_view_set(view, &desc));
        triangles = draw(view).triangles;
        Picture picture = take_depths_and_ids(view);
        double allowed = desc.lod_error * hypot(altitude, flown) / picture.height;
        for (size_t at = 0; at < picture.size && frame > 0; at++) {
            greatest_step = fmax(greatest_step, fabsf(picture.depths[at] - last.depths[at]) / allowed);
            greatest_change = fmax(greatest_change, fabsf(picture.depths[at] - first.depths[at]) / allowed);
        }
        first_triangles = frame == 0 ? triangles : first_triangles;
        first = frame == 0 ? picture : first;
        last = picture;
    }
    assert_between(triangles, 1, (double)first_triangles / 2);
    assert_between(greatest_change, 0.4, 2);
    assert_between(greatest_step, 0, 0.15);
}

static void hills_hide_what_is_behind_them(void) {
    Land land = land_rough(513, 513, 8, 8, 0.3);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 70; column < 110; column++)
            *land_sample(&land, column, row) += (float)(sin((column - 70) * PI / 40) * (130 + 30 * sin(row / 9.0)));
    land_create(&land);
    tuss_model ball = make_model(shape_ball(2, 0), DEFAULT_MATERIAL);
    add(ball, placed(land_point(&land, 0.7, 0.6, -60), 10), 1);
    tuss_view_desc desc = view_from(128, 72, vector(0, 0, 0), vector(1, 0, 0));
    desc.lod_error = 0.2f;
    tuss_view *view = make_view(desc);
    uint64_t drawn = 0;
    uint64_t early = 0;
    uint64_t in_frustum = 0;
    for (int frame = 0; frame < 6; frame++) {
        set_context("frame %d", frame);
        Vector eye = land_point(&land, 0.1 + 0.001 * frame, 0.3, 4);
        look_at(view, eye, plus(eye, vector(1, 0, 0.3 + 0.02 * frame)));
        tuss_frame_stats stats = verify(view).stats;
        drawn += stats.visible_instances;
        early += frame > 1 ? stats.early_instances : stats.visible_instances;
        in_frustum += count_in_frustum(view);
    }
    assert_between(drawn, 1, has_occlusion() ? 0.7 * (double)in_frustum : (double)in_frustum);
    assert_between(early, 0.8 * (double)drawn, (double)drawn);
}

/* The first view ends 8 m inside a patch. The second has a wall all over it, and a quad 0.2 radians beside it. */
static void a_margin_keeps_what_a_move_would_show(void) {
    Land land = land_rough(513, 513, 1, 1, 0.3);
    land_create(&land);
    tuss_model quad = make_quad();
    tuss_view_desc desc = view_of_map(16, 16, vector(272, 0, 272), 1);
    desc.lod_error = TUSS_LOD_FULL_DETAIL;
    const float margins[] = {0, 7, 9, 39, 41};
    const uint64_t patches[] = {1, 1, 9, 9, 25};
    for (size_t i = 0; i < COUNT_OF(margins); i++) {
        desc.frustum_margin = margins[i];
        assert_int_equal(verify(make_view(desc)).stats.visible_instances, patches[i]);
    }

    desc = view_from(32, 32, vector(0, 5000, 0), vector(0, 5000, -1));
    desc.camera.far_plane = 200;
    add_wall(quad, placed(vector(0, 5000, -2), 5));
    add(quad, placed(vector(100 * sin(0.7), 5000, -100 * cos(0.7)), 0.1), 1);
    const float turns[] = {0, 0.19f, 0.21f};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        desc.frustum_turn = turns[i];
        assert_int_equal(verify(make_view(desc)).stats.visible_instances, i < 2 ? 1 : 2);
    }
    tuss_view *view = NULL;
    desc.frustum_margin = -1;
    assert_refused(tuss_view_create(stage.scene, &desc, &view), TUSS_ERROR_ARGUMENT, "frustum_margin");
}

static void a_peak_of_one_sample_shows_from_below(void) {
    Land land = land_flat(513, 513, 20, 20);
    *land_sample(&land, 301, 77) = 3000;
    land_create(&land);
    tuss_view_desc desc = view_from(65, 65, vector(3000, 2, 3000), vector(301 * 20, 2700, 77 * 20));
    desc.camera.vertical_fov = 0.05f;
    tuss_view *view = make_view(desc);
    for (int frame = 0; frame < 2; frame++) {
        assert_between(culled(verify(view)), 10, INFINITY);
        assert_int_equal(take_depths_and_ids(view).ids[32 * 65 + 32], LAND_ID);
    }
}

static double share_by_box(const Land *land, const tuss_view_desc *view, Area cells, double margin,
                           const float box[3]) {
    const double *eye = view->camera.position;
    const double *spacing = land->desc.spacing;
    Vector low = vector((cells.x - margin) * spacing[0], box[0], (cells.z - margin) * spacing[1]);
    Vector high = vector((cells.end_x + margin) * spacing[0], box[1], (cells.end_z + margin) * spacing[1]);
    Vector nearest =
        vector(fmin(fmax(eye[0], low.x), high.x), fmin(fmax(eye[1], low.y), high.y), fmin(fmax(eye[2], low.z), high.z));
    double away = fmax(length(minus(nearest, VECTOR_OF(eye))), view->camera.near_plane);
    return view->lod_error * away * 2 * window_of(view).top / view->height / box[2];
}

typedef struct Choice {
    const Land *land;
    const tuss_terrain *terrain;
    tuss_view_desc view;
    uint32_t keys[2000];
    size_t count;
    bool has_tie;
} Choice;

/* From the root down, in doubles. */
static void choose(Choice *choice, uint32_t level, uint32_t x, uint32_t z) {
    uint32_t side = 32u << level;
    if (x * side + 1 >= choice->land->width || z * side + 1 >= choice->land->height)
        return;
    const PatchNode *node = terrain_node(choice->terrain, (PatchPlace){level, x, z});
    Area cells = {x * side, z * side, (x + 1) * side, (z + 1) * side};
    double share =
        fmin(share_by_box(choice->land, &choice->view, cells, 0, (float[]){node->low, node->high, node->error}),
             share_by_box(choice->land, &choice->view, cells, side - 32,
                          (float[]){node->wide_low, node->wide_high, node->wide_error}));
    choice->has_tie |= fabs(share - 1) < 1e-3;
    for (uint32_t child = 0; child < 4 && share < 1; child++)
        choose(choice, level - 1, 2 * x + child % 2, 2 * z + child / 2);
    if (share >= 1)
        choice->keys[choice->count++] = (level + 1) << 26 | z << 13 | x;
}

static void the_patches_are_those_of_a_walk_on_the_cpu(void) {
    Land land = land_rough(801, 641, 2, 3, 0.3);
    land.desc.patch_ids = true;
    tuss_terrain *terrain = land_create(&land);
    Dice dice = {5};
    int compared = 0;
    for (int i = 0; i < 4; i++) {
        set_context("camera %d", i);
        double across = roll(&dice, 0, 1);
        Choice choice = {&land, terrain,
                         view_from(96, 64, land_point(&land, across, 1 - across, 200), land_point(&land, 0.5, 0.5, 0))};
        choice.view.lod_error = 1;
        choice.view.culling = TUSS_CULLING_NONE;
        choose(&choice, tuss_terrain_get_info(terrain).levels - 1, 0, 0);
        if (choice.has_tie)
            continue;
        compared++;
        tuss_view *view = make_view(choice.view);
        assert_int_equal(draw(view).visible_instances, choice.count);
        Picture picture = take_depths_and_ids(view);
        size_t known = count_id(picture, 0);
        for (size_t key = 0; key < choice.count; key++)
            known += count_id(picture, choice.keys[key]);
        assert_int_equal(known, picture.size);
        assert_between(choice.count, 20, 400);
    }
    assert_between(compared, 2, 4);
}

static void plane_ground_is_one_patch(void) {
    Land land = land_flat(700, 411, 1, 2);
    for (uint32_t row = 0; row < land.height; row++)
        for (uint32_t column = 0; column < land.width; column++)
            *land_sample(&land, column, row) = 0.25f * (float)column - 0.125f * (float)row;
    land_create(&land);
    tuss_view_desc desc = view_from(96, 64, land_point(&land, 0.9, 0.9, 2), land_point(&land, 1, 1, 0));
    tuss_view *view = make_view(desc);
    assert_int_equal(verify(view).unculled, 1);
    assert_between(worst_error(&land, &desc, take_depths_and_ids(view)), 0, ROUNDING_PIXELS);
}

static void the_factor_and_a_budget_raise_the_error(void) {
    Land land = land_rough(385, 385, 2, 2, 0.5);
    tuss_terrain *terrain = land_create(&land);
    tuss_view_desc desc = view_from(96, 64, land_point(&land, 0.1, 0.1, 200), land_point(&land, 0.5, 0.5, 0));
    desc.culling = TUSS_CULLING_FRUSTUM;
    desc.lod_error = 0.25f;
    uint64_t fine = draw(make_view(desc)).triangles;

    desc.triangle_budget = (uint32_t)(fine / 3);
    tuss_view *view = make_view(desc);
    tuss_frame_stats stats = verify(view).stats;
    assert_between(stats.triangles, desc.triangle_budget / 3.0, desc.triangle_budget);
    assert_between(worst_error(&land, &desc, take_depths_and_ids(view)), 0.25, stats.lod_error + ROUNDING_PIXELS);

    desc.triangle_budget = 0;
    assert_ok(tuss_terrain_set_error_factor(terrain, stats.lod_error / desc.lod_error));
    assert_int_equal(draw(make_view(desc)).triangles, stats.triangles);
}

static void pages_and_slices_lose_nothing(void) {
    stage_restart((StageDesc){.has_small_bindings = true});
    Land land = land_rough(330, 270, 2, 2, 0.5);
    land_as_integers(&land, TUSS_HEIGHT_INT16, 0.01, 0);
    assert_between(land_create(&land)->pages.count, 6, INFINITY);
    check_error(&land, view_from(128, 96, land_point(&land, 0.1, 0.2, 60), land_point(&land, 0.5, 0.5, 0)), 0.5f);
    tuss_view_desc map = view_of_map(109, 89, land_point(&land, 0.5, 0.5, 0), 6);
    tuss_view *views[] = {make_view(map), make_view(map)};
    verify_views(views, 2);
    assert_int_equal(count_id(take_depths_and_ids(views[1]), 0), 0);
}

static void an_edit_draws_as_a_fresh_terrain_does(void) {
    Land land = land_rough(300, 300, 2, 2, 0.3);
    tuss_terrain *terrain = land_create(&land);
    tuss_view *view = make_view(view_from(96, 64, land_point(&land, 0.2, 0.2, 90), land_point(&land, 0.45, 0.45, 0)));
    draw(view);
    Picture before = take_depths_and_ids(view);
    for (uint32_t row = 128; row < 140; row++)
        for (uint32_t column = 112; column < 130; column++)
            *land_sample(&land, column, row) += 70;
    tuss_heights tower = {land_sample(&land, 112, 128), TUSS_HEIGHT_FLOAT, 18, 12, land.width * sizeof(float)};
    assert_ok(tuss_terrain_edit(terrain, 112, 128, &tower));
    assert_between(draw(view).uploaded_bytes, sizeof(float) * 18 * 12, 25000);
    verify(view);
    Picture edited = take_depths_and_ids(view);
    assert_memory_not_equal(edited.depths, before.depths, before.size * sizeof(float));

    tuss_terrain_destroy(terrain);
    assert_int_equal(draw(view).visible_instances, 0);
    land_create(&land);
    draw(view);
    assert_same_picture(take_depths_and_ids(view), edited);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(the_surface_is_within_the_error),
        ONCE(real_ground_is_within_the_error),
        EACH_VARIANT(full_detail_agrees_with_rays),
        EACH_VARIANT(a_cliff_on_a_border_leaves_no_crack),
        EACH_VARIANT(levels_meet_without_gaps),
        ONCE(nothing_pops_at_300_metres_a_second),
        EACH_VARIANT(hills_hide_what_is_behind_them),
        EACH_VARIANT(a_margin_keeps_what_a_move_would_show),
        EACH_VARIANT(a_peak_of_one_sample_shows_from_below),
        ONCE(the_patches_are_those_of_a_walk_on_the_cpu),
        ONCE(plane_ground_is_one_patch),
        EACH_VARIANT(the_factor_and_a_budget_raise_the_error),
        EACH_VARIANT(pages_and_slices_lose_nothing),
        EACH_VARIANT(an_edit_draws_as_a_fresh_terrain_does),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
