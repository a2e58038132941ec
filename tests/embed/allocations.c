/* Runs out of memory on a borrowed device. The host's loader makes the driver's own calls fail in turn too. */
#include "embed/host.h"
#include "faults/sweep.h"
#include "gpu/gpu.h"

#include <string.h>

static tuss_renderer *renderer;
static tuss_culler *culler;
static tuss_target *target;
static tuss_view *view;
static long starved_attempt;
static bool starves_sets;

/* The allocator would try again with less, or elsewhere. */
static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    if (starved_attempt != sweep_attempts() && !sweep_strikes())
        return vkAllocateMemory(device, info, allocator, memory);
    starved_attempt = sweep_attempts();
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                                    VkDescriptorSet *sets) {
    return starves_sets ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkAllocateDescriptorSets(device, info, sets);
}

/* Vulkan leaves the handle undefined. */
static VkResult refuse(void *handle) {
    memset(handle, 0x5a, sizeof(uint64_t));
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// clang-format off
#define FOR_EACH_KIND(VISIT)                                                                                           \
    VISIT(Buffer) VISIT(CommandPool) VISIT(DescriptorPool) VISIT(DescriptorSetLayout) VISIT(Fence) VISIT(Framebuffer)  \
    VISIT(Image) VISIT(ImageView) VISIT(PipelineLayout) VISIT(QueryPool) VISIT(RenderPass) VISIT(Sampler)              \
    VISIT(Semaphore) VISIT(ShaderModule)
// clang-format on

#define DEFINE_KIND(Kind)                                                                                         \
    static VKAPI_ATTR VkResult VKAPI_CALL create_##Kind(VkDevice device, const Vk##Kind##CreateInfo *info,        \
                                                        const VkAllocationCallbacks *allocator, Vk##Kind *made) { \
        if (sweep_strikes())                                                                                      \
            return refuse(made);                                                                                  \
        sweep_weigh(1);                                                                                           \
        return vkCreate##Kind(device, info, allocator, made);                                                     \
    }                                                                                                             \
    static VKAPI_ATTR void VKAPI_CALL destroy_##Kind(VkDevice device, Vk##Kind handle,                            \
                                                     const VkAllocationCallbacks *allocator) {                    \
        sweep_weigh(handle ? -1 : 0);                                                                             \
        vkDestroy##Kind(device, handle, allocator);                                                               \
    }
FOR_EACH_KIND(DEFINE_KIND)

#define DEFINE_PIPELINES(Kind)                                                                                      \
    static VKAPI_ATTR VkResult VKAPI_CALL create_##Kind(VkDevice device, VkPipelineCache cache, uint32_t count,     \
                                                        const Vk##Kind##PipelineCreateInfo *info,                   \
                                                        const VkAllocationCallbacks *allocator, VkPipeline *made) { \
        *made = VK_NULL_HANDLE;                                                                                     \
        return sweep_strikes() ? VK_ERROR_OUT_OF_HOST_MEMORY                                                        \
                               : vkCreate##Kind##Pipelines(device, cache, count, info, allocator, made);            \
    }
DEFINE_PIPELINES(Compute)
DEFINE_PIPELINES(Graphics)

#define LIST_KIND(Kind) \
    {"vkCreate" #Kind, (PFN_vkVoidFunction)create_##Kind}, {"vkDestroy" #Kind, (PFN_vkVoidFunction)destroy_##Kind},

static const struct {
    const char *name;
    PFN_vkVoidFunction function;
} stand_ins[] = {{"vkAllocateMemory", (PFN_vkVoidFunction)allocate_memory},
                 {"vkAllocateDescriptorSets", (PFN_vkVoidFunction)allocate_sets},
                 {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_Compute},
                 {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_Graphics},
                 FOR_EACH_KIND(LIST_KIND)};

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name) {
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (strcmp(name, stand_ins[i].name) == 0)
            return stand_ins[i].function;
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char *name) {
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)find_for_device
                                                    : vkGetInstanceProcAddr(instance, name);
}

static int start(void **state) {
    int failure = host_start(state);
    host.lent.handles.get_instance_proc_addr = find_for_instance;
    host.lent.device.host = swept_host;
    return failure;
}

static void end(void) {
    app_wait(&host.app);
    tuss_target_destroy(target);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    tuss_culler_destroy(culler);
    target = NULL;
    view = NULL;
    renderer = NULL;
    culler = NULL;
    starves_sets = false;
    host_give_back();
    assert_int_equal(watch.live_blocks, 0);
}

/* The device has no queue. */
static Lens begin(void) {
    INSIST(tuss_vulkan_borrow(&host.lent, &host.device));
    INSIST(tuss_scene_create(host.device, &host.scene));
    INSIST(tuss_vulkan_get_set_layout(host.device, &(VkDescriptorSetLayout){0}));
    assert_true(host_use((Framebuffer){.depth_format = VK_FORMAT_D32_SFLOAT}));
    const tuss_vulkan_target_desc images = host_describe_target();
    INSIST(tuss_vulkan_create_target(host.device, &images, &target));
    Lens lens = host_lens(vector(0, 0, 0), false);
    INSIST(tuss_view_create(host.scene, &(tuss_view_desc){WIDTH, HEIGHT, lens.camera}, &view));
    return lens;
}

/* Each attempt has a frame of the host's. */
static tuss_result in_a_frame(tuss_result (*record)(const Lens *), const Lens *lens) {
    app_begin_frame(&host.app);
    tuss_result result =
        tuss_vulkan_begin_frame(host.device, host.app.commands, host.app.frame, host.app.finished_frame);
    if (result == TUSS_OK) {
        result = record(lens);
        tuss_result ended = tuss_vulkan_end_frame(host.device);
        result = result == TUSS_OK ? ended : result;
    }
    app_submit_frame(&host.app);
    return result;
}

static tuss_result record_nothing(const Lens *lens) {
    (void)lens;
    return TUSS_OK;
}

/* What was destroyed goes once the library hears that its frame has finished. */
static void settle(void) {
    for (int frame = 0; host.device && frame < 2; frame++) {
        app_wait(&host.app);
        assert_ok(in_a_frame(record_nothing, NULL));
    }
}

static void look(void) {
    static Pixels pixels;
    app_read_colors(&host.app, &host.framebuffer, pixels);
    assert_memory_not_equal(pixels[HEIGHT / 2][WIDTH / 2], pixels[0][0], 3);
    witness(pixels, sizeof pixels);
}

static void add_quad(void) {
    INSIST(tuss_renderer_create(host.scene, &(tuss_renderer_desc){TUSS_PATH_LISTS, .plain = true, .keeps_depth = true},
                                &renderer));
    tuss_material_desc paint = {.unlit = true};
    INSIST(tuss_texture_create(renderer, &(tuss_texture_desc){(const uint8_t[]){250, 9, 9, 255}, 1, 1}, 1,
                               &paint.maps[0].texture));
    tuss_material material;
    INSIST(tuss_material_create(renderer, &paint, &material));
    const tuss_mesh_desc mesh = shape_describe(shape_quad(), material);
    tuss_instance_desc instance = {placed(vector(0, 0, -12), 2)};
    INSIST(tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, &instance.model));
    INSIST(tuss_instance_add(host.scene, &instance, 0, 1, NULL));
}

/* Each call is a frame of the library's, and it has to make more than it starts with. */
static tuss_result draw_and_present(const Lens *lens) {
    (void)lens;
    TRY(tuss_renderer_draw(renderer, &view, 1));
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        TRY(tuss_renderer_present(renderer, view, target, 0, 0));
    return TUSS_OK;
}

static void tell_of_a_renderer(void) {
    Lens lens = begin();
    add_quad();
    INSIST(in_a_frame(draw_and_present, &lens));
    look();
}

static void a_renderer_may_run_out(void **state) {
    (void)state;
    assert_between(sweep((Story){tell_of_a_renderer, end, settle, .is_slow = true}), 30, INFINITY);
}

static tuss_result draw_pass(const Lens *lens, tuss_pass pass) {
    tuss_result result = TUSS_OK;
    host_begin_drawing(lens, pass == TUSS_PASS_EARLY);
    vkCmdSetFrontFace(host.app.commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    for (tuss_draws draws = {0}; result == TUSS_OK && tuss_culler_next_draws(culler, view, pass, 0, &draws);)
        result = tuss_vulkan_draw(host.device, host.layout, 0, &draws);
    vkCmdEndRendering(host.app.commands);
    return result;
}

static tuss_result cull_and_draw(const Lens *lens) {
    TRY(tuss_culler_early(culler, &(tuss_culler_view){view, target}, 1));
    TRY(draw_pass(lens, TUSS_PASS_EARLY));
    TRY(tuss_culler_late(culler));
    return draw_pass(lens, TUSS_PASS_LATE);
}

static void tell_of_a_culler(void) {
    Lens lens = begin();
    INSIST(tuss_culler_create(host.scene, NULL, &culler));
    const tuss_range levels[] = {{BOX_INDICES, 0, FIRST_BOX_VERTEX}, {.error = 10}};
    const tuss_range_model model = {{{-1, -1, -1}, {1, 1, 1}}, 0, &(tuss_range_part){levels, 2}, 1};
    tuss_instance_desc desc = {placed(vector(0, 0, -12), 2), .id = 77};
    tuss_instance instance;
    INSIST(tuss_culler_add_models(culler, &model, 1, &desc.model));
    INSIST(tuss_instance_add(host.scene, &desc, 0, 1, &instance));
    INSIST(tuss_instance_set_poses(host.scene, &instance, &(tuss_instance_pose){model.bounds}, 0, 1));
    INSIST(in_a_frame(cull_and_draw, &lens));
    look();
}

static void a_culler_may_run_out(void **state) {
    (void)state;
    assert_between(sweep((Story){tell_of_a_culler, end, settle, .is_slow = true}), 30, INFINITY);
}

/* Sets come from pools that are made in good time, so a driver that still refuses one has failed. */
static void a_frame_that_cannot_be_recorded_loses_the_device(void **state) {
    (void)state;
    host_lend(true, 0);
    assert_ok(tuss_renderer_create(host.scene, &(tuss_renderer_desc){TUSS_PATH_LISTS, .plain = true}, &renderer));
    assert_ok(tuss_view_create(host.scene, &(tuss_view_desc){WIDTH, HEIGHT}, &view));
    starves_sets = true;
    for (int frame = 0; frame < 2; frame++)
        assert_result(tuss_renderer_draw(renderer, &view, 1), TUSS_ERROR_DEVICE_LOST);
    assert_non_null(strstr(watch.first_complaint, "vkAllocateDescriptorSets"));
    watch.complaints = 0;
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_renderer_may_run_out),
        UNIT_TEST(a_culler_may_run_out),
        UNIT_TEST(a_frame_that_cannot_be_recorded_loses_the_device),
    };
    return cmocka_run_group_tests(tests, start, host_stop);
}
