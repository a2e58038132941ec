/* Describes a cast's meshes and roles to tuss_figure_create. */
#include "io/gltf/cast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void pose_cast(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    Cast *cast = user;
    cast_rest(cast);
    cast_play(cast, &cast->roles.data[clip], seconds);
    cast_finish(cast);
    memcpy(pose.joints, cast->pose.joints, cast->bones.count * sizeof *pose.joints);
    memcpy(pose.weights, cast->pose.weights, cast->target_count * sizeof *pose.weights);
}

/* A normal's offset is scaled as much as the normal is on the way to a length of 1. */
static void move_offsets(Reader *reader, Matrix matrix, const tuss_mesh_desc *mesh, bool are_normals,
                         tuss_attribute *offsets) {
    const size_t size = 3 * sizeof(float);
    float *moved = offsets->data ? reader_allocate(reader, mesh->vertex_count, size) : NULL;
    double side = matrix_determinant(&matrix) < 0 ? -1 : 1;
    matrix = are_normals ? matrix_cofactors(&matrix) : matrix;
    memset(matrix.columns[3], 0, sizeof matrix.columns[3]);
    for (size_t i = 0; moved && i < mesh->vertex_count; i++) {
        float normal[3] = {0};
        if (are_normals)
            memcpy(normal, strided_at(mesh->normals.data, mesh->normals.stride, size, i), size);
        matrix_apply(&matrix, 0, normal);
        double length = hypot(hypot((double)normal[0], normal[1]), normal[2]);
        memcpy(moved + 3 * i, strided_at(offsets->data, offsets->stride, size, i), size);
        matrix_apply(&matrix, 0, moved + 3 * i);
        for (size_t axis = 0; length > 0 && axis < 3; axis++)
            moved[3 * i + axis] = (float)(moved[3 * i + axis] * side / length);
    }
    *offsets = (tuss_attribute){moved};
}

static tuss_result describe_mesh(Reader *reader, const Member *member, const Binding *binding, tuss_figure_mesh *mesh) {
    mesh->mesh.positions = binding->positions;
    mesh->mesh.normals = binding->normals;
    mesh->mesh.tangents = binding->tangents;
    mesh->joint += binding->joint;
    mesh->influences = binding->influences;
    mesh->weights = binding->weights;
    mesh->target_count = binding->target_count;
    size_t joint_count = mesh->mesh.vertex_count * binding->influences;
    uint16_t *joints = reader_allocate(reader, joint_count, sizeof *joints);
    tuss_morph_target *targets = reader_allocate(reader, binding->target_count, sizeof *targets);
    TRY(reader_status(reader));
    for (size_t i = 0; i < joint_count; i++)
        joints[i] = (uint16_t)(member->first_bone + binding->joints[i]);
    for (uint32_t i = 0; i < binding->target_count; i++) {
        targets[i] = binding->targets[i];
        move_offsets(reader, member->figure_from_mesh, &mesh->mesh, false, &targets[i].positions);
        move_offsets(reader, member->figure_from_mesh, &mesh->mesh, true, &targets[i].normals);
    }
    mesh->joints = joints;
    mesh->targets = targets;
    return reader_status(reader);
}

static tuss_result describe_meshes(Reader *reader, const Cast *cast, const tuss_material *materials,
                                   tuss_figure_desc *desc) {
    const tuss_gltf *gltf = cast->gltf;
    for (size_t i = 0; i < cast->members.count; i++)
        desc->mesh_count += gltf->models.data[cast->members.data[i].placement->model].mesh_count;
    tuss_figure_mesh *mesh = reader_allocate(reader, desc->mesh_count, sizeof *mesh);
    desc->meshes = mesh;
    TRY(reader_status(reader));
    for (const Member *member = cast->members.data; member < cast->members.data + cast->members.count; member++) {
        const Model *model = &gltf->models.data[member->placement->model];
        for (size_t i = 0; i < model->mesh_count; i++, mesh++) {
            *mesh = (tuss_figure_mesh){gltf->meshes.data[model->first_mesh + i], .joint = member->first_bone,
                                       .first_target = member->first_target, .team = member->team};
            mesh->mesh.material = materials[mesh->mesh.material.index];
            if (model->bindings && model->bindings[i])
                TRY(describe_mesh(reader, member, model->bindings[i], mesh));
            Box box = box_empty();
            TRY(mesh_bake(reader, &member->figure_from_mesh, &mesh->mesh, &box));
            if (!box_is_within_limit(&box))
                return READER_FAIL(reader, TUSS_ERROR_LIMIT,
                                   "nodes[%u] is past the limit of %g from its figure's origin",
                                   member->placement->node, POSITION_LIMIT);
        }
    }
    return TUSS_OK;
}

static int compare_times(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

/* Tracks mostly share their times with the one before. */
static size_t gather_times(const Role *role, double *keys) {
    size_t count = 0;
    Floats last = {0};
    for (size_t i = 0; i < role->cues.count; i++) {
        const Floats *times = &role->cues.data[i].track->sampler.times;
        bool is_new = times->data != last.data || times->count != last.count;
        for (size_t key = 0; is_new && key < times->count; key++, count++)
            if (keys)
                keys[count] = *floats_at(times, key);
        last = *times;
    }
    return count;
}

static tuss_result describe_clips(Reader *reader, const Cast *cast, tuss_figure_desc *desc) {
    tuss_clip_desc *clips = reader_allocate(reader, cast->roles.count, sizeof *clips);
    TRY(reader_status(reader));
    for (size_t i = 0; i < cast->roles.count; i++) {
        const Role *role = &cast->roles.data[i];
        tuss_gltf_animation facts = tuss_gltf_get_animation(cast->gltf, role->animation);
        size_t count = cast->is_placed ? 0 : gather_times(role, NULL);
        double *keys = reader_allocate(reader, count, sizeof *keys);
        TRY(reader_status(reader));
        if (count > 0)
            qsort(keys, gather_times(role, keys), sizeof *keys, compare_times);
        clips[i] = (tuss_clip_desc){facts.name ? facts.name : "rest", facts.duration, keys, count};
    }
    desc->clips = clips;
    desc->clip_count = cast->roles.count;
    return TUSS_OK;
}

tuss_result cast_create_figure(Cast *cast, Additions *added, const tuss_material *materials, tuss_figure_desc desc,
                               tuss_figure **figure) {
    tuss_gltf arena = {.host = cast->gltf->host, .path = cast->gltf->path}; /* owns what the reader allocates */
    Reader reader = {.gltf = &arena, .quiet = document_quiet_host(&arena)};
    desc.joint_count = (uint32_t)cast->bones.count;
    desc.target_count = cast->target_count;
    desc.pose = pose_cast;
    desc.user = cast;
    desc.is_posed_by_hand = cast->is_placed;
    tuss_result result = describe_meshes(&reader, cast, materials, &desc);
    if (result == TUSS_OK)
        result = describe_clips(&reader, cast, &desc);
    if (result == TUSS_OK)
        result = additions_add_figure(added, cast->gltf, &desc, figure);
    blocks_free(&arena);
    return result;
}
