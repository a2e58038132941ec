/* Refuses a figure's descriptor before any of its data is read. */
#include "crowd/figure.h"

#include "base/check.h"

#define DURATION_LIMIT 1e6

static tuss_result check_limit(const tuss_host *host, const char *field, size_t value, size_t limit) {
    return value > limit ? FAIL(host, TUSS_ERROR_LIMIT, "%s is %zu, past the limit of %zu", field, value, limit)
                         : TUSS_OK;
}

static tuss_result check_mesh(const tuss_host *host, const tuss_figure_desc *desc, size_t index) {
    const tuss_figure_mesh *mesh = &desc->meshes[index];
    TRY(check_limit(host, "influences", mesh->influences, TUSS_FIGURE_INFLUENCE_LIMIT));
    TRY(check_limit(host, "a mesh's vertex_count", mesh->mesh.vertex_count, TUSS_FIGURE_VERTEX_LIMIT));
    TRY(check_limit(host, "index_count", mesh->mesh.index_count, 3 * (size_t)TUSS_MODEL_TRIANGLE_LIMIT));
    if (mesh->mesh.vertex_count > 0 &&
        (!mesh->mesh.positions.data || (mesh->influences > 0 && (!mesh->joints || !mesh->weights))))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "meshes[%zu]: positions, joints or weights is NULL", index);
    if (mesh->target_count > 0 && !mesh->targets)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "meshes[%zu]: targets is NULL, but target_count is %u", index,
                    mesh->target_count);
    if ((uint64_t)mesh->first_target + mesh->target_count > desc->target_count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "meshes[%zu] has %u targets from %u on, but the figure has %u", index,
                    mesh->target_count, mesh->first_target, desc->target_count);
    if ((unsigned)mesh->team > TUSS_TEAM_BY_ALPHA)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "meshes[%zu]: team is %d, which is no tuss_team_paint", index,
                    (int)mesh->team);
    return TUSS_OK;
}

static tuss_result check_clip(const tuss_host *host, const tuss_clip_desc *clip, size_t index) {
    if (!(clip->duration >= 0 && clip->duration <= DURATION_LIMIT))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "clips[%zu]: duration is %g, but must be from 0 to %g", index,
                    clip->duration, DURATION_LIMIT);
    if (clip->key_count > 0 && !clip->keys)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "clips[%zu]: keys is NULL, but key_count is %zu", index,
                    clip->key_count);
    for (size_t key = 0; key < clip->key_count; key++)
        if (!isfinite(clip->keys[key]) || (key > 0 && clip->keys[key] < clip->keys[key - 1]))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "clips[%zu]: keys[%zu] is %g, which is not finite or not in order",
                        index, key, clip->keys[key]);
    return TUSS_OK;
}

tuss_result figure_check(const tuss_host *host, const tuss_figure_desc *desc) {
    if (!desc->meshes || (desc->clip_count > 0 && (!desc->clips || !desc->pose)))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the figure's meshes, clips or pose is NULL");
    TRY(check_limit(host, "joint_count", desc->joint_count, TUSS_FIGURE_JOINT_LIMIT));
    TRY(check_limit(host, "target_count", desc->target_count, TUSS_FIGURE_TARGET_LIMIT));
    TRY(check_limit(host, "clip_count", desc->clip_count, TUSS_FIGURE_CLIP_LIMIT));
    TRY(check_floats(host, "tolerance", &desc->tolerance, 1, 0, 1));
    if ((unsigned)desc->method > TUSS_ANIMATE_VERTICES)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "method is %d, which is no tuss_animation_method", (int)desc->method);
    if (desc->level_limit == 1)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "level_limit is 1, but must be at least 2");
    size_t vertex_count = 0;
    for (size_t i = 0; i < desc->mesh_count; i++) {
        TRY(check_mesh(host, desc, i));
        vertex_count += desc->meshes[i].mesh.vertex_count;
        TRY(check_limit(host, "the meshes' count of vertices", vertex_count, TUSS_FIGURE_VERTEX_LIMIT));
    }
    for (size_t i = 0; i < desc->clip_count; i++)
        TRY(check_clip(host, &desc->clips[i], i));
    return TUSS_OK;
}
