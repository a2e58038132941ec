/* Transforms that the host's own compute shader writes, against the same ones given by the CPU. */
#include "support/annex.h"
#include "support/host_shader.h"

extern const GpuShader shader_driven;

/* The first few transforms belong to no instance. */
enum { FIRST = 3, COUNT = 80 };

static const double origin[3] = {2e6, -300.25, 64};

/* What driven.comp has written after `step` runs. */
static tuss_transform stepped(uint32_t index, uint32_t step) {
    uint32_t place = (index + 11 * step) % 96;
    uint32_t row = place / 12;
    Vector position = plus(VECTOR_OF(origin), vector(place % 12 * 4 + 2, -4.0 * row - 2, -4.0 * step));
    tuss_transform transform = stretched(position, vector((index + step) % 3 == 0 ? -1.5 : 1.5, 1.25, 1));
    transform.shear[0] = 0.25f;
    return transform;
}

/* It sees two thirds of the places. From the third step on, a wall hides half of those. */
static tuss_view_desc view_desc(void) {
    tuss_view_desc desc = pixel_view(32, 32);
    store_doubles(plus(VECTOR_OF(origin), VECTOR_OF(desc.camera.position)), desc.camera.position);
    desc.width = desc.height = 64;
    return desc;
}

static void add_at_step(uint32_t step, tuss_instance instances[COUNT]) {
    add_wall(make_quad(), stretched(plus(VECTOR_OF(origin), vector(0, -16, -10)), vector(16, 16, 1)));
    tuss_model ball = make_model(shape_ball(4, 0.2), DEFAULT_MATERIAL);
    for (uint32_t i = 0; i < COUNT; i++)
        instances[i] = add(ball, stepped(FIRST + i, step), 1 + i);
}

static Picture picture_by_cpu(uint32_t step) {
    tuss_instance instances[COUNT];
    tuss_view *view = annex_open(NULL, view_desc());
    add_at_step(step, instances);
    draw(view);
    Picture picture = take_picture(view);
    annex_close();
    return picture;
}

static tuss_buffer *reserve(size_t count) {
    tuss_buffer *buffer;
    if (!(tuss_device_get_info(stage.device)->capabilities & TUSS_CAPABILITY_COMPUTE)) {
        assert_refused(tuss_scene_reserve_transforms(stage.scene, count, &buffer), TUSS_ERROR_UNSUPPORTED, "compute");
        skip();
    }
    assert_ok(tuss_scene_reserve_transforms(stage.scene, count, &buffer));
    return buffer;
}

static tuss_view *start(tuss_instance instances[COUNT]) {
    host_shader_open(&shader_driven, reserve(FIRST + COUNT), FIRST + COUNT);
    add_at_step(7, instances);
    tuss_view *view = make_view(view_desc());
    draw(view);
    assert_ok(tuss_instance_drive(stage.scene, instances, COUNT, FIRST, origin));
    return view;
}

static void driven_instances_look_as_if_the_cpu_had_moved_them(void) {
    tuss_instance instances[COUNT];
    tuss_view *view = start(instances);
    verify(view);
    Picture unwritten = take_picture(view);
    assert_int_equal(count_id(unwritten, 0) + count_id(unwritten, WALL_ID), unwritten.size);

    for (uint32_t step = 1; step <= 8; step++) {
        set_context("step %u", step);
        host_shader_run();
        if (step % 3 != 2) {
            assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
            continue;
        }
        Drawn drawn = verify(view);
        assert_int_equal(drawn.stats.uploaded_bytes, 0);
        assert_between(drawn.stats.visible_instances, 20, COUNT - 10);
        assert_same_picture(take_picture(view), picture_by_cpu(step));
    }
    host_shader_close();
}

static void transforms_outlast_a_larger_buffer_and_a_move_ends_the_driving(void) {
    tuss_instance instances[COUNT];
    tuss_view *view = start(instances);
    host_shader_run();
    host_shader_close();
    host_shader_open(&shader_driven, reserve(1000), 1000);
    verify(view);
    Picture first = picture_by_cpu(1);
    assert_same_picture(take_picture(view), first);
    host_shader_run();
    verify(view);
    assert_same_picture(take_picture(view), picture_by_cpu(2));

    for (uint32_t i = 0; i < COUNT; i++)
        move(instances[i], stepped(FIRST + i, 1));
    host_shader_run();
    verify(view);
    assert_same_picture(take_picture(view), first);
    host_shader_close();
}

static void driving_past_the_buffer_is_refused(void) {
    tuss_instance instances[] = {add(make_quad(), over_pixels(0, 0, 4, 4, 5), 1), {99, 1}};
    tuss_buffer *buffer = reserve(2);
    tuss_scene *scene = stage.scene;
    assert_refused(tuss_instance_drive(scene, instances, 1, 2, NULL), TUSS_ERROR_ARGUMENT, "reserved");
    assert_refused(tuss_instance_drive(scene, instances, 2, 0, NULL), TUSS_ERROR_STALE_ID, "instances[1]");
    assert_refused(tuss_instance_drive(scene, instances, 1, 0, (double[]){0, NAN, 0}), TUSS_ERROR_ARGUMENT, "position");
    assert_refused(tuss_scene_reserve_transforms(scene, SIZE_MAX, &buffer), TUSS_ERROR_LIMIT, "transforms");
    tuss_view *view = make_view(pixel_view(8, 8));
    draw(view);
    assert_int_equal(count_id(take_picture(view), 1), 16);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(driven_instances_look_as_if_the_cpu_had_moved_them),
        EACH_VARIANT(transforms_outlast_a_larger_buffer_and_a_move_ends_the_driving),
        ONCE(driving_past_the_buffer_is_refused),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
