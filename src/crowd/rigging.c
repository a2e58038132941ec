/* Reads a figure's meshes into anchors. */
#include "crowd/rigging.h"

#include "mesh/surface.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct Influence {
    uint32_t joint;
    double weight;
} Influence;

typedef struct Rigger {
    const tuss_host *host;
    const tuss_figure_desc *desc;
    Rigging *rigging;
    uint32_t *joint_numbers; /* for each of the caller's joints: 1 + its place in the rigging, or 0 */
    Welder welder;
    ARRAY(XXH128_hash_t) hashes; /* one an anchor */

    /* The vertex at hand. */
    const tuss_figure_mesh *mesh;
    size_t mesh_number, vertex;
} Rigger;

static tuss_result read_vector(const Rigger *rigger, const char *name, tuss_attribute attribute, float3 *vector) {
    *vector = make3(0, 0, 0);
    if (attribute.data)
        memcpy(vector, strided_at(attribute.data, attribute.stride, sizeof *vector, rigger->vertex), sizeof *vector);
    *vector = add3(*vector, make3(0, 0, 0)); /* -0 becomes 0, so that equal vectors have equal bits */
    if (!(fabsf(vector->x) + fabsf(vector->y) + fabsf(vector->z) <= 1e15f))
        return FAIL(rigger->host, TUSS_ERROR_ARGUMENT, "meshes[%zu]: %s is not finite, or past 10^15, at vertex %zu",
                    rigger->mesh_number, name, rigger->vertex);
    return TUSS_OK;
}

static int compare_influences(const void *first, const void *second) {
    const Influence *a = first;
    const Influence *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->joint > b->joint) - (a->joint < b->joint);
}

static tuss_result read_influences(const Rigger *rigger, Influence *influences, uint32_t *count) {
    const tuss_figure_mesh *mesh = rigger->mesh;
    for (size_t at = rigger->vertex * mesh->influences; at < (rigger->vertex + 1) * mesh->influences; at++) {
        if (!isfinite(mesh->weights[at]))
            return FAIL(rigger->host, TUSS_ERROR_ARGUMENT, "meshes[%zu] has the weight %g at vertex %zu",
                        rigger->mesh_number, mesh->weights[at], rigger->vertex);
        if (mesh->weights[at] > 0)
            influences[(*count)++] = (Influence){mesh->joints[at], mesh->weights[at]};
    }
    if (*count == 0)
        influences[(*count)++] = (Influence){mesh->joint, 1};
    for (uint32_t i = 0; i < *count; i++)
        if (influences[i].joint >= rigger->rigging->source_joint_count)
            return FAIL(rigger->host, TUSS_ERROR_ARGUMENT,
                        "meshes[%zu] has the joint %u at vertex %zu, out of range for %u joints", rigger->mesh_number,
                        influences[i].joint, rigger->vertex, rigger->rigging->source_joint_count);
    qsort(influences, *count, sizeof *influences, compare_influences);
    return TUSS_OK;
}

/* Rounding the running sum makes the weights add up exactly. */
static tuss_result append_influences(Rigger *rigger, Anchor *anchor) {
    Rigging *rigging = rigger->rigging;
    Influence influences[TUSS_FIGURE_INFLUENCE_LIMIT];
    uint32_t count = 0;
    TRY(read_influences(rigger, influences, &count));
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += influences[i].weight;
    double sum = 0;
    for (uint32_t i = 0, given = 0; i < count; i++) {
        sum += influences[i].weight;
        uint32_t weight = (uint32_t)lround(FULL_WEIGHT * (sum / total)) - given;
        if (weight == 0)
            continue;
        given += weight;
        uint32_t *number = &rigger->joint_numbers[influences[i].joint];
        if (*number == 0) {
            TRY(ARRAY_PUSH(rigger->host, rigging->joints, (RigJoint){influences[i].joint, EMPTY_SPAN}));
            *number = (uint32_t)rigging->joints.count;
        }
        span_add(&rigging->joints.data[*number - 1].span, anchor->position);
        TRY(ARRAY_PUSH(rigger->host, rigging->influences, (*number - 1) | weight << 16));
        anchor->influence_count++;
    }
    return TUSS_OK;
}

static tuss_result append_offsets(Rigger *rigger, bool with_normals, Anchor *anchor, bool *turns) {
    const tuss_figure_mesh *mesh = rigger->mesh;
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        MorphOffset offset = {.target = mesh->first_target + i};
        float3 normal;
        TRY(read_vector(rigger, "a target's position", mesh->targets[i].positions, &offset.position));
        TRY(read_vector(rigger, "a target's normal", mesh->targets[i].normals, &normal));
        *turns |= mesh->mesh.normals.data && length3(normal) > 0;
        if (with_normals)
            offset.normal = normal;
        if (length3(offset.position) == 0 && length3(offset.normal) == 0)
            continue;
        TRY(ARRAY_PUSH(rigger->host, rigger->rigging->offsets, offset));
        anchor->offset_count++;
    }
    return TUSS_OK;
}

static XXH128_hash_t hash_anchor(const Rigging *rigging, const Anchor *anchor) {
    XXH128_hash_t parts[3] = {
        XXH3_128bits(anchor, offsetof(Anchor, first_influence)),
        XXH3_128bits(rigging->influences.data + anchor->first_influence, anchor->influence_count * sizeof(uint32_t))};
    if (anchor->offset_count > 0)
        parts[2] =
            XXH3_128bits(rigging->offsets.data + anchor->first_offset, anchor->offset_count * sizeof(MorphOffset));
    return XXH3_128bits(parts, sizeof parts);
}

/* Finds or makes the anchor of the vertex's position, or that of its normal. `turns` says if it needs the second. */
static tuss_result find_anchor(Rigger *rigger, bool with_normals, uint32_t *number, bool *turns) {
    Rigging *rigging = rigger->rigging;
    Anchor anchor = {.first_influence = (uint32_t)rigging->influences.count,
                     .first_offset = (uint32_t)rigging->offsets.count};
    TRY(read_vector(rigger, "positions", rigger->mesh->mesh.positions, &anchor.position));
    if (with_normals)
        TRY(read_vector(rigger, "normals", rigger->mesh->mesh.normals, &anchor.normal));
    TRY(append_influences(rigger, &anchor));
    TRY(append_offsets(rigger, with_normals, &anchor, turns));
    if (rigging->offsets.count > INT32_MAX)
        return FAIL(rigger->host, TUSS_ERROR_LIMIT, "the morph targets are past the limit of 2^31 offsets");
    XXH128_hash_t hash = hash_anchor(rigging, &anchor);
    *number = welder_add(&rigger->welder, rigger->hashes.data, &rigger->hashes.count, &hash);
    if (*number == rigging->anchors.count)
        return ARRAY_PUSH(rigger->host, rigging->anchors, anchor);
    rigging->influences.count = anchor.first_influence;
    rigging->offsets.count = anchor.first_offset;
    return TUSS_OK;
}

/* Only vertices that are drawn count, since many meshes may share one large array. */
static tuss_result rig_mesh(Rigger *rigger, Anchorage *anchorages) {
    const tuss_mesh_desc *mesh = &rigger->mesh->mesh;
    uint32_t style = (uint32_t)rigger->mesh->team | (mesh->normals.data ? 0 : STYLE_FLAT);
    memset(anchorages, 0xff, mesh->vertex_count * sizeof *anchorages);
    for (size_t corner = 0; corner < (mesh->indices ? mesh->index_count : mesh->vertex_count); corner++) {
        rigger->vertex = mesh->indices ? mesh->indices[corner] : corner;
        if (rigger->vertex >= mesh->vertex_count)
            return FAIL(rigger->host, TUSS_ERROR_ARGUMENT, "meshes[%zu]: indices[%zu] is %zu, but vertex_count is %zu",
                        rigger->mesh_number, corner, rigger->vertex, mesh->vertex_count);
        Anchorage *anchorage = &anchorages[rigger->vertex];
        if (anchorage->anchor != NONE)
            continue;
        bool turns = false;
        uint32_t turner = 0;
        TRY(find_anchor(rigger, false, &anchorage->anchor, &turns));
        if (turns)
            TRY(find_anchor(rigger, true, &turner, &turns));
        anchorage->note = style << NOTE_STYLE_SHIFT | (turns ? 1 + turner : 0);
    }
    return TUSS_OK;
}

static void survey_anchors(Rigging *rigging) {
    for (uint32_t number = 0; number < rigging->anchors.count; number++) {
        const Anchor *anchor = &rigging->anchors.data[number];
        rigging->has_extras |= anchor->influence_count > 4 || anchor->offset_count > 0;
        for (uint32_t i = 0; i < anchor->offset_count; i++) {
            const MorphOffset *offset = &rigging->offsets.data[anchor->first_offset + i];
            RigTarget *target = &rigging->targets[offset->target];
            span_add(&target->span, offset->position);
            target->peak = length3(offset->position) > target->reach ? number : target->peak;
            target->reach = MAX(target->reach, length3(offset->position));
        }
    }
}

static tuss_result rig_meshes(Rigger *rigger, Anchorage *const *anchorages) {
    const tuss_figure_desc *desc = rigger->desc;
    Rigging *rigging = rigger->rigging;
    size_t most_anchors = 0;
    for (size_t i = 0; i < desc->mesh_count; i++)
        most_anchors += desc->meshes[i].mesh.vertex_count * (desc->meshes[i].target_count > 0 ? 2 : 1);
    if (!(rigging->targets = host_allocate_zeroed(rigger->host, desc->target_count, sizeof *rigging->targets)) ||
        !(rigger->joint_numbers = host_allocate_zeroed(rigger->host, rigging->source_joint_count, sizeof(uint32_t))))
        return TUSS_ERROR_HOST_MEMORY;
    TRY(ARRAY_RESERVE(rigger->host, rigger->hashes, most_anchors));
    TRY(welder_create(rigger->host, most_anchors, sizeof(XXH128_hash_t), &rigger->welder));
    for (; rigger->mesh_number < desc->mesh_count; rigger->mesh_number++) {
        rigger->mesh = &desc->meshes[rigger->mesh_number];
        TRY(rig_mesh(rigger, anchorages[rigger->mesh_number]));
    }
    survey_anchors(rigging);
    return rigging->anchors.count > 0 ? TUSS_OK : FAIL(rigger->host, TUSS_ERROR_ARGUMENT, "meshes has no triangle");
}

tuss_result rigging_create(const tuss_host *host, const tuss_figure_desc *desc, Anchorage *const *anchorages,
                           Rigging *rigging) {
    rigging->source_joint_count = MAX(desc->joint_count, 1);
    rigging->target_count = desc->target_count;
    Rigger rigger = {host, desc, rigging};
    tuss_result result = rig_meshes(&rigger, anchorages);
    host_free(host, rigger.joint_numbers);
    host_free(host, rigger.welder.slots);
    ARRAY_FREE(host, rigger.hashes);
    return result;
}

void rigging_free(const tuss_host *host, Rigging *rigging) {
    ARRAY_FREE(host, rigging->anchors);
    ARRAY_FREE(host, rigging->influences);
    ARRAY_FREE(host, rigging->offsets);
    ARRAY_FREE(host, rigging->joints);
    host_free(host, rigging->targets);
    rigging->targets = NULL;
}
