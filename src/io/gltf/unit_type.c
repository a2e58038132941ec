/* Makes a figure of the parts and clips that a host picks by name. */
#include "io/gltf/cast.h"

#include "base/names.h"

#include <string.h>

static bool name_matches(const char *name, const char *pattern) {
    size_t length = strlen(pattern);
    if (length > 0 && pattern[length - 1] == '*')
        return strncmp(name ? name : "", pattern, length - 1) == 0;
    return name && strcmp(name, pattern) == 0;
}

static bool is_named(const tuss_gltf *gltf, const Placement *placement, tuss_names names) {
    for (size_t i = 0; i < names.count; i++)
        for (uint32_t node = placement->node; node != NONE; node = gltf->nodes[node].parent)
            if (name_matches(gltf->nodes[node].name, names.names[i]))
                return true;
    return false;
}

static tuss_result refuse_part(const tuss_gltf *gltf, const char *wanted) {
    const char **names = host_allocate(&gltf->host, gltf->placements.count, sizeof *names);
    if (!names)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < gltf->placements.count; i++)
        names[i] = gltf->nodes[gltf->placements.data[i].node].name;
    names_refuse(&gltf->host, (Names){"part", (void *)names, sizeof *names, gltf->placements.count}, gltf->path,
                 wanted);
    host_free(&gltf->host, (void *)names);
    return TUSS_ERROR_ARGUMENT;
}

static tuss_result check_texts(const tuss_gltf *gltf, tuss_names names) {
    for (size_t i = 0; i < names.count; i++)
        if (!names.names || !names.names[i])
            return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: the name of a part or a clip is NULL", gltf->path);
    return TUSS_OK;
}

static tuss_result check_parts(const tuss_gltf *gltf, tuss_names names) {
    TRY(check_texts(gltf, names));
    for (size_t i = 0; i < names.count; i++) {
        size_t at = 0;
        while (at < gltf->placements.count &&
               !is_named(gltf, &gltf->placements.data[at], (tuss_names){&names.names[i], 1}))
            at++;
        if (at == gltf->placements.count)
            return refuse_part(gltf, names.names[i]);
    }
    return TUSS_OK;
}

static bool is_chosen(const tuss_gltf *gltf, const tuss_gltf_figure_desc *desc, const Placement *placement) {
    return desc->parts.count == 0 || is_named(gltf, placement, desc->parts);
}

tuss_result tuss_gltf_find_animation(const tuss_gltf *gltf, const char *name, uint32_t *animation) {
    if (!gltf || !name || !animation)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "name or animation is NULL");
    _Static_assert(offsetof(Animation, facts.name) == 0, "an animation starts with its name");
    return names_find(&gltf->host, (Names){"clip", gltf->animations, sizeof(Animation), gltf->info.animations},
                      gltf->path, name, animation);
}

tuss_result tuss_gltf_check_figure(const tuss_gltf *gltf, const tuss_gltf_figure_desc *desc, uint64_t *triangles) {
    if (!gltf || !desc || !triangles)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "desc or triangles is NULL");
    TRY(check_parts(gltf, desc->parts));
    TRY(check_parts(gltf, desc->team_parts));
    TRY(check_texts(gltf, desc->clips));
    uint32_t animation;
    for (size_t i = 0; i < desc->clips.count; i++)
        TRY(tuss_gltf_find_animation(gltf, desc->clips.names[i], &animation));
    uint64_t sum = 0;
    for (size_t i = 0; i < gltf->placements.count; i++) {
        const Placement *placement = &gltf->placements.data[i];
        if (!is_chosen(gltf, desc, placement))
            continue;
        if (placement->copies)
            return FAIL(&gltf->host, TUSS_ERROR_UNSUPPORTED,
                        "%s: nodes[%u] is instanced, and cannot be a figure's part", gltf->path, placement->node);
        sum += gltf->models.data[placement->model].triangles;
    }
    if (sum == 0)
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s has no triangle to make a figure of", gltf->path);
    *triangles = sum;
    return TUSS_OK;
}

static tuss_result choose(Cast *cast, const tuss_gltf_figure_desc *desc) {
    const tuss_gltf *gltf = cast->gltf;
    tuss_host quiet = document_quiet_host(gltf);
    tuss_team_paint paint = desc->team_by_alpha ? TUSS_TEAM_BY_ALPHA : TUSS_TEAM_EVERYWHERE;
    for (size_t i = 0; i < gltf->placements.count; i++) {
        const Placement *placement = &gltf->placements.data[i];
        bool is_painted = desc->team_parts.count == 0 || is_named(gltf, placement, desc->team_parts);
        if (is_chosen(gltf, desc, placement))
            TRY(ARRAY_PUSH(&quiet, cast->members, (Member){placement, is_painted ? paint : TUSS_TEAM_NOWHERE}));
    }
    TRY(cast_link(cast));
    size_t count = desc->clips.count > 0 ? desc->clips.count : gltf->info.animations;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t animation = i;
        if (desc->clips.count > 0)
            TRY(tuss_gltf_find_animation(gltf, desc->clips.names[i], &animation));
        TRY(cast_add_role(cast, animation));
    }
    return count > 0 ? TUSS_OK : cast_add_role(cast, TUSS_GLTF_REST);
}

static tuss_result add_cast(Cast *cast, Additions *added, const tuss_gltf_figure_desc *desc, tuss_figure **figure) {
    if (choose(cast, desc) != TUSS_OK)
        return FAIL(&cast->gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", cast->gltf->path);
    const tuss_material *materials;
    TRY(additions_add_materials(added, cast->gltf, &materials));
    tuss_figure_desc settings = {
        .method = desc->method, .tolerance = desc->tolerance, .level_limit = desc->level_limit};
    return cast_create_figure(cast, added, materials, settings, figure);
}

tuss_result gltf_add_figure(const tuss_gltf *gltf, Additions *added, const tuss_gltf_figure_desc *desc,
                            tuss_figure **figure) {
    TRY(tuss_gltf_check_figure(gltf, desc, &(uint64_t){0}));
    Cast cast = {gltf};
    tuss_result result = add_cast(&cast, added, desc, figure);
    cast_free(&cast);
    return result;
}

tuss_result tuss_gltf_create_figure(const tuss_gltf *gltf, tuss_renderer *renderer, const tuss_gltf_figure_desc *desc,
                                    tuss_figure **figure) {
    if (!gltf || !renderer || !figure)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "renderer or figure is NULL");
    Additions added = {renderer};
    tuss_result result = gltf_add_figure(gltf, &added, desc ? desc : &(const tuss_gltf_figure_desc){0}, figure);
    additions_end(&added, &gltf->host, result == TUSS_OK);
    return result;
}
