/* Hand-made levels and parts apart, through the API. In a pixel view, a unit of an unscaled model is one pixel. */
#include "support/stage.h"

enum { SIDE = 32, ID = 7 };

static tuss_mesh_desc square(double side, double left, tuss_material material) {
    return shape_describe(shape_moved(shape_quad(), vector(left + side / 2, 0, 0), vector(side / 2, side / 2, 1)),
                          material);
}

static void show(tuss_model_desc desc) {
    tuss_model model;
    assert_ok(tuss_model_create(stage.renderer, &desc, 1, &model));
    add(model, (tuss_transform){.position = {0, -SIDE / 2.0, -5}}, ID);
}

static Picture picture_at(float lod_error) {
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    desc.lod_error = lod_error;
    tuss_view *view = make_view(desc);
    verify(view);
    return take_picture(view);
}

static void each_level_takes_over_at_its_error(void) {
    tuss_material red = make_material((tuss_material_desc){.color = {1, 0, 0, 1}});
    const tuss_mesh_desc meshes[] = {square(8, 0, DEFAULT_MATERIAL), square(16, 0, red),
                                     square(4, 0, DEFAULT_MATERIAL)};
    const tuss_level_desc levels[] = {{&meshes[1], 1, .error = 1}, {&meshes[2], 1, .error = 2}, {.error = 4}};
    show((tuss_model_desc){meshes, 1, levels, COUNT_OF(levels)});
    assert_int_equal(count_id(picture_at(0.9f), ID), 64);
    Picture second = picture_at(1.1f);
    assert_int_equal(count_id(second, ID), 256);
    const uint8_t *color = second.colors[pixel_at(second, 2, SIDE / 2)];
    assert_true(color[0] > 2 * color[1]);
    assert_int_equal(count_id(picture_at(3.9f), ID), 16);
    assert_int_equal(count_id(picture_at(4.1f), ID), 0);
}

static void a_model_may_have_nothing_near_by(void) {
    const tuss_mesh_desc mesh = square(8, 0, DEFAULT_MATERIAL);
    show((tuss_model_desc){.levels = &(tuss_level_desc){&mesh, 1, .error = 1}, .level_count = 1});
    assert_int_equal(count_id(picture_at(0.9f), ID), 0);
    assert_int_equal(count_id(picture_at(1.1f), ID), 64);
}

static void parts_apart_are_all_drawn(void) {
    const tuss_mesh_desc meshes[] = {square(8, 0, DEFAULT_MATERIAL), square(4, 20, DEFAULT_MATERIAL)};
    show((tuss_model_desc){meshes, 2, .parts_apart = true});
    assert_int_equal(count_id(picture_at(1), ID), 64 + 16);
}

static void bad_levels_are_refused(void) {
    const tuss_mesh_desc mesh = square(8, 0, (tuss_material){99, 1});
    tuss_level_desc level = {NULL, 1, .error = 1};
    tuss_model model;
    tuss_model_desc desc = {.level_count = 1};
    assert_refused(tuss_model_create(stage.renderer, &desc, 1, &model), TUSS_ERROR_ARGUMENT,
                   "levels of model 0 are NULL");
    desc.levels = &level;
    assert_refused(tuss_model_create(stage.renderer, &desc, 1, &model), TUSS_ERROR_ARGUMENT, "levels[0] are NULL");
    level.meshes = &mesh;
    assert_refused(tuss_model_create(stage.renderer, &desc, 1, &model), TUSS_ERROR_STALE_ID, "levels[0], mesh 0");
    desc.level_count = TUSS_MODEL_LEVEL_LIMIT + 1;
    assert_refused(tuss_model_create(stage.renderer, &desc, 1, &model), TUSS_ERROR_LIMIT, "64 levels");
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(each_level_takes_over_at_its_error),
        EACH_VARIANT(a_model_may_have_nothing_near_by),
        EACH_VARIANT(parts_apart_are_all_drawn),
        ONCE(bad_levels_are_refused),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
