/* The rules for threads in tussock/base.h, with all of the host's services hooked. `./dev test-threads` runs this under
 * the thread sanitizer. cmocka can fail only on the main thread, so the others leave their results for it. */
#include "io/maps/support.h"

#include <png.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/disk_cache.h>
#include <tussock/tussock.h>
#include <tussock/world.h>

enum { HELPERS = 3, SIDE = 24, GRID = 40, COPIES = 20000 };

/* One thread's use of the library, with a host of its own. */
typedef struct User {
    tuss_host host;
    int tier;
    atomic_long blocks, blocks_from_jobs, errors, jobs, misplaced_calls;
    tuss_result result;

    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_world *world;
    uint32_t ids[SIDE * SIDE];
} User;

typedef struct Jobs {
    tuss_job *job;
    void *context;
    size_t count, first;
} Jobs;

static tuss_gltf *shared_model;
static tuss_disk_cache *shared_cache;
static _Thread_local const User *caller;

static void *reallocate(void *user, void *memory, size_t size) {
    User *self = user;
    /* Relaxed, or counting would order the threads and hide their races. */
    atomic_fetch_add_explicit(&self->blocks, !memory - (size == 0), memory_order_relaxed);
    atomic_fetch_add_explicit(&self->blocks_from_jobs, caller != self, memory_order_relaxed);
    if (size > 0)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static void count_errors(void *user, tuss_log_level level, const char *message) {
    if (level == TUSS_LOG_ERROR && ((User *)user)->errors++ == 0)
        print_error("%s\n", message);
}

/* From the last to the first, and neighbours on different threads. */
static void *run_share(void *argument) {
    const Jobs *jobs = argument;
    for (size_t i = jobs->first; i < jobs->count; i += HELPERS)
        jobs->job(jobs->context, jobs->count - 1 - i);
    return NULL;
}

static void run_jobs(void *user, tuss_job *job, void *context, size_t count) {
    User *self = user;
    self->misplaced_calls += caller != self;
    self->jobs += (long)count;
    pthread_t threads[HELPERS];
    Jobs shares[HELPERS];
    for (size_t i = 0; i < HELPERS; i++) {
        shares[i] = (Jobs){job, context, count, i};
        if (pthread_create(&threads[i], NULL, run_share, &shares[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < HELPERS; i++)
        pthread_join(threads[i], NULL);
}

/* Two bumpy sheets with a picture each, so that reading and preparing them has several jobs of every kind. */
static void write_model(void) {
    static float corners[GRID * GRID * 6][3];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        uint32_t column = i / 6 % GRID + (0x34u >> i % 6 & 1);
        uint32_t row = i / 6 / GRID + (0x1au >> i % 6 & 1);
        memcpy(corners[i], (float[]){(float)column, (float)hills(column, row) / 64, (float)row}, sizeof corners[i]);
    }
    write_file("sheet.bin", corners, sizeof corners);
    write_png("a.png", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "abcd");
    write_png("b.png", (PngForm){2, 2, PNG_COLOR_TYPE_GRAY, 8}, "wxyz");
    write_json("sheets.gltf",
               "{`asset`: {`version`: `2.0`}, `scenes`: [{`nodes`: [0, 1]}], `nodes`: [{`mesh`: 0}, {`mesh`: 1}], "
               "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0, `TEXCOORD_0`: 1}, `material`: 0}]}, "
               "{`primitives`: [{`attributes`: {`POSITION`: 0, `TEXCOORD_0`: 1}, `material`: 1}]}], `materials`: "
               "[{`emissiveTexture`: {`index`: 0}, `emissiveFactor`: [1, 1, 1]}, {`occlusionTexture`: {`index`: 1}}], "
               "`textures`: [{`source`: 0}, {`source`: 1}], `images`: [{`uri`: `a.png`}, {`uri`: `b.png`}], "
               "`accessors`: [{`bufferView`: 0, `componentType`: 5126, `count`: 9600, `type`: `VEC3`}, {`bufferView`: "
               "0, `componentType`: 5126, `count`: 9600, `type`: `VEC2`}], `bufferViews`: [{`buffer`: 0, `byteLength`: "
               "115200, `byteStride`: 12}], `buffers`: [{`uri`: `sheet.bin`, `byteLength`: 115200}]}");
}

/* A triangle that moves for a second, whose frames are each a job. */
static void write_figure(void) {
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
    write_file("walker.bin", numbers, sizeof numbers);
    write_json("walker.gltf",
               "{`asset`: {`version`: `2.0`}, `scenes`: [{`nodes`: [0]}], `nodes`: [{`mesh`: 0}], `meshes`: "
               "[{`primitives`: [{`attributes`: {`POSITION`: 0}}]}], `animations`: [{`samplers`: [{`input`: 1, "
               "`output`: 2}], `channels`: [{`sampler`: 0, `target`: {`node`: 0, `path`: `translation`}}]}], "
               "`accessors`: [{`bufferView`: 0, `componentType`: 5126, `count`: 3, `type`: `VEC3`}, {`bufferView`: 0, "
               "`byteOffset`: 36, `componentType`: 5126, `count`: 2, `type`: `SCALAR`}, {`bufferView`: 0, "
               "`componentType`: 5126, `count`: 2, `type`: `VEC3`}], `bufferViews`: [{`buffer`: 0, `byteLength`: 44}], "
               "`buffers`: [{`uri`: `walker.bin`, `byteLength`: 44}]}");
}

/* The probes are enough for several jobs, which bake them on tier 3. */
static int enter(void **state) {
    int result = scratch_enter(state);
    write_model();
    write_figure();
    write_tiff("west.tif", (TiffForm){300, 300, .keys = UTM_KEYS, .scale = {2, 2}, .tie = {0, 0, 0, 1000, 9000}});
    write_tiff("east.tif", (TiffForm){300, 300, .keys = UTM_KEYS, .scale = {2, 2}, .tie = {0, 0, 0, 1600, 9000}});
    write_json("w.json", "{`version`: 1, `terrain`: {`heightmap`: [`west.tif`, `east.tif`]}, `sky`: {`time`: 9}, "
                         "`models`: [{`file`: `sheets.gltf`, `placements`: [[80, 240, 20]]}], `vegetation`: "
                         "{`species`: [{`name`: `a`, `file`: `sheets.gltf`}], `layers`: [{`species`: `a`, `density`: "
                         "0.00002}]}, `crowds`: [{`model`: `walker.gltf`, `count`: 9}], `probes`: {`from`: [80, 20], "
                         "`to`: [104, 44], `spacing`: 1, `layers`: 1, `directions`: 16}}");
    return result || tuss_gltf_open(&(tuss_gltf_desc){.path = "sheets.gltf"}, &shared_model) ||
           tuss_disk_cache_create(&(tuss_disk_cache_desc){.folder = "cache"}, &shared_cache);
}

static int leave(void **state) {
    tuss_gltf_close(shared_model);
    tuss_disk_cache_destroy(shared_cache);
    return scratch_leave(state);
}

static tuss_result create(User *user) {
    tuss_renderer_desc desc = {.path = TUSS_PATH_LISTS,
                               .no_shadows = true,
                               .no_antialiasing = true,
                               .data_outputs = true,
                               .cache = tuss_disk_cache_get(shared_cache)};
    TRY(tuss_device_create(&(tuss_device_desc){user->host, .forces_tier = true, .tier = user->tier}, &user->device));
    TRY(tuss_scene_create(user->device, &user->scene));
    TRY(tuss_renderer_create(user->scene, &desc, &user->renderer));
    tuss_view_desc view = {SIDE, SIDE};
    tuss_camera_look_at(&view.camera, (double[]){100, 330, 0}, (double[]){100, 240, 40});
    return tuss_view_create(user->scene, &view, &user->view);
}

static tuss_result edit(const User *user, const tuss_instance *instances, const tuss_instance_desc *copies) {
    TRY(tuss_scene_commit(user->scene));
    TRY(tuss_instance_set_traits(user->scene, instances, &copies->traits, sizeof *copies, COPIES));
    TRY(tuss_instance_set_flags(user->scene, instances, &copies->flags, sizeof *copies, COPIES));
    return tuss_instance_move(user->scene, instances, &copies->transform, sizeof *copies, COPIES);
}

/* The copies are enough to be added, sorted and edited by jobs, and lie behind the camera. */
static tuss_result fill(User *user) {
    TRY(tuss_world_open(&(tuss_world_desc){user->host, "w.json"}, &user->world));
    TRY(tuss_world_import(user->world, user->renderer));
    tuss_instance_desc *copies = host_allocate_zeroed(&user->host, COPIES, sizeof *copies);
    tuss_instance *instances = host_allocate(&user->host, COPIES, 2 * sizeof *instances);
    if (!copies || !instances)
        abort();
    for (uint32_t i = 0; i < COPIES; i++)
        copies[i].transform = (tuss_transform){.position = {i % 141, 900, -900.0 - i % 997}};
    tuss_gltf_import_desc desc = {.id_offset = 100, .instances = instances, .copies = copies, .copy_count = COPIES};
    tuss_result result = tuss_gltf_import_with(shared_model, user->renderer, &desc);
    for (uint32_t i = 0; i < COPIES; i++) {
        copies[i].traits.user_value = i;
        copies[i].flags = TUSS_INSTANCE_SKIP_OCCLUSION;
    }
    result = result == TUSS_OK ? edit(user, instances, copies) : result;
    host_free(&user->host, instances);
    host_free(&user->host, copies);
    return result;
}

static tuss_result draw(User *user) {
    TRY(tuss_renderer_draw(user->renderer, &user->view, 1));
    return tuss_renderer_read(user->renderer, user->view, TUSS_OUTPUT_ID, user->ids, sizeof user->ids);
}

static tuss_result destroy(User *user) {
    tuss_world_close(user->world);
    tuss_view_destroy(user->view);
    tuss_renderer_destroy(user->renderer);
    tuss_scene_destroy(user->scene);
    tuss_device_destroy(user->device);
    return TUSS_OK;
}

static tuss_result do_all(User *user) {
    TRY(create(user));
    TRY(fill(user));
    TRY(draw(user));
    return destroy(user);
}

typedef struct Turn {
    User *user;
    tuss_result (*step)(User *);
    pthread_t thread;
} Turn;

static void *take_turn(void *argument) {
    Turn *turn = argument;
    caller = turn->user;
    turn->user->result = turn->step(turn->user);
    return NULL;
}

static void start(Turn *turn) {
    turn->user->host = (tuss_host){turn->user, reallocate, count_errors, .run_jobs = run_jobs};
    assert_int_equal(pthread_create(&turn->thread, NULL, take_turn, turn), 0);
}

static void assert_well_served(const User *user) {
    assert_result(user->result, TUSS_OK);
    assert_int_equal(user->errors, 0);
    assert_int_equal(user->blocks, 0);
    assert_int_equal(user->misplaced_calls, 0);
    assert_true(user->jobs > 20 && user->blocks_from_jobs > 0);
    /* The terrain, and a sheet above it. */
    assert_int_equal(user->ids[0], 1);
    assert_true(user->ids[SIDE * SIDE / 2 + SIDE / 2] > 1);
}

static void test_separate_devices_and_files_work_at_once(void **state) {
    (void)state;
    static User users[] = {{.tier = 1}, {.tier = 1}, {.tier = 3}};
    Turn turns[COUNT_OF(users)];
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        turns[i] = (Turn){&users[i], do_all};
        start(&turns[i]);
    }
    for (size_t i = 0; i < COUNT_OF(users); i++)
        pthread_join(turns[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(users); i++)
        assert_well_served(&users[i]);
    assert_memory_equal(users[0].ids, users[1].ids, sizeof users[0].ids);
}

static void test_a_vulkan_device_passes_from_thread_to_thread(void **state) {
    (void)state;
    static User user = {.tier = 1};
    tuss_result (*const steps[])(User *) = {create, fill, draw, draw, destroy};
    for (size_t i = 0; i < COUNT_OF(steps) && user.result == TUSS_OK; i++) {
        Turn turn = {&user, steps[i]};
        start(&turn);
        pthread_join(turn.thread, NULL);
    }
    assert_well_served(&user);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_separate_devices_and_files_work_at_once, enter, leave),
        cmocka_unit_test_setup_teardown(test_a_vulkan_device_passes_from_thread_to_thread, enter, leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
