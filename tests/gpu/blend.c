/* Blended surfaces, against the closed form of "over" and against opaque ones. */
#include "support/stage.h"
#include "support/target.h"

#include <stdlib.h>
#include <string.h>
#include <tussock/crowd.h>

enum { SIDE = 16 };

typedef struct Color {
    double values[4];
} Color;

static const Color red = {{1, 0, 0, 0.5}};
static const Color green = {{0, 1, 0, 0.6}};
static const Color blue = {{0, 0, 1, 0.7}};

static Color background(void) {
    const tuss_lighting lighting = tuss_renderer_get_lighting(stage.renderer);
    return (Color){{lighting.background[0], lighting.background[1], lighting.background[2], 1}};
}

static Color over(Color top, Color bottom) {
    for (int i = 0; i < 3; i++)
        bottom.values[i] += (top.values[i] - bottom.values[i]) * top.values[3];
    return bottom;
}

static tuss_material_desc film_of(Color color) {
    const double *values = color.values;
    return (tuss_material_desc){{(float)values[0], (float)values[1], (float)values[2], (float)values[3]},
                                .alpha = values[3] < 1 ? TUSS_ALPHA_BLEND : TUSS_ALPHA_OPAQUE,
                                .unlit = true};
}

static tuss_model make_pane(Color color) {
    return make_model(shape_quad(), make_material(film_of(color)));
}

/* Each layer is rounded to 8 bits. */
static void assert_shows(Picture picture, uint32_t column, uint32_t row, Color color) {
    const uint8_t *shown = picture.colors[pixel_at(picture, column, row)];
    for (int i = 0; i < 3; i++)
        if (fabs(shown[i] - srgb_from_linear(color.values[i])) > 2.5)
            fail_here("channel %d of pixel %u, %u is %d, but should be %.1f", i, column, row, shown[i],
                      srgb_from_linear(color.values[i]));
    assert_int_equal(shown[3], 255);
}

static Picture portray(tuss_view *view) {
    verify(view);
    return take_picture(view);
}

static void a_pane_changes_only_colours_and_hides_nothing(void) {
    const Color grey = {{0.3, 0.3, 0.3, 1}};
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    add(make_pane(grey), over_pixels(4, 4, 4, 4, 20), 1);
    Picture bare = portray(view);
    add(make_pane(red), over_pixels(0, 0, 12, SIDE, 10), 2);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(verify(view).stats.triangles, 4);
        Picture picture = take_picture(view);
        assert_shows(picture, 5, 5, over(red, grey));
        assert_shows(picture, 11, 15, over(red, background()));
        assert_shows(picture, 12, 15, background());
        picture.colors = bare.colors;
        assert_same_picture(picture, bare);
    }
}

static void a_wall_hides_panes_and_culls_them(void) {
    const Color grey = {{0.3, 0.3, 0.3, 1}};
    tuss_view *view = make_view(pixel_view(64, 64));
    tuss_model pane = make_pane(red);
    add_wall(make_pane(grey), over_pixels(0, 0, 48, 64, 10));
    add(pane, over_pixels(40, 0, 24, 8, 20), 1);
    for (uint32_t i = 0; i < 10; i++)
        add(pane, over_pixels(8, 8 + 4 * i, 4, 4, 20), 2 + i);
    add(make_pane(blue), over_pixels(0, 0, 4, 4, 10), 20); /* a decal */
    assert_int_equal(culled(verify(view)), has_occlusion() ? 10 : 0);
    Picture picture = take_picture(view);
    assert_shows(picture, 9, 9, grey);
    assert_shows(picture, 47, 4, grey);
    assert_shows(picture, 48, 4, over(red, background()));
    assert_shows(picture, 2, 2, over(blue, grey));
}

/* Its colour comes from a map. */
static tuss_material make_mapped_film(Color color) {
    uint8_t texel[4] = {0, 0, 0, (uint8_t)lround(255 * color.values[3])};
    for (int i = 0; i < 3; i++)
        texel[i] = (uint8_t)lround(srgb_from_linear(color.values[i]));
    return make_material(
        (tuss_material_desc){.alpha = TUSS_ALPHA_BLEND,
                             .unlit = true,
                             .two_sided = true,
                             .maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){texel, 1, 1})});
}

/* Each pixel has its own stack of panes. `stacks` gets their colours, from the farthest on. */
static void add_stacks(uint32_t side, uint32_t height, const Color **stacks) {
    const Color *colors[] = {&red, &green, &blue};
    const tuss_model models[] = {make_pane(red), make_model(shape_quad(), make_mapped_film(green)),
                                 make_model(shape_quad(), make_mapped_film(blue))};
    size_t count = (size_t)side * side * height;
    tuss_instance_desc *descs = SCRATCH(tuss_instance_desc, count);
    Dice dice = {side};
    for (size_t i = 0; i < count; i++) {
        size_t pixel = i / height;
        size_t row = pixel / side;
        uint32_t kind = roll_below(&dice, COUNT_OF(models));
        double depth = 100 - 10 * (double)(i % height) - roll(&dice, 0, 9);
        stacks[i] = colors[kind];
        descs[i] = (tuss_instance_desc){over_pixels((double)(pixel % side), (double)row, 1, 1, depth), models[kind],
                                        1 + roll_below(&dice, 1000)};
    }
    assert_ok(tuss_instance_add(stage.scene, descs, 0, count, NULL));
}

static void assert_shows_stacks(const tuss_view *view, uint32_t height, const Color **stacks) {
    Picture picture = take_picture(view);
    for (uint32_t pixel = 0; pixel < picture.size; pixel++) {
        Color expected = background();
        for (size_t layer = 0; layer < height; layer++)
            expected = over(*stacks[(size_t)pixel * height + layer], expected);
        assert_shows(picture, pixel % picture.width, pixel / picture.width, expected);
    }
}

/* The second size takes the sort of many workgroups. */
static void panes_are_drawn_far_to_near_across_materials(void) {
    enum { HEIGHT = 5 };
    for (uint32_t side = 4; side <= 24; side += 20) {
        stage_restart((StageDesc){0});
        const Color **stacks = SCRATCH(const Color *, (size_t)side *side *HEIGHT);
        add_stacks(side, HEIGHT, stacks);
        tuss_view *view = make_view(pixel_view(side, side));
        assert_int_equal(draw(view).triangles, 2 * side * side * HEIGHT);
        assert_shows_stacks(view, HEIGHT, stacks);
    }
}

/* The near pane's centre is the farther from the eye, and the parts of a model lie on both sides of it. */
static void each_view_has_its_own_order(void) {
    tuss_material_desc films[] = {film_of(red), film_of(green), film_of(blue)};
    for (size_t i = 0; i < COUNT_OF(films); i++)
        films[i].two_sided = true;
    const tuss_mesh_desc meshes[] = {
        shape_describe(shape_moved(shape_quad(), vector(0, 0, 1), vector(1, 1, 1)), make_material(films[0])),
        shape_describe(shape_moved(shape_quad(), vector(0, 0, -1), vector(1, 1, 1)), make_material(films[2]))};
    add(make_model_of(meshes, 2), placed(vector(0, 0, 0), 1), 1);
    add(make_model(shape_quad(), make_material(films[1])), placed(vector(19, 0, 0), 20), 2);
    tuss_view *views[5];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        views[i] = make_view((tuss_view_desc){5, 5, .camera.projection = i < 3 ? 0 : TUSS_PROJECTION_ORTHOGRAPHIC});
        look_at(views[i], vector(0, 0, i % 2 ? -5 : 5), vector(0, 0, i == 2 ? 9 : 0));
    }
    verify_views(views, COUNT_OF(views));
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        set_context("view %zu", i);
        Color seen = over(i % 2 ? blue : red, over(green, over(i % 2 ? red : blue, background())));
        assert_shows(take_picture(views[i]), 2, 2, i == 2 ? background() : seen);
    }
}

/* Ids and places are each the same in every run; the order in which culling finds instances is not. */
static void panes_at_one_depth_go_by_id(void) {
    Picture pictures[2];
    for (uint32_t run = 0; run < 2; run++) {
        stage_restart((StageDesc){0});
        const tuss_model panes[] = {make_pane(red), make_pane(green), make_pane(blue)};
        for (uint32_t step = 0; step < 30; step++) {
            uint32_t i = run == 0 ? step : 29 - step;
            add(panes[i % 3], i < 3 ? over_pixels(0, 0, 4, 4, 9) : over_pixels(4 + i / 4.0, 0, 4, 4, 9),
                i < 3 ? 1u << 30 >> 9 * i : 7);
        }
        pictures[run] = portray(make_view(pixel_view(SIDE, 4)));
        assert_shows(pictures[run], 1, 1, over(red, over(green, over(blue, background()))));
    }
    assert_same_picture(pictures[0], pictures[1]);
}

/* A box whose +Z half is red and whose -Z half is blue. */
static tuss_model make_two_coloured_box(bool is_two_sided) {
    Shape box = shape_box(1);
    Color *colors = SCRATCH(Color, box.vertex_count);
    float *floats = SCRATCH(float, 4 * box.vertex_count);
    for (size_t i = 0; i < 4 * box.vertex_count; i++) {
        colors[i / 4] = box.positions[i / 4][2] > 0 ? red : blue;
        floats[i] = (float)colors[i / 4].values[i % 4];
    }
    tuss_mesh_desc mesh = shape_describe(
        box, make_material((tuss_material_desc){.alpha = TUSS_ALPHA_BLEND, .unlit = true, .two_sided = is_two_sided}));
    mesh.colors.data = floats;
    return make_model_of(&mesh, 1);
}

static void backs_are_culled_or_drawn_first_under_any_mirror(void) {
    const tuss_model boxes[] = {make_two_coloured_box(false), make_two_coloured_box(true)};
    for (uint32_t i = 0; i < 16; i++)
        add(boxes[i / 8], stretched(vector(4 * i + 2, -2, -9), vector(i & 1 ? -1 : 1, i & 2 ? -1 : 1, i & 4 ? -1 : 1)),
            i + 1);
    for (int flips = 0; flips < 2; flips++) {
        tuss_view_desc desc = {64, 4};
        set_window(&desc.camera, (Window){false, 0, 64, flips ? 0 : -4, flips ? -4 : 0, 1, 20});
        Picture picture = portray(make_view(desc));
        for (uint32_t i = 0; i < 16; i++) {
            set_context("box %u, flipped %d times", i, flips);
            Color behind = i < 8 ? background() : over(i & 4 ? red : blue, background());
            assert_shows(picture, 4 * i + 2, 2, over(i & 4 ? blue : red, behind));
        }
    }
}

static int greatest_difference(Picture a, Picture b) {
    int greatest = 0;
    for (size_t i = 0; i < 4 * a.size; i++)
        greatest = MAX(greatest, abs(a.colors[i / 4][i % 4] - b.colors[i / 4][i % 4]));
    return greatest;
}

static tuss_texture make_noise(uint32_t kind, tuss_texture_desc desc) {
    size_t size = 4 * (size_t)desc.width * desc.height;
    uint8_t *pixels = SCRATCH(uint8_t, size);
    Dice dice = {kind};
    for (size_t i = 0; i < size; i++)
        pixels[i] = (uint8_t)(i % 4 == 3 || (kind == TUSS_MAP_NORMAL && i % 4 == 2) ? 255 : roll(&dice, 80, 180));
    desc.pixels = pixels;
    desc.is_data = kind != TUSS_MAP_COLOR && kind != TUSS_MAP_EMISSIVE;
    return make_texture(desc);
}

/* Quads with every map, in every way of wrapping, magnified and minified, and seen from both sides. */
static Picture portray_swatches(tuss_alpha alpha) {
    stage_restart((StageDesc){0});
    for (uint32_t i = 0; i < 6; i++) {
        tuss_material_desc desc = {.emissive = {0.1f, 0.2f, 0}, .metallic = 0.5f, .alpha = alpha, .two_sided = true};
        float scale = i < 4 ? 2 : 2 * (float)i;
        for (uint32_t kind = 0; kind < TUSS_MAP_COUNT; kind++)
            desc.maps[kind] = (tuss_map){
                make_noise(kind, (tuss_texture_desc){NULL, i < 4 ? 3 : 8, i < 4 ? 3 : 8, .nearest = i == 3,
                                                     .wrap_u = (tuss_wrap)(i % 3), .wrap_v = (tuss_wrap)((i + 1) % 3)}),
                .offset = {-0.51f, -0.26f}, .scale = {scale, scale}};
        tuss_transform place = over_pixels(SIDE * i, 0, SIDE, SIDE, 20);
        set_rotation(place.rotation, vector(0, 1, 0), i % 2 * PI);
        add(make_model(shape_quad(), make_material(desc)), place, i + 1);
    }
    return portray(make_view(pixel_view(6 * SIDE, SIDE)));
}

static void a_full_alpha_looks_opaque_with_every_map(void) {
    Picture opaque = portray_swatches(TUSS_ALPHA_OPAQUE);
    assert_between(greatest_difference(opaque, portray_swatches(TUSS_ALPHA_BLEND)), 0, 5);
}

/* A roof shades part of a floor, far enough away for haze. */
static Picture portray_yard(tuss_alpha floor, tuss_alpha roof, bool antialiasing) {
    stage_restart((StageDesc){.shadows = true, .antialiasing = antialiasing, .still_samples = 3});
    tuss_lighting lighting = tuss_renderer_get_lighting(stage.renderer);
    store_floats(vector(-1, 0, 1), lighting.toward_sun);
    lighting.haze_distance = 60;
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
    const tuss_material_desc paints[] = {{.alpha = floor}, {{1, 0, 0, 1}, .alpha = roof}};
    add(make_model(shape_quad(), make_material(paints[0])), over_pixels(-4, -4, 32, 32, 20), 1);
    add(make_model(shape_quad(), make_material(paints[1])), over_pixels(-4, 4, 8.5, 8, 12), 2);
    return portray(make_view(pixel_view(SIDE, SIDE)));
}

static void they_take_shadows_haze_and_antialiasing_and_cast_nothing(void) {
    Picture opaque = portray_yard(TUSS_ALPHA_OPAQUE, TUSS_ALPHA_OPAQUE, true);
    assert_between(opaque.colors[pixel_at(opaque, 8, 1)][1] - opaque.colors[pixel_at(opaque, 8, 8)][1], 20, 255);
    assert_between(greatest_difference(opaque, portray_yard(TUSS_ALPHA_BLEND, TUSS_ALPHA_OPAQUE, true)), 0, 2);

    Picture glazed = portray_yard(TUSS_ALPHA_OPAQUE, TUSS_ALPHA_BLEND, true);
    assert_near(glazed.colors[pixel_at(glazed, 8, 8)][1], glazed.colors[pixel_at(glazed, 8, 1)][1], 2);
    assert_between(glazed.colors[pixel_at(glazed, 4, 8)][1], glazed.colors[pixel_at(glazed, 2, 8)][1] + 10.0,
                   glazed.colors[pixel_at(glazed, 6, 8)][1] - 10.0);
}

/* Stripes two pixels wide pass the camera at a pixel a frame, first as it moves, and then as they do. */
static void moving_pictures_do_not_smear_them(void) {
    const uint8_t stripes[] = {255, 255, 255, 230, 0, 0, 0, 230};
    for (int moves_pane = 0; moves_pane < 2; moves_pane++) {
        stage_restart((StageDesc){.antialiasing = true, .color_only = true, .still_samples = 1});
        tuss_texture texture = make_texture((tuss_texture_desc){stripes, 2, 1, .nearest = true});
        tuss_material film = make_material((tuss_material_desc){
            .alpha = TUSS_ALPHA_BLEND, .unlit = true, .maps[TUSS_MAP_COLOR] = {texture, .scale = {SIDE, 1}}});
        tuss_instance pane = add(make_model(shape_quad(), film), placed(vector(0, 0, -100), 2 * SIDE), 1);
        tuss_view *view =
            make_view((tuss_view_desc){SIDE, SIDE, .camera.vertical_fov = (float)(2 * atan(SIDE / 200.0))});
        for (int frame = 0; frame <= 8; frame++) {
            if (moves_pane)
                move(pane, placed(vector(-frame, 0, -100), 2 * SIDE));
            else
                look_at(view, vector(frame, 0, 0), vector(frame, 0, -1));
            draw(view);
        }
        Picture picture = take_picture(view);
        set_context("moves_pane %d", moves_pane);
        assert_between(linear_from_srgb(picture.colors[pixel_at(picture, 4, 8)][1]), 0.75, 1);
        assert_between(linear_from_srgb(picture.colors[pixel_at(picture, 6, 8)][1]), 0, 0.25);
    }
}

static void a_mixed_model_is_bounded_by_both_kinds_of_part(void) {
    const Color grey = {{0.3, 0.3, 0.3, 1}};
    const tuss_mesh_desc meshes[] = {
        shape_describe(shape_moved(shape_quad(), vector(100, 0, 0), vector(2, 2, 2)), make_material(film_of(red))),
        shape_describe(shape_moved(shape_quad(), vector(0, 0, 0), vector(2, 2, 2)), make_material(film_of(grey)))};
    for (int is_apart = 0; is_apart < 2; is_apart++) {
        tuss_model model;
        assert_ok(tuss_model_create(stage.renderer, &(tuss_model_desc){meshes, 2, .parts_apart = is_apart}, 1, &model));
        add(model, placed(vector(-98, -2 - 4 * is_apart, -9), 1), 1);
        add(model, placed(vector(6, -2 - 4 * is_apart, -9), 1), 2);
    }
    Picture picture = portray(make_view(pixel_view(8, 8)));
    for (uint32_t row = 0; row < 8; row++) {
        assert_shows(picture, 1, row, over(red, background()));
        assert_shows(picture, 6, row, grey);
    }
}

static void shift_right(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user, (void)clip, (void)seconds;
    pose.joints[0].columns[3][0] = 4;
}

/* Its clip holds an opaque quad and a blended one 4 m to the right of where they are bound. */
static void add_unit(Color color, Vector position) {
    const tuss_figure_mesh meshes[] = {
        {shape_describe(shape_moved(shape_quad(), vector(0, -2, 0), vector(1, 1, 1)), DEFAULT_MATERIAL)},
        {shape_describe(shape_quad(), make_material(film_of(color)))}};
    const tuss_figure_desc desc = {meshes, 2, .clips = &(tuss_clip_desc){"shift", 1}, .clip_count = 1,
                                   .pose = shift_right};
    tuss_crowd_desc crowd = {.count = 1, .origin = {position.x, position.y, position.z}};
    assert_ok(tuss_figure_create(stage.renderer, &desc, &crowd.figure));
    assert_ok(tuss_crowd_create(&crowd, &(tuss_crowd *){NULL}));
}

static void animated_parts_blend_among_still_ones(void) {
    add_unit(green, vector(1, -1, -20));
    add_unit(blue, vector(5, -1, -20));
    add(make_pane(red), over_pixels(4, 0, 1, 2, 10), 100);
    add(make_pane(blue), over_pixels(4, 0, 1, 2, 30), 101);
    Picture picture = portray(make_view(pixel_view(12, 4)));
    assert_shows(picture, 1, 1, background());
    assert_shows(picture, 4, 1, over(red, over(green, over(blue, background()))));
    assert_shows(picture, 9, 1, over(blue, background()));
    assert_int_equal(picture.size - count_id(picture, 0), 8);
}

static void generated_levels_follow_distance_and_budgets(void) {
    add(make_model(shape_ball(12, 0), make_material(film_of(red))), placed(vector(0, 0, -3), 1), 1);
    assert_int_equal(draw(make_view((tuss_view_desc){33, 33, .lod_error = TUSS_LOD_FULL_DETAIL})).triangles, 1728);
    tuss_view *view = make_view((tuss_view_desc){33, 33, .lod_error = 0.25f});
    uint64_t near = draw(view).triangles;
    look_at(view, vector(0, 0, 20), vector(0, 0, 0));
    assert_between(draw(view).triangles, 8, (double)near / 2);
    assert_shows(take_picture(view), 16, 16, over(red, background()));
    assert_between(draw(make_view((tuss_view_desc){33, 33, .lod_error = 0.1f, .triangle_budget = 100})).triangles, 20,
                   100);
    assert_between(near, 200, 1728);
}

/* From 10 m on it is an opaque pane, from 20 m a blue one, and from 30 m nothing. */
static void hand_made_levels_may_blend_or_not(void) {
    const Color looks[] = {red, {{0, 1, 0, 1}}, blue, {{0}}};
    tuss_mesh_desc meshes[3];
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        meshes[i] = shape_describe(shape_quad(), make_material(film_of(looks[i])));
    const tuss_level_desc levels[] = {
        {meshes + 1, 1, .distance = 10}, {meshes + 2, 1, .distance = 20}, {.distance = 30}};
    tuss_model model;
    assert_ok(tuss_model_create(stage.renderer, &(tuss_model_desc){meshes, 1, levels, 3}, 1, &model));
    add(model, placed(vector(0, 0, 0), 1), 1);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t level = i / 2;
        tuss_view *view =
            make_view((tuss_view_desc){3, 3, {{0, 0, 10 * level + (i % 2 ? 9.9 : 0.5)}, .vertical_fov = 0.01f}});
        assert_shows(portray(view), 1, 1, over(looks[level], background()));
    }
}

/* A binding holds 585 items. First the views take a round each, and then one view takes several. */
static void no_item_is_lost_past_the_binding_limit(void) {
    for (uint32_t side = 12; side <= 40; side += 28) {
        uint32_t height = side == 12 ? 3 : 1;
        stage_restart((StageDesc){.has_small_bindings = true});
        const Color **stacks = SCRATCH(const Color *, (size_t)side *side *height);
        add_stacks(side, height, stacks);
        tuss_view *views[3];
        for (size_t i = 0; i < COUNT_OF(views); i++)
            views[i] = make_view(pixel_view(side, side));
        assert_int_equal(verify_views(views, 3).stats.triangles, 3 * 2 * side * side * height);
        for (size_t i = 0; i < COUNT_OF(views); i++)
            assert_shows_stacks(views[i], height, stacks);
    }
}

static void no_part_is_lost_past_the_binding_limit(void) {
    enum { PARTS = 12, ROWS = 100 };
    stage_restart((StageDesc){.has_small_bindings = true, .plain = true});
    tuss_mesh_desc meshes[PARTS];
    for (uint32_t i = 0; i < PARTS; i++)
        meshes[i] = shape_describe(shape_moved(shape_quad(), vector(i + 0.5, -0.5, 0), vector(0.5, 0.5, 1)),
                                   make_material(film_of(green)));
    tuss_model model = make_model_of(meshes, PARTS);
    for (uint32_t row = 0; row < ROWS; row++)
        add(model, placed(vector(0, -(double)row, -9), 1), row + 1);
    Picture picture = portray(make_view(pixel_view(PARTS, ROWS)));
    for (uint32_t i = 0; i < picture.size; i++)
        assert_shows(picture, i % PARTS, i / PARTS, over(green, background()));
}

static void models_and_maps_come_and_go(void) {
    stage_restart((StageDesc){.has_small_bindings = true});
    tuss_view *view = make_view(pixel_view(2, 1));
    add(make_model(shape_quad(), make_mapped_film(red)), over_pixels(0, 0, 1, 1, 9), 1);
    const tuss_mesh_desc dense = shape_describe(shape_ball(16, 0), make_mapped_film(red));
    tuss_model model;
    assert_refused(tuss_model_create(stage.renderer, &(tuss_model_desc){&dense, 1}, 1, &model), TUSS_ERROR_LIMIT,
                   "blended parts need");
    for (int turn = 0; turn < 8; turn++) { /* together, they would not fit */
        tuss_material material = make_mapped_film(turn % 2 ? green : blue);
        const tuss_mesh_desc mesh =
            shape_describe(shape_moved(shape_box(5), vector(0, 0, 0), vector(1, 1, 1)), material);
        assert_ok(tuss_model_create(stage.renderer, &(tuss_model_desc){&mesh, 1, .keeps_detail = true}, 1, &model));
        tuss_instance instance = add(model, over_pixels(1, 0, 1, 1, 9), 2);
        draw(view);
        Picture picture = take_picture(view);
        assert_shows(picture, 0, 0, over(red, background()));
        assert_shows(picture, 1, 0, over(turn % 2 ? green : blue, over(turn % 2 ? green : blue, background())));
        take_away(instance);
        assert_refused(tuss_material_remove(stage.renderer, &material, 1), TUSS_ERROR_IN_USE, "materials[0]");
        assert_ok(tuss_model_remove(stage.renderer, &model, 1));
        assert_ok(tuss_material_remove(stage.renderer, &material, 1));
    }
}

/* With its mips, the large map has more texels than the largest image. */
static void maps_that_overfill_the_atlas_are_all_shown(void) {
    enum { WIDTH = 2048, HEIGHT = 1600 };
    if (chosen_target()->desc.texture_limit != WIDTH)
        skip_because("the target's images are too large to fill quickly");
    size_t size = (size_t)4 * WIDTH * HEIGHT;
    uint8_t *pixels = SCRATCH(uint8_t, size);
    memset(pixels, 255, size / 2);
    tuss_material_desc film = film_of(red);
    film.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){pixels, WIDTH, HEIGHT});
    add(make_model(shape_quad(), make_material(film)), over_pixels(0, 0, 8, 8, 9), 1);
    add(make_model(shape_quad(), make_mapped_film(green)), over_pixels(8, 0, 8, 8, 9), 2);
    Picture picture = portray(make_view(pixel_view(SIDE, 8)));
    assert_shows(picture, 4, 2, over(red, background()));
    assert_shows(picture, 4, 5, background());
    assert_shows(picture, 12, 4, over(green, background()));
}

static void a_frame_without_blended_instances_has_no_more_commands(void) {
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    add(make_quad(), over_pixels(0, 0, 4, 4, 9), 1);
    draw(view);
    tuss_frame_stats bare = draw(view);
    tuss_instance pane = add(make_pane(red), over_pixels(0, 0, 8, 8, 5), 2);
    draw(view);
    tuss_frame_stats glazed = draw(view);
    assert_int_equal(glazed.draw_calls, bare.draw_calls + 1);
    assert_between(glazed.dispatches, bare.dispatches, bare.dispatches + 4.0);
    take_away(pane);
    draw(view);
    tuss_frame_stats after = draw(view);
    assert_true(after.draw_calls == bare.draw_calls && after.dispatches == bare.dispatches);
}

static void late_counts_lose_no_pane(void) {
    if (tuss_device_get_info(stage.device)->tier != 2)
        skip_because("only tier 2 has late counts");
    stage_restart((StageDesc){.late_counts = true});
    const Color *stacks[4 * 4 * 3];
    tuss_view *view = make_view(pixel_view(4, 4));
    draw(view);
    add_stacks(4, 3, stacks);
    draw(view);
    assert_shows_stacks(view, 3, stacks);
}

/* All quads of a pixel lie at one depth, so the first to be drawn stays. Their origins lie in front of them. */
static void masked_instances_are_drawn_near_to_far(void) {
    enum { LAYERS = 12 };
    Shape shape = shape_moved(shape_quad(), vector(0, 0, -1), vector(1, 1, 1));
    const tuss_model models[] = {make_model(shape, make_material((tuss_material_desc){.alpha = TUSS_ALPHA_MASK})),
                                 make_model(shape, make_material((tuss_material_desc){.alpha = TUSS_ALPHA_MASK}))};
    for (uint32_t i = 0; i < SIDE * SIDE * LAYERS; i++) {
        uint32_t pixel = i / LAYERS;
        uint32_t row = pixel / SIDE;
        uint32_t depth = 1 + (7 * i + pixel) % LAYERS;
        add(models[pixel % 2],
            stretched(vector(pixel % SIDE + 0.5, -0.5 - row, -(double)depth), vector(0.5, 0.5, 64 - depth)), depth);
    }
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.culling = TUSS_CULLING_FRUSTUM;
    assert_int_equal(count_id(portray(make_view(desc)), 1), SIDE * SIDE);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_pane_changes_only_colours_and_hides_nothing),
        EACH_VARIANT(a_wall_hides_panes_and_culls_them),
        EACH_VARIANT(panes_are_drawn_far_to_near_across_materials),
        EACH_VARIANT(each_view_has_its_own_order),
        EACH_VARIANT(panes_at_one_depth_go_by_id),
        EACH_VARIANT(backs_are_culled_or_drawn_first_under_any_mirror),
        EACH_VARIANT(a_full_alpha_looks_opaque_with_every_map),
        EACH_VARIANT(they_take_shadows_haze_and_antialiasing_and_cast_nothing),
        EACH_VARIANT(moving_pictures_do_not_smear_them),
        EACH_VARIANT(a_mixed_model_is_bounded_by_both_kinds_of_part),
        EACH_VARIANT(animated_parts_blend_among_still_ones),
        EACH_VARIANT(generated_levels_follow_distance_and_budgets),
        EACH_VARIANT(hand_made_levels_may_blend_or_not),
        EACH_VARIANT(no_item_is_lost_past_the_binding_limit),
        EACH_VARIANT(no_part_is_lost_past_the_binding_limit),
        EACH_VARIANT(models_and_maps_come_and_go),
        EACH_VARIANT(a_frame_without_blended_instances_has_no_more_commands),
        ONCE(masked_instances_are_drawn_near_to_far),
        ONCE(maps_that_overfill_the_atlas_are_all_shown),
        ONCE(late_counts_lose_no_pane),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
