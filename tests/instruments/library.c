/* The instruments, on scenes whose every verdict, level and pixel is known. */
#include "support/scenery.h"

#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>
#include <tussock/instruments.h>
#include <tussock/terrain.h>

enum { WIDTH = 64, HEIGHT = 48 };
enum { FRONT = 1, BEHIND, ASIDE, FAR, CONCEALED };

/* A failed test leaves its inspector to the next, which must not touch it. */
static tuss_inspector *inspector;
static tuss_view *view;

static void inspect(tuss_view_desc desc) {
    view = make_view(desc);
    assert_ok(tuss_inspector_create(stage.renderer, view, &inspector));
}

static void finish(void) {
    tuss_inspector_destroy(inspector);
}

static Picture show(tuss_instruments instruments, int frames) {
    assert_ok(tuss_inspector_set(inspector, &instruments));
    while (frames-- > 0)
        draw(view);
    return take_picture(view);
}

static const tuss_answer *ask(tuss_question question) {
    const tuss_answer *answer;
    assert_ok(tuss_inspector_ask(inspector, &question));
    assert_ok(tuss_inspector_take(inspector, &answer));
    assert_null(answer);
    uint64_t frame = draw(view).frame;
    assert_ok(tuss_inspector_take(inspector, &answer));
    assert_non_null(answer);
    assert_int_equal(answer->frame, frame);
    return answer;
}

static tuss_explanation explain(uint32_t id) {
    const tuss_answer *answer = ask((tuss_question){TUSS_TOPIC_EXPLAIN, id});
    assert_true(answer->matches == 1 && answer->explanation_count == 1 && answer->explanations->id == id);
    return *answer->explanations;
}

static bool is_like(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) <= 2 && abs(a[1] - b[1]) <= 2 && abs(a[2] - b[2]) <= 2;
}

static bool has_color(Picture picture, uint32_t column, uint32_t row, tuss_swatch swatch) {
    return is_like(picture.colors[pixel_at(picture, column, row)], swatch.color);
}

static tuss_swatch legend(tuss_coloring coloring, uint32_t index) {
    tuss_swatch swatch;
    assert_true(tuss_coloring_swatch(coloring, index, &swatch));
    return swatch;
}

static tuss_verdict hidden_verdict(void) {
    return has_occlusion() ? TUSS_VERDICT_HIDDEN : TUSS_VERDICT_DRAWN;
}

/* In a pixel_view: a wall over the left half at 20 m, and a square for each verdict. */
static void add_suspects(void) {
    tuss_model quad = make_quad();
    add_wall(quad, over_pixels(0, 0, 32, HEIGHT, 20));
    add(quad, over_pixels(4.25, 6.25, 9.5, 5.5, 10), FRONT);
    add(quad, over_pixels(8.25, 24.25, 7.5, 7.5, 30), BEHIND);
    add(quad, over_pixels(72, 8, 8, 8, 15), ASIDE);
    tuss_instance far = add(quad, over_pixels(40, 8, 8, 8, 40), FAR);
    assert_ok(tuss_instance_set_traits(stage.scene, &far, &(tuss_traits){.user_value = 77, .draw_distance = 5}, 0, 1));
    add_flagged(quad, over_pixels(40, 24, 8, 8, 12), CONCEALED, TUSS_INSTANCE_HIDDEN);
}

static void explaining_gives_each_verdict_with_its_grounds(void) {
    add_suspects();
    inspect(pixel_view(WIDTH, HEIGHT));
    draw(view);
    draw(view);
    tuss_explanation front = explain(FRONT);
    assert_true(front.verdict == TUSS_VERDICT_DRAWN && front.pass == 0 && front.kind == TUSS_KIND_INSTANCE);
    assert_true(front.rect.x == 4 && front.rect.y == 6 && front.rect.width == 10 && front.rect.height == 6);
    assert_near(front.nearest, 10, 0.05);
    assert_near(front.world_from_model[12], 9, 1e-3);
    assert_near(front.world_from_model[14], -10, 1e-3);
    assert_near(front.world_from_model[0] * front.box.max[0], 4.75, 0.01);
    assert_int_equal(front.triangles, 2);

    tuss_explanation behind = explain(BEHIND);
    assert_int_equal(behind.verdict, hidden_verdict());
    assert_int_equal(behind.is_depth_tested, has_occlusion());
    assert_near(behind.nearest, 30, 0.05);
    if (has_occlusion()) {
        assert_true(behind.pass == TUSS_PASS_NONE && behind.pyramid_level == 0);
        assert_near(behind.farthest, 20, 0.05);
    }
    tuss_explanation aside = explain(ASIDE);
    assert_true(aside.verdict == TUSS_VERDICT_OUTSIDE && aside.pass == TUSS_PASS_NONE && aside.rect.width == 0);
    tuss_explanation far = explain(FAR);
    assert_true(far.verdict == TUSS_VERDICT_TOO_FAR && far.traits.draw_distance == 5 && far.traits.user_value == 77);
    tuss_explanation concealed = explain(CONCEALED);
    assert_true(concealed.verdict == TUSS_VERDICT_LEFT_OUT && concealed.flags == TUSS_INSTANCE_HIDDEN);
    assert_int_equal(ask((tuss_question){TUSS_TOPIC_EXPLAIN, 99})->matches, 0);
    finish();
}

static void a_point_or_a_key_picks_one_among_those_of_an_id(void) {
    tuss_model quad = make_quad();
    for (int i = 0; i < TUSS_EXPLANATION_LIMIT + 4; i++)
        add(quad, over_pixels(4 * i, 0, 2, 2, 10), 7);
    inspect(pixel_view(WIDTH, HEIGHT));
    const tuss_answer *all = ask((tuss_question){TUSS_TOPIC_EXPLAIN, 7});
    assert_true(all->matches == TUSS_EXPLANATION_LIMIT + 4 && all->explanation_count == TUSS_EXPLANATION_LIMIT);
    const tuss_answer *one = ask((tuss_question){TUSS_TOPIC_EXPLAIN, 7, .has_point = true, .point = {41, -1, -10}});
    assert_int_equal(one->matches, 1);
    one = ask((tuss_question){TUSS_TOPIC_EXPLAIN, 7, .has_key = true, .key = one->explanations->key});
    assert_int_equal(one->matches, 1);
    assert_near(one->explanations->world_from_model[12], 41, 1e-3);
    finish();
}

/* The onlooker sees twice as much, from behind the frozen camera. */
static void a_frozen_camera_colours_what_it_culled_by_the_reason(void) {
    add_suspects();
    tuss_view_desc desc = pixel_view(WIDTH, HEIGHT);
    tuss_instruments instruments = {.is_frozen = true, .frozen_camera = desc.camera};
    desc.camera.height *= 2;
    desc.camera.position[2] = 3;
    inspect(desc);
    Picture picture = show(instruments, 2);
    assert_true(has_color(picture, 54, 18, tuss_verdict_swatch(TUSS_VERDICT_OUTSIDE)));
    assert_true(has_color(picture, 38, 18, tuss_verdict_swatch(TUSS_VERDICT_TOO_FAR)));
    assert_true(has_color(picture, 38, 26, tuss_verdict_swatch(TUSS_VERDICT_LEFT_OUT)));
    assert_int_equal(picture.ids[pixel_at(picture, 20, 16)], FRONT);
    assert_near(picture.depths[pixel_at(picture, 20, 16)], 13, 0.01);
    assert_true(has_color(picture, 47, 33, (tuss_swatch){.color = {255, 255, 255}})); /* the frustum's right side */
    assert_int_equal(explain(ASIDE).verdict, TUSS_VERDICT_OUTSIDE);

    desc.camera.position[2] = -25; /* past the wall */
    assert_ok(tuss_view_set(view, &desc));
    picture = show(instruments, 1);
    assert_int_equal(picture.ids[pixel_at(picture, 22, 26)], BEHIND);
    assert_int_equal(has_color(picture, 22, 26, tuss_verdict_swatch(TUSS_VERDICT_HIDDEN)), has_occlusion());
    instruments.hides_culled = true;
    picture = show(instruments, 1);
    assert_int_equal(count_id(picture, FAR), 0);
    assert_int_equal(count_id(picture, BEHIND) == 0, has_occlusion());
    tuss_verification found;
    assert_ok(tuss_renderer_verify(stage.renderer, &view, 1, &found));
    assert_int_equal(found.different_depths, 0);
    finish();
}

/* A quad, which from 15 m on is a box, and from 30 m on nothing. */
static tuss_model make_leveled(void) {
    tuss_mesh_desc quad = shape_describe(shape_quad(), DEFAULT_MATERIAL);
    tuss_mesh_desc box =
        shape_describe(shape_moved(shape_box(1), vector(0, 0, 0), vector(1, 1, 0.01)), DEFAULT_MATERIAL);
    tuss_level_desc levels[] = {{&box, 1, .distance = 15}, {.distance = 30}};
    tuss_model model;
    assert_ok(tuss_model_create(stage.renderer, &(tuss_model_desc){&quad, 1, levels, COUNT_OF(levels)}, 1, &model));
    return model;
}

static void levels_show_in_the_legends_colours_and_freeze_with_the_camera(void) {
    tuss_model model = make_leveled();
    for (uint32_t i = 0; i < 3; i++)
        add(model, over_pixels(24 + 6 * i, 22, 4, 4, 8 + 12 * i), 1 + i);
    tuss_view_desc desc = pixel_view(WIDTH, HEIGHT);
    desc.lod_error = 1;
    desc.fade_seconds = -1;
    inspect(desc);
    tuss_instruments instruments = {TUSS_COLORING_LOD, .frozen_camera = desc.camera};
    for (int round = 0; round < 2; round++) {
        Picture picture = show(instruments, 1);
        assert_true(has_color(picture, 26, 24, legend(TUSS_COLORING_LOD, 0)));
        assert_true(has_color(picture, 32, 24, legend(TUSS_COLORING_LOD, 1)));
        tuss_explanation second = explain(2);
        assert_true(second.level == 1 && second.level_count == 3 && second.triangles == 12 && second.level_error == 15);
        assert_int_equal(explain(3).verdict, TUSS_VERDICT_VANISHED);
        instruments.is_frozen = true;
        desc.camera.position[2] = 100;
        assert_ok(tuss_view_set(view, &desc));
    }
    finish();
}

static void colourings_tell_apart_what_they_name(void) {
    tuss_model quad = make_quad();
    add(quad, over_pixels(0, 0, 8, 8, 10), 1);
    add(quad, over_pixels(8, 0, 8, 8, 10), 2);
    add(make_model(shape_box(1), DEFAULT_MATERIAL), over_pixels(16, 0, 8, 8, 10), 3);
    inspect(pixel_view(WIDTH, HEIGHT));
    Picture plain = show((tuss_instruments){0}, 1);
    const size_t at[] = {pixel_at(plain, 4, 4), pixel_at(plain, 12, 4), pixel_at(plain, 20, 4)};
    for (tuss_coloring coloring = TUSS_COLORING_INSTANCE; coloring <= TUSS_COLORING_PATCH; coloring++) {
        set_context("%s", tuss_coloring_name(coloring));
        Picture picture = show((tuss_instruments){coloring}, 1);
        bool are_twins_alike = coloring == TUSS_COLORING_BATCH || coloring == TUSS_COLORING_PATCH;
        assert_int_equal(is_like(picture.colors[at[0]], picture.colors[at[1]]), are_twins_alike);
        assert_int_equal(is_like(picture.colors[at[0]], picture.colors[at[2]]), coloring == TUSS_COLORING_PATCH);
        assert_memory_equal(picture.depths, plain.depths, plain.size * sizeof *plain.depths);
    }
    Picture by_rasterizer = show((tuss_instruments){TUSS_COLORING_RASTERIZER}, 1);
    bool has_lists = stage.variant->path == TUSS_PATH_LISTS;
    bool may_compute = !has_lists && stage.variant->raster != TUSS_RASTER_HARDWARE;
    bool may_hardware = has_lists || stage.variant->raster != TUSS_RASTER_COMPUTE;
    assert_true((may_hardware && has_color(by_rasterizer, 4, 4, legend(TUSS_COLORING_RASTERIZER, 0))) ||
                (may_compute && has_color(by_rasterizer, 4, 4, legend(TUSS_COLORING_RASTERIZER, 1))));
    assert_same_picture(show((tuss_instruments){0}, 1), plain);
    finish();
}

static void overdraw_counts_what_culling_lets_through(void) {
    tuss_model quad = make_quad();
    for (uint32_t i = 0; i < 4; i++)
        add(quad, over_pixels(0, 0, 40 - 8 * i, 16, 13 - i), 1 + i);
    inspect(pixel_view(WIDTH, HEIGHT));
    Picture picture = show((tuss_instruments){TUSS_COLORING_OVERDRAW}, 2);
    assert_true(has_color(picture, 36, 8, legend(TUSS_COLORING_OVERDRAW, 0)));
    assert_true(has_color(picture, 28, 8, legend(TUSS_COLORING_OVERDRAW, 1)));
    assert_true(has_color(picture, 4, 8, legend(TUSS_COLORING_OVERDRAW, 2)));
    assert_true(has_color(picture, 50, 30, (tuss_swatch){0}));

    add_wall(quad, over_pixels(-4, -4, 80, 60, 5));
    picture = show((tuss_instruments){TUSS_COLORING_OVERDRAW}, 3);
    assert_int_equal(has_color(picture, 4, 8, legend(TUSS_COLORING_OVERDRAW, 0)), has_occlusion());
    finish();
}

static void the_pyramid_shows_the_farthest_depth_of_each_texel(void) {
    tuss_model quad = make_quad();
    add_wall(quad, over_pixels(0, 0, 32, HEIGHT, 16));
    add_wall(quad, over_pixels(2, 2, 4, 4, 4));
    inspect(pixel_view(WIDTH, HEIGHT));
    Picture finest = show((tuss_instruments){TUSS_COLORING_PYRAMID}, 1);
    assert_true(has_color(finest, 3, 3, legend(TUSS_COLORING_PYRAMID, 1)));
    assert_true(has_color(finest, 1, 3, legend(TUSS_COLORING_PYRAMID, 2)));
    assert_true(has_color(finest, 40, 3, (tuss_swatch){0}));
    assert_true(
        has_color(show((tuss_instruments){TUSS_COLORING_PYRAMID, 1}, 1), 3, 3, legend(TUSS_COLORING_PYRAMID, 2)));
    assert_true(
        has_color(show((tuss_instruments){TUSS_COLORING_PYRAMID, 99}, 1), 3, 3, legend(TUSS_COLORING_PYRAMID, 2)));
    finish();
}

/* They are the instance's own, and need a depth image that antialiased draw lists do not otherwise keep. */
static void bounds_are_drawn_where_they_are_and_nowhere_else(void) {
    stage_restart((StageDesc){.color_only = true, .antialiasing = true, .still_samples = 1});
    tuss_instance instance = add(make_quad(), over_pixels(20.5, 16.5, 16, 16, 10), 1);
    assert_ok(tuss_instance_set_bounds(stage.scene, &instance, &(tuss_box){{-2, -1, -1}, {2, 1, 1}}, 0, 1));
    tuss_view_desc desc = pixel_view(WIDTH, HEIGHT);
    desc.no_history = true;
    inspect(desc);
    uint8_t(*pictures[3])[4];
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        pictures[i] = show((tuss_instruments){.shows_bounds = i == 1}, 1).colors;
    assert_false(tuss_renderer_get(stage.renderer).data_outputs);
    assert_memory_equal(pictures[0], pictures[2], 4 * WIDTH * HEIGHT);
    for (size_t column = 0; column < WIDTH; column++)
        assert_int_equal(is_like(pictures[0][24 * WIDTH + column], pictures[1][24 * WIDTH + column]),
                         column != 12 && column != 44);
    finish();
}

static void the_census_agrees_with_the_frames_own_counts(void) {
    const Vector center = vector(3e5, 10, -2e5);
    add_clutter(center, 300);
    tuss_view_desc desc = clutter_view(center, 96, 64);
    desc.camera.vertical_fov = 0.3f;
    inspect(desc);
    uint64_t in_frustum = count_in_frustum(view);
    draw(view);
    draw(view);
    tuss_frame_stats stats = draw(view);
    const tuss_tally *census = ask((tuss_question){TUSS_TOPIC_CENSUS})->census[TUSS_KIND_INSTANCE];
    const tuss_tally *drawn = &census[TUSS_VERDICT_DRAWN];
    assert_int_equal(drawn->instances, stats.visible_instances);
    assert_int_equal(drawn->instances + census[TUSS_VERDICT_HIDDEN].instances, in_frustum);
    assert_int_equal(in_frustum + census[TUSS_VERDICT_OUTSIDE].instances, tuss_scene_get_info(stage.scene).instances);
    assert_true(census[TUSS_VERDICT_OUTSIDE].instances > 0 &&
                (census[TUSS_VERDICT_HIDDEN].instances > 0) == has_occlusion());
    assert_true(drawn->vertices > drawn->triangles / 2 && drawn->vertices <= 3 * drawn->triangles);
    assert_true(drawn->triangles < drawn->full_triangles && drawn->vertices < drawn->full_vertices);
    if (stage.variant->path == TUSS_PATH_LISTS)
        assert_int_equal(drawn->triangles, stats.triangles);
    finish();
}

static void check_lists(const tuss_lists *lists, tuss_frame_stats stats) {
    uint64_t early = 0;
    uint64_t triangles = 0;
    uint64_t items = 0;
    uint64_t clusters = 0;
    for (size_t i = 0; i < lists->listed_count; i++)
        early += lists->listed[i].pass == 0;
    for (const tuss_command *command = lists->commands; command < lists->commands + lists->command_count; command++) {
        triangles += command->instance_count * (command->index_count / 3);
        items += command->instance_count;
    }
    for (size_t i = 0; i < lists->dispatch_count; i++)
        clusters += strstr(lists->dispatches[i].name, "clusters") ? lists->dispatches[i].count : 0;
    assert_true(lists->listed_count == stats.visible_instances && early == stats.early_instances);
    assert_true(items == lists->item_count && clusters == stats.clusters);
    assert_int_equal(triangles, stage.variant->path == TUSS_PATH_LISTS ? stats.triangles : 0);
}

/* Small bindings cut the lists into slices. */
static void the_lists_of_two_frames_in_a_row_are_what_they_drew(void) {
    stage_restart((StageDesc){.has_small_bindings = true});
    add_clutter(vector(0, 0, 0), 700);
    inspect(clutter_view(vector(0, 0, 0), 64, 48));
    tuss_frame_stats stats[2];
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(tuss_inspector_ask(inspector, &(tuss_question){TUSS_TOPIC_LISTS}));
        stats[frame] = draw(view);
    }
    Picture picture = take_depths_and_ids(view);
    const tuss_answer *answer;
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(tuss_inspector_take(inspector, &answer));
        assert_int_equal(answer->lists.passes, !has_occlusion() ? 1 : frame == 0 ? 4 : 2);
        check_lists(&answer->lists, stats[frame]);
    }
    size_t listed_pixels = count_id(picture, 0);
    for (size_t i = 0; i < answer->lists.listed_count; i++)
        listed_pixels += count_id(picture, answer->lists.listed[i].id);
    assert_int_equal(listed_pixels, picture.size);
    finish();
}

static const uint8_t *map_at(const tuss_answer *answer, double x, double z) {
    double scale = TUSS_MAP_SIDE / answer->question.map_size;
    return answer->map +
           4 * ((size_t)(TUSS_MAP_SIDE / 2.0 + z * scale) * TUSS_MAP_SIDE + (size_t)(TUSS_MAP_SIDE / 2.0 + x * scale));
}

static bool is_shade_of(const uint8_t *pixel, tuss_verdict verdict) {
    tuss_swatch swatch = tuss_verdict_swatch(verdict);
    double shade = (double)pixel[1] / swatch.color[1];
    return fabs(pixel[0] - shade * swatch.color[0]) < 4 && fabs(pixel[2] - shade * swatch.color[2]) < 4;
}

/* From the origin, a wall 40 m to the north hides all behind it. Three heaps each fill a cell. */
static void the_map_shows_cells_and_patches_by_verdict(void) {
    enum { SIDE = 257 };
    float *heights = SCRATCH(float, (size_t)SIDE *SIDE);
    for (size_t i = 0; i < SIDE * SIDE; i++)
        heights[i] = (float)(i * 7919 % 13) / 13;
    tuss_terrain *terrain;
    assert_ok(tuss_terrain_create(
        stage.renderer, &(tuss_terrain_desc){{heights, .width = SIDE, .height = SIDE}, {-128, -3, -128}, .id = 500},
        &terrain));
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    const double heaps[] = {-25, -100, 60};
    for (uint32_t i = 0; i < 3 * 64 - 1; i++)
        add(box, placed(vector(i % 8 - 3.5, 0, heaps[(i + 1) / 64] + (int)(i / 8 % 8) - 3.5), 0.3), 1 + i);
    add(make_quad(), placed(vector(0, 0, -40), 45), 300);
    inspect((tuss_view_desc){64, 48, .lod_error = TUSS_LOD_FULL_DETAIL});
    draw(view);
    draw(view);
    const tuss_answer *answer = ask((tuss_question){TUSS_TOPIC_MAP, .map_size = 300});
    assert_true(is_shade_of(map_at(answer, 2.5, -25), TUSS_VERDICT_DRAWN));
    assert_true(is_shade_of(map_at(answer, 2.5, -100), hidden_verdict()));
    assert_true(is_shade_of(map_at(answer, 2.5, 60), TUSS_VERDICT_OUTSIDE) &&
                map_at(answer, 2.5, 60)[2] > map_at(answer, 20, 60)[2]);
    assert_true(is_shade_of(map_at(answer, 45, -112), hidden_verdict()));
    assert_true(is_shade_of(map_at(answer, 110, -16), TUSS_VERDICT_OUTSIDE));
    assert_true(map_at(answer, 140, 140)[1] < 32 && map_at(answer, 0, 0)[0] == 255);

    assert_int_equal(ask((tuss_question){TUSS_TOPIC_EXPLAIN, 500})->matches, 64);
    answer = ask((tuss_question){TUSS_TOPIC_EXPLAIN, 500, .has_point = true, .point = {16, -2.5, -16}});
    assert_true(answer->matches == 1 && answer->explanations->kind == TUSS_KIND_PATCH &&
                answer->explanations->pass >= 0);
    assert_near(answer->explanations->box.max[0] - answer->explanations->box.min[0], 32, 0.5);
    Picture picture = show((tuss_instruments){TUSS_COLORING_PATCH}, 1);
    const uint8_t *left = picture.colors[pixel_at(picture, 20, 46)];
    const uint8_t *right = picture.colors[pixel_at(picture, 44, 46)];
    assert_true(abs(left[0] * right[2] - left[2] * right[0]) + abs(left[0] * right[1] - left[1] * right[0]) > 1000);
    finish();
    tuss_terrain_destroy(terrain);
}

static uint64_t faults_of(tuss_self_check check) {
    return check.missing + check.surplus + check.misplaced + check.wrong_levels + check.wrong_commands;
}

static void the_self_check_finds_nothing_in_sound_frames(void) {
    add_clutter(vector(0, 0, 0), 300);
    view = make_view(clutter_view(vector(0, 0, 0), 96, 64));
    assert_ok(tuss_renderer_set_self_check(stage.renderer, 2));
    for (int frame = 0; frame < 8; frame++) {
        look_at(view, vector(12 * sin(frame), 1, 12 * cos(frame)), vector(3, 0, 0));
        draw(view);
    }
    tuss_self_check check = tuss_renderer_get_self_check(stage.renderer);
    assert_true(check.checks == 4 && check.instances == 4 * tuss_scene_get_info(stage.scene).instances);
    assert_int_equal(faults_of(check), 0);
}

/* Changes the GPU's copy of a table behind the library's back, draws, and puts it right. */
static tuss_self_check draw_with_fault(const GpuTable *table, const void *first_record) {
    assert_ok(gpu_buffer_write(stage.device, table->buffer, 0, first_record, table->record_size));
    draw(view);
    assert_ok(gpu_buffer_write(stage.device, table->buffer, 0, table->records, table->record_size));
    return tuss_renderer_get_self_check(stage.renderer);
}

static void the_self_check_catches_planted_faults(void) {
    add(make_leveled(), over_pixels(30, 22, 4, 4, 8), 42);
    tuss_view_desc desc = pixel_view(WIDTH, HEIGHT);
    desc.lod_error = 1;
    desc.no_history = true;
    view = make_view(desc);
    draw(view);
    assert_ok(tuss_renderer_set_self_check(stage.renderer, 1));
    const Page *page = stage.scene->pages.data;

    Cell cell = *(const Cell *)page->cells.records;
    cell.min_x += 100000;
    cell.max_x += 100000;
    assert_int_equal(draw_with_fault(&page->cells, &cell).missing, 1);
    assert_complaint("the instance with id 42 is in sight, but in no list");

    Instance instance = *scene_instance(stage.scene, 0);
    instance.rotation_low ^= 1 << 16;
    assert_int_equal(draw_with_fault(&page->columns[COLUMN_INSTANCES], &instance).misplaced, 1);
    assert_complaint("id 42 is listed with a transform that is not its own");

    uint64_t planted = 2;
    if (stage.variant->path == TUSS_PATH_LISTS) {
        Part part = *(const Part *)stage.scene->catalog.parts.records;
        part.first_level++;
        part.level_count--;
        assert_int_equal(draw_with_fault(&stage.scene->catalog.parts, &part).wrong_levels, 1);
        assert_complaint("id 42 is drawn at a level that it should not have");
        planted++;
    }
    draw(view);
    assert_int_equal(faults_of(tuss_renderer_get_self_check(stage.renderer)), planted);
}

static void an_idle_inspector_adds_no_work_and_no_memory(void) {
    add_clutter(vector(0, 0, 0), 50);
    view = make_view(clutter_view(vector(0, 0, 0), 48, 32));
    draw(view);
    tuss_frame_stats before = draw(view);
    uint64_t bytes = tuss_device_get_memory(stage.device).total;
    assert_ok(tuss_inspector_create(stage.renderer, view, &inspector));
    tuss_frame_stats after = draw(view);
    assert_true(after.dispatches == before.dispatches && after.draw_calls == before.draw_calls);
    assert_int_equal(tuss_device_get_memory(stage.device).total, bytes);
    finish();
}

static void bad_calls_are_refused_and_change_nothing(void) {
    inspect(pixel_view(WIDTH, HEIGHT));
    assert_refused(tuss_inspector_create(stage.renderer, view, &(tuss_inspector *){0}), TUSS_ERROR_IN_USE, "already");
    assert_refused(tuss_inspector_set(inspector, &(tuss_instruments){TUSS_COLORING_COUNT}), TUSS_ERROR_ARGUMENT,
                   "coloring");
    tuss_instruments lost = {TUSS_COLORING_LOD, .is_frozen = true, .frozen_camera.position = {NAN}};
    assert_refused(tuss_inspector_set(inspector, &lost), TUSS_ERROR_ARGUMENT, "camera.position");
    if (!has_occlusion())
        assert_refused(tuss_inspector_set(inspector, &(tuss_instruments){TUSS_COLORING_PYRAMID}),
                       TUSS_ERROR_UNSUPPORTED, "tier 3");
    assert_int_equal(tuss_inspector_get(inspector).coloring, TUSS_COLORING_NONE);
    assert_refused(tuss_inspector_ask(inspector, &(tuss_question){TUSS_TOPIC_MAP, .map_size = -1}), TUSS_ERROR_ARGUMENT,
                   "map_size");
    for (int i = 0; i < TUSS_QUESTION_LIMIT; i++)
        assert_ok(tuss_inspector_ask(inspector, &(tuss_question){(tuss_topic)(i % 4)}));
    assert_refused(tuss_inspector_ask(inspector, &(tuss_question){0}), TUSS_ERROR_LIMIT, "waiting");
    draw(view); /* an empty scene answers too, and most of the answers are never taken */
    const tuss_answer *answer;
    for (tuss_topic topic = 0; topic <= TUSS_TOPIC_LISTS; topic++) {
        assert_ok(tuss_inspector_take(inspector, &answer));
        assert_true(answer->question.topic == topic && answer->matches == 0 && answer->lists.listed_count == 0);
    }
    finish();
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(explaining_gives_each_verdict_with_its_grounds),
        ONCE(a_point_or_a_key_picks_one_among_those_of_an_id),
        EACH_VARIANT(a_frozen_camera_colours_what_it_culled_by_the_reason),
        EACH_VARIANT(levels_show_in_the_legends_colours_and_freeze_with_the_camera),
        EACH_VARIANT(colourings_tell_apart_what_they_name),
        EACH_VARIANT(overdraw_counts_what_culling_lets_through),
        WITH_OCCLUSION(the_pyramid_shows_the_farthest_depth_of_each_texel),
        EACH_VARIANT(bounds_are_drawn_where_they_are_and_nowhere_else),
        EACH_VARIANT(the_census_agrees_with_the_frames_own_counts),
        EACH_VARIANT(the_lists_of_two_frames_in_a_row_are_what_they_drew),
        ONCE(the_map_shows_cells_and_patches_by_verdict),
        EACH_VARIANT(the_self_check_finds_nothing_in_sound_frames),
        WITH_OCCLUSION(the_self_check_catches_planted_faults),
        ONCE(an_idle_inspector_adds_no_work_and_no_memory),
        ONCE(bad_calls_are_refused_and_change_nothing),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
