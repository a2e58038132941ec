/* The sun's shadows, against Embree's rays and against pictures without them. */
#include "support/oracle.h"
#include "support/scenery.h"

#include <stdlib.h>

enum { WIDTH = 96, HEIGHT = 64, MAP_SIZE = 256 };

/* With no other light, what is in shadow is black. */
static void start_under_sun(Vector toward_sun) {
    stage_restart((StageDesc){.shadows = true});
    tuss_lighting lighting = {.sun = {1, 1, 1}};
    store_floats(toward_sun, lighting.toward_sun);
    assert_ok(tuss_renderer_set_lighting(stage.renderer, &lighting));
}

/* A view's picture, and the same without shadows. */
typedef struct Pair {
    Picture shadowed, bare;
    tuss_frame_stats stats;
} Pair;

static Pair draw_pair(tuss_view_desc desc) {
    tuss_view *views[2] = {make_view(desc)};
    desc.shadows.off = true;
    views[1] = make_view(desc);
    tuss_frame_stats stats = verify_views(views, 2).stats;
    return (Pair){take_picture(views[0]), take_picture(views[1]), stats};
}

static bool is_lit(Pair pair, size_t at) {
    return pair.bare.colors[at][1] > 0 && abs(pair.shadowed.colors[at][1] - pair.bare.colors[at][1]) <= 1;
}

static bool is_dark(Pair pair, size_t at) {
    return pair.bare.colors[at][1] > 0 && pair.shadowed.colors[at][1] == 0;
}

static size_t middle_of(Pair pair) {
    return pixel_at(pair.bare, pair.bare.width / 2, pair.bare.height / 2);
}

static tuss_transform level_quad(Vector center, double half_side) {
    tuss_transform transform = placed(center, half_side);
    set_rotation(transform.rotation, vector(1, 0, 0), -PI / 2);
    return transform;
}

static tuss_view_desc view_from(Vector eye, Vector target) {
    tuss_view_desc desc = {WIDTH, HEIGHT, .shadows = {.size = MAP_SIZE, .distance = 60}};
    aim_camera(&desc.camera, eye, target);
    return desc;
}

/* Of rays that start just off the surface, on rings out to `margin` around the hit. */
enum { RING_RAYS = 8, RAYS = 1 + 3 * RING_RAYS };

static int count_blocked(const Oracle *oracle, Hit hit, Vector toward_sun, double margin) {
    Vector across = unit(cross(hit.normal, vector(0.31, 0.47, 0.83)));
    Vector along = cross(unit(hit.normal), across);
    int blocked = 0;
    for (int i = 0; i < RAYS; i++) {
        int ring = (i + RING_RAYS - 1) / RING_RAYS;
        Vector aside = plus(times(across, cos(i * 2 * PI / RING_RAYS)), times(along, sin(i * 2 * PI / RING_RAYS)));
        Vector offset = plus(times(aside, margin * ring / 3), times(unit(hit.normal), 0.002 + (i % 2) * margin / 3));
        blocked += is_blocked(oracle, plus(hit.point, offset), toward_sun);
    }
    return blocked;
}

/* An edge is as wide as a few texels, which grow with the distance in perspective. */
static void compare_with_rays(Oracle *oracle, Vector toward_sun, double margin, double margin_a_metre) {
    set_window(&oracle->view.camera, oracle->window);
    oracle->view.lod_error = TUSS_LOD_FULL_DETAIL;
    build_scene(oracle);
    Pair pair = draw_pair(oracle->view);
    size_t judged[2] = {0};
    for (uint32_t row = 0; row < HEIGHT; row++)
        for (uint32_t column = 0; column < WIDTH; column++) {
            size_t at = pixel_at(pair.bare, column, row);
            Hit hit = cast(oracle, column + 0.5, row + 0.5);
            if (hit.id == 0 || hit.id != pair.bare.ids[at] || dot(unit(hit.normal), toward_sun) < 0.3 ||
                pair.bare.colors[at][1] == 0 || length(hit.point) > oracle->view.shadows.distance)
                continue;
            int blocked = count_blocked(oracle, hit, toward_sun, margin + margin_a_metre * length(hit.point));
            set_context("pixel %u, %u, with %d rays blocked", column, row, blocked);
            assert_true(blocked != 0 || is_lit(pair, at));
            assert_true(blocked != RAYS || is_dark(pair, at));
            judged[0] += blocked == 0;
            judged[1] += blocked == RAYS;
        }
    rtcReleaseScene(oracle->scene);
    assert_between(judged[0], WIDTH * HEIGHT / 8.0, INFINITY);
    assert_between(judged[1], WIDTH * HEIGHT / 40.0, INFINITY);
}

static void shadows_agree_with_rays(void) {
    const Vector toward_sun = unit(vector(-0.6, 0.7, -0.3));
    const Vector origin = vector(3e6, -2e5, 1e7);
    start_under_sun(toward_sun);
    Oracle *oracle = SCRATCH(Oracle, 1);
    const Shape shapes[] = {shape_quad(), shape_box(2), shape_ball(6, 0)};
    tuss_model models[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        models[i] = make_model(shapes[i], DEFAULT_MATERIAL);
    add_pieces(oracle, models[0], &shapes[0], 1, false, level_quad(origin, 80));
    Dice dice = {6};
    for (uint32_t i = 0; i < 14; i++) {
        Vector place = vector(roll(&dice, -12, 12), 0, 0);
        place.y = roll(&dice, 3, 7);
        place.z = -2.5 * i;
        tuss_transform transform = placed(plus(origin, place), roll(&dice, 1.5, 2.5));
        roll_rotation(&dice, transform.rotation);
        add_pieces(oracle, models[1 + i % 2], &shapes[1 + i % 2], 1, false, transform);
    }

    oracle->view = view_from(plus(origin, vector(1, 5, 9)), plus(origin, vector(0, 0, -2)));
    oracle->view.shadows.size = 2 * MAP_SIZE;
    oracle->window = (Window){true, -0.9, 0.6, -0.5, 0.5, 0.1, 1000};
    compare_with_rays(oracle, toward_sun, 0.03, 0.07);

    oracle->view = view_from(plus(origin, vector(9, 25, 0)), plus(origin, vector(4, 0, -12)));
    oracle->view.shadows = (tuss_shadows){.cascades = 2, .size = 2 * MAP_SIZE, .distance = 60};
    oracle->window = (Window){false, -15, 15, 10, -10, 0, 100};
    compare_with_rays(oracle, toward_sun, 0.9, 0);
}

/* Behind the eye, behind a wall, and 200 m overhead. */
static void casters_that_the_camera_culls_still_cast(void) {
    const Vector places[] = {{0, 20, 20}, {0, 12, -24}, {0, 200, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        set_context("caster %zu", i);
        start_under_sun(places[i]);
        tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
        add(box, stretched(vector(0, -1, 0), vector(50, 1, 50)), 1);
        add_flagged(box, stretched(vector(0, 10, -8), vector(30, 30, 0.1)), WALL_ID, TUSS_INSTANCE_NO_CAST_SHADOW);
        tuss_view_desc desc = view_from(vector(0, 2, 6), vector(0, 0, 0));
        Pair pair = draw_pair(desc);
        assert_true(is_lit(pair, middle_of(pair)));

        add(box, placed(places[i], 2), 2);
        pair = draw_pair(desc);
        assert_int_equal(count_id(pair.shadowed, 2), 0);
        assert_true(is_dark(pair, middle_of(pair)));
    }
}

/* The middle of the ground, under a roof that the camera does not see. */
static Pair draw_under(tuss_material_desc roof, bool faces_down, uint32_t roof_flags, uint32_t ground_flags) {
    start_under_sun(vector(0, 1, 0));
    Shape quad = shape_quad();
    add_flagged(make_quad(), level_quad(vector(0, 0, 0), 20), 1, ground_flags);
    add_flagged(make_model(faces_down ? shape_inside_out(quad) : quad, make_material(roof)),
                level_quad(vector(0, 9, 0), 4), 2, roof_flags);
    return draw_pair(view_from(vector(0, 4, 1), vector(0, 0, 0)));
}

static void flags_and_materials_say_what_casts_and_receives(void) {
    const struct {
        tuss_material_desc roof;
        uint32_t roof_flags, ground_flags;
        bool faces_down, is_dark;
    } cases[] = {
        {.is_dark = true},
        {.faces_down = true, .is_dark = true},
        {.roof_flags = TUSS_INSTANCE_NO_RECEIVE_SHADOW, .ground_flags = TUSS_INSTANCE_NO_CAST_SHADOW, .is_dark = true},
        {.roof_flags = TUSS_INSTANCE_NO_CAST_SHADOW},
        {.roof_flags = TUSS_INSTANCE_HIDDEN},
        {.ground_flags = TUSS_INSTANCE_NO_RECEIVE_SHADOW},
        {.roof = {.unlit = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("case %zu", i);
        Pair pair = draw_under(cases[i].roof, cases[i].faces_down, cases[i].roof_flags, cases[i].ground_flags);
        assert_true(cases[i].is_dark ? is_dark(pair, middle_of(pair)) : is_lit(pair, middle_of(pair)));
    }
}

static void a_mask_casts_its_own_shape(void) {
    start_under_sun(vector(0, 1, 0));
    const uint8_t halves[] = {255, 255, 255, 255, 255, 255, 255, 0};
    tuss_material_desc leaf = {.alpha = TUSS_ALPHA_MASK};
    leaf.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){halves, 2, 1, .wrap_u = TUSS_WRAP_CLAMP});
    add(make_quad(), level_quad(vector(0, 0, 0), 20), 1);
    add(make_model(shape_quad(), make_material(leaf)), level_quad(vector(0, 9, 0), 8), 2);
    Pair pair = draw_pair(view_from(vector(0, 4, 1), vector(0, 0, 0)));
    for (uint32_t column = 0; column < WIDTH / 2 - 4; column++) {
        assert_true(is_dark(pair, pixel_at(pair.bare, column, HEIGHT / 2)));
        assert_true(is_lit(pair, pixel_at(pair.bare, WIDTH - 1 - column, HEIGHT / 2)));
    }
}

/* The camera and each cascade draw it at levels of their own, and a ball never shadows its own lit side. */
static void a_dense_ball_under_a_grazing_sun_has_no_blotches(void) {
    const Vector toward_sun = unit(vector(1, 0.05, 0.25));
    start_under_sun(toward_sun);
    tuss_instance ball = add(make_model(shape_ball(24, 0), DEFAULT_MATERIAL), placed(vector(0, 0, 0), 1), 1);
    tuss_view_desc desc = view_from(vector(0, 0, 0), vector(0, 0, -1));
    for (int step = 0; step < 8; step++) {
        double distance = pow(1.75, step);
        move(ball, placed(vector(0, 0, -distance), distance / 2.5));
        Pair pair = draw_pair(desc);
        size_t judged = 0;
        for (size_t at = 0; at < pair.bare.size; at++) {
            if (dot(VECTOR_OF(pair.bare.normals[at]), toward_sun) < 0.15)
                continue;
            set_context("pixel %zu at %g m", at, distance);
            assert_true(is_lit(pair, at));
            judged++;
        }
        assert_between(judged, 400, INFINITY);
        assert_between(pair.stats.shadow_triangles, 1, 12 * 24 * 24 * TUSS_CASCADE_LIMIT / 2.0);
    }
}

/* The ball is as coarse as the budget makes it, and a finer one in the cascades would shadow it. */
static void shadows_follow_a_triangle_budget(void) {
    const Vector toward_sun = unit(vector(1, 0.05, 0.25));
    start_under_sun(toward_sun);
    add(make_model(shape_ball(24, 0), DEFAULT_MATERIAL), placed(vector(0, 0, -2.5), 1), 1);
    tuss_view_desc desc = view_from(vector(0, 0, 0), vector(0, 0, -1));
    desc.shadows = (tuss_shadows){.cascades = 1, .size = MAP_SIZE, .distance = 3};
    desc.lod_error = 0.05f;
    uint64_t unlimited = draw(make_view(desc)).shadow_triangles;
    desc.triangle_budget = 150;
    Pair pair = draw_pair(desc);
    assert_between(pair.stats.shadow_triangles, 1, (double)unlimited / 4);
    size_t judged = 0;
    for (size_t at = 0; at < pair.bare.size; at++)
        if (dot(VECTOR_OF(pair.bare.normals[at]), toward_sun) > 0.15) {
            set_context("pixel %zu", at);
            assert_true(is_lit(pair, at));
            judged++;
        }
    assert_between(judged, 400, INFINITY);
}

/* The camera moves by whole pixels, which are no multiple of a texel. */
static void shadows_stand_still_as_the_camera_moves(void) {
    start_under_sun(vector(0.4, 0.3, 1));
    tuss_model quad = make_quad();
    add(quad, over_pixels(-50, -50, 200, 200, 40), 1);
    tuss_transform turned = over_pixels(40, 15, 24, 24, 10);
    set_rotation(turned.rotation, vector(0, 0, 1), 0.4);
    add(quad, turned, 2);

    tuss_view_desc desc = pixel_view(WIDTH, HEIGHT);
    desc.shadows = (tuss_shadows){.cascades = 1, .size = 64, .distance = 60};
    Picture first = draw_pair(desc).shadowed;
    for (uint32_t shift = 1; shift < 4; shift++) {
        desc.camera.position[0]++;
        Picture moved = draw_pair(desc).shadowed;
        size_t soft = 0;
        for (size_t at = 0; at < moved.size; at++) {
            if (at % WIDTH >= WIDTH - shift)
                continue;
            assert_near(moved.colors[at][1], first.colors[at + shift][1], 3);
            soft += moved.colors[at][1] > 20 && moved.colors[at][1] < 180;
        }
        assert_between(soft, 100, INFINITY);
    }
}

static void culling_keeps_every_texel_of_every_cascade(void) {
    start_under_sun(vector(0.1, 0.2, 1));
    add_clutter(vector(0, 0, 0), 150);
    tuss_view_desc desc = clutter_view(vector(0, 0, 0), WIDTH, HEIGHT);
    desc.shadows = (tuss_shadows){.size = 128, .distance = 40};
    tuss_view *view = make_view(desc);
    for (int frame = 0; frame < 5; frame++) {
        set_context("frame %d", frame);
        look_at(view, vector(frame < 3 ? frame : -9, 1, 12 - frame), vector(0, 0, 0));
        tuss_verification found;
        assert_ok(tuss_renderer_verify(stage.renderer, &view, 1, &found));
        assert_int_equal(found.different_depths, 0);
        assert_int_equal(found.samples, WIDTH * HEIGHT + TUSS_CASCADE_LIMIT * 128 * 128);
        assert_between(found.casters_culled, 10, (double)found.casters_unculled * (has_occlusion() ? 0.5 : 0.8));
    }
}

/* Only full culling looks at what receives shadows. Blended boxes hang in the air, where the depths know nothing. */
static void culling_casters_by_their_receivers_changes_no_colour(void) {
    start_under_sun(vector(0.5, 0.8, 0.3));
    add_clutter(vector(0, 0, 0), 150);
    tuss_material glass = make_material((tuss_material_desc){{1, 1, 1, 0.7f}, .alpha = TUSS_ALPHA_BLEND});
    tuss_model pane = make_model(shape_box(1), glass);
    Dice dice = {17};
    for (uint32_t i = 0; i < 4; i++)
        add(pane, placed(vector(roll(&dice, -6, 6), -3.0 * i, 14), 0.4), 1000 + i);
    uint64_t casters[2] = {0};
    for (int turn = 0; turn < 4; turn++) {
        set_context("turn %d", turn);
        tuss_view_desc desc = view_from(vector(5.0 * turn - 6, -4, 24), vector(0, -4, 10));
        desc.camera.projection = turn == 3 ? TUSS_PROJECTION_ORTHOGRAPHIC : TUSS_PROJECTION_PERSPECTIVE;
        desc.camera.height = 12;
        desc.lod_error = turn == 1 ? 6 : 1;
        desc.shadows.size = 300;
        Picture pictures[2];
        for (int i = 0; i < 2; i++) {
            desc.culling = i == 0 ? TUSS_CULLING_FULL : TUSS_CULLING_FRUSTUM;
            tuss_view *view = make_view(desc);
            casters[i] += draw(view).shadow_instances;
            pictures[i] = take_picture(view);
        }
        assert_same_picture(pictures[0], pictures[1]);
    }
    assert_between(casters[0], 10, (double)casters[1]);
}

/* A tower stands behind the camera, and its shadow points away. */
static void on_clusters_a_caster_that_shades_nothing_in_view_is_culled(void) {
    if (stage.variant->path != TUSS_PATH_CLUSTERS)
        skip_because("draw lists shade as they draw, so their shadows come first");
    start_under_sun(vector(0, 1, -0.2));
    add_flagged(make_quad(), level_quad(vector(0, 0, 0), 100), 1, TUSS_INSTANCE_NO_CAST_SHADOW);
    add(make_model(shape_box(1), DEFAULT_MATERIAL), placed(vector(0, 4, 25), 1), 2);
    tuss_view *view = make_view(view_from(vector(0, 2, 0), vector(0, 0, -3)));
    tuss_verification found;
    for (int frame = 0; frame < 2; frame++)
        assert_ok(tuss_renderer_verify(stage.renderer, &view, 1, &found));
    assert_int_equal(found.different_depths, 0);
    assert_int_equal(found.casters_culled, 0);
    assert_between(found.casters_unculled, 1, TUSS_CASCADE_LIMIT);
}

/* Where the device allows, the last view takes the image past 8,192 texels a side. */
static void dispatches_do_not_grow_with_shadowed_views(void) {
    start_under_sun(vector(0, 1, 0));
    add(make_quad(), level_quad(vector(0, 0, 0), 0.1), 1);
    tuss_view_desc desc = view_from(vector(0, 4, 1), vector(0, 0, 0));
    desc.shadows.size = 64;
    desc.culling = TUSS_CULLING_FRUSTUM;
    desc.triangle_budget = 100;
    tuss_view *views[8];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (i + 1 == COUNT_OF(views) && tuss_device_get_info(stage.device)->memory_bytes >= UINT64_C(8) << 30 &&
            test_device_desc().texture_limit == 0)
            desc.shadows.size = 4096;
        views[i] = make_view(desc);
    }
    draw(views[0]);
    uint32_t dispatches = draw(views[0]).dispatches;
    assert_int_equal(draw_views(views, COUNT_OF(views)).dispatches, dispatches);
}

/* No two of these cameras' cascades fit in one image. */
static void cameras_take_turns_at_the_cascades_image(void) {
    tuss_device_desc device_desc = test_device_desc();
    device_desc.texture_limit = 2048;
    tuss_device *device;
    assert_ok(tuss_device_create(&device_desc, &device));
    stage_restart((StageDesc){.device = device, .shadows = true});
    tuss_model box = make_model(shape_box(1), DEFAULT_MATERIAL);
    add(box, stretched(vector(0, -1, 0), vector(4, 1, 4)), 1);
    add(box, placed(vector(0, 2, 0), 1), 2);
    tuss_view *views[3];
    Picture alone[COUNT_OF(views)];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        tuss_view_desc desc = view_from(vector(6 - 5.0 * (double)i, 7, -6), vector(0, 0, 0));
        desc.shadows = (tuss_shadows){.off = i == 1, .size = 520, .distance = 400};
        views[i] = make_view(desc);
        draw(views[i]);
        alone[i] = take_picture(views[i]);
    }
    verify_views(views, COUNT_OF(views));
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Picture together = take_picture(views[i]);
        for (size_t at = 0; at < together.size; at++)
            assert_near(together.colors[at][1], alone[i].colors[at][1], 1);
    }
    stage_restart((StageDesc){0});
    tuss_device_destroy(device);
}

static void shadows_end_at_their_distance_and_not_before(void) {
    start_under_sun(vector(0, 1, 0));
    add(make_quad(), level_quad(vector(0, 0, 0), 2000), 1);
    add(make_quad(), level_quad(vector(0, 500, 0), 2000), 2);
    tuss_view_desc desc = view_from(vector(0, 200, 0), vector(0, 0, -300));
    desc.shadows.distance = 0;
    Pair pair = draw_pair(desc);
    size_t near = 0;
    size_t far = 0;
    for (size_t at = WIDTH / 2; at < pair.bare.size; at += WIDTH) {
        float depth = pair.bare.ids[at] == 1 ? pair.bare.depths[at] : 600;
        assert_true(depth > 420 || is_dark(pair, at));
        assert_true(depth < 900 || is_lit(pair, at));
        near += depth <= 420;
        far += depth >= 900;
    }
    assert_true(near > 0 && far > 0);
}

static void bad_shadows_are_refused(void) {
    const struct {
        tuss_shadows shadows;
        const char *field;
    } cases[] = {{{.cascades = 5}, "shadows.cascades"},
                 {{.size = 63}, "shadows.size"},
                 {{.size = 8193}, "shadows.size"},
                 {{.distance = -1}, "shadows.distance"},
                 {{.distance = NAN}, "shadows.distance"}};
    tuss_view *view;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(tuss_view_create(stage.scene, &(tuss_view_desc){.shadows = cases[i].shadows}, &view),
                       TUSS_ERROR_ARGUMENT, cases[i].field);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(shadows_agree_with_rays),
        EACH_VARIANT(casters_that_the_camera_culls_still_cast),
        EACH_VARIANT(flags_and_materials_say_what_casts_and_receives),
        EACH_VARIANT(a_mask_casts_its_own_shape),
        EACH_VARIANT(a_dense_ball_under_a_grazing_sun_has_no_blotches),
        EACH_VARIANT(shadows_follow_a_triangle_budget),
        EACH_VARIANT(shadows_stand_still_as_the_camera_moves),
        EACH_VARIANT(culling_keeps_every_texel_of_every_cascade),
        EACH_VARIANT(culling_casters_by_their_receivers_changes_no_colour),
        EACH_VARIANT(on_clusters_a_caster_that_shades_nothing_in_view_is_culled),
        ONCE(dispatches_do_not_grow_with_shadowed_views),
        EACH_VARIANT(cameras_take_turns_at_the_cascades_image),
        ONCE(shadows_end_at_their_distance_and_not_before),
        ONCE(bad_shadows_are_refused),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
