/* Plays animations on the instances of one import. Only the movers that a track targets, and those below, are visited.
 */
#include "io/gltf/document.h"

#include <math.h>
#include <string.h>

typedef struct MoverState {
    Trs trs;
    Matrix world;
    size_t first_id;
} MoverState;

struct tuss_gltf_player {
    const tuss_gltf *gltf;
    tuss_scene *scene;
    MoverState *states; /* one a mover */
    tuss_instance *ids; /* of the moving instances */
    size_t noted_movers;

    /* The next call of tuss_instance_move. */
    tuss_instance *moved;
    tuss_transform *transforms;
    size_t moved_count;
};

static const Placement *placement_of(const tuss_gltf *gltf, size_t mover) {
    uint32_t index = gltf->movers.data[mover].placement;
    return index == NONE ? NULL : &gltf->placements.data[index];
}

tuss_result player_create(const tuss_gltf *gltf, tuss_scene *scene, tuss_gltf_player **player) {
    tuss_host quiet = gltf->host;
    quiet.log = NULL;
    size_t count = (size_t)gltf->info.moving_instances;
    tuss_gltf_player *made = host_allocate(&quiet, 1, sizeof *made);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    *made = (tuss_gltf_player){.gltf = gltf, .scene = scene};
    made->states = host_allocate(&quiet, gltf->movers.count, sizeof *made->states);
    made->ids = host_allocate(&quiet, count, sizeof *made->ids);
    made->moved = host_allocate(&quiet, count, sizeof *made->moved);
    made->transforms = host_allocate(&quiet, count, sizeof *made->transforms);
    if (!made->states || !made->ids || !made->moved || !made->transforms) {
        tuss_gltf_player_destroy(made);
        return TUSS_ERROR_HOST_MEMORY;
    }
    for (size_t i = 0, first_id = 0; i < gltf->movers.count; i++) {
        const Node *node = &gltf->nodes[gltf->movers.data[i].node];
        made->states[i] = (MoverState){node->trs, node->world, first_id};
        first_id += placement_of(gltf, i) ? (size_t)placement_of(gltf, i)->count : 0;
    }
    *player = made;
    return TUSS_OK;
}

void tuss_gltf_player_destroy(tuss_gltf_player *player) {
    if (!player)
        return;
    const tuss_host *host = &player->gltf->host;
    host_free(host, player->states);
    host_free(host, player->ids);
    host_free(host, player->moved);
    host_free(host, player->transforms);
    host_free(host, player);
}

void player_note(tuss_gltf_player *player, uint64_t first, size_t count, const tuss_instance *ids) {
    for (; player->noted_movers < player->gltf->movers.count; player->noted_movers++) {
        const Placement *placement = placement_of(player->gltf, player->noted_movers);
        if (!placement)
            continue;
        tuss_instance *kept = player->ids + player->states[player->noted_movers].first_id;
        uint64_t end = placement->first_instance + placement->count;
        for (uint64_t at = MAX(first, placement->first_instance); at < MIN(end, first + count); at++)
            kept[at - placement->first_instance] = ids[at - first];
        if (end > first + count)
            return;
    }
}

/* Its parent is up to date. */
static void update_mover(tuss_gltf_player *player, size_t index) {
    const tuss_gltf *gltf = player->gltf;
    const Node *node = &gltf->nodes[gltf->movers.data[index].node];
    MoverState *state = &player->states[index];
    state->world = node->matrix ? *node->matrix : matrix_from_trs(&state->trs);
    if (node->parent != NONE) {
        const Node *parent = &gltf->nodes[node->parent];
        state->world = matrix_multiply(parent->mover == NONE ? &parent->world : &player->states[parent->mover].world,
                                       &state->world);
    }
    const Placement *placement = placement_of(gltf, index);
    if (!placement)
        return;
    size_t count = (size_t)placement->count;
    instances_place(placement, &state->world, player->transforms + player->moved_count);
    memcpy(player->moved + player->moved_count, player->ids + state->first_id, count * sizeof *player->ids);
    player->moved_count += count;
}

static void pose_at_rest(tuss_gltf_player *player) {
    const tuss_gltf *gltf = player->gltf;
    for (size_t i = 0; i < gltf->movers.count; i++) {
        player->states[i].trs = gltf->nodes[gltf->movers.data[i].node].trs;
        update_mover(player, i);
    }
}

static void pose_by_tracks(tuss_gltf_player *player, const Animation *animation, double seconds) {
    const Track *end = animation->tracks + animation->track_count;
    for (const Track *track = animation->tracks; track < end; track++)
        sampler_evaluate(&track->sampler, seconds, trs_part(&player->states[track->mover].trs, track->part));
    size_t next = 0;
    for (const Track *track = animation->tracks; track < end; track++)
        for (next = MAX(next, track->mover); next < player->gltf->movers.data[track->mover].end; next++)
            update_mover(player, next);
}

tuss_result tuss_gltf_pose(tuss_gltf_player *player, uint32_t animation, double seconds) {
    if (!player)
        return FAIL(NULL, TUSS_ERROR_ARGUMENT, "the player is NULL");
    const tuss_gltf *gltf = player->gltf;
    if (animation >= gltf->info.animations && animation != TUSS_GLTF_REST)
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: there is no animation %u; the file has %u", gltf->path,
                    animation, gltf->info.animations);
    if (!isfinite(seconds))
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: the time %g is not finite", gltf->path, seconds);
    player->moved_count = 0;
    if (animation == TUSS_GLTF_REST)
        pose_at_rest(player);
    else
        pose_by_tracks(player, &gltf->animations[animation], seconds);
    if (player->moved_count == 0)
        return TUSS_OK;
    return tuss_instance_move(player->scene, player->moved, player->transforms, 0, player->moved_count);
}
