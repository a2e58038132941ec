#include "io/recorder.h"

#include "base/transform.h"

#include <math.h>
#include <stdlib.h>

/* Ids differ from the reader's own numbers, so that one that was not translated shows. */
enum { FIRST_ID = 1000, GENERATION = 7 };

Recorded recorded;

static size_t place_of(uint32_t index, uint32_t generation, size_t count) {
    assert_int_equal(generation, GENERATION);
    assert_in_range(index, FIRST_ID, FIRST_ID + count - 1);
    return index - FIRST_ID;
}

tuss_scene *tuss_renderer_get_scene(const tuss_renderer *renderer) {
    return (tuss_scene *)renderer;
}

tuss_result tuss_texture_create(tuss_renderer *renderer, const tuss_texture_desc *descs, size_t count,
                                tuss_texture *textures) {
    assert_ptr_equal(renderer, &recorded);
    recorded.texture_calls++;
    for (size_t i = 0; i < count; i++) {
        textures[i] = (tuss_texture){FIRST_ID + (uint32_t)recorded.textures.count, GENERATION};
        TRY(ARRAY_PUSH(NULL, recorded.textures, descs[i]));
    }
    return TUSS_OK;
}

tuss_result tuss_material_create(tuss_renderer *renderer, const tuss_material_desc *desc, tuss_material *material) {
    assert_ptr_equal(renderer, &recorded);
    *material = (tuss_material){FIRST_ID + (uint32_t)recorded.materials.count, GENERATION};
    return ARRAY_PUSH(NULL, recorded.materials, *desc);
}

/* What the core would refuse must have been refused, or mended, on opening. */
static void check_mesh(const tuss_mesh_desc *mesh) {
    place_of(mesh->material.index, mesh->material.generation, recorded.materials.count);
    assert_true(corner_count(mesh) > 0 && corner_count(mesh) % 3 == 0);
    for (size_t i = 0; mesh->indices && i < mesh->index_count; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count);
    const tuss_attribute attributes[] = {mesh->positions, mesh->normals, mesh->tangents,
                                         mesh->uvs[0],    mesh->uvs[1],  mesh->colors};
    const size_t widths[] = {3, 3, 4, 2, 2, 4};
    for (size_t which = 0; which < COUNT_OF(attributes); which++)
        for (size_t i = 0; attributes[which].data && i < mesh->vertex_count * widths[which]; i++)
            assert_true(isfinite(at_vertex(attributes[which], i / widths[which])[i % widths[which]]));
}

static tuss_result record_meshes(const tuss_mesh_desc *meshes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_mesh(&meshes[i]);
        TRY(ARRAY_PUSH(NULL, recorded.meshes, meshes[i]));
    }
    return TUSS_OK;
}

tuss_result tuss_model_create(tuss_renderer *renderer, const tuss_model_desc *descs, size_t count, tuss_model *models) {
    assert_ptr_equal(renderer, &recorded);
    recorded.model_calls++;
    for (size_t i = 0; i < count; i++) {
        models[i] = (tuss_model){FIRST_ID + (uint32_t)recorded.models.count, GENERATION};
        RecordedModel model = {recorded.meshes.count, descs[i].mesh_count, .level_count = descs[i].level_count,
                               .parts_apart = descs[i].parts_apart};
        assert_true(model.level_count <= COUNT_OF(model.levels));
        TRY(record_meshes(descs[i].meshes, descs[i].mesh_count));
        for (size_t level = 0; level < model.level_count; level++) {
            model.levels[level] = descs[i].levels[level];
            model.levels[level].meshes = NULL;
            TRY(record_meshes(descs[i].levels[level].meshes, descs[i].levels[level].mesh_count));
        }
        TRY(ARRAY_PUSH(NULL, recorded.models, model));
    }
    return recorded.model_result;
}

tuss_result tuss_instance_add(tuss_scene *scene, const tuss_instance_desc *descs, size_t stride, size_t count,
                              tuss_instance *instances) {
    assert_ptr_equal(scene, &recorded);
    recorded.largest_instance_call = MAX(recorded.largest_instance_call, count);
    for (size_t i = 0; i < count; i++) {
        const tuss_instance_desc *desc = strided_at(descs, stride, sizeof *descs, i);
        place_of(desc->model.index, desc->model.generation, recorded.models.count);
        assert_int_equal(desc->id, recorded.id_offset + recorded.instances.count + 1);
        if (instances)
            instances[i] = (tuss_instance){FIRST_ID + (uint32_t)recorded.instances.count, GENERATION};
        TRY(ARRAY_PUSH(NULL, recorded.instances, *desc));
    }
    return TUSS_OK;
}

tuss_result tuss_instance_move(tuss_scene *scene, const tuss_instance *instances, const tuss_transform *transforms,
                               size_t stride, size_t count) {
    assert_ptr_equal(scene, &recorded);
    recorded.move_calls++;
    recorded.moved_instances += count;
    for (size_t i = 0; i < count; i++) {
        size_t place = place_of(instances[i].index, instances[i].generation, recorded.instances.count);
        recorded.instances.data[place].transform =
            *(const tuss_transform *)strided_at(transforms, stride, sizeof *transforms, i);
    }
    return TUSS_OK;
}

static void check_figure(const tuss_figure_desc *desc) {
    for (const tuss_figure_mesh *mesh = desc->meshes; mesh < desc->meshes + desc->mesh_count; mesh++) {
        assert_true(mesh->joint < desc->joint_count && mesh->first_target + mesh->target_count <= desc->target_count);
        for (size_t i = 0; i < mesh->mesh.vertex_count * mesh->influences; i++)
            assert_true(mesh->joints[i] < desc->joint_count);
    }
    tuss_pose pose = {host_allocate(NULL, desc->joint_count, sizeof *pose.joints),
                      host_allocate(NULL, desc->target_count, sizeof *pose.weights)};
    for (uint32_t clip = 0; clip < desc->clip_count; clip++)
        desc->pose(desc->user, clip, desc->clips[clip].duration / 3, pose);
    const tuss_figure_mesh *last = &desc->meshes[desc->mesh_count - 1];
    if (desc->clip_count > 0)
        recorded.last_joint = pose.joints[last->joint];
    free(pose.joints);
    free(pose.weights);
}

/* A figure is recorded as a model in its bind pose. The GPU tests see it move. */
tuss_result tuss_figure_create(tuss_renderer *renderer, const tuss_figure_desc *desc, tuss_figure **figure) {
    check_figure(desc);
    TRY(ARRAY_PUSH(NULL, recorded.figures, malloc(sizeof(tuss_model))));
    tuss_model *model = recorded.figures.data[recorded.figures.count - 1];
    *figure = (tuss_figure *)model;
    tuss_mesh_desc *meshes = host_allocate(NULL, desc->mesh_count, sizeof *meshes);
    for (size_t i = 0; i < desc->mesh_count; i++)
        meshes[i] = desc->meshes[i].mesh;
    tuss_result result = tuss_model_create(renderer, &(tuss_model_desc){meshes, desc->mesh_count}, 1, model);
    free(meshes);
    return result;
}

tuss_figure_info tuss_figure_get_info(const tuss_figure *figure) {
    return (tuss_figure_info){.model = *(const tuss_model *)figure};
}

tuss_result tuss_figure_pose(tuss_figure *figure, tuss_pose pose, const tuss_instance *instances, size_t count) {
    assert_true(figure && pose.joints && instances);
    recorded.posed_instances += count;
    return TUSS_OK;
}

/* Nothing is taken out of the record. tests/faults sees that a failed import leaves nothing in a real renderer. */

uint32_t tuss_scene_get_next_id(const tuss_scene *scene) {
    (void)scene;
    return 1;
}

void tuss_scene_set_next_id(tuss_scene *scene, uint32_t id) {
    assert_true(scene && id == 1);
}

static tuss_result check_removal(const void *owner, const void *ids, size_t count, size_t made) {
    assert_true(owner == &recorded && (ids || count == 0) && count <= made);
    return TUSS_OK;
}

tuss_result tuss_instance_remove(tuss_scene *scene, const tuss_instance *instances, size_t count) {
    return check_removal(scene, instances, count, recorded.instances.count);
}

tuss_result tuss_figure_destroy(tuss_figure *figure) {
    return check_removal(&recorded, figure, 1, recorded.figures.count);
}

tuss_result tuss_model_remove(tuss_renderer *renderer, const tuss_model *models, size_t count) {
    return check_removal(renderer, models, count, recorded.models.count);
}

tuss_result tuss_material_remove(tuss_renderer *renderer, const tuss_material *ids, size_t count) {
    return check_removal(renderer, ids, count, recorded.materials.count);
}

tuss_result tuss_texture_remove(tuss_renderer *renderer, const tuss_texture *textures, size_t count) {
    return check_removal(renderer, textures, count, recorded.textures.count);
}

void record_clear(void) {
    tuss_gltf_player_destroy(recorded.player);
    tuss_gltf_close(recorded.gltf);
    ARRAY_FREE(NULL, recorded.textures);
    ARRAY_FREE(NULL, recorded.materials);
    ARRAY_FREE(NULL, recorded.meshes);
    ARRAY_FREE(NULL, recorded.models);
    ARRAY_FREE(NULL, recorded.instances);
    for (size_t i = 0; i < recorded.figures.count; i++)
        free(recorded.figures.data[i]);
    ARRAY_FREE(NULL, recorded.figures);
    recorded = (Recorded){0};
}

tuss_result record_import(void) {
    recorded.instances.count = 0;
    return tuss_gltf_import(recorded.gltf, (tuss_renderer *)&recorded);
}

tuss_result record_import_with(uint32_t id_offset) {
    tuss_gltf_player_destroy(recorded.player);
    recorded.instances.count = 0;
    recorded.id_offset = id_offset;
    return tuss_gltf_import_with(recorded.gltf, (tuss_renderer *)&recorded,
                                 &(tuss_gltf_import_desc){id_offset, .player = &recorded.player});
}

tuss_result record_file(tuss_gltf_desc desc) {
    record_clear();
    forget_log();
    desc.host = test_host;
    keep_seed("gltf", desc.path);
    TRY(tuss_gltf_open(&desc, &recorded.gltf));
    recorded.info = tuss_gltf_get_info(recorded.gltf);
    TRY(record_import());
    assert_int_equal(recorded.instances.count, recorded.info.instances);
    assert_int_equal(recorded.textures.count, recorded.info.textures);
    return TUSS_OK;
}

const tuss_mesh_desc *mesh_of(size_t instance) {
    assert_true(instance < recorded.instances.count);
    tuss_model model = recorded.instances.data[instance].model;
    return &recorded.meshes.data[recorded.models.data[model.index - FIRST_ID].first_mesh];
}

const tuss_material_desc *material_of(size_t instance) {
    return &recorded.materials.data[mesh_of(instance)->material.index - FIRST_ID];
}

const tuss_texture_desc *texture_of(size_t instance, tuss_map_kind kind) {
    tuss_texture texture = material_of(instance)->maps[kind].texture;
    return &recorded.textures.data[place_of(texture.index, texture.generation, recorded.textures.count)];
}

size_t corner_count(const tuss_mesh_desc *mesh) {
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

const float *at_vertex(tuss_attribute attribute, size_t vertex) {
    assert_true(attribute.data && attribute.stride > 0);
    return strided_at(attribute.data, attribute.stride, 0, vertex);
}

const float *at_corner(const tuss_mesh_desc *mesh, tuss_attribute attribute, size_t corner) {
    assert_true(corner < corner_count(mesh));
    return at_vertex(attribute, mesh->indices ? mesh->indices[corner] : corner);
}

const double *world_corner(size_t instance, size_t corner) {
    static double world[3];
    const float *local = at_corner(mesh_of(instance), mesh_of(instance)->positions, corner);
    const tuss_transform *transform = &recorded.instances.data[instance].transform;
    double axes[3][3];
    basis_from_transform(transform, axes);
    for (int i = 0; i < 3; i++)
        world[i] = transform->position[i] + axes[0][i] * local[0] + axes[1][i] * local[1] + axes[2][i] * local[2];
    return world;
}
