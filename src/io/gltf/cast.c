#include "io/gltf/cast.h"

#include <math.h>

static const Model *model_of(const Cast *cast, const Member *member) {
    return &cast->gltf->models.data[member->placement->model];
}

/* The mesh goes where its first joint has it at rest, so that all meshes are at one scale. Returns the inverse. */
static Matrix settle_member(const Cast *cast, Member *member) {
    const Model *model = model_of(cast, member);
    const Node *nodes = cast->gltf->nodes;
    Matrix rest = cast->is_placed ? MATRIX_IDENTITY : nodes[member->placement->node].world;
    if (model->skin)
        rest = matrix_multiply(&nodes[model->skin->nodes[0]].world, &model->skin->binds[0]);
    if (model->skin && cast->is_placed)
        rest = matrix_between(model->frame, &rest);
    Matrix inverse = matrix_between(&rest, &MATRIX_IDENTITY);
    bool is_flat = !isfinite(matrix_determinant(&inverse));
    member->figure_from_mesh = is_flat ? MATRIX_IDENTITY : rest;
    return is_flat ? MATRIX_IDENTITY : inverse;
}

static tuss_result add_bones(Cast *cast, const tuss_host *host, Member *member) {
    const Skin *skin = model_of(cast, member)->skin;
    Matrix mesh_from_figure = settle_member(cast, member);
    for (const Member *other = cast->members.data; skin && skin->index != NONE && other < member; other++)
        if (model_of(cast, other)->skin && model_of(cast, other)->skin->index == skin->index) {
            member->first_bone = other->first_bone;
            return TUSS_OK;
        }
    member->first_bone = (uint32_t)cast->bones.count;
    if (!skin)
        return ARRAY_PUSH(host, cast->bones,
                          (Bone){cast->is_placed ? NONE : member->placement->node, NONE, mesh_from_figure});
    for (size_t i = 0; i < skin->count; i++)
        TRY(ARRAY_PUSH(host, cast->bones,
                       (Bone){skin->nodes[i], NONE, matrix_multiply(&skin->binds[i], &mesh_from_figure)}));
    return TUSS_OK;
}

static uint32_t mover_of(const Cast *cast, const Bone *bone) {
    return bone->node == NONE ? NONE : cast->gltf->nodes[bone->node].mover;
}

/* `numbers` has a 0 for each mover, and gets 1 + its link. Movers come after their parents. */
static tuss_result add_links(Cast *cast, const tuss_host *host, uint32_t *numbers) {
    const tuss_gltf *gltf = cast->gltf;
    for (size_t i = 0; i < cast->bones.count; i++)
        for (uint32_t mover = mover_of(cast, &cast->bones.data[i]); mover != NONE && !numbers[mover];
             mover = node_parent_mover(gltf, &gltf->nodes[gltf->movers.data[mover].node]))
            numbers[mover] = 1;
    for (uint32_t mover = 0; mover < gltf->movers.count; mover++) {
        if (!numbers[mover])
            continue;
        uint32_t parent = node_parent_mover(gltf, &gltf->nodes[gltf->movers.data[mover].node]);
        TRY(ARRAY_PUSH(host, cast->links, (Link){mover, parent == NONE ? NONE : numbers[parent] - 1}));
        numbers[mover] = (uint32_t)cast->links.count;
    }
    for (size_t i = 0; i < cast->bones.count; i++)
        if (mover_of(cast, &cast->bones.data[i]) != NONE)
            cast->bones.data[i].link = numbers[mover_of(cast, &cast->bones.data[i])] - 1;
    return TUSS_OK;
}

tuss_result cast_link(Cast *cast) {
    tuss_host host = document_quiet_host(cast->gltf);
    for (size_t i = 0; i < cast->members.count; i++) {
        Member *member = &cast->members.data[i];
        TRY(add_bones(cast, &host, member));
        member->first_target = cast->target_count;
        cast->target_count += model_of(cast, member)->target_count;
    }
    if (!(cast->pose.joints = host_allocate(&host, cast->bones.count, sizeof *cast->pose.joints)) ||
        !(cast->pose.weights = host_allocate(&host, cast->target_count, sizeof *cast->pose.weights)))
        return TUSS_ERROR_HOST_MEMORY;
    uint32_t *numbers = host_allocate_zeroed(&host, cast->gltf->movers.count, sizeof *numbers);
    tuss_result result = numbers ? add_links(cast, &host, numbers) : TUSS_ERROR_HOST_MEMORY;
    host_free(&host, numbers);
    return result;
}

/* The first track of the mover, or of a later one. */
static const Track *find_track(const Animation *animation, uint32_t mover) {
    const Track *track = animation->tracks;
    for (size_t count = animation->track_count; count > 0; count /= 2)
        if (track[count / 2].mover < mover)
            track += count-- / 2 + 1;
    return track;
}

tuss_result cast_add_role(Cast *cast, uint32_t animation) {
    tuss_host host = document_quiet_host(cast->gltf);
    TRY(ARRAY_PUSH(&host, cast->roles, (Role){animation}));
    if (animation == TUSS_GLTF_REST)
        return TUSS_OK;
    Role *role = &cast->roles.data[cast->roles.count - 1];
    const Animation *source = &cast->gltf->animations[animation];
    for (uint32_t link = 0; link < cast->links.count; link++)
        for (const Track *track = find_track(source, cast->links.data[link].mover);
             track < source->tracks + source->track_count && track->mover == cast->links.data[link].mover; track++)
            TRY(ARRAY_PUSH(&host, role->cues, (Cue){track, link}));
    for (const Track *track = source->morphs; track < source->morphs + source->morph_count; track++)
        for (const Member *member = cast->members.data; member < cast->members.data + cast->members.count; member++)
            if (member->placement->node == track->node && model_of(cast, member)->target_count > 0)
                TRY(ARRAY_PUSH(&host, role->cues,
                               (Cue){track, member->first_target, model_of(cast, member)->target_count}));
    return TUSS_OK;
}

void cast_free(Cast *cast) {
    const tuss_host *host = &cast->gltf->host;
    for (size_t i = 0; i < cast->roles.count; i++)
        ARRAY_FREE(host, cast->roles.data[i].cues);
    ARRAY_FREE(host, cast->roles);
    ARRAY_FREE(host, cast->members);
    ARRAY_FREE(host, cast->bones);
    ARRAY_FREE(host, cast->links);
    host_free(host, cast->pose.joints);
    host_free(host, cast->pose.weights);
}

void cast_rest(Cast *cast) {
    const tuss_gltf *gltf = cast->gltf;
    for (size_t i = 0; i < cast->links.count; i++)
        cast->links.data[i].trs = gltf->nodes[gltf->movers.data[cast->links.data[i].mover].node].trs;
    for (const Member *member = cast->members.data; member < cast->members.data + cast->members.count; member++) {
        const Model *model = model_of(cast, member);
        for (uint32_t i = 0; i < model->target_count; i++)
            cast->pose.weights[member->first_target + i] = i < model->weight_count ? (float)model->weights[i] : 0;
    }
}

/* A track of weights has one value for each target in turn. */
static void play_weights(const Cue *cue, double seconds, float *weights) {
    const Floats *values = &cue->track->sampler.values;
    for (uint32_t i = 0; i < MIN(cue->weight_count, values->width); i++) {
        Sampler sampler = cue->track->sampler;
        sampler.values = (Floats){floats_at(values, i), values->stride * values->width, values->count, 1};
        double weight;
        sampler_evaluate(&sampler, seconds, &weight);
        weights[i] = (float)weight;
    }
}

void cast_play(Cast *cast, const Role *role, double seconds) {
    for (size_t i = 0; i < role->cues.count; i++) {
        const Cue *cue = &role->cues.data[i];
        if (cue->weight_count > 0)
            play_weights(cue, seconds, cast->pose.weights + cue->place);
        else
            sampler_evaluate(&cue->track->sampler, seconds,
                             trs_part(&cast->links.data[cue->place].trs, cue->track->part));
    }
}

static void compose_links(Cast *cast) {
    const tuss_gltf *gltf = cast->gltf;
    for (size_t i = 0; i < cast->links.count; i++) {
        Link *link = &cast->links.data[i];
        const Node *node = &gltf->nodes[gltf->movers.data[link->mover].node];
        link->world = node_world_in_pose(gltf, node, &link->trs,
                                         link->parent == NONE ? NULL : &cast->links.data[link->parent].world);
    }
}

Matrix cast_finish(Cast *cast) {
    const Matrix *rest_frame = cast->is_placed ? model_of(cast, cast->members.data)->frame : NULL;
    Matrix frame = rest_frame ? *rest_frame : MATRIX_IDENTITY;
    compose_links(cast);
    for (size_t i = 0; i < cast->bones.count; i++) {
        const Bone *bone = &cast->bones.data[i];
        Matrix joint = bone->node_from_figure;
        if (bone->node != NONE)
            joint = matrix_multiply(bone->link == NONE ? &cast->gltf->nodes[bone->node].world
                                                       : &cast->links.data[bone->link].world,
                                    &joint);
        for (int axis = 0; rest_frame && i == 0 && axis < 3; axis++)
            frame.columns[3][axis] = joint.columns[3][axis];
        if (rest_frame)
            joint = matrix_between(&frame, &joint);
        for (int k = 0; k < 12; k++)
            cast->pose.joints[i].columns[k / 3][k % 3] = (float)joint.columns[k / 3][k % 3];
    }
    return frame;
}
