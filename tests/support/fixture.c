#include "support/fixture.h"

#include "base/array.h"
#include "support/memory_cache.h"
#include "support/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tussock/disk_cache.h>

const Variant variants[] = {
    {"lists", TUSS_PATH_LISTS, TUSS_RASTER_AUTO},
    {"compute", TUSS_PATH_CLUSTERS, TUSS_RASTER_COMPUTE},
    {"hardware", TUSS_PATH_CLUSTERS, TUSS_RASTER_HARDWARE},
    {"auto", TUSS_PATH_CLUSTERS, TUSS_RASTER_AUTO},
};
const size_t variant_count = COUNT_OF(variants);

/* One test on one variant. */
typedef struct Run {
    char name[160];
    const GpuTest *test;
    const Variant *variant;
} Run;

Stage stage;
static const Run *current_run;
static tuss_device *devices[2];  /* by `has_small_bindings`; they last, since a software driver compiles slowly */
static uint64_t leaked_bytes[2]; /* by earlier tests, which have failed for it */
static ARRAY(tuss_view *) views;
static tuss_disk_cache *shared_meshes;

tuss_device_desc test_device_desc(void) {
    tuss_device_desc desc = chosen_target()->desc;
    desc.host = watched_host;
    desc.validate = !getenv("TUSSOCK_TEST_NO_VALIDATION");
    return desc;
}

/* Their cache would let a shader that passed on Vulkan 1.2 pass on 1.1 unseen. */
void ready_layers_for(tuss_device_desc desc) {
    setenv("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", desc.forces_tier && desc.tier == 1 ? "false" : "true", true);
}

bool has_occlusion(void) {
    return tuss_device_get_info(stage.device)->capabilities & TUSS_CAPABILITY_COMPUTE;
}

void skip_because(const char *reason) {
    print_message("Skipped, since %s\n", reason);
    skip();
}

static tuss_device *open_device(bool has_small_bindings) {
    tuss_device_desc desc = test_device_desc();
    desc.binding_limit = has_small_bindings ? SMALL_BINDING_LIMIT : desc.binding_limit;
    if (!devices[has_small_bindings])
        assert_ok(tuss_device_create(&desc, &devices[has_small_bindings]));
    return devices[has_small_bindings];
}

static bool is_selected(const Variant *variant) {
    const char *names = getenv("TUSSOCK_TEST_VARIANTS");
    if (chosen_target()->has_lists_only && variant->path != TUSS_PATH_LISTS)
        return false;
    if (!names)
        return true;
    for (size_t size; *names; names += size + (names[size] == ',')) {
        size = strcspn(names, ",");
        if (size == strlen(variant->name) && strncmp(names, variant->name, size) == 0)
            return true;
    }
    return false;
}

bool variant_runs(const Variant *variant) {
    return is_selected(variant) &&
           (variant->path != TUSS_PATH_CLUSTERS || tuss_device_get_info(open_device(false))->has_clusters);
}

static tuss_cache open_cache(void) {
    const char *folder = getenv("TUSSOCK_TEST_MESHES");
    if (folder && !shared_meshes)
        assert_ok(tuss_disk_cache_create(&(tuss_disk_cache_desc){.folder = folder}, &shared_meshes));
    return folder ? tuss_disk_cache_get(shared_meshes) : memory_cache;
}

static void stage_close(void) {
    while (views.count > 0)
        tuss_view_destroy(views.data[--views.count]);
    tuss_renderer_destroy(stage.renderer);
    tuss_scene_destroy(stage.scene);
    stage = (Stage){0};
}

void stage_restart(StageDesc desc) {
    stage_close();
    stage.variant = desc.variant ? desc.variant : current_run->variant;
    stage.device = desc.device ? desc.device : open_device(desc.has_small_bindings);
    assert_ok(tuss_scene_create(stage.device, &stage.scene));
    const tuss_renderer_desc renderer = {
        .path = stage.variant->path,
        .raster = stage.variant->raster,
        .cache = open_cache(),
        .data_outputs = !desc.color_only,
        .plain = desc.plain,
        .pyramid_limit = desc.pyramid_limit,
        .late_counts = desc.late_counts,
        .no_shadows = !desc.shadows,
        .no_antialiasing = !desc.antialiasing,
        .no_tone_mapping = desc.no_tone_mapping,
        .look = desc.look,
        .look_reach = desc.look_reach,
        .still_samples = desc.still_samples,
    };
    assert_ok(tuss_renderer_create(stage.scene, &renderer, &stage.renderer));
}

tuss_view *make_view(tuss_view_desc desc) {
    tuss_view *view;
    assert_ok(tuss_view_create(stage.scene, &desc, &view));
    assert_ok(ARRAY_PUSH(NULL, views, view));
    return view;
}

static void start_gpu_test(void **state) {
    current_run = *state;
    if (current_run->test->is_for_each_variant && !variant_runs(current_run->variant))
        skip();
    stage_restart((StageDesc){0});
    if (current_run->test->needs_occlusion && !has_occlusion())
        skip_because("tier 3 has no occlusion");
    current_run->test->run();
    set_context("%s", "");
}

static int end_gpu_test(void **state) {
    bool has_failed = false;
    report_context();
    watch.failing_allocation = 0;
    stage_close();
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        if (!devices[i])
            continue;
        has_failed |= tuss_device_wait(devices[i]) != TUSS_OK;
        uint64_t bytes = tuss_device_get_memory(devices[i]).total;
        if (bytes > leaked_bytes[i]) {
            leaked_bytes[i] = bytes;
            print_error("GPU memory is still in use after the last scene was destroyed\n");
            has_failed = true;
        }
    }
    return end_test(state) || has_failed;
}

static bool close_devices(void) {
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        tuss_device_destroy(devices[i]);
    ARRAY_FREE(NULL, views);
    memory_cache_clear();
    tuss_disk_cache_destroy(shared_meshes);
    if (watch.live_blocks != 0)
        print_error("%ld blocks of the host's memory were not freed\n", (long)watch.live_blocks);
    return !report_complaints() && watch.live_blocks == 0;
}

int run_gpu_tests(const GpuTest *tests, size_t count, char **arguments) {
    if (!chosen_target()) {
        print_error("TUSSOCK_TEST_TARGET names no target\n");
        return EXIT_FAILURE;
    }
    /* Without this, the layers' synchronisation checks leave out all that shaders read and write. */
    setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", false);
    ready_layers_for(chosen_target()->desc);
    if (getenv("TUSSOCK_TEST_KNOWN_SHADERS"))
        setenv("VK_KHRONOS_VALIDATION_CHECK_SHADERS", "false", false);
    if (arguments[1])
        cmocka_set_test_filter(arguments[1]);

    Run *runs = calloc(count * variant_count, sizeof *runs);
    struct CMUnitTest *cases = calloc(count * variant_count, sizeof *cases);
    size_t run_count = 0;
    bool has_variant = false;
    for (const Variant *variant = variants; runs && cases && variant < variants + variant_count; variant++) {
        has_variant |= is_selected(variant);
        for (const GpuTest *test = tests; test < tests + count; test++) {
            if (test->is_for_each_variant ? !is_selected(variant) : variant != variants)
                continue;
            Run *run = &runs[run_count];
            *run = (Run){.test = test, .variant = variant};
            (void)snprintf(run->name, sizeof run->name, "%s/%s", test->is_for_each_variant ? variant->name : "once",
                           test->name);
            cases[run_count++] = (struct CMUnitTest){run->name, start_gpu_test, NULL, end_gpu_test, run};
        }
    }
    if (!has_variant)
        print_error("TUSSOCK_TEST_VARIANTS names no variant\n");
    bool has_passed = has_variant && _cmocka_run_group_tests("gpu", cases, run_count, NULL, NULL) == 0;
    free(runs);
    free(cases);
    return close_devices() && has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
