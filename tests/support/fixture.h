/* Runs tests that need a device. Each starts on an empty scene with a renderer, and fails on any warning or error that
 * it does not claim. A program's first argument picks tests by a pattern, such as "lists/a_slit*".
 *
 *     TUSSOCK_TEST_TARGET         the kind of device, from target.c; default: the best
 *     TUSSOCK_TEST_VARIANTS       the names of the variants to run, with commas between them; default: all
 *     TUSSOCK_TEST_MESHES         a folder through which programs share prepared meshes; default: none
 *     TUSSOCK_TEST_KNOWN_SHADERS  if set, the layers do not check shaders, unless their own variable says to
 *     TUSSOCK_TEST_NO_VALIDATION  if set, the validation layers are not needed */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "support/harness.h"

#include <tussock/tussock.h>

/* One way to draw. All of them owe the same pictures. */
typedef struct Variant {
    const char *name;
    tuss_path path;
    tuss_raster raster;
} Variant;

/* The first is the one that others are compared with. */
extern const Variant variants[];
extern const size_t variant_count;

/* Whether it is selected, and the device can run it. */
bool variant_runs(const Variant *variant);

enum { SMALL_BINDING_LIMIT = 65536 };

typedef struct StageDesc {
    const Variant *variant;  /* default: the test's */
    bool has_small_bindings; /* on a second device, whose limit is SMALL_BINDING_LIMIT */
    bool color_only;         /* no data outputs */
    bool plain;
    bool shadows, antialiasing; /* a software driver is slow at these, so a test must ask for them */
    uint32_t still_samples;
    bool no_tone_mapping;
    const tuss_look *look;
    float look_reach;
    tuss_device *device; /* in place of the target's; the caller destroys it, after the stage has left it */
    uint32_t pyramid_limit;
    bool late_counts;
} StageDesc;

typedef struct Stage {
    const Variant *variant;
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_model quad; /* for `blink`, from its first call */
} Stage;

extern Stage stage;

/* Destroys the scene with its renderer and views, and starts another. */
void stage_restart(StageDesc desc);

/* The stage destroys it. */
tuss_view *make_view(tuss_view_desc desc);

/* The target's. */
tuss_device_desc test_device_desc(void);

/* Before a test opens a device of another tier than its target's. */
void ready_layers_for(tuss_device_desc desc);

/* Tier 3 tests only against the frustum, in one pass. */
bool has_occlusion(void);

void skip_because(const char *reason);

typedef struct GpuTest {
    const char *name;
    void (*run)(void);
    bool is_for_each_variant;
    bool needs_occlusion;
} GpuTest;

#define EACH_VARIANT(function) ((GpuTest){#function, function, true})
#define WITH_OCCLUSION(function) ((GpuTest){#function, function, true, true}) /* also on each variant */
#define ONCE(function) ((GpuTest){#function, function, false})

/* Returns the program's exit status. */
int run_gpu_tests(const GpuTest *tests, size_t count, char **arguments);

#endif
