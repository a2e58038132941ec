/* What units show: their clips, colours, shadows and motion, against closed forms. */
#include "crowd/figures.h"
#include "support/host_shader.h"

extern const GpuShader shader_step_places;

enum { SIDE = 48 };

/* A square of 4 pixels a side has the id, with its middle there. */
static void assert_square_at(Picture picture, uint32_t id, double column, double row) {
    Vector sum = {0};
    for (uint32_t y = 0; y < picture.height; y++)
        for (uint32_t x = 0; x < picture.width; x++)
            if (picture.ids[pixel_at(picture, x, y)] == id)
                sum = plus(sum, vector(x + 0.5, y + 0.5, 1));
    assert_near(sum.z, 16, 0);
    assert_near(sum.x / sum.z, column, 0.01);
    assert_near(sum.y / sum.z, row, 0.01);
}

static Picture picture_at(tuss_view *view, double seconds) {
    set_context("at %.9g s", seconds);
    set_time(seconds);
    verify(view);
    return take_depths_and_ids(view);
}

static void each_unit_keeps_its_own_time(void) {
    const tuss_play plays[] = {{0},
                               {.phase = 0.25f},
                               {.speed = 3},
                               {.speed = 3, .holds = true},
                               {.speed = -1},
                               {.phase = 0.5f, .is_paused = true},
                               {.delay = -0.5f}};
    const double shares[] = {0.5, 0.75, 0.5, 1, 0.5, 0.5, 0.75};
    const double later_shares[] = {0.125, 0.375, 0.375, 1, 0.875, 0.5, 0.375};
    for (tuss_animation_method method = TUSS_ANIMATE_JOINTS; method <= TUSS_ANIMATE_VERTICES; method++) {
        stage_restart((StageDesc){0});
        const double start = 1.8e9 + 0.001;
        set_time(start);
        tuss_crowd *crowd = make_crowd(make_slider(2, method), COUNT_OF(plays));
        assert_ok(tuss_crowd_play(crowd, 0, plays, 0, COUNT_OF(plays)));
        for (size_t i = 0; i < COUNT_OF(plays); i++)
            put(crowd, i, 4, 4 + 6.0 * (double)i, 10);
        tuss_view *view = make_view(pixel_view(SIDE, SIDE));
        Picture picture = picture_at(view, start + 1);
        Picture later = picture_at(view, start + 2e6 + 0.25);
        for (uint32_t i = 0; i < COUNT_OF(plays); i++) {
            set_context("method %d, unit %u", (int)method, i);
            assert_square_at(picture, 1 + i, 4 + SLIDE * shares[i], 4 + 6 * i);
            assert_square_at(later, 1 + i, 4 + SLIDE * later_shares[i], 4 + 6 * i);
        }
    }
}

static void a_blend_waits_its_turn_and_costs_no_upload(void) {
    tuss_crowd *crowd = make_crowd(make_slider(2, TUSS_ANIMATE_AUTO), 1000);
    for (size_t i = 1; i < 1000; i++)
        put(crowd, i, -100, 0, 10);
    put(crowd, 0, 4, 4, 10);
    play(crowd, 0, (tuss_play){CLIP_DOWN, .delay = 0.5f, .blend = 1, .holds = true});
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    assert_square_at(picture_at(view, 0.25), 1, 4 + 4, 4);
    assert_square_at(picture_at(view, 1), 1, 4 + 16 / 2.0, 4 + 8 / 2.0);
    assert_square_at(picture_at(view, 1.5), 1, 4, 4 + 16);
    set_time(2);
    assert_between(draw(view).uploaded_bytes, 0, 64);

    /* The clip that has not yet begun is the one to give way. */
    play(crowd, 0, (tuss_play){CLIP_RIGHT, .delay = 5});
    play(crowd, 0, (tuss_play){CLIP_RIGHT, .blend = 2});
    assert_square_at(picture_at(view, 3), 1, 4 + 16 / 2.0, 4 + SLIDE / 2.0);
}

static void a_heading_turns_and_a_scale_grows_far_from_the_origin(void) {
    tuss_figure_mesh mesh = {shape_describe(shape_box(1), DEFAULT_MATERIAL)};
    tuss_crowd_desc desc = {
        make_figure(describe_slider(&mesh)), 1, {1e7 + 0.3, -2e6, 5}, .first_id = 77, .layer_mask = 2};
    tuss_crowd *crowd;
    assert_ok(tuss_crowd_create(&desc, &crowd));
    assert_ok(tuss_crowd_move(crowd, 0, &(tuss_place){{8, -8, -10}, (float)(PI / 2 + 20 * PI)}, 0, 1));
    dress(crowd, 0, (tuss_outfit){.scale = 2});
    tuss_view_desc settings = pixel_view(SIDE, SIDE);
    store_doubles(plus(VECTOR_OF(desc.origin), VECTOR_OF(settings.camera.position)), settings.camera.position);
    tuss_view *view = make_view(settings);
    Picture picture = picture_at(view, 1);
    assert_square_at(picture, 77, 8, 8);
    assert_near(picture.depths[pixel_at(picture, 8, 8)], 10 + 2 * 16 - 2, 2e-3);
    settings.layer_mask = 1;
    assert_int_equal(draw(make_view(settings)).visible_instances, 0);
    dress(crowd, 0, (tuss_outfit){.flags = TUSS_INSTANCE_HIDDEN});
    assert_int_equal(draw(view).visible_instances, 0);
}

static void assert_color(Picture picture, uint32_t column, uint32_t row, Vector expected) {
    set_context("pixel %u, %u", column, row);
    const uint8_t *color = picture.colors[pixel_at(picture, column, row)];
    assert_near(color[0], srgb_from_linear(expected.x), 2);
    assert_near(color[1], srgb_from_linear(expected.y), 2);
    assert_near(color[2], srgb_from_linear(expected.z), 2);
}

static void parts_and_masks_confine_the_team_colour(void) {
    const uint8_t halves[] = {255, 255, 255, 0, 255, 255, 255, 255};
    tuss_material_desc desc = {{0.5f, 0.25f, 0, 1}, .unlit = true};
    tuss_material plain = make_material(desc);
    desc.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){halves, 2, 1, .nearest = true});
    tuss_material masked = make_material(desc);
    desc.alpha = TUSS_ALPHA_MASK;
    const tuss_material materials[] = {plain, plain, masked, make_material(desc)};
    const tuss_team_paint paints[] = {TUSS_TEAM_NOWHERE, TUSS_TEAM_EVERYWHERE, TUSS_TEAM_BY_ALPHA,
                                      TUSS_TEAM_EVERYWHERE};
    tuss_figure_mesh meshes[4];
    for (int i = 0; i < 4; i++)
        meshes[i] = (tuss_figure_mesh){
            shape_describe(shape_moved(shape_quad(), vector(8 * i, 0, 0), vector(4, 4, 1)), materials[i]),
            .team = paints[i]};
    tuss_figure_desc figure = describe_slider(meshes);
    figure.mesh_count = COUNT_OF(meshes);
    tuss_crowd *crowd = make_crowd(make_figure(figure), 2);
    put(crowd, 0, 4, 4, 10);
    put(crowd, 1, 4, 20, 10);
    dress(crowd, 0, (tuss_outfit){{0, 0.5f, 1}});
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    Picture picture = take_picture(view);
    const Vector own = {0.5, 0.25, 0};
    const Vector team = {0, 0.25, 0.5};
    assert_color(picture, 4, 4, own);
    assert_color(picture, 12, 4, team);
    assert_color(picture, 17, 4, own);
    assert_color(picture, 22, 4, team);
    assert_int_equal(picture.ids[pixel_at(picture, 25, 4)], 0);
    assert_color(picture, 30, 4, team);
    assert_color(picture, 12, 20, own);
}

static void a_blended_part_moves_too(void) {
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){0}));
    tuss_figure_mesh mesh =
        square_mesh(2, make_material((tuss_material_desc){{1, 1, 1, 0.5f}, .alpha = TUSS_ALPHA_BLEND, .unlit = true}));
    tuss_crowd *crowd = make_crowd(make_figure(describe_slider(&mesh)), 2);
    put(crowd, 0, 4, 4, 10);
    put(crowd, 1, 6, 4, 12);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    set_time(1);
    draw(view);
    Picture picture = take_picture(view);
    assert_color(picture, 4, 4, vector(0, 0, 0));
    assert_color(picture, 18, 4, vector(0.5, 0.5, 0.5));
    assert_color(picture, 21, 4, vector(0.75, 0.75, 0.75));
}

static tuss_figure *make_pane(const float color[3], tuss_animation_method method) {
    tuss_material_desc glass = {{color[0], color[1], color[2], 0.5f}, .alpha = TUSS_ALPHA_BLEND, .unlit = true};
    tuss_figure_mesh mesh = square_mesh(2, make_material(glass));
    tuss_figure_desc desc = describe_slider(&mesh);
    desc.method = method;
    return make_figure(desc);
}

/* Their tables differ, change between the frames, and then grow. */
static void blended_parts_of_different_figures_are_in_one_order(void) {
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){0}));
    tuss_crowd *reds = make_crowd(make_pane((const float[]){1, 0, 0}, TUSS_ANIMATE_JOINTS), 2);
    tuss_figure *green = make_pane((const float[]){0, 1, 0}, TUSS_ANIMATE_VERTICES);
    tuss_crowd *greens = make_crowd(green, 1);
    put(reds, 0, 4, 20, 10);
    put(reds, 1, 4, 20, 14);
    put(greens, 0, 20, 4, 12);
    play(greens, 0, (tuss_play){CLIP_DOWN});
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    set_time(1);
    draw(view);
    assert_color(take_picture(view), 20, 20, vector(0.625, 0.25, 0));

    put(greens, 0, 28, -4, 8);
    set_time(1.5);
    draw(view);
    assert_color(take_picture(view), 28, 20, vector(0.375, 0.5, 0));

    put(make_crowd(green, 1), 0, 28, 20, 16);
    draw(view);
    assert_color(take_picture(view), 28, 20, vector(0.375, 0.5625, 0));
}

/* The sun is above and before the wall, so a shadow lies as far below its caster as that is from the wall. */
static void a_shadow_follows_the_pose(void) {
    stage_restart((StageDesc){.shadows = true});
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){{0, 1, 1}, {1, 1, 1}}));
    add(make_quad(), over_pixels(0, 0, SIDE, SIDE, 30), 100);
    tuss_crowd *crowd = make_crowd(make_slider(4, TUSS_ANIMATE_AUTO), 2);
    put(crowd, 0, 8, -10, 10);
    put(crowd, 1, 8, 22, 10);
    dress(crowd, 1, (tuss_outfit){.flags = TUSS_INSTANCE_NO_CAST_SHADOW});
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.shadows = (tuss_shadows){.cascades = 1, .size = 128, .distance = 100};
    tuss_view *view = make_view(desc);
    set_time(1.5);
    verify(view);
    Picture picture = take_picture(view);
    assert_between(picture.colors[pixel_at(picture, 32, 10)][1], 0, 10);
    assert_between(picture.colors[pixel_at(picture, 8, 10)][1], 150, 255);
    assert_between(picture.colors[pixel_at(picture, 32, 42)][1], 150, 255);
}

/* Squares of three pixels, so that every neighbourhood has both colours, and only true motion finds the right one. */
static tuss_figure *make_chessboard(void) {
    const uint8_t squares[] = {255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 255};
    tuss_material_desc desc = {.unlit = true};
    desc.maps[TUSS_MAP_COLOR] =
        (tuss_map){make_texture((tuss_texture_desc){squares, 2, 2, .nearest = true}), .scale = {40, 40}};
    tuss_figure_mesh mesh = square_mesh(120, make_material(desc));
    return make_figure(describe_slider(&mesh));
}

static void history_follows_clips_moves_and_poses(void) {
    if (stage.variant->path != TUSS_PATH_CLUSTERS)
        skip_because("only clusters keep a history of colours");
    for (int is_by_hand = 0; is_by_hand < 2; is_by_hand++) {
        set_context("posed by hand: %d", is_by_hand);
        stage_restart((StageDesc){.antialiasing = true});
        tuss_figure *figure = make_chessboard();
        tuss_crowd *crowd = is_by_hand ? NULL : make_crowd(figure, 1);
        tuss_instance board =
            is_by_hand ? add(tuss_figure_get_info(figure).model, placed(vector(0, 0, -20), 1), 1) : (tuss_instance){0};
        tuss_view *views[] = {make_view(pixel_view(SIDE, SIDE)), make_view(pixel_view(SIDE, SIDE))};
        for (int frame = 0; frame < 6; frame++) {
            tuss_joint joint = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {(float)frame, (float)(2 * frame), 0}}};
            set_time(frame * 2.0 / SLIDE);
            if (crowd)
                put(crowd, 0, 0, -2 * frame, 20);
            else
                assert_ok(tuss_figure_pose(figure, (tuss_pose){&joint}, &board, 1));
            draw(views[0]);
        }
        Picture moving = take_picture(views[0]);
        draw(views[1]);
        Picture still = take_picture(views[1]);
        double sum = 0;
        for (uint32_t row = SIDE / 4; row < 3 * SIDE / 4; row++)
            for (size_t at = pixel_at(still, SIDE / 4, row); at < pixel_at(still, 3 * SIDE / 4, row); at++)
                sum += fabs(linear_from_srgb(moving.colors[at][1]) - linear_from_srgb(still.colors[at][1]));
        assert_between(sum / (SIDE * SIDE / 4.0), 0, 0.02);
    }
}

/* They stand in rows of 8, which come in from the left, one in each step. */
static void the_hosts_shader_moves_units(void) {
    enum { COUNT = 400 };
    tuss_crowd *crowd = make_crowd(make_slider(2, TUSS_ANIMATE_AUTO), COUNT);
    for (int i = 0; i < COUNT; i++)
        put(crowd, (size_t)i, 4 - (i - i % 8), 3 + 6 * (i % 8), 10);
    tuss_buffer *buffer;
    if (!(tuss_device_get_info(stage.device)->capabilities & TUSS_CAPABILITY_COMPUTE)) {
        assert_refused(tuss_crowd_drive(crowd, &buffer), TUSS_ERROR_UNSUPPORTED, "compute");
        return;
    }
    assert_ok(tuss_crowd_drive(crowd, &buffer));
    assert_refused(tuss_crowd_move(crowd, 0, &(tuss_place){0}, 0, 1), TUSS_ERROR_IN_USE, "shader");
    host_shader_open(&shader_step_places, buffer, COUNT);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    assert_square_at(picture_at(view, 0), 1, 4, 3);
    for (uint32_t step = 1; step <= 20; step++) {
        host_shader_run();
        if (step % 9 != 2)
            continue;
        Drawn drawn = verify(view);
        assert_between(drawn.stats.tested_instances, 1, 3 * 64);
        assert_int_equal(drawn.unculled, COUNT - 1);
        assert_square_at(take_depths_and_ids(view), 1 + 8 * step + 2, 4, 15);
    }
    host_shader_close();
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(each_unit_keeps_its_own_time),
        EACH_VARIANT(a_blend_waits_its_turn_and_costs_no_upload),
        ONCE(a_heading_turns_and_a_scale_grows_far_from_the_origin),
        EACH_VARIANT(parts_and_masks_confine_the_team_colour),
        EACH_VARIANT(a_blended_part_moves_too),
        EACH_VARIANT(blended_parts_of_different_figures_are_in_one_order),
        EACH_VARIANT(a_shadow_follows_the_pose),
        EACH_VARIANT(history_follows_clips_moves_and_poses),
        ONCE(the_hosts_shader_moves_units),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
