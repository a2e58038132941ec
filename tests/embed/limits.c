/* Devices that offer no more than Vulkan demands. The host's loader lowers what the real one reports. */
#include "embed/host.h"

#include "test_look.h"

#include <string.h>

enum { LEAST_SAMPLERS = 16 };

static void (*lower)(VkPhysicalDeviceLimits *limits);
static bool lacks_float_depth;
static VkDeviceSize allocation_limit, buffer_limit; /* 0 keeps the driver's */
static uint32_t most_samplers;                      /* that a layout has shown to one stage */

static tuss_renderer *renderer;
static tuss_view *view;

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
    vkGetPhysicalDeviceProperties2(device, properties);
    if (lower)
        lower(&properties->properties.limits);
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext) {
        if (allocation_limit && link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)
            ((VkPhysicalDeviceMaintenance3Properties *)link)->maxMemoryAllocationSize = allocation_limit;
        if (buffer_limit && link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES)
            ((VkPhysicalDeviceMaintenance4Properties *)link)->maxBufferSize = buffer_limit;
    }
}

static VKAPI_ATTR void VKAPI_CALL get_format(VkPhysicalDevice device, VkFormat format, VkFormatProperties *properties) {
    vkGetPhysicalDeviceFormatProperties(device, format, properties);
    if (lacks_float_depth && format == VK_FORMAT_D32_SFLOAT)
        properties->optimalTilingFeatures &= ~(VkFormatFeatureFlags)VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDescriptorSetLayout *layout) {
    for (VkShaderStageFlags stage = 1; stage <= VK_SHADER_STAGE_COMPUTE_BIT; stage *= 2) {
        uint32_t samplers = 0;
        for (uint32_t i = 0; i < info->bindingCount; i++)
            samplers += info->pBindings[i].descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
                        (info->pBindings[i].stageFlags & stage);
        most_samplers = MAX(most_samplers, samplers);
    }
    return vkCreateDescriptorSetLayout(device, info, allocator, layout);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name) {
    return strcmp(name, "vkCreateDescriptorSetLayout") == 0 ? (PFN_vkVoidFunction)create_layout
                                                            : vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0)
        return (PFN_vkVoidFunction)get_properties;
    if (strcmp(name, "vkGetPhysicalDeviceFormatProperties") == 0)
        return (PFN_vkVoidFunction)get_format;
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)find_for_device
                                                    : vkGetInstanceProcAddr(instance, name);
}

static int start(void **state) {
    int failure = host_start(state);
    host.lent.handles.get_instance_proc_addr = find_for_instance;
    return failure;
}

static int finish(void **state) {
    app_wait(&host.app);
    tuss_view_destroy(view);
    tuss_renderer_destroy(renderer);
    view = NULL;
    renderer = NULL;
    lower = NULL;
    lacks_float_depth = false;
    allocation_limit = buffer_limit = 0;
    return host_take_back(state);
}

static void few_draws(VkPhysicalDeviceLimits *limits) {
    limits->maxDrawIndirectCount = 65535;
}

static void few_outputs(VkPhysicalDeviceLimits *limits) {
    limits->maxFragmentCombinedOutputResources = 4;
}

static void few_images(VkPhysicalDeviceLimits *limits) {
    limits->maxPerStageDescriptorStorageImages = 4;
}

static void few_bindings(VkPhysicalDeviceLimits *limits) {
    limits->maxPerStageDescriptorStorageBuffers = 4;
    limits->maxPerStageDescriptorSamplers = LEAST_SAMPLERS;
}

/* Stands for the 2^24 that Vulkan demands. */
static void few_vertices(VkPhysicalDeviceLimits *limits) {
    limits->maxDrawIndexedIndexValue = 3;
}

static void a_low_limit_costs_its_capability(void **state) {
    const struct {
        void (*lower)(VkPhysicalDeviceLimits *limits);
        uint32_t lost;
    } cases[] = {{few_draws, TUSS_CAPABILITY_INDIRECT_COUNT},
                 {few_outputs, TUSS_CAPABILITY_MANY_BUFFERS},
                 {few_images, TUSS_CAPABILITY_WIDE_ATOMICS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lower = cases[i].lower;
        host_lend(false, 0);
        assert_int_equal(tuss_device_get_info(host.device)->capabilities & cases[i].lost, 0);
        assert_int_equal(finish(state), 0);
    }
}

static void a_device_without_float_depth_is_refused(void **state) {
    (void)state;
    lacks_float_depth = true;
    assert_refused(tuss_vulkan_borrow(&host.lent, &host.device), TUSS_ERROR_UNSUPPORTED, "32-bit floats");
}

static tuss_result create_model(Shape shape, tuss_material material, tuss_model *model) {
    tuss_mesh_desc mesh = shape_describe(shape, material);
    return tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1}, 1, model);
}

static void draw_a_texture(const tuss_look *look) {
    static Pixels pixels;
    lower = few_bindings;
    most_samplers = 0;
    host_lend(true, 0);
    assert_ok(tuss_renderer_create(host.scene, &(tuss_renderer_desc){.plain = true, .look = look, .look_reach = 1},
                                   &renderer));
    const uint8_t texel[4] = {10, 200, 30, 255};
    tuss_material_desc paint = {.color = {1, 1, 1, 1}, .unlit = true};
    assert_ok(tuss_texture_create(renderer, &(tuss_texture_desc){texel, 1, 1}, 1, &paint.maps[0].texture));
    tuss_material material;
    assert_ok(tuss_material_create(renderer, &paint, &material));
    tuss_instance_desc instance = {placed(vector(0, 0, -10), 2)};
    assert_ok(create_model(shape_quad(), material, &instance.model));
    assert_ok(tuss_instance_add(host.scene, &instance, 0, 1, NULL));
    Lens lens = host_lens(vector(0, 0, 0), false);
    assert_ok(tuss_view_create(host.scene, &(tuss_view_desc){WIDTH, HEIGHT, lens.camera}, &view));

    assert_ok(tuss_renderer_draw(renderer, &view, 1));
    assert_ok(tuss_renderer_read(renderer, view, TUSS_OUTPUT_COLOR, pixels, sizeof pixels));
    const uint8_t *middle = pixels[HEIGHT / 2][WIDTH / 2];
    assert_near(middle[1], texel[1], 1.5);
    assert_in_range(most_samplers, 1, LEAST_SAMPLERS);
}

static void textures_are_drawn_with_16_samplers(void **state) {
    draw_a_texture(NULL);
    assert_int_equal(finish(state), 0);
    draw_a_texture(&test_look);
}

static void a_mesh_past_the_greatest_index_is_refused(void **state) {
    (void)state;
    lower = few_vertices;
    host_lend(true, 0);
    assert_ok(tuss_renderer_create(host.scene, &(tuss_renderer_desc){TUSS_PATH_LISTS}, &renderer));
    tuss_model model;
    assert_ok(create_model(shape_quad(), (tuss_material){0}, &model));
    assert_refused(create_model(shape_box(1), (tuss_material){0}, &model), TUSS_ERROR_LIMIT, "vertices");
}

/* The limits stand for the 1 GiB that Vulkan demands. Geometry grows by half, but not past them. */
static void nothing_is_larger_than_one_allocation(void **state) {
    enum { LIMIT = 1 << 18, SIDE = 300, MOST_MODELS = 1000 };
    VkDeviceSize *const limits[] = {&allocation_limit, &buffer_limit};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        *limits[i] = LIMIT;
        host_lend(true, 0);
        assert_ok(tuss_renderer_create(host.scene, &(tuss_renderer_desc){TUSS_PATH_LISTS}, &renderer));
        const tuss_texture_desc texture = {scratch(SIDE * SIDE, 4), SIDE, SIDE, .is_data = true};
        assert_refused(tuss_texture_create(renderer, &texture, 1, &(tuss_texture){0}), TUSS_ERROR_LIMIT, "of 262144");

        const tuss_mesh_desc mesh = shape_describe(shape_ball(8, 0), (tuss_material){0});
        size_t models = 0;
        tuss_result result = TUSS_OK;
        for (; result == TUSS_OK && models < MOST_MODELS; models += result == TUSS_OK)
            result =
                tuss_model_create(renderer, &(tuss_model_desc){&mesh, 1, .keeps_detail = true}, 1, &(tuss_model){0});
        assert_refused(result, TUSS_ERROR_LIMIT, "of 262144");
        assert_int_equal(models, LIMIT / (mesh.index_count * sizeof(uint32_t)));
        assert_int_equal(finish(state), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_low_limit_costs_its_capability, finish),
        cmocka_unit_test_teardown(a_device_without_float_depth_is_refused, finish),
        cmocka_unit_test_teardown(textures_are_drawn_with_16_samplers, finish),
        cmocka_unit_test_teardown(a_mesh_past_the_greatest_index_is_refused, finish),
        cmocka_unit_test_teardown(nothing_is_larger_than_one_allocation, finish),
    };
    return cmocka_run_group_tests(tests, start, host_stop);
}
