/* Ways in which other renderers have gone wrong with sizes, transforms and levels of detail. */
#include "support/scenery.h"

static const Vector origin = {0, 0, 0};

/* Through a new view, which has no state left from an earlier size. */
static Picture take_unculled_picture(const tuss_view *view) {
    tuss_view_desc desc = tuss_view_get(view);
    desc.culling = TUSS_CULLING_NONE;
    tuss_view *fresh = make_view(desc);
    draw(fresh);
    return take_depths_and_ids(fresh);
}

static void resizing_keeps_a_view_sound(void) {
    const uint32_t sizes[][2] = {{1280, 720}, {0, 0}, {1, 1}, {1921, 1081}, {40, 0}, {17, 90}, {90, 17}};
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    tuss_instance wall = add(box, stretched(vector(0, 0, -40), vector(3, 3, 0.1)), WALL_ID);
    add(box, placed(vector(0, 0, -80), 0.2), 1);
    tuss_view *view = make_view((tuss_view_desc){.width = 64, .height = 64});
    draw(view);
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        set_context("%u x %u", sizes[i][0], sizes[i][1]);
        tuss_view_desc desc = {.width = sizes[i][0], .height = sizes[i][1], .lod_error = TUSS_LOD_FULL_DETAIL};
        assert_ok(tuss_view_set(view, &desc));
        move(wall, stretched(vector(0.1 * i, 0, -40), vector(6, 6, 0.1)));
        tuss_instance newcomer = add(box, placed(vector(0, 0, -30), 1), 100 + i);
        Drawn drawn = verify(view);
        Picture picture = take_depths_and_ids(view);
        if (picture.size == 0) {
            assert_int_equal(drawn.stats.visible_instances, 0);
        } else {
            size_t middle = pixel_at(picture, desc.width / 2, desc.height / 2);
            assert_int_equal(picture.ids[middle], 100 + i);
            assert_near(picture.depths[middle], 29, 1e-3);
            assert_true(culled(drawn) == 1 || MIN(desc.width, desc.height) < 64 || !has_occlusion());
        }
        if (picture.size < 10000)
            assert_same_picture(picture, take_unculled_picture(view));
        take_away(newcomer);
    }
}

/* The box lies off its pivot, so its place shows each sign, and its depth shows which side faces the camera. */
static void check_mirror_image(tuss_view *view, Vector scale) {
    set_context("scale %g, %g, %g", scale.x, scale.y, scale.z);
    assert_int_equal(culled(verify(view)), 1);
    Picture picture = take_picture(view);
    size_t at = pixel_at(picture, (uint32_t)(24 + 5 * scale.x), (uint32_t)(24 - 4 * scale.y));
    assert_int_equal(picture.ids[at], 1);
    assert_int_equal(count_id(picture, 1), 4 * fabs(scale.x * scale.y));
    assert_near(picture.depths[at], 50 - 3 * scale.z - fabs(scale.z), 1e-3);
    assert_near(picture.normals[at][2], 1, 1e-4);
}

static void mirrored_instances_are_not_inside_out(void) {
    const Vector sizes[] = {{2, 2, 2}, {3, 2, 1}};
    tuss_model box = make_model(shape_moved(shape_box(1), vector(5, 4, 3), vector(1, 1, 1)), DEFAULT_MATERIAL);
    tuss_instance instance = add(box, (tuss_transform){0}, 1);
    add(box, placed(vector(100, 0, -50), 1), 2);
    tuss_view *view = make_view(pixel_view(48, 48));
    for (int i = 0; i < 16; i++) {
        Vector size = sizes[i / 8];
        Vector scale = vector(i & 1 ? -size.x : size.x, i & 2 ? -size.y : size.y, i & 4 ? -size.z : size.z);
        move(instance, stretched(vector(24, -24, -50), scale));
        check_mirror_image(view, scale);
    }
}

static void nothing_jitters_far_from_the_origin(void) {
    enum { STEPS = 5 };
    const Vector offsets[] = {{0, 0, 0}, {1e4, -1e4, 1e4}, {1e7, 1e7, -1e7}, {-1e7 + 0.37, 1.5e7 + 0.11, 1e7 - 0.73}};
    Picture at_origin[STEPS];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        stage_restart((StageDesc){0});
        add_clutter(offsets[i], 120);
        tuss_view_desc desc = clutter_view(offsets[i], 80, 60);
        tuss_view *view = make_view(desc);
        for (int step = 0; step < STEPS; step++) {
            set_context("offset %g, step %d", offsets[i].x, step);
            assert_true(culled(verify(view)) >= (step > 0 && has_occlusion() ? 10 : 0));
            Picture picture = take_depths_and_ids(view);
            if (i == 0)
                at_origin[step] = picture;
            size_t moved = 0;
            for (size_t at = 0; at < picture.size; at++) {
                moved += fabsf(picture.depths[at] - at_origin[step].depths[at]) > 2e-3f;
                if (picture.ids[at] == WALL_ID)
                    assert_near(picture.depths[at], 17.9 - 0.01 * step, 1e-4);
            }
            assert_between(count_id(picture, WALL_ID), 500, INFINITY);
            assert_between(moved, 0, 4);
            store_doubles(plus(VECTOR_OF(desc.camera.position), vector(0.01, 0.01, -0.01)), desc.camera.position);
            assert_ok(tuss_view_set(view, &desc));
        }
    }
}

static void turning_the_camera_changes_no_level(void) {
    enum { BALLS = 24 };
    Shape shape = shape_ball(12, 0.15);
    tuss_model ball = make_model(shape, DEFAULT_MATERIAL);
    for (uint32_t i = 0; i < BALLS; i++)
        add(ball, placed(times(vector(cos(2.4 * i), 0.3 * sin(i), sin(2.4 * i)), 2.5 * pow(1.14, i)), 1), 1 + i);
    tuss_view_desc desc = {.width = 96, .height = 64};
    tuss_view *view = make_view(desc);
    uint64_t triangles = count_triangles(desc);
    assert_in_range(triangles, 4 * BALLS, BALLS * shape.index_count / 3 / 2);
    for (int degrees = 30; degrees <= 360; degrees += 30) {
        set_context("%d degrees", degrees);
        set_rotation(desc.camera.rotation, vector(0.2, 1, 0.1), degrees * DEGREE);
        assert_ok(tuss_view_set(view, &desc));
        assert_true(culled(verify(view)) > BALLS / 2);
        assert_int_equal(count_triangles(desc), triangles);
    }
}

static void orthographic_levels_follow_zoom_and_not_distance(void) {
    const double distances[] = {1, 30, 2000};
    const double heights[] = {1.2, 6, 40};
    uint64_t triangles[COUNT_OF(heights)] = {0};
    for (int scale = 1; scale <= 100; scale *= 100) {
        stage_restart((StageDesc){0});
        tuss_model ball = make_model(shape_ball(12, 0.15), DEFAULT_MATERIAL);
        add(ball, placed(origin, 0.5 * scale), 1);
        add(ball, placed(vector(100 * scale, 0, 0), 0.5 * scale), 2);
        tuss_view_desc desc = {.width = 96, .height = 96, .camera.projection = TUSS_PROJECTION_ORTHOGRAPHIC};
        desc.camera.far_plane = 4000.0f * (float)scale;
        tuss_view *view = make_view(desc);
        for (size_t zoom = 0; zoom < COUNT_OF(heights); zoom++)
            for (size_t dolly = 0; dolly < COUNT_OF(distances); dolly++) {
                set_context("scale %d, height %g, distance %g", scale, heights[zoom], distances[dolly]);
                desc.camera.height = (float)(heights[zoom] * scale);
                desc.camera.position[2] = distances[dolly] * scale;
                assert_ok(tuss_view_set(view, &desc));
                assert_int_equal(culled(verify(view)), 1);
                uint64_t count = count_triangles(desc);
                triangles[zoom] = triangles[zoom] ? triangles[zoom] : count;
                assert_int_equal(count, triangles[zoom]);
            }
    }
    assert_true(triangles[0] > triangles[1] && triangles[1] > triangles[2] && triangles[2] > 0);
}

/* The mesh is closed and one-sided, so a tear would show the background. It holds a ball of radius 0.85. */
static void simplify_without_tearing(Shape shape) {
    enum { SIDE = 64 };
    const float errors[] = {0.3f, 1, 2, 4};
    stage_restart((StageDesc){0});
    tuss_model model = make_model(shape, DEFAULT_MATERIAL);
    tuss_instance instance = add(model, (tuss_transform){0}, 1);
    add(model, placed(vector(-SIDE, 0, 0), 1), 2);
    tuss_view_desc desc = pixel_view(SIDE, SIDE);
    tuss_view *view = make_view(desc);
    Dice dice = {21};
    for (size_t i = 0; i < 2 * COUNT_OF(errors); i++) {
        desc.lod_error = errors[i / 2];
        set_context("%s normals, an error of %g pixels", shape.normals ? "hard" : "no", desc.lod_error);
        tuss_transform transform = placed(vector(SIDE / 2.0, SIDE / -2.0, -60), 28);
        roll_rotation(&dice, transform.rotation);
        move(instance, transform);
        assert_ok(tuss_view_set(view, &desc));
        assert_int_equal(culled(verify(view)), 1);
        Picture picture = take_depths_and_ids(view);
        for (uint32_t row = 0; row < SIDE; row++)
            for (uint32_t column = 0; column < SIDE; column++)
                if (hypot(column - 31.5, row - 31.5) < 0.85 * 28 - 2 * desc.lod_error)
                    assert_between(picture.ids[pixel_at(picture, column, row)], 1, 1);
    }
    desc.lod_error = 1;
    desc.camera.height = 28 * SIDE / 4.0f; /* a radius of 4 pixels */
    assert_between(count_triangles(desc), 4, (double)shape.index_count / 3 / 8);
}

static void flat_shaded_meshes_simplify_and_do_not_tear(void) {
    Shape faceted = shape_ball(14, 0.12);
    faceted.normals = NULL;
    simplify_without_tearing(faceted);

    Shape source = shape_ball(14, 0.12);
    Shape soup = shape_triangles(source.index_count / 3);
    soup.normals = scratch(soup.vertex_count, sizeof *soup.normals);
    for (size_t i = 0; i < soup.vertex_count; i++) {
        const uint32_t *corners = &source.indices[i - i % 3];
        Vector first = VECTOR_OF(source.positions[corners[0]]);
        store_floats(VECTOR_OF(source.positions[source.indices[i]]), soup.positions[i]);
        store_floats(unit(cross(minus(VECTOR_OF(source.positions[corners[1]]), first),
                                minus(VECTOR_OF(source.positions[corners[2]]), first))),
                     soup.normals[i]);
    }
    simplify_without_tearing(soup);
    simplify_without_tearing(shape_moved(shape_box(10), origin, vector(0.85, 0.85, 0.85)));
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(resizing_keeps_a_view_sound),
        EACH_VARIANT(mirrored_instances_are_not_inside_out),
        EACH_VARIANT(nothing_jitters_far_from_the_origin),
        EACH_VARIANT(turning_the_camera_changes_no_level),
        EACH_VARIANT(orthographic_levels_follow_zoom_and_not_distance),
        EACH_VARIANT(flat_shaded_meshes_simplify_and_do_not_tear),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
