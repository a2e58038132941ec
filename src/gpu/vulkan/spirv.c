/* Reads shader modules, and amends them for the device. The numbers are those of the SPIR-V specification. */
#include "gpu/vulkan/context.h"

#include <string.h>

enum { HEADER_WORDS = 5, OP_EXTENSION = 10, OP_ENTRY_POINT = 15, OP_EXECUTION_MODE = 16, OP_CAPABILITY = 17 };
enum { OP_DECORATE = 71, DECORATION_BINDING = 33, CAPABILITY_BALLOT = 64, MAXIMALLY_RECONVERGES = 6023 };

static uint32_t opcode(const uint32_t *instruction) {
    return instruction[0] & 0xffff;
}

static const uint32_t *after(const uint32_t *instruction) {
    return instruction + (instruction[0] >> 16);
}

uint32_t spirv_find_bindings(tuss_spirv code) {
    const uint32_t *end = code.words + code.bytes / sizeof *code.words;
    uint32_t bindings = 0;
    for (const uint32_t *word = code.words + HEADER_WORDS; word < end; word = after(word))
        if (opcode(word) == OP_DECORATE && word[2] == DECORATION_BINDING && word[3] < GPU_MAX_BINDINGS)
            bindings |= 1u << word[3];
    return bindings;
}

/* Where its capabilities end, if they let one thread of a subgroup tell the others; else NULL. */
static const uint32_t *find_broadcasts(tuss_spirv code) {
    bool has_ballot = false;
    const uint32_t *word = code.words + HEADER_WORDS;
    for (; opcode(word) == OP_CAPABILITY; word = after(word))
        has_ballot |= word[1] == CAPABILITY_BALLOT;
    return has_ballot ? word : NULL;
}

static tuss_result create(Vulkan *vulkan, tuss_spirv code, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.bytes, .pCode = code.words};
    return VULKAN_CREATE(vulkan, vkCreateShaderModule, &info, module);
}

static char *append(char *to, const void *from, const void *end) {
    size_t size = (size_t)((const char *)end - (const char *)from);
    return (char *)memcpy(to, from, size) + size;
}

/* A thread that does an atomic for its subgroup must meet the others again afterwards. The execution mode that promises
 * it cannot be compiled in, since a device without the extension would refuse the module. */
tuss_result vulkan_module_create(Vulkan *vulkan, tuss_spirv code, VkShaderModule *module) {
    const uint32_t *extensions = vulkan->adapter.reconverges ? find_broadcasts(code) : NULL;
    if (!extensions)
        return create(vulkan, code, module);
    const uint32_t *entry = extensions;
    while (opcode(entry) != OP_ENTRY_POINT)
        entry = after(entry);
    const struct {
        uint32_t head;
        char name[32];
    } extension = {9 << 16 | OP_EXTENSION, "SPV_KHR_maximal_reconvergence"};
    const uint32_t mode[] = {3 << 16 | OP_EXECUTION_MODE, entry[2], MAXIMALLY_RECONVERGES};

    size_t bytes = code.bytes + sizeof extension + sizeof mode;
    uint32_t *words = host_allocate(&vulkan->base.host, bytes, 1);
    if (!words)
        return TUSS_ERROR_HOST_MEMORY;
    char *end = append((char *)words, code.words, extensions);
    end = append(end, &extension, &extension + 1);
    end = append(end, extensions, after(entry));
    end = append(end, mode, mode + COUNT_OF(mode));
    append(end, after(entry), code.words + code.bytes / sizeof *code.words);
    tuss_result result = create(vulkan, (tuss_spirv){words, bytes}, module);
    host_free(&vulkan->base.host, words);
    return result;
}
