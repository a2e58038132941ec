/* Culling alone, for a host that draws by itself. */
#include "embed/host.h"

#include <string.h>

enum { BUCKETS = 3, FRAMES = 4, WALL_ID = 255 };

static tuss_culler *culler;
static tuss_view *views[2];

static const tuss_range whole_box = {BOX_INDICES, 0, FIRST_BOX_VERTEX};

static void start(uint32_t disabled) {
    host_lend(false, disabled);
    assert_ok(tuss_culler_create(host.scene, NULL, &culler));
    for (size_t i = 0; i < COUNT_OF(views); i++)
        assert_ok(tuss_view_create(host.scene, &(tuss_view_desc){WIDTH, HEIGHT}, &views[i]));
    assert_true(host_use((Framebuffer){.depth_format = VK_FORMAT_D32_SFLOAT}));
}

static int finish(void **state) {
    app_wait(&host.app);
    for (size_t i = 0; i < COUNT_OF(views); i++)
        tuss_view_destroy(views[i]);
    tuss_culler_destroy(culler);
    memset(views, 0, sizeof views);
    culler = NULL;
    return host_take_back(state);
}

static tuss_model add_model(const tuss_range_part *parts, size_t count) {
    tuss_model model;
    assert_ok(
        tuss_culler_add_models(culler, &(tuss_range_model){{{-1, -1, -1}, {1, 1, 1}}, 0, parts, count}, 1, &model));
    return model;
}

static tuss_instance add(tuss_model model, tuss_transform transform, uint32_t id) {
    tuss_instance instance;
    assert_ok(tuss_instance_add(host.scene, &(tuss_instance_desc){transform, model, id}, 0, 1, &instance));
    return instance;
}

static void aim(tuss_view *view, const Lens *lens, tuss_culling culling) {
    assert_ok(tuss_view_set(view, &(tuss_view_desc){WIDTH, HEIGHT, lens->camera, culling}));
}

/* It draws the last of the views. */
static void draw_frame(const Lens *lens, const tuss_culler_view *given, size_t count) {
    host_begin_frame();
    for (tuss_pass pass = TUSS_PASS_EARLY; pass <= TUSS_PASS_LATE; pass++) {
        assert_ok(pass == TUSS_PASS_EARLY ? tuss_culler_early(culler, given, count) : tuss_culler_late(culler));
        host_begin_drawing(lens, pass == TUSS_PASS_EARLY);
        for (uint32_t bucket = 0; bucket < BUCKETS; bucket++)
            for (tuss_draws draws = {0}; tuss_culler_next_draws(culler, given[count - 1].view, pass, bucket, &draws);) {
                vkCmdSetFrontFace(host.app.commands,
                                  draws.is_mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
                assert_ok(tuss_vulkan_draw(host.device, host.layout, 0, &draws));
            }
        vkCmdEndRendering(host.app.commands);
    }
    host_end_frame();
}

/* An empty frame tells the library that the last one has finished. */
static tuss_frame_stats read_frame(Pixels pixels) {
    tuss_frame_stats stats;
    app_read_colors(&host.app, &host.framebuffer, pixels);
    host_begin_frame();
    host_end_frame();
    assert_true(tuss_culler_get_stats(culler, &stats));
    return stats;
}

static tuss_frame_stats show(tuss_view *view, const Lens *lens, tuss_culling culling, Pixels pixels) {
    aim(view, lens, culling);
    draw_frame(lens, &(tuss_culler_view){view, host.target}, 1);
    return read_frame(pixels);
}

/* The wall hides only what is in its upper half, so that a picture upside down would lose something. */
static void add_clutter(Vector origin) {
    const tuss_range halves[] = {{BOX_INDICES / 2, 0, FIRST_BOX_VERTEX},
                                 {BOX_INDICES / 2, BOX_INDICES / 2, FIRST_BOX_VERTEX}};
    tuss_model models[] = {add_model(&(tuss_range_part){&whole_box, 1, 0, 10}, 1),
                           add_model((tuss_range_part[]){{&halves[0], 1, 0, 20}, {&halves[1], 1, 2, 30}}, 2)};
    add(models[0], stretched(plus(origin, vector(0, 6, -10)), vector(12, 6, 0.5)), WALL_ID);
    Dice dice = {12};
    for (uint32_t id = 1; id < 200; id++) {
        tuss_transform transform = roll_transform(&dice, 0.3);
        int row = (int)id / 14;
        store_doubles(plus(origin, vector(2.0 * (id % 14) - 13, 1.5 * row - 10, roll(&dice, -20, -12))),
                      transform.position);
        add(models[id % 2], transform, id);
    }
}

static void hold_to_the_promise(Vector origin, bool is_left_handed) {
    static Pixels culled;
    static Pixels whole;
    tuss_view_reset_history(views[0]);
    for (int frame = 0; frame < FRAMES; frame++) {
        Lens lens = host_lens(plus(origin, vector(0.3 * frame, -0.7 * frame, 0)), is_left_handed);
        uint64_t drawn = show(views[0], &lens, TUSS_CULLING_FULL, culled).visible_instances;
        assert_int_equal(show(views[1], &lens, TUSS_CULLING_NONE, whole).visible_instances, 200);
        assert_memory_equal(culled, whole, sizeof whole);
        assert_between(drawn, 50, frame == 0 ? 200 : 140);
        assert_int_equal(culled[HEIGHT / 4][WIDTH / 2][0], WALL_ID);
    }
}

static void the_hosts_picture_is_the_same_in_every_convention(void **state) {
    (void)state;
    const Framebuffer kinds[] = {
        {.depth_format = VK_FORMAT_D32_SFLOAT, .reversed_depth = true},
        {.depth_format = VK_FORMAT_D32_SFLOAT, .flips_viewport = true},
        {.depth_format = VK_FORMAT_D16_UNORM},
        {.depth_format = VK_FORMAT_D24_UNORM_S8_UINT, .samples = VK_SAMPLE_COUNT_4_BIT},
        {.depth_format = VK_FORMAT_D32_SFLOAT_S8_UINT,
         .samples = VK_SAMPLE_COUNT_4_BIT,
         .reversed_depth = true,
         .flips_viewport = true},
    };
    const Vector origin = vector(3000, 0, -500);
    start(0);
    add_clutter(origin);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        set_context("kind %zu", i);
        if (host_use(kinds[i]))
            hold_to_the_promise(origin, i % 2);
    }
    set_context("%s", "");
}

static void tier_1_needs_no_count(void **state) {
    (void)state;
    start(TUSS_CAPABILITY_INDIRECT_COUNT | TUSS_CAPABILITY_MULTI_DRAW);
    assert_int_equal(tuss_device_get_info(host.device)->tier, 1);
    add_clutter(vector(0, 0, 0));
    hold_to_the_promise(vector(0, 0, 0), false);
}

/* The box stands outside the view until its pose moves it in. */
static void shaders_see_the_instance_and_its_pose(void **state) {
    (void)state;
    static Pixels pixels;
    start(0);
    tuss_instance instance =
        add(add_model(&(tuss_range_part){&whole_box, 1, 1, 77}, 1), placed(vector(-40, 0, -10), 1), 9);
    assert_ok(tuss_instance_set_traits(host.scene, &instance, &(tuss_traits){{1, 1, 0.25f}, .user_value = 200}, 0, 1));
    Lens lens = host_lens(vector(0, 0, 0), false);
    assert_int_equal(show(views[0], &lens, TUSS_CULLING_FULL, pixels).visible_instances, 0);

    assert_ok(
        tuss_instance_set_poses(host.scene, &instance, &(tuss_instance_pose){{{39, -1, -1}, {41, 1, 1}}, 40}, 0, 1));
    assert_int_equal(show(views[0], &lens, TUSS_CULLING_FULL, pixels).visible_instances, 1);
    assert_memory_equal(pixels[HEIGHT / 2][WIDTH / 2], ((uint8_t[]){9, 77, 50}), 3);
}

/* The box has a coarse level of two triangles, which only the far view would choose for itself. */
static void a_shadow_view_keeps_casters_at_its_leaders_level(void **state) {
    (void)state;
    static Pixels pixels;
    start(0);
    tuss_model model = add_model(&(tuss_range_part){(tuss_range[]){whole_box, {6, 0, FIRST_BOX_VERTEX, 0.5f}}, 2}, 1);
    add(model, placed(vector(0, 0, -5), 1), 1);
    tuss_instance other = add(model, placed(vector(12, 0, 5), 1), 2);
    assert_ok(tuss_instance_set_flags(host.scene, &other, &(uint32_t){TUSS_INSTANCE_NO_CAST_SHADOW}, 0, 1));
    Lens near = host_lens(vector(0, 0, 0), false);
    Lens far = host_lens(vector(0, 0, 30), false);
    aim(views[0], &near, TUSS_CULLING_FRUSTUM);
    assert_ok(tuss_view_set(views[1], &(tuss_view_desc){WIDTH, HEIGHT, far.camera, .casters_only = true}));

    draw_frame(&far, (tuss_culler_view[]){{views[0]}, {views[1], host.target}}, 2);
    assert_int_equal(read_frame(pixels).triangles, 12 + 2);
    draw_frame(&far, (tuss_culler_view[]){{views[0]}, {views[1], host.target, .leader = views[0]}}, 2);
    assert_int_equal(read_frame(pixels).triangles, 12 + 12);
    assert_int_equal(pixels[HEIGHT / 2][WIDTH / 2][0], 1);
}

/* Lists grow and are replaced while earlier frames are in flight, and nothing waits but the host. */
static void edits_between_frames_in_flight_hold_no_memory(void **state) {
    (void)state;
    static Pixels pixels;
    start(0);
    tuss_model model = add_model(&(tuss_range_part){&whole_box, 1}, 1);
    Lens lens = host_lens(vector(0, 0, 0), false);
    aim(views[0], &lens, TUSS_CULLING_FULL);
    for (uint32_t frame = 1; frame <= 12; frame++) {
        for (uint32_t i = 0; i < 40 * frame; i++)
            add(model, placed(vector(i % 7, 0, -30 - 0.1 * i), 0.1), 200);
        add(model, placed(vector(0, 0, -20.0 + frame), 0.4), frame);
        assert_ok(tuss_scene_commit(host.scene));
        draw_frame(&lens, &(tuss_culler_view){views[0], host.target}, 1);
    }
    read_frame(pixels);
    assert_int_equal(pixels[HEIGHT / 2][WIDTH / 2][0], 12);

    long blocks = watch.live_blocks;
    for (int frame = 0; frame < 30; frame++)
        draw_frame(&lens, &(tuss_culler_view){views[0], host.target}, 1);
    assert_between(watch.live_blocks, 0, (double)blocks + 10);
}

static void misuse_is_refused(void **state) {
    (void)state;
    tuss_model model;
    tuss_culler *second;
    start(0);
    assert_refused(tuss_culler_create(host.scene, NULL, &second), TUSS_ERROR_ARGUMENT, "already");
    assert_refused(tuss_device_wait(host.device), TUSS_ERROR_UNSUPPORTED, "waits for the GPU");
    assert_refused(tuss_vulkan_end_frame(host.device), TUSS_ERROR_ARGUMENT, "no frame");
    assert_refused(tuss_vulkan_begin_frame(host.device, host.app.commands, 3, 3), TUSS_ERROR_ARGUMENT, "finished");
    assert_refused(tuss_culler_late(culler), TUSS_ERROR_ARGUMENT, "must follow");
    assert_refused(tuss_culler_early(culler, &(tuss_culler_view){views[0]}, 1), TUSS_ERROR_ARGUMENT, "target");
    assert_refused(tuss_culler_early(culler, &(tuss_culler_view){views[0], host.target, 1}, 1), TUSS_ERROR_ARGUMENT,
                   "does not fit");
    assert_refused(tuss_culler_early(culler, &(tuss_culler_view){views[0], host.target, .leader = views[1]}, 1),
                   TUSS_ERROR_ARGUMENT, "leader");
    assert_refused(tuss_culler_early(culler, &(tuss_culler_view){views[0], host.target}, 1), TUSS_ERROR_ARGUMENT,
                   "tuss_vulkan_begin_frame");

    tuss_range_model desc = {.parts = &(tuss_range_part){(tuss_range[]){whole_box, whole_box}, 2}, 1};
    assert_refused(tuss_culler_add_models(culler, &desc, 1, &model), TUSS_ERROR_ARGUMENT, "level 1");
    desc.parts = &(tuss_range_part){&whole_box, 1, TUSS_BUCKET_LIMIT};
    assert_refused(tuss_culler_add_models(culler, &desc, 1, &model), TUSS_ERROR_LIMIT, "bucket");
    model = add_model(&(tuss_range_part){&whole_box, 1}, 1);
    tuss_instance instance = add(model, placed(vector(0, 0, 0), 1), 1);
    assert_refused(tuss_instance_set_poses(host.scene, &instance, &(tuss_instance_pose){.vertex_offset = 1}, 0, 1),
                   TUSS_ERROR_ARGUMENT, "no bounds");
    assert_refused(tuss_culler_remove_models(culler, &model, 1), TUSS_ERROR_IN_USE, "models");
    assert_ok(tuss_instance_remove(host.scene, &instance, 1));
    assert_ok(tuss_culler_remove_models(culler, &model, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_hosts_picture_is_the_same_in_every_convention, finish),
        cmocka_unit_test_teardown(tier_1_needs_no_count, finish),
        cmocka_unit_test_teardown(shaders_see_the_instance_and_its_pose, finish),
        cmocka_unit_test_teardown(a_shadow_view_keeps_casters_at_its_leaders_level, finish),
        cmocka_unit_test_teardown(edits_between_frames_in_flight_hold_no_memory, finish),
        cmocka_unit_test_teardown(misuse_is_refused, finish),
    };
    return cmocka_run_group_tests(tests, host_start, host_stop);
}
