/* Checks culling against no culling. Each frame leaves a copy of all depths that it drew, and the two are compared. */
#include "render/renderer.h"

#include "render/lists/lists.h"
#include "shared/cluster_path.h"

#include <string.h>

extern const GpuShader shader_copy_samples;

/* One image of one canvas, in one round. */
typedef struct Exhibit {
    GpuBuffer *readback;
    uint64_t count;
    uint32_t first_word, step; /* in words, from one of the values to the next */
    bool holds_ids;
    bool has_floor;     /* as in Canvas */
    bool is_one_sample; /* of several, whose losses the marks count */
} Exhibit;

struct Evidence {
    ARRAY(Exhibit) exhibits;
    GpuBuffer *samples; /* on their way from an image to a readback buffer */

    /* OpenGL ES 3.0 can read only one sample of a depth image, but it can test against all. So the culled frame is
     * drawn again over the unculled one's depths, and erases a white mark from each sample that it has not lost. */
    GpuTexture *unculled_depths, *marks, *mean_marks;
    GpuBuffer *marks_readback;
};

static tuss_result add_exhibit(tuss_device *device, Evidence *evidence, Exhibit exhibit, GpuBuffer **readback) {
    TRY(ARRAY_RESERVE(&device->host, evidence->exhibits, evidence->exhibits.count + 1));
    TRY(gpu_buffer_reserve(device, &exhibit.readback, GPU_ACCOUNT_READBACK,
                           exhibit.count * exhibit.step * sizeof(uint32_t), 0, 0));
    evidence->exhibits.data[evidence->exhibits.count++] = exhibit;
    *readback = exhibit.readback;
    return TUSS_OK;
}

static tuss_result take_texture(tuss_device *device, Evidence *evidence, GpuTexture *texture, bool holds_ids) {
    GpuRect all = {0, 0, texture->desc.width, texture->desc.height};
    uint32_t step = gpu_format_size(texture->desc.format) / sizeof(uint32_t);
    GpuBuffer *readback;
    TRY(add_exhibit(device, evidence, (Exhibit){NULL, (uint64_t)all.width * all.height, 0, step, holds_ids},
                    &readback));
    gpu_texture_copy(device, texture, all, readback);
    return TUSS_OK;
}

/* In pieces that each fit one binding. */
static tuss_result take_samples(tuss_device *device, Evidence *evidence, GpuTexture *texture) {
    const uint64_t pixel_bytes = GPU_SAMPLES * sizeof(float);
    uint32_t pixels = texture->desc.width * texture->desc.height;
    uint32_t piece =
        (uint32_t)MIN(device->limits.binding_bytes / pixel_bytes, (uint64_t)CULL_MAX_GROUPS * CULL_GROUP_SIZE);
    GpuBuffer *readback;
    TRY(add_exhibit(device, evidence, (Exhibit){NULL, (uint64_t)pixels * GPU_SAMPLES, 0, 1}, &readback));
    TRY(gpu_buffer_reserve(device, &evidence->samples, GPU_ACCOUNT_IMAGES, MIN(piece, pixels) * pixel_bytes, 0, 0));
    for (uint32_t first = 0; first < pixels; first += piece) {
        SampleParameters parameters = {first, MIN(piece, pixels - first), texture->desc.width};
        GpuArguments arguments = {
            {{GPU_WRITE, evidence->samples}, {GPU_SAMPLE, .texture = texture}}, &parameters, sizeof parameters};
        gpu_dispatch(device,
                     &(GpuDispatch){&shader_copy_samples, arguments, {DIVIDE_UP(parameters.count, CULL_GROUP_SIZE)}});
        gpu_buffer_copy(device, evidence->samples, (GpuRange){0, parameters.count * pixel_bytes}, readback,
                        first * pixel_bytes);
    }
    return TUSS_OK;
}

/* A depth is the last word of its pixel. */
static tuss_result take_buffer(tuss_device *device, Evidence *evidence, const Canvas *canvas) {
    uint32_t step = canvas->is_depth_only ? 1 : 2;
    uint64_t pixels = (uint64_t)canvas->width * canvas->height;
    GpuBuffer *readback;
    TRY(add_exhibit(device, evidence, (Exhibit){NULL, pixels, step - 1, step, .has_floor = canvas->has_floor},
                    &readback));
    gpu_buffer_copy(device, canvas->depth.buffer, (GpuRange){0, pixels * step * sizeof(uint32_t)}, readback, 0);
    return TUSS_OK;
}

static tuss_result take_one_sample(tuss_renderer *renderer, const Canvas *canvas, Evidence *evidence) {
    tuss_device *device = renderer->device;
    TRY(take_texture(device, evidence, canvas->depth.samples, false));
    evidence->exhibits.data[evidence->exhibits.count - 1].is_one_sample = true;
    if (!evidence->unculled_depths)
        return TUSS_OK;
    GpuTextureDesc desc = {GPU_USAGE_TARGET, GPU_FORMAT_RGBA8, canvas->width, canvas->height};
    TRY(gpu_texture_resize(device, &desc, &evidence->mean_marks));
    desc.is_multisampled = true;
    TRY(gpu_texture_resize(device, &desc, &evidence->marks));
    TRY(gpu_buffer_reserve(device, &evidence->marks_readback, GPU_ACCOUNT_READBACK,
                           (uint64_t)desc.width * desc.height * sizeof(uint32_t), 0, 0));
    if (!canvas->keeps_others) {
        gpu_pass_begin(device, &(GpuPass){{evidence->marks},
                                          .width = desc.width,
                                          .height = desc.height,
                                          .clear = true,
                                          .clear_color = {1, 1, 1, 1}});
        gpu_pass_end(device);
    }
    lists_erase_matches(
        renderer,
        (GpuPass){{evidence->marks}, evidence->unculled_depths, evidence->mean_marks, desc.width, desc.height});
    gpu_texture_copy(device, evidence->mean_marks, (GpuRect){0, 0, desc.width, desc.height}, evidence->marks_readback);
    return TUSS_OK;
}

tuss_result evidence_take(tuss_renderer *renderer, const Canvas *canvas, Evidence *evidence) {
    tuss_device *device = renderer->device;
    const DepthSource *depth = &canvas->depth;
    if (depth->buffer)
        TRY(take_buffer(device, evidence, canvas));
    if (depth->texture)
        TRY(take_texture(device, evidence, depth->texture, false));
    if (depth->samples && canvas->culler.is_on_cpu)
        TRY(take_one_sample(renderer, canvas, evidence));
    else if (depth->samples)
        TRY(take_samples(device, evidence, depth->samples));
    return TUSS_OK;
}

static void evidence_free(tuss_device *device, Evidence *evidence) {
    for (size_t i = 0; i < evidence->exhibits.count; i++)
        gpu_buffer_destroy(device, &evidence->exhibits.data[i].readback);
    ARRAY_FREE(&device->host, evidence->exhibits);
    gpu_buffer_destroy(device, &evidence->samples);
    gpu_texture_destroy(device, &evidence->unculled_depths);
    gpu_texture_destroy(device, &evidence->marks);
    gpu_texture_destroy(device, &evidence->mean_marks);
    gpu_buffer_destroy(device, &evidence->marks_readback);
}

/* Ids count only within the views: nothing writes those between them. */
static uint64_t count_different_ids(const tuss_renderer *renderer, const DataPixel *first, const DataPixel *second) {
    uint64_t count = 0;
    for (const DrawnView *drawn = renderer->drawn.data; drawn < renderer->drawn.data + renderer->drawn.count; drawn++)
        for (size_t y = drawn->rect.y; y < drawn->rect.y + drawn->rect.height; y++)
            for (size_t at = y * renderer->canvas.width + drawn->rect.x, x = 0; x < drawn->rect.width; x++, at++)
                count += first[at].id != second[at].id;
    return count;
}

static uint64_t count_marks(const tuss_renderer *renderer, const uint8_t (*means)[4]) {
    uint64_t count = 0;
    for (const DrawnView *drawn = renderer->drawn.data; drawn < renderer->drawn.data + renderer->drawn.count; drawn++)
        for (size_t y = drawn->rect.y; y < drawn->rect.y + drawn->rect.height; y++)
            for (size_t at = y * renderer->canvas.width + drawn->rect.x, x = 0; x < drawn->rect.width; x++, at++)
                count += DIVIDE_UP(means[at][0], 256u / GPU_SAMPLES);
    return count;
}

/* Nothing that shading reads can be shaded by what lies under a floor. */
static bool is_floor_over(uint32_t culled, uint32_t unculled) {
    return (culled & FLOOR_UNUSED_BITS) == 0 && culled > unculled;
}

static void compare(tuss_renderer *renderer, const Evidence evidence[2], tuss_verification *found) {
    for (size_t i = 0; i < evidence[0].exhibits.count; i++) {
        const Exhibit *exhibit = &evidence[0].exhibits.data[i];
        const uint32_t *first = gpu_buffer_view(renderer->device, exhibit->readback);
        const uint32_t *second = gpu_buffer_view(renderer->device, evidence[1].exhibits.data[i].readback);
        if (exhibit->holds_ids) {
            found->different_ids = count_different_ids(renderer, (const DataPixel *)first, (const DataPixel *)second);
            continue;
        }
        found->samples += exhibit->count * (exhibit->is_one_sample ? GPU_SAMPLES : 1);
        bool has_floor = evidence[1].exhibits.data[i].has_floor;
        size_t words = exhibit->count * exhibit->step;
        if (memcmp(first, second, words * sizeof *first) != 0)
            for (size_t at = exhibit->first_word; at < words; at += exhibit->step)
                found->different_depths +=
                    exhibit->is_one_sample
                        ? first[at] < second[at]
                        : first[at] != second[at] && !(has_floor && is_floor_over(second[at], first[at]));
    }
    if (evidence[1].marks_readback)
        found->different_depths += count_marks(renderer, gpu_buffer_view(renderer->device, evidence[1].marks_readback));
    for (size_t i = 0; i < renderer->drawn.count; i++)
        found->pixels += (uint64_t)renderer->drawn.data[i].rect.width * renderer->drawn.data[i].rect.height;
}

static tuss_result take_ids(tuss_renderer *renderer, Evidence *evidence) {
    if (renderer->desc.data_outputs && renderer->cameras.count > 0)
        TRY(take_texture(renderer->device, evidence, renderer->images[PLANE_DATA], true));
    return TUSS_OK;
}

static tuss_result judge(tuss_renderer *renderer, PendingStats *unculled, Evidence evidence[2],
                         tuss_verification *verification) {
    TRY(take_ids(renderer, &evidence[1]));
    TRY(tuss_device_wait(renderer->device));

    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        stats_collect(renderer, &renderer->pending[i], true);
    stats_complete(renderer, unculled);
    const tuss_frame_stats *culled = &renderer->finished[(renderer->frame_count - 1) % STATS_KEPT];
    *verification = (tuss_verification){.instances_culled = culled->visible_instances,
                                        .instances_unculled = unculled->stats.visible_instances,
                                        .casters_culled = culled->shadow_instances,
                                        .casters_unculled = unculled->stats.shadow_instances};
    compare(renderer, evidence, verification);
    return gpu_take_failure(renderer->device);
}

/* The unculled frame goes first, so that the culled one is what the renderer is left with. */
static tuss_result verify(tuss_renderer *renderer, tuss_view *const *views, size_t count, PendingStats *unculled,
                          Evidence evidence[2], tuss_verification *verification) {
    TRY(renderer_submit(renderer, views, count, &(Recording){unculled, &evidence[0], .untested = true}));
    TRY(take_ids(renderer, &evidence[0]));
    if (renderer->canvas.culler.is_on_cpu && renderer->cameras.count > 0) {
        evidence[1].unculled_depths = renderer->canvas.depth.samples;
        renderer->canvas.depth.samples = NULL;
        renderer->drawn.count = 0;
    }
    TRY(renderer_draw(renderer, views, count, &evidence[1]));
    tuss_result result = judge(renderer, unculled, evidence, verification);
    if (result != TUSS_OK)
        cameras_take_back(renderer);
    return result;
}

tuss_result tuss_renderer_verify(tuss_renderer *renderer, tuss_view *const *views, size_t count,
                                 tuss_verification *verification) {
    if (!renderer || !verification)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "verification is NULL");
    PendingStats unculled = {0};
    Evidence evidence[2] = {0};
    renderer->keeps_depth = true;
    tuss_result result = verify(renderer, views, count, &unculled, evidence, verification);
    renderer->keeps_depth = false;
    evidence_free(renderer->device, &evidence[0]);
    evidence_free(renderer->device, &evidence[1]);
    stats_free(renderer->device, &unculled);
    return result;
}
