/* A user's own functions, from the files in look/. */
#include "support/stage.h"

#include "test_look.h"

enum { SIDE = 32, REACH = 4 };

static void start(bool shadows) {
    stage_restart((StageDesc){.look = &test_look, .look_reach = REACH, .no_tone_mapping = true, .shadows = shadows});
}

static void set_parameter(size_t index, float x, float y, float z) {
    assert_ok(tuss_look_set_parameters(stage.renderer, index, (const float[1][4]){{x, y, z}}, 1));
}

static void add_mover(tuss_model model, tuss_transform transform, uint32_t id) {
    tuss_instance instance = add(model, transform, id);
    assert_ok(tuss_instance_set_traits(stage.scene, &instance, &(tuss_traits){.user_value = 1}, 0, 1));
}

static void assert_pixel(Picture picture, uint32_t column, uint32_t row, Vector linear) {
    const uint8_t *color = picture.colors[pixel_at(picture, column, row)];
    assert_near(color[0], srgb_from_linear(linear.x), 1.5);
    assert_near(color[1], srgb_from_linear(linear.y), 1.5);
    assert_near(color[2], srgb_from_linear(linear.z), 1.5);
}

/* One quad starts outside the view, and another behind a wall. A model's unit is two pixels. */
static void moved_vertices_are_never_culled(void) {
    start(false);
    tuss_model quad = make_quad();
    add_wall(quad, over_pixels(8, 16, 8, 16, 20));
    add_mover(quad, over_pixels(-5, 4, 4, 4, 50), 1);
    add_mover(quad, over_pixels(10, 20, 4, 4, 50), 2);
    add(quad, over_pixels(-40, 4, 4, 4, 50), 3);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    const struct {
        float move;
        uint32_t pixels;
        size_t first_area, second_area;
    } cases[] = {{0, 0, 0, 0}, {1.5f, 3, 8, 4}, {3, 6, 16, 16}, {50, 2 * REACH, 16, 16}, {NAN, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("a move of %g", cases[i].move);
        set_parameter(0, cases[i].move, 0, 0);
        assert_between(culled(verify(view)), 1, 3);
        Picture picture = take_depths_and_ids(view);
        assert_int_equal(count_id(picture, 1), cases[i].first_area);
        assert_int_equal(count_id(picture, 2), cases[i].second_area);
        assert_int_equal(picture.ids[pixel_at(picture, 13 + cases[i].pixels, 21)], cases[i].second_area ? 2 : WALL_ID);
    }
}

static void surfaces_take_the_looks_texture(void) {
    start(false);
    add(make_model(shape_quad(), make_material((tuss_material_desc){.color = {0.9f, 0.5f, 0.02f, 1}})),
        over_pixels(0, 0, SIDE, SIDE, 20), 1);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    assert_pixel(take_picture(view), 24, 8, vector(0.9, 0.5, 0.02));

    const uint8_t halves[] = {255, 255, 255, 255, 0, 255, 0, 255};
    tuss_texture texture = make_texture((tuss_texture_desc){halves, 2, 1, .nearest = true});
    assert_ok(tuss_look_set_texture(stage.renderer, 1, texture));
    draw(view);
    assert_pixel(take_picture(view), 8, 8, vector(0.9, 0.5, 0.02));
    assert_pixel(take_picture(view), 24, 8, vector(0, 0.5, 0));

    assert_refused(tuss_texture_remove(stage.renderer, &texture, 1), TUSS_ERROR_IN_USE, "textures");
    assert_ok(tuss_look_set_texture(stage.renderer, 1, (tuss_texture){0}));
    assert_ok(tuss_texture_remove(stage.renderer, &texture, 1));
}

/* The sun is up and to the left, so a shadow falls 8 pixels to the right of its caster, wherever that has been moved.
 */
static void the_looks_light_sees_the_shadows_of_moved_vertices(void) {
    start(true);
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){{-1, 0, 1}, {1, 1, 1}}));
    tuss_model quad = make_quad();
    add(quad, over_pixels(0, 0, SIDE, SIDE, 20), 1);
    add_mover(quad, over_pixels(4, 4, 6, 6, 12), 2);
    set_parameter(0, 0, -4, 0);
    set_parameter(TUSS_LOOK_PARAMETER_LIMIT - 1, 0.1f, 0.2f, 0.7f);
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.shadows = (tuss_shadows){.cascades = 1, .distance = 30};
    tuss_view *view = make_view(desc);
    verify(view);
    Picture picture = take_picture(view);
    assert_pixel(picture, 15, 7, vector(1, 1, 1));
    assert_pixel(picture, 15, 19, vector(0.1, 0.2, 0.7));
}

static void a_look_leaves_other_renderers_alone(void) {
    start(false);
    add(make_quad(), over_pixels(0, 0, SIDE, SIDE, 20), 1);
    draw(make_view(pixel_view(SIDE, SIDE)));
    stage_restart((StageDesc){.no_tone_mapping = true});
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &(tuss_lighting){0}));
    add(make_model(shape_quad(), make_material((tuss_material_desc){.emissive = {0.02f, 0.9f, 3}})),
        over_pixels(0, 0, SIDE, SIDE, 20), 1);
    tuss_view *view = make_view(pixel_view(SIDE, SIDE));
    draw(view);
    assert_pixel(take_picture(view), 8, 8, vector(0.02, 0.9, 1));
}

static void misuse_is_refused(void) {
    const float zeros[2][4] = {{0}};
    assert_refused(tuss_look_set_parameters(stage.renderer, 0, zeros, 1), TUSS_ERROR_ARGUMENT, "no look");
    start(false);
    assert_refused(tuss_look_set_parameters(stage.renderer, TUSS_LOOK_PARAMETER_LIMIT - 1, zeros, 2), TUSS_ERROR_LIMIT,
                   "parameters");
    assert_refused(tuss_look_set_texture(stage.renderer, 2, (tuss_texture){0}), TUSS_ERROR_ARGUMENT, "index");
    assert_refused(tuss_look_set_texture(stage.renderer, 0, (tuss_texture){5, 5}), TUSS_ERROR_STALE_ID, "texture");

    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_look old = test_look;
    old.version = "0.0.1";
    assert_ok(tuss_scene_create(stage.device, &scene));
    assert_refused(tuss_renderer_create(scene, &(tuss_renderer_desc){.look = &test_look}, &renderer),
                   TUSS_ERROR_ARGUMENT, "look_reach");
    assert_refused(tuss_renderer_create(scene, &(tuss_renderer_desc){.look = &old, .look_reach = 1}, &renderer),
                   TUSS_ERROR_ARGUMENT, "0.0.1");
    tuss_scene_destroy(scene);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(moved_vertices_are_never_culled),
        EACH_VARIANT(surfaces_take_the_looks_texture),
        EACH_VARIANT(the_looks_light_sees_the_shadows_of_moved_vertices),
        ONCE(a_look_leaves_other_renderers_alone),
        ONCE(misuse_is_refused),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
