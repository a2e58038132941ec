/* Plays animations on the instances of one import. Only the movers that a track targets, and those below, are visited.
 */
#include "io/gltf/cast.h"

#include <math.h>
#include <string.h>

typedef struct MoverState {
    Trs trs;
    Matrix world;
    size_t first_id;
} MoverState;

/* A deformed model. Its figure is the renderer's. */
typedef struct Actor {
    Cast cast;
    tuss_figure *figure;
    ARRAY(const Placement *) placements;
    ARRAY(tuss_instance) ids;
    bool has_new_pose;
} Actor;

struct tuss_gltf_player {
    const tuss_gltf *gltf;
    tuss_scene *scene;
    MoverState *states; /* one a mover */
    tuss_instance *ids; /* of the moving instances */
    size_t noted_movers, noted_placements;
    Actor *actors; /* one a model; those of rigid models stay zero */
    bool has_actors;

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
    tuss_host quiet = document_quiet_host(gltf);
    size_t count = (size_t)gltf->info.moving_instances;
    tuss_gltf_player *made = host_allocate(&quiet, 1, sizeof *made);
    if (!made)
        return TUSS_ERROR_HOST_MEMORY;
    *made = (tuss_gltf_player){.gltf = gltf, .scene = scene};
    made->states = host_allocate(&quiet, gltf->movers.count, sizeof *made->states);
    made->ids = host_allocate(&quiet, count, sizeof *made->ids);
    made->moved = host_allocate(&quiet, count, sizeof *made->moved);
    made->transforms = host_allocate(&quiet, count, sizeof *made->transforms);
    made->actors = host_allocate_zeroed(&quiet, gltf->models.count, sizeof *made->actors);
    if (!made->actors || !made->states || !made->ids || !made->moved || !made->transforms) {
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
    for (size_t i = 0; player->actors && i < player->gltf->models.count; i++) {
        if (player->actors[i].cast.gltf)
            cast_free(&player->actors[i].cast);
        ARRAY_FREE(host, player->actors[i].placements);
        ARRAY_FREE(host, player->actors[i].ids);
    }
    host_free(host, player->actors);
    host_free(host, player->states);
    host_free(host, player->ids);
    host_free(host, player->moved);
    host_free(host, player->transforms);
    host_free(host, player);
}

/* It keeps only the roles that move it. */
static tuss_result cast_actor(const tuss_gltf *gltf, const tuss_host *quiet, Actor *actor) {
    size_t count = 0;
    for (size_t i = 0; i < actor->placements.count; i++)
        count += (size_t)actor->placements.data[i]->count;
    TRY(ARRAY_RESERVE(quiet, actor->ids, count));
    Cast *cast = &actor->cast;
    *cast = (Cast){gltf, .is_placed = true};
    TRY(ARRAY_PUSH(quiet, cast->members, (Member){actor->placements.data[0]}));
    TRY(cast_link(cast));
    for (uint32_t animation = 0; animation < gltf->info.animations; animation++) {
        TRY(cast_add_role(cast, animation));
        cast->roles.count -= cast->roles.data[cast->roles.count - 1].cues.count == 0;
    }
    return TUSS_OK;
}

static tuss_result cast_actors(tuss_gltf_player *player) {
    const tuss_gltf *gltf = player->gltf;
    tuss_host quiet = document_quiet_host(gltf);
    for (const Placement *at = gltf->placements.data; at < gltf->placements.data + gltf->placements.count; at++)
        if (gltf->models.data[at->model].is_deformed)
            TRY(ARRAY_PUSH(&quiet, player->actors[at->model].placements, at));
    for (size_t i = 0; i < gltf->models.count; i++)
        if (gltf->models.data[i].is_deformed)
            TRY(cast_actor(gltf, &quiet, &player->actors[i]));
    return TUSS_OK;
}

tuss_result player_create_figures(tuss_gltf_player *player, Additions *added, const tuss_material *materials,
                                  tuss_model *models) {
    const tuss_gltf *gltf = player->gltf;
    if (cast_actors(player) != TUSS_OK)
        return FAIL(&gltf->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", gltf->path);
    for (size_t i = 0; i < gltf->models.count; i++) {
        Actor *actor = &player->actors[i];
        if (!gltf->models.data[i].is_deformed)
            continue;
        TRY(cast_create_figure(&actor->cast, added, materials, (tuss_figure_desc){0}, &actor->figure));
        player->has_actors = true;
        models[i] = tuss_figure_get_info(actor->figure).model;
    }
    return TUSS_OK;
}

static void note_actors(tuss_gltf_player *player, uint64_t first, size_t count, const tuss_instance *ids) {
    for (; player->noted_placements < player->gltf->placements.count; player->noted_placements++) {
        const Placement *placement = &player->gltf->placements.data[player->noted_placements];
        Actor *actor = &player->actors[placement->model];
        uint64_t end = placement->first_instance + placement->count;
        for (uint64_t at = MAX(first, placement->first_instance); actor->figure && at < MIN(end, first + count); at++)
            actor->ids.data[actor->ids.count++] = ids[at - first];
        if (end > first + count)
            return;
    }
}

void player_note(tuss_gltf_player *player, uint64_t first, size_t count, const tuss_instance *ids) {
    note_actors(player, first, count, ids);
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
    uint32_t parent = node_parent_mover(gltf, node);
    state->world = node_world_in_pose(gltf, node, &state->trs, parent == NONE ? NULL : &player->states[parent].world);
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

static void pose_actor(tuss_gltf_player *player, Actor *actor, uint32_t animation, double seconds) {
    const Role *role = actor->cast.roles.data;
    const Role *end = actor->cast.roles.count > 0 ? role + actor->cast.roles.count : role;
    while (role != end && role->animation != animation)
        role++;
    actor->has_new_pose = role != end || animation == TUSS_GLTF_REST;
    if (!actor->has_new_pose)
        return;
    if (role != end)
        cast_play(&actor->cast, role, seconds);
    else
        cast_rest(&actor->cast);
    Matrix frame = cast_finish(&actor->cast);
    if (!player->gltf->models.data[actor->placements.data[0]->model].frame)
        return;
    memcpy(player->moved + player->moved_count, actor->ids.data, actor->ids.count * sizeof *actor->ids.data);
    for (size_t i = 0; i < actor->placements.count; i++) {
        instances_place(actor->placements.data[i], &frame, player->transforms + player->moved_count);
        player->moved_count += (size_t)actor->placements.data[i]->count;
    }
}

static void pose_actors(tuss_gltf_player *player, uint32_t animation, double seconds) {
    for (size_t i = 0; player->has_actors && i < player->gltf->models.count; i++)
        if (player->actors[i].figure)
            pose_actor(player, &player->actors[i], animation, seconds);
}

static tuss_result show_actors(const tuss_gltf_player *player) {
    for (size_t i = 0; player->has_actors && i < player->gltf->models.count; i++) {
        const Actor *actor = &player->actors[i];
        if (actor->has_new_pose)
            TRY(tuss_figure_pose(actor->figure, actor->cast.pose, actor->ids.data, actor->ids.count));
    }
    return TUSS_OK;
}

tuss_result player_start(tuss_gltf_player *player) {
    pose_actors(player, TUSS_GLTF_REST, 0);
    return show_actors(player);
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
    pose_actors(player, animation, seconds);
    if (player->moved_count > 0)
        TRY(tuss_instance_move(player->scene, player->moved, player->transforms, 0, player->moved_count));
    return show_actors(player);
}
