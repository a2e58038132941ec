/* Every tier, and a device without any one capability, draws the same picture. Each test opens devices of its own,
 * and compares them with the best, so this runs on no other target. */
#include "gpu/backend.h"
#include "support/scenery.h"
#include "support/target.h"

#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <tussock/vulkan.h>

extern const GpuShader shader_newer;

static const Vector origin = {0, 0, 0};
static tuss_device *own_device;

static tuss_device_desc desc_of(const char *target) {
    tuss_device_desc desc = find_target(target)->desc;
    desc.host = watched_host;
    desc.validate = test_device_desc().validate;
    return desc;
}

static void leave_device(void) {
    stage_restart((StageDesc){0});
    tuss_device_destroy(own_device);
    own_device = NULL;
}

static const tuss_device_info *enter_device(tuss_device_desc desc, StageDesc stage_desc) {
    leave_device();
    ready_layers_for(desc);
    assert_ok(tuss_device_create(&desc, &own_device));
    stage_desc.device = own_device;
    stage_restart(stage_desc);
    return tuss_device_get_info(own_device);
}

/* The same picture */

/* Clutter with levels of detail and occlusion, and before it masked cards whose textures differ. */
static Picture draw_yard(void) {
    add_clutter(origin, 150);
    for (uint32_t i = 0; i < 3; i++) {
        const uint8_t red = (uint8_t)(100 * i);
        const uint8_t texels[] = {red, 0, 255, 255, 9, 9, 9, 0, 255, red, 0, 255, 0, 255, red, 255};
        tuss_material_desc card = {.alpha = TUSS_ALPHA_MASK, .two_sided = true};
        card.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){texels, 2, 2, .nearest = true});
        tuss_transform transform = stretched(vector(3.1 * i - 3, -1.3, 10), vector(i == 1 ? -1.3 : 1.3, 1.1, 1));
        add(make_model(shape_quad(), make_material(card)), transform, 500 + i);
    }
    tuss_view *view = make_view(clutter_view(origin, 160, 120));
    draw(view);
    assert_between(culled(verify(view)), has_occlusion() ? 15 : 0, INFINITY);
    Picture picture = take_picture(view);
    for (uint32_t i = 0; i < 3; i++)
        assert_between(count_id(picture, 500 + i), 400, 800);
    return picture;
}

static bool pixels_agree(Picture a, size_t at_a, Picture b, size_t at_b) {
    bool agree = a.ids[at_a] == b.ids[at_b] && fabsf(a.depths[at_a] - b.depths[at_b]) <= 1e-3f * a.depths[at_a] &&
                 length(minus(VECTOR_OF(a.normals[at_a]), VECTOR_OF(b.normals[at_b]))) < 0.02;
    for (int channel = 0; channel < 4; channel++)
        agree &= abs(a.colors[at_a][channel] - b.colors[at_b][channel]) <= 2;
    return agree;
}

static bool is_on_an_edge(Picture picture, size_t at) {
    size_t column = at % picture.width;
    if (column == 0 || column == picture.width - 1 || at < picture.width || at >= picture.size - picture.width)
        return true;
    return !pixels_agree(picture, at, picture, at - 1) || !pixels_agree(picture, at, picture, at + 1) ||
           !pixels_agree(picture, at, picture, at - picture.width) ||
           !pixels_agree(picture, at, picture, at + picture.width);
}

/* Rasterisers may differ at edges, which is also where two surfaces cross, and there in 1 pixel of 500. */
static void check_alike(Picture picture, Picture reference) {
    size_t different = 0;
    for (size_t at = 0; at < picture.size; at++) {
        if (pixels_agree(picture, at, reference, at))
            continue;
        different++;
        if (!is_on_an_edge(reference, at))
            fail_here("pixel %zu differs, and is on no edge", at);
    }
    assert_in_range(different, 0, picture.size / 500);
}

static void every_tier_can_be_forced_and_draws_the_same_picture(void) {
    Picture reference = draw_yard();
    for (const Target *target = targets; target < targets + target_count; target++) {
        if (target->desc.tier == 0)
            continue;
        set_context("%s", target->name);
        const tuss_device_info *info = enter_device(desc_of(target->name), (StageDesc){0});
        assert_int_equal(info->tier, target->desc.tier);
        assert_non_null(strstr(info->api, info->tier < 2 ? "Vulkan" : "OpenGL ES"));
        check_alike(draw_yard(), reference);
    }
    leave_device();
}

static void each_capability_can_be_switched_off_alone(void) {
    const struct {
        const char *target;
        tuss_capability capability;
        int tier;
        bool may_have_clusters;
    } cases[] = {
        {"best", TUSS_CAPABILITY_COMPUTE, 3},
        {"best", TUSS_CAPABILITY_MULTI_DRAW, 1},
        {"best", TUSS_CAPABILITY_FIRST_INSTANCE, 1},
        {"best", TUSS_CAPABILITY_INDIRECT_COUNT, 1},
        {"best", TUSS_CAPABILITY_VERTEX_STORAGE, 0},
        {"best", TUSS_CAPABILITY_MANY_BUFFERS, 0},
        {"best", TUSS_CAPABILITY_INDEXED_TEXTURES, 0},
        {"best", TUSS_CAPABILITY_WIDE_ATOMICS, 0},
        {"best", TUSS_CAPABILITY_MESH_SHADERS, 0, true},
        {"best", TUSS_CAPABILITY_ANISOTROPY, 0, true},
        {"best", TUSS_CAPABILITY_TIMESTAMPS, 0, true},
        {"tier-2", TUSS_CAPABILITY_TIMESTAMPS, 2},
        {"tier-2", TUSS_CAPABILITY_CLIP_CONTROL, 2},
        {"tier-3", TUSS_CAPABILITY_CLIP_CONTROL, 3},
    };
    const bool has_clusters = tuss_device_get_info(stage.device)->has_clusters;
    Picture reference = draw_yard();
    uint32_t tried = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_context("%s without %s", cases[i].target, tuss_capability_name(cases[i].capability));
        tuss_device_desc desc = desc_of(cases[i].target);
        desc.disabled = cases[i].capability;
        tried |= desc.disabled;
        const tuss_device_info *info = enter_device(desc, (StageDesc){0});
        assert_int_equal(info->capabilities & desc.disabled, 0);
        assert_int_equal(info->tier, cases[i].tier);
        assert_int_equal(info->has_clusters, has_clusters && cases[i].may_have_clusters);
        if (info->tier % 2 == 1 && !desc.forces_tier)
            assert_non_null(strstr(info->missing, tuss_capability_name(cases[i].capability)));
        check_alike(draw_yard(), reference);
        assert_int_equal(draw(make_view(pixel_view(8, 8))).gpu_ms > 0,
                         (info->capabilities & TUSS_CAPABILITY_TIMESTAMPS) != 0);
    }
    assert_int_equal(tried, TUSS_CAPABILITY_ALL);
    leave_device();
}

/* The least that a specification allows */

/* Stands between the library and its back end, since the drivers at hand allow far more than the least. */
static struct {
    const GpuBackend *real;
    GpuBackend backend;
    size_t most_in_draws, most_in_dispatches;
} spy;

static size_t count_storage(const GpuArguments *arguments) {
    size_t count = 0;
    for (const GpuBinding *binding = arguments->bindings; binding < arguments->bindings + GPU_MAX_BINDINGS; binding++)
        count += binding->access == GPU_READ || binding->access == GPU_WRITE || binding->access == GPU_IMAGE;
    return count;
}

static tuss_result spy_on_draw(tuss_device *device, const GpuDraw *command) {
    spy.most_in_draws = MAX(spy.most_in_draws, count_storage(&command->arguments));
    return spy.real->draw(device, command);
}

static tuss_result spy_on_dispatch(tuss_device *device, const GpuDispatch *command) {
    spy.most_in_dispatches = MAX(spy.most_in_dispatches, count_storage(&command->arguments));
    return spy.real->dispatch(device, command);
}

static void spy_on_yard(void) {
    spy.real = stage.device->backend;
    spy.backend = *spy.real;
    spy.backend.draw = spy_on_draw;
    spy.backend.dispatch = spy_on_dispatch;
    spy.most_in_draws = spy.most_in_dispatches = 0;
    stage.device->backend = &spy.backend;
    draw_yard();
    stage.device->backend = spy.real;
}

static void shaders_make_do_with_four_storage_buffers_or_none(void) {
    spy_on_yard();
    assert_true(spy.most_in_draws > 0 && spy.most_in_dispatches > 4);
    const char *const names[] = {"tier-1-least", "tier-2-least", "tier-3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        set_context("%s", names[i]);
        enter_device(desc_of(names[i]), (StageDesc){0});
        spy_on_yard();
        assert_int_equal(spy.most_in_draws, 0);
        assert_in_range(spy.most_in_dispatches, has_occlusion(), has_occlusion() ? 4 : 0);
    }
    leave_device();
}

/* Model n is n + 1 pixels wide and has n + 2 instances, so a batch that is drawn with another's instances shows. */
static void draw_batches_around(uint32_t empty) {
    enum { MODELS = 4 };
    stage_restart((StageDesc){.device = own_device});
    for (uint32_t n = 0; n < MODELS; n++) {
        tuss_model model =
            make_model(shape_moved(shape_quad(), vector(n, 0, 0), vector(n + 1, 1, 1)), DEFAULT_MATERIAL);
        for (uint32_t row = 0; row < n + 2; row++)
            add(model, over_pixels(n == empty ? -50.0 : 5.0 * n, row, 1, 1, 20), 1 + 10 * n + row);
    }
    tuss_view *view = make_view(pixel_view(5 * MODELS, MODELS + 1));
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(culled(verify(view)), empty + 2);
        Picture picture = take_depths_and_ids(view);
        for (uint32_t at = 0; at < picture.size; at++) {
            uint32_t row = at / picture.width;
            uint32_t n = at % picture.width / 5;
            assert_int_equal(picture.ids[at], n != empty && row < n + 2 && at % 5 <= n ? 1 + 10 * n + row : 0);
        }
    }
}

static void batches_around_an_empty_one_need_no_first_instance(void) {
    const char *const names[] = {"tier-1", "tier-2", "tier-3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        tuss_device_desc desc = desc_of(names[i]);
        desc.disabled = TUSS_CAPABILITY_FIRST_INSTANCE;
        enter_device(desc, (StageDesc){0});
        for (uint32_t empty = 0; empty < 4; empty++) {
            set_context("%s, batch %u empty", names[i], empty);
            draw_batches_around(empty);
        }
    }
    leave_device();
}

/* Harmless, since nothing runs it. */
static void load_shader_for_vulkan_1_2(void) {
    tuss_vulkan_handles handles;
    assert_ok(tuss_vulkan_get_handles(stage.device, &handles));
    PFN_vkVoidFunction create = handles.get_instance_proc_addr(handles.instance, "vkCreateShaderModule");
    PFN_vkVoidFunction destroy = handles.get_instance_proc_addr(handles.instance, "vkDestroyShaderModule");
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader_newer.spirv.bytes, .pCode = shader_newer.spirv.words};
    VkShaderModule module = VK_NULL_HANDLE;
    ((PFN_vkCreateShaderModule)create)(handles.device, &info, NULL, &module);
    ((PFN_vkDestroyShaderModule)destroy)(handles.device, module, NULL);
}

/* So the layers' silence in the other tests means that tier 1 uses nothing newer. */
static void validation_holds_tier_1_to_vulkan_1_1(void) {
    if (!test_device_desc().validate)
        skip_because("validation is off");
    load_shader_for_vulkan_1_2();
    assert_int_equal(watch.complaints, 0);
    const uint32_t newer = TUSS_CAPABILITY_INDIRECT_COUNT | TUSS_CAPABILITY_INDEXED_TEXTURES |
                           TUSS_CAPABILITY_WIDE_ATOMICS | TUSS_CAPABILITY_MESH_SHADERS;
    assert_int_equal(enter_device(desc_of("tier-1"), (StageDesc){0})->capabilities & newer, 0);
    load_shader_for_vulkan_1_2();
    assert_complaint("Vulkan 1.1");
    leave_device();
}

/* Likewise for OpenGL's debug output. The driver refuses the copy. */
static void validation_hears_gles(void) {
    if (!test_device_desc().validate)
        skip_because("validation is off");
    enter_device(desc_of("tier-2"), (StageDesc){0});
    GpuBuffer *buffer = NULL;
    assert_ok(gpu_buffer_reserve(stage.device, &buffer, GPU_ACCOUNT_LISTS, GPU_ALIGNMENT, 0, 0));
    gpu_buffer_copy(stage.device, buffer, (GpuRange){0, 8}, buffer, 4);
    gpu_buffer_destroy(stage.device, &buffer);
    assert_complaint("validation");
    leave_device();
}

/* Depth */

/* From -1 to 1, a float tells apart only about 3e-7 of the distance squared, in metres: 30 m at 10 km. An instance
 * is stored to within 0.1 mm on any tier. */
static void depths_stay_precise_without_clip_control(void) {
    enum { CARDS = 16 };
    const Window window = {true, -1, 1, -1, 1};
    for (int tier = 2; tier <= 3; tier++) {
        tuss_device_desc desc = desc_of(tier == 2 ? "tier-2" : "tier-3");
        desc.disabled = TUSS_CAPABILITY_CLIP_CONTROL;
        enter_device(desc, (StageDesc){0});
        tuss_model quad = make_quad();
        for (uint32_t i = 0; i < CARDS; i++) {
            double depth = 0.37 * pow(2.1, i);
            add(quad, placed(window_point(window, (i + 0.5) / CARDS, 8.5 / CARDS, depth), depth / CARDS), 1 + i);
        }
        tuss_view *view = make_view((tuss_view_desc){CARDS, CARDS, .camera.vertical_fov = (float)(PI / 2)});
        verify(view);
        Picture picture = take_depths_and_ids(view);
        for (uint32_t i = 0; i < CARDS; i++) {
            set_context("tier %d, card %u", tier, i);
            double depth = 0.37 * pow(2.1, i);
            assert_near(picture.depths[pixel_at(picture, i, 8)], depth, 1e-4 + 1e-6 * depth);
        }
    }
    leave_device();
}

/* Far away, cards lie nearer to a wall than the depth test can tell. The colours alone keep the coarse depths. */
static void coarse_depths_keep_the_promise(void) {
    enum { CARDS = 64 };
    enter_device(desc_of("tier-2-least"), (StageDesc){0});
    for (int color_only = 0; color_only < 2; color_only++)
        for (int metres = 100; metres <= 10000; metres *= 10) {
            set_context("%s, %d m", color_only ? "colours" : "data outputs", metres);
            stage_restart((StageDesc){.device = own_device, .color_only = color_only});
            tuss_model quad = make_quad();
            add_wall(quad, placed(vector(0, 0, -metres), 2.0 * metres));
            Dice dice = {(uint64_t)metres};
            for (uint32_t i = 0; i < CARDS; i++) {
                Vector place = roll_point(&dice, 0.4 * metres);
                place.z = -metres * (1 + (i % 2 ? -0.5 : 1) * roll_magnitude(&dice, 1e-8, 0.5));
                add(quad, placed(place, 0.03 * metres), 1 + i);
            }
            tuss_view *view = make_view((tuss_view_desc){.width = 64, .height = 64});
            for (int frame = 0; frame < 2; frame++)
                assert_in_range(culled(verify(view)), 1, CARDS / 2 + 4);
        }
    leave_device();
}

/* A slit of one pixel moves across the columns that share a texel, and to the last ones, which fill only part of one.
 */
static uint64_t sweep_slit_under_cap(uint32_t limit) {
    enum { WIDTH = 203, HEIGHT = 77 };
    const int slits[] = {96, 99, 127, 128, WIDTH - 2, WIDTH - 1};
    stage_restart((StageDesc){.variant = stage.variant, .device = own_device, .pyramid_limit = limit});
    tuss_model quad = make_quad();
    tuss_instance left = add_wall(quad, (tuss_transform){0});
    tuss_instance right = add_wall(quad, (tuss_transform){0});
    tuss_instance speck = add(quad, (tuss_transform){0}, 1);
    add(quad, over_pixels(2, 2, 2, 2, 30), 2);
    tuss_view *view = make_view(pixel_view(WIDTH, HEIGHT));
    for (size_t i = 0; i < COUNT_OF(slits); i++) {
        set_context("a limit of %u, a slit at %d", limit, slits[i]);
        move(left, over_pixels(-2, -2, slits[i] + 2, HEIGHT + 4, 10));
        move(right, over_pixels(slits[i] + 1, -2, WIDTH, HEIGHT + 4, 10));
        move(speck, over_pixels(slits[i], i % 2 ? HEIGHT - 1 : 31, 1, 1, 20));
        blink(view, 1);
        assert_true(culled(verify(view)) >= 1 || limit == 1);
        assert_int_equal(count_id(take_depths_and_ids(view), 1), 1);
    }
    return tuss_device_get_memory(stage.device).images;
}

static void sweep_under_each_cap(void) {
    uint64_t uncapped_bytes = sweep_slit_under_cap(0);
    for (uint32_t limit = 51; limit > 0; limit /= 6)
        assert_true(sweep_slit_under_cap(limit) < uncapped_bytes);
}

static void a_capped_pyramid_keeps_the_promise(void) {
    sweep_under_each_cap();
}

static void a_capped_pyramid_keeps_the_promise_on_gles(void) {
    enter_device(desc_of("tier-2-least"), (StageDesc){0});
    sweep_under_each_cap();
    leave_device();
}

/* Late counts */

enum { CROWD_SIDE = 24, CROWD = CROWD_SIDE * CROWD_SIDE };

/* Each frame has a new material on a new model, and loses the last one. The camera jumps between a crowd and nothing
 * but that model. Returns how many instances were missed, which must be just those that the pictures lack. */
static uint64_t teleport_and_edit(bool edits) {
    Board board = board_create(CROWD_SIDE, CROWD_SIDE, make_quad());
    board_fill(&board, CROWD - 1);
    tuss_view *view = make_view(pixel_view(CROWD_SIDE, CROWD_SIDE));
    tuss_material material = {0};
    tuss_model model = {0};
    uint64_t missed = 0;
    for (uint32_t frame = 0; frame < 12; frame++) {
        set_context("tier %d, frame %u", tuss_device_get_info(stage.device)->tier, frame);
        if (frame > 0 && edits) {
            assert_ok(tuss_model_remove(stage.renderer, &model, 1));
            assert_ok(tuss_material_remove(stage.renderer, &material, 1));
        }
        uint8_t red = (uint8_t)(edits ? 10 + 20 * frame : 10);
        if (frame == 0 || edits) {
            material = make_material((tuss_material_desc){
                .color = {(float)linear_from_srgb(red), 0, 0, 1}, .unlit = true, .two_sided = frame % 2});
            model = make_model(shape_quad(), material);
        }
        bool sees_crowd = frame % 3 == 1;
        double left = sees_crowd ? 0 : 1000.0 * (frame + 1);
        tuss_instance marker = add(model, over_pixels(left + CROWD_SIDE - 1, CROWD_SIDE - 1, 1, 1, 20), CROWD);
        Vector eye = vector(left + CROWD_SIDE / 2.0, CROWD_SIDE / -2.0, 0);
        look_at(view, eye, plus(eye, vector(0, 0, -1)));
        tuss_frame_stats stats = draw(view);
        Picture picture = take_picture(view);
        size_t lacking = 0;
        for (size_t at = 0; at < CROWD; at++) {
            uint32_t id = sees_crowd || at == CROWD - 1 ? (uint32_t)at + 1 : 0;
            assert_true(picture.ids[at] == id || picture.ids[at] == 0);
            lacking += picture.ids[at] != id;
        }
        assert_int_equal(stats.missed_parts, lacking);
        assert_true(picture.ids[CROWD - 1] == 0 || picture.colors[CROWD - 1][0] == red);
        missed += lacking;
        take_away(marker);
    }
    return missed;
}

static void teleports_and_new_materials_never_flicker(void) {
    assert_int_equal(teleport_and_edit(true), 0);
    const char *const names[] = {"tier-1-least", "tier-2", "tier-3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        enter_device(desc_of(names[i]), (StageDesc){0});
        assert_false(tuss_renderer_get(stage.renderer).late_counts);
        assert_int_equal(teleport_and_edit(true), 0);
    }
    leave_device();
}

static void late_counts_own_up_to_what_they_miss(void) {
    enter_device(desc_of("tier-2"), (StageDesc){.late_counts = true});
    assert_true(teleport_and_edit(false) > 0);
    stage_restart((StageDesc){.device = own_device, .late_counts = true});
    teleport_and_edit(true);
    leave_device();
}

/* The first frame has nothing to go by, a slow change fits the headroom, and a sudden one is whole a frame later. */
static void late_counts_catch_up(void) {
    enter_device(desc_of("tier-2"), (StageDesc){.late_counts = true});
    Board board = board_create(CROWD_SIDE, CROWD_SIDE, make_quad());
    board_fill(&board, CROWD);
    tuss_view *view = make_view(pixel_view(CROWD_SIDE, CROWD_SIDE));
    const struct {
        double columns;
        bool is_whole;
    } frames[] = {{20, true}, {21, true}, {22, true}, {1, true}, {1, true}, {24, false}, {24, true}, {24, true}};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        set_context("frame %zu", i);
        Vector eye = vector(frames[i].columns - CROWD_SIDE / 2.0, CROWD_SIDE / -2.0, 0);
        look_at(view, eye, plus(eye, vector(0, 0, -1)));
        assert_int_equal(draw(view).missed_parts == 0, frames[i].is_whole);
        assert_int_equal(CROWD - count_id(take_depths_and_ids(view), 0) == (size_t)frames[i].columns * CROWD_SIDE,
                         frames[i].is_whole);
    }
    leave_device();
}

static void late_counts_are_only_for_tier_2(void) {
    const char *const names[] = {"tier-0", "tier-1", "tier-3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        enter_device(desc_of(names[i]), (StageDesc){0});
        tuss_renderer_destroy(stage.renderer);
        stage.renderer = NULL;
        assert_refused(tuss_renderer_create(stage.scene, &(tuss_renderer_desc){.late_counts = true}, &stage.renderer),
                       TUSS_ERROR_UNSUPPORTED, "late_counts is for tier 2");
    }
    leave_device();
}

/* Choosing */

static void refuse_device(tuss_device_desc desc, tuss_result result, const char *fragment) {
    tuss_device *device = NULL;
    assert_refused(tuss_device_create(&desc, &device), result, fragment);
    assert_null(device);
}

static void a_tier_out_of_reach_names_what_is_missing(void) {
    const struct {
        const char *target;
        uint32_t disabled;
        const char *message;
    } cases[] = {
        {"tier-0", TUSS_CAPABILITY_INDIRECT_COUNT, "cannot run tier 0: it lacks indirect-count"},
        {"tier-0", TUSS_CAPABILITY_MULTI_DRAW | TUSS_CAPABILITY_FIRST_INSTANCE, "lacks multi-draw, first-instance"},
        {"tier-1", TUSS_CAPABILITY_COMPUTE, "cannot run tier 1: it lacks compute"},
        {"tier-2", TUSS_CAPABILITY_COMPUTE, "cannot run tier 2: it lacks compute"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tuss_device_desc desc = desc_of(cases[i].target);
        desc.disabled = cases[i].disabled;
        refuse_device(desc, TUSS_ERROR_UNSUPPORTED, cases[i].message);
    }
    tuss_device_info infos[32];
    size_t count;
    assert_ok(tuss_device_list(&watched_host, infos, COUNT_OF(infos), &count));
    for (const tuss_device_info *info = infos; info < infos + MIN(count, COUNT_OF(infos)); info++) {
        tuss_device_desc desc = desc_of(info->tier < 2 ? "tier-3" : "tier-1");
        desc.number = info->number;
        if (info->tier >= 0)
            refuse_device(desc, TUSS_ERROR_UNSUPPORTED, info->tier < 2 ? "lacks OpenGL ES" : "lacks Vulkan");
    }
    refuse_device((tuss_device_desc){watched_host, .forces_tier = true, .tier = 4}, TUSS_ERROR_ARGUMENT, "tier is 4");
    refuse_device((tuss_device_desc){watched_host, .forces_tier = true, .tier = -1}, TUSS_ERROR_ARGUMENT, "tier is -1");
    refuse_device((tuss_device_desc){watched_host, .disabled = 1u << 31}, TUSS_ERROR_ARGUMENT, "disabled");
    refuse_device((tuss_device_desc){watched_host, .texture_limit = 2047}, TUSS_ERROR_ARGUMENT, "texture_limit");
}

static bool allows_from(void *first_allowed, const tuss_device_info *info, int tier) {
    assert_true(info->name[0] && info->driver[0] && info->tier <= tier);
    return tier >= *(const int *)first_allowed;
}

static void a_host_can_deny_tiers(void) {
    int first_allowed;
    tuss_device_desc desc = desc_of("best");
    desc.host.user = &first_allowed;
    desc.allows_tier = allows_from;
    for (first_allowed = 0; first_allowed < TUSS_TIER_COUNT; first_allowed++)
        assert_int_equal(enter_device(desc, (StageDesc){0})->tier, first_allowed);
    leave_device();
    refuse_device(desc, TUSS_ERROR_UNSUPPORTED, "is denied that by the host");
    first_allowed = 2;
    desc.forces_tier = true;
    desc.tier = 1;
    refuse_device(desc, TUSS_ERROR_UNSUPPORTED, "cannot run tier 1: it is denied");
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        ONCE(every_tier_can_be_forced_and_draws_the_same_picture),
        ONCE(each_capability_can_be_switched_off_alone),
        ONCE(shaders_make_do_with_four_storage_buffers_or_none),
        ONCE(batches_around_an_empty_one_need_no_first_instance),
        ONCE(validation_holds_tier_1_to_vulkan_1_1),
        ONCE(validation_hears_gles),
        ONCE(depths_stay_precise_without_clip_control),
        ONCE(coarse_depths_keep_the_promise),
        EACH_VARIANT(a_capped_pyramid_keeps_the_promise),
        ONCE(a_capped_pyramid_keeps_the_promise_on_gles),
        ONCE(teleports_and_new_materials_never_flicker),
        ONCE(late_counts_own_up_to_what_they_miss),
        ONCE(late_counts_catch_up),
        ONCE(late_counts_are_only_for_tier_2),
        ONCE(a_tier_out_of_reach_names_what_is_missing),
        ONCE(a_host_can_deny_tiers),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
