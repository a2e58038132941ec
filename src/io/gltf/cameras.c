#include "io/gltf/field.h"

#include <math.h>

#define HALF_TURN 3.14159265358979323846

static void read_perspective(const Field *source, tuss_camera *lens) {
    field_require(source, "yfov");
    lens->vertical_fov = (float)field_number(source, "yfov", 1);
    lens->near_plane = (float)field_number(source, "znear", 0);
    if (!(lens->vertical_fov > 0 && lens->vertical_fov < HALF_TURN))
        field_fail(source, TUSS_ERROR_FORMAT, "has a yfov of %g, which is not between 0 and pi", lens->vertical_fov);
    if (lens->near_plane < 0)
        field_fail(source, TUSS_ERROR_FORMAT, "has a negative znear, %g", lens->near_plane);
    if (lens->near_plane == 0)
        lens->near_plane = 0.1f;
}

static void read_orthographic(const Field *source, tuss_camera *lens) {
    field_require(source, "ymag");
    lens->projection = TUSS_PROJECTION_ORTHOGRAPHIC;
    lens->height = (float)(2 * fabs(field_number(source, "ymag", 1)));
    lens->near_plane = (float)field_number(source, "znear", 0);
    if (lens->height == 0 || isinf(lens->height))
        field_fail(source, TUSS_ERROR_FORMAT, "has a ymag that gives a height of %g", lens->height);
}

static tuss_result read_camera(Reader *reader, Camera *camera) {
    static const char *const types[] = {"perspective", "orthographic"};
    const Node *node = &reader->gltf->nodes[camera->node];
    Field source = field_item(reader, "cameras", node->details->camera);
    field_require(&source, "type");
    uint32_t type = field_choice(&source, "type", types, COUNT_OF(types));
    Field lens = field_object(&source, types[type]);
    if (type == 0)
        read_perspective(&lens, &camera->lens);
    else
        read_orthographic(&lens, &camera->lens);
    camera->lens.far_plane = (float)field_number(&lens, "zfar", 0);
    if (camera->lens.far_plane != 0 && camera->lens.far_plane <= camera->lens.near_plane)
        field_fail(&lens, TUSS_ERROR_FORMAT, "has a zfar of %g, which is not beyond its znear", camera->lens.far_plane);

    const char *name = json_string_value(field_member(&source, "name").json);
    camera->name = node->name ? node->name : reader_copy_text(reader, name ? name : "");
    return reader_status(reader);
}

tuss_result cameras_read(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    gltf->info.cameras = (uint32_t)gltf->cameras.count;
    for (size_t i = 0; i < gltf->cameras.count; i++) {
        Camera *camera = &gltf->cameras.data[i];
        TRY(read_camera(reader, camera));
        if (!is_in_world(gltf->nodes[camera->node].world.columns[3]))
            return READER_FAIL(reader, TUSS_ERROR_LIMIT,
                               "nodes[%u] is a camera past the limit of %.0f m from the origin", camera->node,
                               TUSS_WORLD_LIMIT);
        node_follow(gltf, camera->node);
    }
    return TUSS_OK;
}

const char *tuss_gltf_get_camera_name(const tuss_gltf *gltf, uint32_t index) {
    return gltf && index < gltf->cameras.count ? gltf->cameras.data[index].name : NULL;
}

tuss_result tuss_gltf_get_camera(const tuss_gltf *gltf, uint32_t index, double seconds, tuss_camera *camera) {
    if (!gltf || !camera)
        return FAIL(gltf ? &gltf->host : NULL, TUSS_ERROR_ARGUMENT, "the camera to fill in is NULL");
    if (index >= gltf->cameras.count)
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: there is no camera %u; the scene has %zu", gltf->path, index,
                    gltf->cameras.count);
    if (!isfinite(seconds))
        return FAIL(&gltf->host, TUSS_ERROR_ARGUMENT, "%s: the time %g is not finite", gltf->path, seconds);
    const Camera *source = &gltf->cameras.data[index];
    Matrix world = node_follow_to(gltf, source->node, seconds);

    /* Whatever its ancestors' scale, shear or mirroring, it looks along its -Z with its Y up. */
    vector_cross(world.columns[1], world.columns[2], world.columns[0]);
    vector_cross(world.columns[2], world.columns[0], world.columns[1]);
    tuss_transform transform = matrix_to_transform(&world);
    const float *rotation = transform.rotation;
    if (!is_in_world(transform.position) || !isfinite(rotation[0] + rotation[1] + rotation[2] + rotation[3]))
        return FAIL(&gltf->host, TUSS_ERROR_LIMIT, "%s: nodes[%u] is a camera that leaves the world's limits at %g s",
                    gltf->path, source->node, seconds);
    *camera = source->lens;
    for (int i = 0; i < 3; i++)
        camera->position[i] = transform.position[i];
    for (int i = 0; i < 4; i++)
        camera->rotation[i] = rotation[i];
    return TUSS_OK;
}
