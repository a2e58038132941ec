/* Fails each of the host's allocations in turn. The fixture finds leaks. */
#include "support/stage.h"

typedef struct Life {
    Shape shape;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_texture textures[2];
    tuss_material material, film;
    tuss_model model;
    tuss_instance instances[70];
    float depths[16 * 16];
    size_t failures;
} Life;

/* Returns whether the call must be made again. */
static bool ran_out(Life *life, tuss_result result) {
    if (result == TUSS_OK)
        return false;
    assert_refused(result, TUSS_ERROR_HOST_MEMORY, "out of memory");
    life->failures++;
    return true;
}

/* Only one allocation fails, so a call that changed nothing works the second time. */
#define INSIST(life, call)       \
    do {                         \
        if (ran_out(life, call)) \
            assert_ok(call);     \
    } while (0)

static void create(Life *life) {
    static const uint8_t pixels[2 * 2 * 4] = {9, 9, 9, 255};
    const tuss_texture_desc textures[] = {{pixels, 2, 2}, {pixels, 1, 1}};
    const tuss_renderer_desc renderer = tuss_renderer_get(stage.renderer);
    const tuss_view_desc view = pixel_view(16, 16);
    INSIST(life, tuss_scene_create(stage.device, &life->scene));
    INSIST(life, tuss_renderer_create(life->scene, &renderer, &life->renderer));
    INSIST(life, tuss_view_create(life->scene, &view, &life->view));
    INSIST(life, tuss_texture_create(life->renderer, textures, 2, life->textures));
    const tuss_material_desc material = {.maps[TUSS_MAP_COLOR].texture = life->textures[0]};
    INSIST(life, tuss_material_create(life->renderer, &material, &life->material));
    const tuss_material_desc film = {.alpha = TUSS_ALPHA_BLEND, .maps[TUSS_MAP_COLOR].texture = life->textures[1]};
    INSIST(life, tuss_material_create(life->renderer, &film, &life->film));
    const tuss_mesh_desc meshes[] = {shape_describe(life->shape, life->material),
                                     shape_describe(life->shape, life->film)};
    const tuss_model_desc model = {meshes, 2};
    INSIST(life, tuss_model_create(life->renderer, &model, 1, &life->model));

    tuss_instance_desc descs[COUNT_OF(life->instances)];
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        descs[i] =
            (tuss_instance_desc){over_pixels((double)(i % 16), (double)(i % 15), 1, 1, 10 + (double)i), life->model};
    INSIST(life, tuss_instance_add(life->scene, descs, 0, COUNT_OF(descs), life->instances));
    const tuss_transform stretched_out = over_pixels(2, 3, 9, 1, 5);
    INSIST(life, tuss_instance_move(life->scene, life->instances, &stretched_out, 0, 1));
    INSIST(life, tuss_instance_remove(life->scene, life->instances + 1, 1));
}

static void render(Life *life) {
    tuss_verification verification;
    INSIST(life, tuss_renderer_draw(life->renderer, &life->view, 1));
    INSIST(life, tuss_renderer_read(life->renderer, life->view, TUSS_OUTPUT_DEPTH, life->depths, sizeof life->depths));
    if (watch.failing_allocation <= watch.allocations && watch.failing_allocation != 0)
        return; /* the failure is past, and the picture shows that it did no harm */
    INSIST(life, tuss_renderer_verify(life->renderer, &life->view, 1, &verification));
    assert_int_equal(verification.different_depths, 0);
}

static void destroy(const Life *life) {
    tuss_view_destroy(life->view);
    tuss_renderer_destroy(life->renderer);
    tuss_scene_destroy(life->scene);
    assert_ok(tuss_device_wait(stage.device));
}

static void each_allocation_of_a_scene_may_fail(void) {
    Life reference = {shape_quad()};
    create(&reference);
    render(&reference);
    destroy(&reference);
    size_t failures = 0;
    for (long turn = 1; watch.failing_allocation <= watch.allocations; turn++) {
        set_context("allocation %ld", turn);
        watch.failing_allocation = watch.allocations + turn;
        Life life = {reference.shape};
        create(&life);
        render(&life);
        tuss_scene_info info = tuss_scene_get_info(life.scene);
        assert_true(info.models == 1 && info.instances == COUNT_OF(life.instances) - 1);
        assert_memory_equal(life.depths, reference.depths, sizeof life.depths);
        destroy(&life);
        failures += life.failures;
    }
    assert_between(failures, 50, INFINITY);
}

/* A new device also allocates for its pipelines, passes and pools.
 * What succeeded is kept, so the search starts again whenever more memory is held. */
#define FAIL_IN_TURN(life, call)                             \
    for (long turn = 1, held = watch.live_blocks;; turn++) { \
        watch.failing_allocation = watch.allocations + turn; \
        bool has_failed = ran_out(life, call);               \
        watch.failing_allocation = 0;                        \
        if (!has_failed)                                     \
            break;                                           \
        turn = watch.live_blocks > held ? 0 : turn;          \
        held = MAX(held, watch.live_blocks);                 \
    }

static void each_allocation_of_a_new_device_may_fail(void) {
    Life life = {shape_quad()};
    const tuss_device_desc desc = test_device_desc();
    tuss_device *shared = stage.device;
    FAIL_IN_TURN(&life, tuss_device_create(&desc, &stage.device));
    create(&life);
    FAIL_IN_TURN(&life, tuss_renderer_draw(life.renderer, &life.view, 1));
    render(&life);
    destroy(&life);
    tuss_device_destroy(stage.device);
    stage.device = shared;
    assert_near(life.depths[3 * 16 + 2], 5, 1e-3);
    assert_between(life.failures, 20, INFINITY);
}

/* Without a cache, so that the mesh is prepared every time. */
static void fail_while_preparing(tuss_path path) {
    Life life = {0};
    tuss_renderer_desc desc = {path, TUSS_RASTER_COMPUTE};
    assert_ok(tuss_scene_create(stage.device, &life.scene));
    assert_ok(tuss_renderer_create(life.scene, &desc, &life.renderer));
    const tuss_mesh_desc mesh = shape_describe(shape_box(1), DEFAULT_MATERIAL);
    const tuss_model_desc models[] = {{&mesh, 1}, {&mesh, 1}};
    FAIL_IN_TURN(&life, tuss_model_create(life.renderer, models, 2, (tuss_model[2]){0}));
    assert_int_equal(tuss_scene_get_info(life.scene).models, 2);
    destroy(&life);
    assert_between(life.failures, 10, INFINITY);
}

static void each_allocation_of_a_model_may_fail(void) {
    fail_while_preparing(TUSS_PATH_LISTS);
    if (tuss_device_get_info(stage.device)->has_clusters)
        fail_while_preparing(TUSS_PATH_CLUSTERS);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(each_allocation_of_a_scene_may_fail),
        ONCE(each_allocation_of_a_model_may_fail),
        ONCE(each_allocation_of_a_new_device_may_fail),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
