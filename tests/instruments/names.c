/* Debug names, as a frame debugger would get them: by standing between the library and the driver. */
#include "support/stage.h"

#include <stdio.h>
#include <string.h>
#include <tussock/vulkan.h>

enum { TEXT_CAPACITY = 1 << 16 };

static tuss_vulkan_handles real;

static struct {
    int made, named; /* buffers, images and pipelines */
    int depth, dispatches_outside;
    char names[TEXT_CAPACITY];
} seen;

#define REAL(name) ((PFN_##name)real.get_instance_proc_addr(real.instance, #name))

static void note(const char *name) {
    size_t length = strlen(seen.names);
    (void)snprintf(seen.names + length, sizeof seen.names - length, "<%s>", name);
}

static VKAPI_ATTR VkResult VKAPI_CALL set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    VkObjectType type = info->objectType;
    seen.named += type == VK_OBJECT_TYPE_BUFFER || type == VK_OBJECT_TYPE_IMAGE || type == VK_OBJECT_TYPE_PIPELINE;
    note(info->pObjectName);
    return REAL(vkSetDebugUtilsObjectNameEXT)(device, info);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    (void)commands;
    seen.depth++;
    note(label->pLabelName);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkCommandBuffer commands) {
    (void)commands;
    assert_true(seen.depth-- > 0);
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    seen.dispatches_outside += seen.depth == 0;
    REAL(vkCmdDispatch)(commands, x, y, z);
}

#define COUNTED(name, Info, Handle)                                                                          \
    static VKAPI_ATTR VkResult VKAPI_CALL counted_##name(VkDevice device, const Info *info,                  \
                                                         const VkAllocationCallbacks *memory, Handle made) { \
        seen.made++;                                                                                         \
        return REAL(name)(device, info, memory, made);                                                       \
    }

COUNTED(vkCreateBuffer, VkBufferCreateInfo, VkBuffer *)
COUNTED(vkCreateImage, VkImageCreateInfo, VkImage *)
COUNTED(vkCreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout *) /* each pipeline has its own */

static PFN_vkVoidFunction find_spy(const char *name);

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char *name) {
    return find_spy(name) ? find_spy(name) : REAL(vkGetDeviceProcAddr)(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char *name) {
    return find_spy(name) ? find_spy(name) : real.get_instance_proc_addr(instance, name);
}

static PFN_vkVoidFunction find_spy(const char *name) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } spies[] = {{"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_for_device},
                 {"vkSetDebugUtilsObjectNameEXT", (PFN_vkVoidFunction)set_name},
                 {"vkCmdBeginDebugUtilsLabelEXT", (PFN_vkVoidFunction)begin_label},
                 {"vkCmdEndDebugUtilsLabelEXT", (PFN_vkVoidFunction)end_label},
                 {"vkCmdDispatch", (PFN_vkVoidFunction)dispatch},
                 {"vkCreateBuffer", (PFN_vkVoidFunction)counted_vkCreateBuffer},
                 {"vkCreateImage", (PFN_vkVoidFunction)counted_vkCreateImage},
                 {"vkCreatePipelineLayout", (PFN_vkVoidFunction)counted_vkCreatePipelineLayout}};
    for (size_t i = 0; i < COUNT_OF(spies); i++)
        if (strcmp(name, spies[i].name) == 0)
            return spies[i].function;
    return NULL;
}

static void draw_while_watched(tuss_device *lender, bool debug_names) {
    memset(&seen, 0, sizeof seen);
    assert_ok(tuss_vulkan_get_handles(lender, &real));
    tuss_vulkan_desc desc = {{watched_host, .debug_names = debug_names}, real};
    desc.handles.get_instance_proc_addr = find_for_instance;
    tuss_device *device;
    assert_ok(tuss_vulkan_borrow(&desc, &device));
    stage_restart((StageDesc){.device = device, .plain = true});
    add(make_quad(), over_pixels(0, 0, 4, 4, 10), 1);
    draw(make_view(pixel_view(8, 8)));
    stage_restart((StageDesc){0});
    tuss_device_destroy(device);
}

static void every_object_and_pass_has_a_name(void) {
    if (tuss_device_get_info(stage.device)->tier > 1)
        skip_because("the device does not run on Vulkan");
    tuss_device_desc desc = test_device_desc();
    desc.debug_names = true;
    tuss_device *lender;
    assert_ok(tuss_device_create(&desc, &lender));
    draw_while_watched(lender, true);
    assert_true(seen.made > 20);
    assert_int_equal(seen.named, seen.made);
    assert_true(seen.depth == 0 && seen.dispatches_outside == 0);
    const char *const expected[] = {"<indirect commands>", "<cull/pyramid: culler->pyramid>",
                                    "<pyramid_base, variant 0x0>", "<cameras><pass 0><stored_cells>",
                                    "<draw into colour>"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (!strstr(seen.names, expected[i]))
            fail_here("nothing is named %s among %s", expected[i], seen.names);
#ifdef NDEBUG
    draw_while_watched(lender, false);
    assert_string_equal(seen.names, "");
#endif
    tuss_device_destroy(lender);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {ONCE(every_object_and_pass_has_a_name)};
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
