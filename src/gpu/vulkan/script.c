/* A frame's commands are first written down as a script. When the GPU makes the decisions, the script hardly changes
 * from frame to frame, and if it equals the one that a command buffer was recorded from, that buffer is submitted
 * again. Recording is most of what a frame would otherwise cost the CPU. */
#include "gpu/vulkan/context.h"

#include <string.h>

typedef struct Step {
    Replay *replay;
    uint64_t size; /* of the arguments that follow, in words */
} Step;

enum { STEP_WORDS = sizeof(Step) / sizeof(uint64_t) };

static tuss_result open_commands(Vulkan *vulkan) {
    TRY(vulkan_begin(vulkan));
    Frame *frame = vulkan->current;
    if (frame->is_open)
        return TUSS_OK;
    const tuss_host *host = &vulkan->base.host;
    vulkan_free_sets(vulkan, frame);
    TRY_VULKAN(host, vulkan->api.vkResetCommandPool(vulkan->device, frame->command_pool, 0));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY_VULKAN(host, vulkan->api.vkBeginCommandBuffer(frame->commands, &begin));
    frame->is_open = true;
    return TUSS_OK;
}

static void play_words(Vulkan *vulkan, VkCommandBuffer commands, const uint64_t *words, size_t count) {
    for (size_t at = 0; at < count && !vulkan->is_lost;) {
        Step step;
        memcpy(&step, words + at, sizeof step);
        step.replay(vulkan, commands, words + at + STEP_WORDS);
        at += STEP_WORDS + step.size;
    }
}

tuss_result vulkan_reserve_backlog(Vulkan *vulkan) {
    if (vulkan->queue || vulkan->host_commands || vulkan->script.count < SCRIPT_WORDS / 2)
        return TUSS_OK;
    return ARRAY_RESERVE(&vulkan->base.host, vulkan->backlog, vulkan->backlog.count + SCRIPT_WORDS);
}

static tuss_result put_off(Vulkan *vulkan, const Script *script) {
    TRY(ARRAY_RESERVE(&vulkan->base.host, vulkan->backlog, vulkan->backlog.count + script->count));
    memcpy(vulkan->backlog.data + vulkan->backlog.count, script->words, script->count * sizeof(uint64_t));
    vulkan->backlog.count += script->count;
    return TUSS_OK;
}

/* Into the host's command buffer, the frame's own, or with no queue for that, the backlog. */
static void play(Vulkan *vulkan) {
    Script *script = &vulkan->script;
    (void)gpu_failure(&vulkan->base); /* which compiles what the script binds */
    if (vulkan->host_commands) {
        play_words(vulkan, vulkan->host_commands, vulkan->backlog.data, vulkan->backlog.count);
        play_words(vulkan, vulkan->host_commands, script->words, script->count);
        vulkan->backlog.count = 0;
    } else if (vulkan->queue) {
        vulkan->is_lost |= open_commands(vulkan) != TUSS_OK;
        if (!vulkan->is_lost)
            play_words(vulkan, vulkan->current->commands, script->words, script->count);
    } else {
        vulkan->is_lost |= put_off(vulkan, script) != TUSS_OK;
    }
    script->count = 0;
}

void vulkan_record(Vulkan *vulkan, Replay *replay, const void *arguments, size_t size) {
    Script *script = &vulkan->script;
    Step step = {replay, DIVIDE_UP(size, sizeof(uint64_t))};
    vulkan->is_recording = true;
    if (script->count + STEP_WORDS + step.size > SCRIPT_WORDS)
        play(vulkan);
    uint64_t *words = script->words + script->count;
    script->count += STEP_WORDS + step.size;
    script->words[script->count - 1] = 0;
    memcpy(words, &step, sizeof step);
    if (size > 0)
        memcpy(words + STEP_WORDS, arguments, size);
}

tuss_result vulkan_finish_commands(Vulkan *vulkan) {
    Frame *frame = vulkan->current;
    Script *script = &vulkan->script;
    size_t count = script->count;
    if (vulkan->host_commands) {
        play(vulkan);
        return TUSS_OK;
    }
    if (!frame->is_open && frame->script.count == count &&
        memcmp(frame->script.words, script->words, count * sizeof(uint64_t)) == 0) {
        script->count = 0;
        return TUSS_OK;
    }
    bool is_whole = !frame->is_open;
    play(vulkan);
    frame->is_open = false;
    if (vulkan->is_lost)
        return TUSS_ERROR_DEVICE_LOST;
    if (is_whole) {
        frame->script.count = count;
        memcpy(frame->script.words, script->words, count * sizeof(uint64_t));
    }
    return vulkan_check(&vulkan->base.host, vulkan->api.vkEndCommandBuffer(frame->commands), "vkEndCommandBuffer");
}

void vulkan_forget_scripts(Vulkan *vulkan) {
    for (size_t i = 0; i < vulkan->frames.count; i++)
        vulkan->frames.data[i]->script.count = 0;
}
