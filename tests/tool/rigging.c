/* Stands between the tool and the library, through the linker's --wrap. */
#include <stdio.h>
#include <stdlib.h>
#include <tussock/gltf.h>
#include <tussock/stats.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
bool __real_tuss_renderer_take_stats(tuss_renderer *renderer, tuss_frame_stats *stats);
tuss_result __real_tuss_gltf_import(const tuss_gltf *gltf, tuss_renderer *renderer);

/* With FAIL_IMPORT set, the core refuses an instance. */
tuss_result __wrap_tuss_gltf_import(const tuss_gltf *gltf, tuss_renderer *renderer) {
    if (getenv("FAIL_IMPORT"))
        return tuss_instance_add(tuss_renderer_get_scene(renderer), &(tuss_instance_desc){0}, 0, 1, NULL);
    return __real_tuss_gltf_import(gltf, renderer);
}

void __wrap_tuss_view_reset_history(tuss_view *view) {
    (void)view;
    fputs("reset\n", stderr);
}

/* The renderer's frame N takes N ms, but for frame 30, which takes 1,000. */
bool __wrap_tuss_renderer_take_stats(tuss_renderer *renderer, tuss_frame_stats *stats) {
    if (!__real_tuss_renderer_take_stats(renderer, stats))
        return false;
    stats->gpu_ms = stats->frame == 30 ? 1000 : (double)stats->frame;
    return true;
}

/* From the third frame on, five depths differ. */
tuss_result __wrap_tuss_renderer_verify(tuss_renderer *renderer, tuss_view *const *views, size_t count,
                                        tuss_verification *verification) {
    (void)renderer, (void)views, (void)count;
    static int frames;
    *verification = (tuss_verification){.different_depths = ++frames >= 3 ? 5 : 0};
    return TUSS_OK;
}
// NOLINTEND(bugprone-reserved-identifier)
