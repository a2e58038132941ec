/* The file's animations: their lengths, and the channels that move a camera, the sun or a mesh of the scene. */
#include "io/gltf/accessors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PART_WEIGHTS = TRS_PART_COUNT };

static tuss_result read_times(const Field *source, Floats *times) {
    field_require(source, "input");
    TRY(field_floats(source, "input", FINITE_SHAPE(1), times));
    return times->count ? TUSS_OK : FIELD_FAIL(source, TUSS_ERROR_FORMAT, "has no keys");
}

static tuss_result read_sampler(const Field *source, int part, Sampler *sampler) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    sampler->interpolation = field_choice(source, "interpolation", names, COUNT_OF(names));
    sampler->is_rotation = part == TRS_ROTATION;
    TRY(read_times(source, &sampler->times));
    for (size_t key = 1; key < sampler->times.count; key++)
        if (*floats_at(&sampler->times, key) < *floats_at(&sampler->times, key - 1))
            return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "goes back in time at key %zu", key);
    field_require(source, "output");
    TRY(field_floats(source, "output", FINITE_SHAPE(part == PART_WEIGHTS ? 1 : trs_part_width(part)),
                     &sampler->values));
    size_t needed = sampler->times.count * (sampler->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (part == PART_WEIGHTS && sampler->values.count % needed == 0 && sampler->values.count / needed < NONE) {
        sampler->values.width = (uint32_t)(sampler->values.count / needed);
        sampler->values.count = needed;
    }
    if (sampler->values.count != needed)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "has %zu outputs and needs %zu", sampler->values.count, needed);
    return TUSS_OK;
}

/* glTF forbids a matrix on an animated node, yet such files exist. */
static void replace_matrix(Node *node) {
    tuss_transform transform = matrix_to_transform(node->matrix);
    for (int i = 0; i < 3; i++) {
        node->trs.translation[i] = transform.position[i];
        node->trs.scale[i] = transform.scale[i];
    }
    for (int i = 0; i < 4; i++)
        node->trs.rotation[i] = transform.rotation[i];
    node->matrix = NULL;
}

static tuss_result read_channel(const Field *channel, const Field *samplers, Animation *animation) {
    static const char *const paths[] = {"translation", "rotation", "scale", [PART_WEIGHTS] = "weights"};
    Reader *reader = channel->reader;
    Field target = field_object(channel, "target");
    uint32_t index = field_index(&target, "node", "nodes");
    const char *path = field_string(&target, "path", "");
    int part = 0;
    while (part <= PART_WEIGHTS && strcmp(path, paths[part]) != 0)
        part++;
    if (index == NONE || part > PART_WEIGHTS)
        return reader_status(reader);
    Node *node = &reader->gltf->nodes[index];
    if (part == PART_WEIGHTS ? node->mesh == NONE || !node->leads_to_mesh : !node->is_followed && !node->leads_to_mesh)
        return reader_status(reader);

    field_require(channel, "sampler");
    uint64_t number = field_integer(channel, "sampler", 0);
    if (number >= json_array_size(samplers->json))
        return FIELD_FAIL(channel, TUSS_ERROR_FORMAT, "has the sampler %" PRIu64 ", out of range for %zu samplers",
                          number, json_array_size(samplers->json));
    if (node->matrix && part != PART_WEIGHTS)
        replace_matrix(node);
    *(part == PART_WEIGHTS ? &node->is_morphed : &node->is_animated) = true;
    Track *track = part == PART_WEIGHTS ? &animation->morphs[animation->morph_count++]
                                        : &animation->tracks[animation->track_count++];
    *track = (Track){.node = index, .part = part};
    Field sampler = field_object_at(samplers, (size_t)number);
    return read_sampler(&sampler, part, &track->sampler);
}

static tuss_result read_animation(Reader *reader, uint32_t index, Animation *animation) {
    Field source = field_item(reader, "animations", index);
    const char *name = json_string_value(field_member(&source, "name").json);
    animation->facts.name = reader_copy_text(reader, name ? name : "");
    Field samplers = field_array(&source, "samplers");
    for (size_t i = 0; i < json_array_size(samplers.json); i++) {
        Field sampler = field_object_at(&samplers, i);
        Floats times;
        TRY(read_times(&sampler, &times));
        animation->facts.duration = MAX(animation->facts.duration, *floats_at(&times, times.count - 1));
    }
    Field channels = field_array(&source, "channels");
    animation->tracks = reader_allocate(reader, json_array_size(channels.json), sizeof *animation->tracks);
    animation->morphs = reader_allocate(reader, json_array_size(channels.json), sizeof *animation->morphs);
    TRY(reader_status(reader));
    for (size_t i = 0; i < json_array_size(channels.json); i++) {
        Field channel = field_object_at(&channels, i);
        TRY(read_channel(&channel, &samplers, animation));
    }
    return reader_status(reader);
}

static tuss_result give_followed_tracks(Reader *reader, const Animation *animation) {
    for (const Track *track = animation->tracks; track < animation->tracks + animation->track_count; track++) {
        Node *node = &reader->gltf->nodes[track->node];
        if (!node->is_followed)
            continue;
        if (!node->tracks)
            node->tracks = reader_allocate_zeroed(reader, TRS_PART_COUNT, sizeof *node->tracks);
        TRY(reader_status(reader));
        node->tracks[track->part] = track->sampler;
    }
    return TUSS_OK;
}

tuss_result animation_read(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    gltf->info.animations = (uint32_t)field_item_count(reader, "animations");
    if (gltf->info.animations == 0)
        return reader_status(reader);
    gltf->animations = reader_allocate_zeroed(reader, gltf->info.animations, sizeof *gltf->animations);
    TRY(reader_status(reader));
    for (uint32_t i = 0; i < gltf->info.animations; i++)
        TRY(read_animation(reader, i, &gltf->animations[i]));
    gltf->info.duration = gltf->animations[0].facts.duration;
    return give_followed_tracks(reader, &gltf->animations[0]);
}

static int compare_tracks(const void *first, const void *second) {
    const Track *a = first;
    const Track *b = second;
    return (a->mover > b->mover) - (a->mover < b->mover);
}

/* Drops the tracks that move no mesh. */
static void sort_tracks(const Node *nodes, Animation *animation) {
    size_t kept = 0;
    for (size_t i = 0; i < animation->track_count; i++) {
        animation->tracks[i].mover = nodes[animation->tracks[i].node].mover;
        if (animation->tracks[i].mover != NONE)
            animation->tracks[kept++] = animation->tracks[i];
    }
    animation->track_count = kept;
    qsort(animation->tracks, kept, sizeof *animation->tracks, compare_tracks);
}

static void find_deformed(tuss_gltf *gltf) {
    for (size_t i = 0; i < gltf->models.count; i++) {
        Model *model = &gltf->models.data[i];
        for (size_t joint = 0; model->skin && joint < model->skin->count; joint++)
            model->is_deformed |= gltf->nodes[model->skin->nodes[joint]].mover != NONE;
    }
    for (size_t i = 0; i < gltf->placements.count; i++) {
        const Placement *placement = &gltf->placements.data[i];
        Model *model = &gltf->models.data[placement->model];
        const Node *node = &gltf->nodes[placement->node];
        model->is_deformed |= node->is_morphed && model->target_count > 0;
        if (model->is_deformed && (node->mover == NONE || model->frame))
            gltf->info.moving_instances += placement->count;
    }
}

tuss_result movers_list(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    Node *nodes = gltf->nodes;
    for (size_t i = 0; gltf->info.animations > 0 && i < gltf->info.nodes; i++) {
        Node *node = &nodes[reader->order[i]];
        if (!node->leads_to_mesh || (!node->is_animated && node_parent_mover(gltf, node) == NONE))
            continue;
        node->mover = (uint32_t)gltf->movers.count;
        TRY(ARRAY_PUSH(&reader->quiet, gltf->movers, (Mover){reader->order[i], node->mover + 1, NONE}));
    }
    Mover *movers = gltf->movers.data;
    for (size_t i = gltf->movers.count; i-- > 0;) {
        uint32_t parent = node_parent_mover(gltf, &nodes[movers[i].node]);
        if (parent != NONE)
            movers[parent].end = MAX(movers[parent].end, movers[i].end);
    }
    for (uint32_t i = 0; movers && i < gltf->placements.count; i++) {
        const Placement *placement = &gltf->placements.data[i];
        if (nodes[placement->node].mover == NONE || gltf->models.data[placement->model].frame)
            continue;
        movers[nodes[placement->node].mover].placement = i;
        gltf->info.moving_instances += placement->count;
    }
    for (uint32_t i = 0; i < gltf->info.animations; i++)
        sort_tracks(nodes, &gltf->animations[i]);
    find_deformed(gltf);
    return TUSS_OK;
}

tuss_gltf_animation tuss_gltf_get_animation(const tuss_gltf *gltf, uint32_t index) {
    return gltf && index < gltf->info.animations ? gltf->animations[index].facts : (tuss_gltf_animation){0};
}

static Trs animation_pose(const Node *node, double seconds) {
    Trs trs = node->trs;
    for (int part = 0; node->tracks && part < TRS_PART_COUNT; part++)
        if (node->tracks[part].times.count)
            sampler_evaluate(&node->tracks[part], seconds, trs_part(&trs, part));
    return trs;
}

void node_follow(tuss_gltf *gltf, uint32_t node) {
    for (uint32_t at = node; at != NONE && !gltf->nodes[at].is_followed; at = gltf->nodes[at].parent)
        gltf->nodes[at].is_followed = true;
}

Matrix node_follow_to(const tuss_gltf *gltf, uint32_t index, double seconds) {
    Matrix world = MATRIX_IDENTITY;
    for (uint32_t at = index; at != NONE; at = gltf->nodes[at].parent) {
        Node node = gltf->nodes[at];
        node.trs = animation_pose(&node, seconds);
        if (at == index)
            node.trs.scale[0] = node.trs.scale[1] = node.trs.scale[2] = 1;
        Matrix local = node_local_matrix(&node);
        world = matrix_multiply(&local, &world);
    }
    return world;
}
