/* The file's first animation: its length, and the channels that move a camera. */
#include "io/gltf/accessors.h"

#include <inttypes.h>
#include <string.h>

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
    TRY(field_floats(source, "output", FINITE_SHAPE(trs_part_width(part)), &sampler->values));
    size_t needed = sampler->times.count * (sampler->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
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

static tuss_result read_channel(const Field *channel, const Field *samplers) {
    static const char *const paths[TRS_PART_COUNT] = {"translation", "rotation", "scale"};
    Reader *reader = channel->reader;
    Field target = field_object(channel, "target");
    uint32_t index = field_index(&target, "node", "nodes");
    const char *path = field_string(&target, "path", "");
    int part = 0;
    while (part < TRS_PART_COUNT && strcmp(path, paths[part]) != 0)
        part++;
    if (index == NONE || part == TRS_PART_COUNT || !reader->gltf->nodes[index].leads_to_camera)
        return reader_status(reader);

    field_require(channel, "sampler");
    uint64_t number = field_integer(channel, "sampler", 0);
    if (number >= json_array_size(samplers->json))
        return FIELD_FAIL(channel, TUSS_ERROR_FORMAT, "has the sampler %" PRIu64 ", out of range for %zu samplers",
                          number, json_array_size(samplers->json));
    Node *node = &reader->gltf->nodes[index];
    if (node->matrix)
        replace_matrix(node);
    if (!node->tracks)
        node->tracks = reader_allocate_zeroed(reader, TRS_PART_COUNT, sizeof *node->tracks);
    TRY(reader_status(reader));
    Field sampler = field_object_at(samplers, (size_t)number);
    return read_sampler(&sampler, part, &node->tracks[part]);
}

tuss_result animation_read(Reader *reader) {
    tuss_gltf_info *info = &reader->gltf->info;
    info->animations = (uint32_t)field_item_count(reader, "animations");
    Field animation = field_item(reader, "animations", 0);
    Field samplers = field_array(&animation, "samplers");
    for (size_t i = 0; i < json_array_size(samplers.json); i++) {
        Field sampler = field_object_at(&samplers, i);
        Floats times;
        TRY(read_times(&sampler, &times));
        info->duration = MAX(info->duration, *floats_at(&times, times.count - 1));
    }
    Field channels = field_array(&animation, "channels");
    for (size_t i = 0; i < json_array_size(channels.json); i++) {
        Field channel = field_object_at(&channels, i);
        TRY(read_channel(&channel, &samplers));
    }
    return reader_status(reader);
}

Trs animation_pose(const Node *node, double seconds) {
    Trs trs = node->trs;
    for (int part = 0; node->tracks && part < TRS_PART_COUNT; part++)
        if (node->tracks[part].times.count)
            sampler_evaluate(&node->tracks[part], seconds, trs_part(&trs, part));
    return trs;
}
