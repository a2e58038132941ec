#include "io/world/camera.h"

#include "base/transform.h"
#include "io/gltf/matrix.h"

#include <math.h>
#include <string.h>

#define DEFAULT_NEAR_PLANE 0.1

/* Matrices are often printed with few digits. */
#define RIGID_TOLERANCE 0.01

/* Element `row`, `column` of a column-major matrix. */
#define AT(matrix, row, column) (matrix)[4 * (column) + (row)]

#define MATRIX LIST(16, 16, NUMBER(-LARGE, LARGE)), OR(LIST(4, 4, NUMBERS(4, -LARGE, LARGE)))

enum { AXES_GLTF, AXES_OPENCV };
enum { DEPTH_REVERSED, DEPTH_OPENGL, DEPTH_ZERO_TO_ONE };
static const char *const axes_names[] = {"gltf", "opencv", NULL};
static const char *const depth_names[] = {"reversed", "opengl", "zero_to_one", NULL};

const Rule pose_members[] = {
    {"eye", "where the camera is, with \"target\"", LIST(3, 3, COORDINATE)},
    {"target", "what it looks at", LIST(3, 3, COORDINATE)},
    {"up", "a direction that points up in the image; default +Y", NUMBERS(3, -LARGE, LARGE)},
    {"position", "where the camera is, with \"rotation\"", LIST(3, 3, COORDINATE)},
    {"rotation", "a quaternion: x, y, z, w", NUMBERS(4, -LARGE, LARGE)},
    {"world_from_camera", "its pose: 16 numbers by columns, or 4 rows of 4", MATRIX},
    {"camera_from_world", "the inverse of its pose: 16 numbers by columns, or 4 rows of 4", MATRIX},
    {"axes", "of a rotation or a pose: gltf looks down -Z with +Y up, opencv down +Z with +Y down", CHOICE(axes_names)},
    {0},
};

static const Rule intrinsics_members[] = {
    {"fx", "the focal length across, in pixels", NUMBER(1e-3, 1e9), REQUIRED},
    {"fy", "the focal length down, in pixels; default fx", NUMBER(1e-3, 1e9)},
    {"cx", "the principal point, in pixels from the image's left edge; default the middle", NUMBER(-1e9, 1e9)},
    {"cy", "the principal point, in pixels from the image's top edge; default the middle", NUMBER(-1e9, 1e9)},
    {0},
};

const Rule lens_members[] = {
    {"name", "what the camera is called", TEXT},
    {"fov", "the vertical field of view, in degrees; default 60", NUMBER(0.01, 179)},
    {"orthographic", "metres from the image's bottom edge to its top, with no perspective", NUMBER(SMALL, LARGE)},
    {"intrinsics", "a pinhole camera; needs \"size\"", OBJECT(intrinsics_members)},
    {"clip_from_view", "a projection: 16 numbers by columns, or 4 rows of 4", MATRIX},
    {"clip_depth", "that projection's depth from near to far: 1 to 0, -1 to 1, or 0 to 1", CHOICE(depth_names)},
    {"near", "the near plane, in metres; default 0.1, or 0 if orthographic", NUMBER(-LARGE, LARGE)},
    {"far", "the far plane, in metres; default none, or 10 km if orthographic", NUMBER(SMALL, LARGE)},
    {"size", "the image's width and height, in pixels", LIST(2, 2, WHOLE(1, TUSS_VIEW_SIZE_LIMIT))},
    {0},
};

static void matrix_of(const json_t *object, const char *key, double matrix[16]) {
    const json_t *rows = json_object_get(object, key);
    numbers_of(object, key, 16, matrix);
    for (size_t i = 0; i < 16 && json_array_size(rows) == 4; i++)
        AT(matrix, i / 4, i % 4) = json_real_value(json_array_get(json_array_get(rows, i / 4), i % 4));
}

static double length_of(const double vector[3]) {
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

/* A scale that is the same along all axes changes no picture. */
static bool is_rigid(const tuss_transform *transform) {
    double scale = transform->scale[0];
    double stray = 0;
    for (int i = 0; i < 3; i++)
        stray += fabs(transform->scale[i] - scale) + fabsf(transform->shear[i]);
    return scale > SMALL && stray <= RIGID_TOLERANCE * scale;
}

static tuss_result read_pose_matrix(const JsonFile *file, json_t *object, const char *key, Pose *pose) {
    double given[16];
    double inverse[16];
    matrix_of(object, key, given);
    if (fabs(AT(given, 3, 0)) + fabs(AT(given, 3, 1)) + fabs(AT(given, 3, 2)) + fabs(AT(given, 3, 3) - 1) > 1e-6)
        return REFUSE(file, MEMBER_OF(object, key),
                      "does not end in the row 0, 0, 0, 1; 16 numbers go by columns, and 4 lists of 4 by rows");
    if (matrix_invert(given, inverse) < SMALL)
        return REFUSE(file, MEMBER_OF(object, key), "mirrors or flattens; \"axes\" says which way a camera looks");
    tuss_transform transform = tuss_transform_from_matrix(strcmp(key, "camera_from_world") == 0 ? inverse : given);
    if (!is_rigid(&transform))
        return REFUSE(file, MEMBER_OF(object, key), "stretches or shears, and may only turn and move");
    if (!is_in_world(transform.position))
        return REFUSE(file, MEMBER_OF(object, key), "is past the limit of %.0f m from the origin", TUSS_WORLD_LIMIT);
    memcpy(pose->position, transform.position, sizeof pose->position);
    for (int i = 0; i < 4; i++)
        pose->rotation[i] = transform.rotation[i];
    return TUSS_OK;
}

/* The camera's right, up and back, at no particular length. */
static Matrix aim(const Pose *pose) {
    Matrix axes = {0};
    for (int i = 0; i < 3; i++)
        axes.columns[2][i] = pose->position[i] - pose->target[i];
    vector_cross(pose->up, axes.columns[2], axes.columns[0]);
    vector_cross(axes.columns[2], axes.columns[0], axes.columns[1]);
    return axes;
}

static tuss_result read_aim(const JsonFile *file, json_t *object, Pose *pose) {
    pose->is_aimed = true;
    numbers_of(object, "eye", 3, pose->position);
    numbers_of(object, "target", 3, pose->target);
    numbers_of(object, "up", 3, pose->up);
    Matrix axes = aim(pose);
    double distance = length_of(axes.columns[2]);
    if (distance == 0)
        return REFUSE(file, MEMBER_OF(object, "target"), "is the same point as the eye");
    if (has(object, "up") && length_of(axes.columns[0]) <= 1e-6 * distance * length_of(pose->up))
        return REFUSE(file, MEMBER_OF(object, "up"), "is zero, or lies along the line of sight");
    return TUSS_OK;
}

tuss_result camera_pose_read(const JsonFile *file, json_t *object, Pose *pose) {
    static const char *const forms[] = {"eye", "position", "world_from_camera", "camera_from_world", NULL};
    static const char *const needs[][2] = {
        {"eye", "target"}, {"target", "eye"}, {"up", "eye"}, {"rotation", "position"}};
    const char *form;
    TRY(take_one_of(file, object, forms, &form));
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        TRY(check_needs(file, object, needs[i][0], needs[i][1]));
    if (!form)
        return REFUSE(file, PLACE_OF(object), "lacks a pose: \"eye\" and \"target\", \"position\", or a matrix");
    *pose = (Pose){.rotation = {0, 0, 0, 1}};
    if (form == forms[0])
        return read_aim(file, object, pose);
    numbers_of(object, "position", 3, pose->position);
    numbers_of(object, "rotation", 4, pose->rotation);
    if (form != forms[1])
        TRY(read_pose_matrix(file, object, form, pose));

    const double *q = pose->rotation;
    double length = hypot(length_of(q), q[3]);
    if (length == 0)
        return REFUSE(file, MEMBER_OF(object, "rotation"), "is all zero; no rotation is 0, 0, 0, 1");
    const double turned[][4] = {
        [AXES_GLTF] = {q[0], q[1], q[2], q[3]}, [AXES_OPENCV] = {q[3], q[2], -q[1], -q[0]}}; /* half a turn about its
                                                                                                own X */
    for (int i = 0; i < 4; i++)
        pose->rotation[i] = turned[choice_of(object, "axes", axes_names)][i] / length;
    return TUSS_OK;
}

void camera_pose_apply(const Pose *pose, tuss_camera *camera) {
    memcpy(camera->position, pose->position, sizeof camera->position);
    for (int i = 0; i < 4; i++)
        camera->rotation[i] = (float)pose->rotation[i];
    if (!pose->is_aimed)
        return;
    tuss_camera_look_at(camera, pose->position, pose->target);
    Matrix axes = aim(pose);
    if (length_of(axes.columns[0]) == 0)
        return;
    for (int axis = 0; axis < 3; axis++) {
        double length = length_of(axes.columns[axis]);
        for (int i = 0; i < 3; i++)
            axes.columns[axis][i] /= length;
    }
    memcpy(camera->rotation, matrix_to_transform(&axes).rotation, sizeof camera->rotation);
}

static void read_intrinsics(const json_t *intrinsics, tuss_named_camera *named) {
    tuss_camera *camera = &named->camera;
    double width = named->width;
    double height = named->height;
    double across = number_of(intrinsics, "fx", 0);
    double near = camera->near_plane;
    double slope = camera->far_plane > 0 ? near / (camera->far_plane - near) : 0;
    camera->projection = TUSS_PROJECTION_MATRIX;
    float *clip = camera->clip_from_view;
    AT(clip, 0, 0) = (float)(2 * across / width);
    AT(clip, 1, 1) = (float)(2 * number_of(intrinsics, "fy", across) / height);
    AT(clip, 0, 2) = (float)(1 - 2 * number_of(intrinsics, "cx", width / 2) / width);
    AT(clip, 1, 2) = (float)(2 * number_of(intrinsics, "cy", height / 2) / height - 1);
    AT(clip, 2, 2) = (float)slope;
    AT(clip, 2, 3) = (float)(near + near * slope);
    AT(clip, 3, 2) = -1;
}

static tuss_result read_projection(const JsonFile *file, json_t *object, tuss_camera *camera) {
    Place place = MEMBER_OF(object, "clip_from_view");
    if (has(object, "near") || has(object, "far"))
        return REFUSE(file, place, "has its own planes, so \"near\" and \"far\" cannot be given with it");
    double clip[16];
    double inverse[16];
    matrix_of(object, place.key, clip);
    unsigned depth = choice_of(object, "clip_depth", depth_names);
    for (int column = 0; column < 4 && depth != DEPTH_REVERSED; column++)
        AT(clip, 2, column) = (AT(clip, 3, column) - AT(clip, 2, column)) / (depth == DEPTH_OPENGL ? 2 : 1);
    if (matrix_invert(clip, inverse) == 0)
        return REFUSE(file, place, "has no inverse");
    if (AT(clip, 2, 2) * AT(clip, 3, 3) < AT(clip, 2, 3) * AT(clip, 3, 2))
        return REFUSE(file, place, "has a depth that is not \"%s\"; set \"clip_depth\", for example to \"%s\"",
                      depth_names[depth], depth_names[depth == DEPTH_REVERSED ? DEPTH_OPENGL : DEPTH_REVERSED]);
    *camera = (tuss_camera){.projection = TUSS_PROJECTION_MATRIX};
    for (int i = 0; i < 16; i++)
        camera->clip_from_view[i] = (float)clip[i];
    return TUSS_OK;
}

tuss_result camera_lens_read(const JsonFile *file, json_t *object, tuss_named_camera *camera) {
    static const char *const forms[] = {"fov", "orthographic", "intrinsics", "clip_from_view", NULL};
    const char *form;
    TRY(take_one_of(file, object, forms, &form));
    TRY(check_needs(file, object, "intrinsics", "size"));
    TRY(check_needs(file, object, "clip_depth", "clip_from_view"));
    double size[2] = {0};
    numbers_of(object, "size", 2, size);
    bool is_flat = has(object, "orthographic");
    tuss_camera lens = {.projection = is_flat ? TUSS_PROJECTION_ORTHOGRAPHIC : TUSS_PROJECTION_PERSPECTIVE,
                        .vertical_fov = (float)(number_of(object, "fov", 60) * RADIANS_A_DEGREE),
                        .height = (float)number_of(object, "orthographic", 0),
                        .near_plane = (float)number_of(object, "near", is_flat ? 0 : DEFAULT_NEAR_PLANE),
                        .far_plane = (float)number_of(object, "far", 0)};
    if (!is_flat && lens.near_plane < SMALL)
        return REFUSE(file, MEMBER_OF(object, "near"), "is %g, but must be above 0 in perspective", lens.near_plane);
    if (lens.far_plane != 0 && lens.far_plane <= lens.near_plane)
        return REFUSE(file, MEMBER_OF(object, "far"), "is %g, but must be past the near plane, which is at %g",
                      lens.far_plane, lens.near_plane);
    *camera = (tuss_named_camera){.name = text_of(object, "name", ""),
                                  .camera = lens,
                                  .width = (uint32_t)size[0],
                                  .height = (uint32_t)size[1],
                                  .has_near = has(object, "near"),
                                  .has_far = has(object, "far"),
                                  .has_intrinsics = has(object, "intrinsics")};
    if (camera->has_intrinsics)
        read_intrinsics(json_object_get(object, "intrinsics"), camera);
    return has(object, "clip_from_view") ? read_projection(file, object, &camera->camera) : TUSS_OK;
}

tuss_result cameras_check_names(const JsonFile *file, json_t *list) {
    json_t *seen = json_object();
    tuss_result result = TUSS_OK;
    for (size_t i = 0; i < json_array_size(list) && result == TUSS_OK; i++) {
        json_t *camera = json_array_get(list, i);
        const char *name = text_of(camera, "name", "");
        if (*name && has(seen, name))
            result = REFUSE(file, MEMBER_OF(camera, "name"), "is \"%.100s\", as is an earlier camera's", name);
        else if (json_object_set(seen, name, json_null()) != 0)
            result = FAIL(file->host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory", file->path);
    }
    json_decref(seen);
    return result;
}
