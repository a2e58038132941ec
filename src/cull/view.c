#include "cull/view.h"

#include "base/transform.h"

#include <float.h>
#include <inttypes.h>

enum { LEAST_CASCADE_SIZE = 64 };

#define PI 3.14159265358979323846
#define DEFAULT_ORTHOGRAPHIC_DEPTH 10000.0

/* Without clip control a depth passes through -1..1, where floats are 2^-24 apart. This allows for eight roundings. */
#define HALVED_DEPTH_ROUNDING 0x1p-21f

/* In pixels. A budget multiplies the error, so it cannot start from none. */
#define LEAST_BUDGETED_ERROR 0x1p-10f

/* A cut is a move of this many typical instances' radii, or a turn by this share of the view's height. */
#define CUT_RADII 8.0
#define CUT_TURN 0.3

/* Element `row`, `column` of a column-major matrix. */
#define AT(matrix, row, column) (matrix)[4 * (column) + (row)]

static tuss_result refuse(const tuss_host *host, const char *field, double value, const char *rule) {
    return FAIL(host, TUSS_ERROR_ARGUMENT, "%s is %g, but must be %s", field, value, rule);
}

static tuss_result check_shadows(const tuss_host *host, const tuss_shadows *shadows) {
    if (shadows->cascades > TUSS_CASCADE_LIMIT)
        return refuse(host, "shadows.cascades", shadows->cascades, "at most 4");
    if (shadows->size != 0 && (shadows->size < LEAST_CASCADE_SIZE || shadows->size > TUSS_VIEW_SIZE_LIMIT / 2))
        return refuse(host, "shadows.size", shadows->size, "0, or from 64 to 8192");
    if (shadows->distance != 0 && !(shadows->distance >= 1e-6f && shadows->distance <= TUSS_WORLD_LIMIT))
        return refuse(host, "shadows.distance", shadows->distance, "0, or from a micrometre to TUSS_WORLD_LIMIT");
    return TUSS_OK;
}

static tuss_result check_desc(const tuss_scene *scene, const tuss_view_desc *desc) {
    const tuss_host *host = &scene->device->host;
    const tuss_camera *camera = &desc->camera;
    uint32_t size_limit = MIN(TUSS_VIEW_SIZE_LIMIT, scene->device->limits.texture_side);
    if (MAX(desc->width, desc->height) > size_limit)
        return FAIL(host, TUSS_ERROR_LIMIT,
                    "a view of %" PRIu32 " x %" PRIu32 " is past the limit of %" PRIu32 " a side", desc->width,
                    desc->height, size_limit);
    if ((unsigned)desc->culling > TUSS_CULLING_NONE)
        return refuse(host, "culling", desc->culling, "a tuss_culling");
    if (!isfinite(desc->lod_error) || (desc->lod_error < 0 && desc->lod_error != TUSS_LOD_FULL_DETAIL))
        return refuse(host, "lod_error", desc->lod_error, "positive or TUSS_LOD_FULL_DETAIL");
    if (!(desc->frustum_margin >= 0 && desc->frustum_margin <= TUSS_WORLD_LIMIT))
        return refuse(host, "frustum_margin", desc->frustum_margin, "from 0 to TUSS_WORLD_LIMIT");
    if (!(desc->frustum_turn >= 0 && desc->frustum_turn <= (float)PI))
        return refuse(host, "frustum_turn", desc->frustum_turn, "from 0 to pi");
    if (!isfinite(desc->fade_seconds))
        return refuse(host, "fade_seconds", desc->fade_seconds, "finite");
    if ((unsigned)camera->projection > TUSS_PROJECTION_MATRIX)
        return refuse(host, "camera.projection", camera->projection, "a tuss_projection");
    for (int i = 0; i < 3; i++)
        if (!(fabs(camera->position[i]) <= TUSS_WORLD_LIMIT))
            return refuse(host, "camera.position", camera->position[i], "within TUSS_WORLD_LIMIT");
    for (int i = 0; i < 4; i++)
        if (!isfinite(camera->rotation[i]))
            return refuse(host, "camera.rotation", camera->rotation[i], "finite");
    return check_shadows(host, &desc->shadows);
}

static bool has_far_plane(const tuss_camera *camera) {
    return camera->far_plane != 0 && camera->far_plane != INFINITY;
}

static tuss_result project_perspective(const tuss_host *host, const tuss_camera *camera, double aspect,
                                       double clip[16]) {
    double fov = camera->vertical_fov != 0 ? camera->vertical_fov : PI / 3;
    double near = camera->near_plane != 0 ? camera->near_plane : 0.1;
    if (!(fov > 0 && fov < PI))
        return refuse(host, "camera.vertical_fov", fov, "between 0 and pi");
    if (!(near > 0 && near < INFINITY))
        return refuse(host, "camera.near_plane", near, "positive");
    if (has_far_plane(camera) && !(camera->far_plane > near))
        return refuse(host, "camera.far_plane", camera->far_plane, "past the near plane");
    AT(clip, 1, 1) = 1 / tan(fov / 2);
    AT(clip, 0, 0) = AT(clip, 1, 1) / aspect;
    AT(clip, 2, 2) = has_far_plane(camera) ? near / (camera->far_plane - near) : 0;
    AT(clip, 2, 3) = near + near * AT(clip, 2, 2);
    AT(clip, 3, 2) = -1;
    return TUSS_OK;
}

static tuss_result project_orthographic(const tuss_host *host, const tuss_camera *camera, double aspect,
                                        double clip[16]) {
    double height = camera->height != 0 ? camera->height : 2;
    double near = camera->near_plane;
    double far = has_far_plane(camera) ? camera->far_plane : near + DEFAULT_ORTHOGRAPHIC_DEPTH;
    if (!(height > 0 && height < INFINITY))
        return refuse(host, "camera.height", height, "positive");
    if (!isfinite(near))
        return refuse(host, "camera.near_plane", near, "finite");
    if (!(far > near))
        return refuse(host, "camera.far_plane", far, "past the near plane");
    AT(clip, 1, 1) = 2 / height;
    AT(clip, 0, 0) = AT(clip, 1, 1) / aspect;
    AT(clip, 2, 2) = 1 / (far - near);
    AT(clip, 2, 3) = far / (far - near);
    AT(clip, 3, 3) = 1;
    return TUSS_OK;
}

static tuss_result project(tuss_view *view) {
    const tuss_host *host = &view->scene->device->host;
    const tuss_camera *camera = &view->desc.camera;
    double aspect = (double)MAX(view->desc.width, 1) / MAX(view->desc.height, 1);
    double *clip = view->clip_from_view;
    for (int i = 0; i < 16; i++)
        clip[i] = camera->projection == TUSS_PROJECTION_MATRIX ? camera->clip_from_view[i] : 0;
    if (camera->projection == TUSS_PROJECTION_PERSPECTIVE)
        TRY(project_perspective(host, camera, aspect, clip));
    if (camera->projection == TUSS_PROJECTION_ORTHOGRAPHIC)
        TRY(project_orthographic(host, camera, aspect, clip));
    for (int column = 0; column < 4; column++)
        AT(clip, 1, column) *= -1;

    double determinant = matrix_invert(clip, view->view_from_clip);
    for (int i = 0; i < 16; i++)
        if (!(fabs(view->view_from_clip[i]) < FLT_MAX && fabs(clip[i]) < FLT_MAX))
            return refuse(host, "the determinant of the camera's projection", determinant, "finite and not 0");
    view->is_flipped = determinant > 0;
    return TUSS_OK;
}

tuss_result tuss_view_set(tuss_view *view, const tuss_view_desc *desc) {
    if (!view || !desc)
        return FAIL(view ? &view->scene->device->host : NULL, TUSS_ERROR_ARGUMENT, "the view's desc is NULL");
    TRY(check_desc(view->scene, desc));
    tuss_view changed = *view;
    changed.desc = *desc;
    TRY(project(&changed));
    *view = changed;
    return TUSS_OK;
}

tuss_result tuss_view_set_camera(tuss_view *view, const tuss_camera *camera) {
    if (!view || !camera)
        return FAIL(view ? &view->scene->device->host : NULL, TUSS_ERROR_ARGUMENT, "the view's camera is NULL");
    tuss_view_desc desc = view->desc;
    desc.camera = *camera;
    return tuss_view_set(view, &desc);
}

tuss_view_desc tuss_view_get(const tuss_view *view) {
    return view->desc;
}

tuss_view_matrices tuss_view_get_matrices(const tuss_view *view) {
    tuss_view_matrices matrices = {.world_from_view[15] = 1};
    double basis[3][3];
    basis_from_rotation(view->desc.camera.rotation, basis);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            AT(matrices.world_from_view, row, column) = basis[column][row];
        AT(matrices.world_from_view, row, 3) = view->desc.camera.position[row];
    }
    for (int i = 0; i < 16; i++)
        matrices.clip_from_view[i] = i % 4 == 1 ? -view->clip_from_view[i] : view->clip_from_view[i];
    return matrices;
}

tuss_result tuss_view_create(tuss_scene *scene, const tuss_view_desc *desc, tuss_view **view) {
    if (!scene || !view)
        return FAIL(scene ? &scene->device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_view_create: view is NULL");
    const tuss_host *host = &scene->device->host;
    tuss_view made = {.scene = scene, .is_fresh = true, .lod_stamp = 1, .last_time = NAN};
    TRY(tuss_view_set(&made, desc));
    tuss_view *self = host_allocate(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = made;
    *view = self;
    return TUSS_OK;
}

void tuss_view_destroy(tuss_view *view) {
    if (!view)
        return;
    if (view->companion)
        view->destroy_companion(view);
    if (view->history_slot)
        id_pool_release(&view->scene->history_slots, view->history_slot - 1);
    ranges_give(&view->scene->lod_memory.ranges, view->lod_words);
    host_free(&view->scene->device->host, view);
}

void tuss_view_reset_history(tuss_view *view) {
    view->is_fresh = true;
    view->history_epoch = 0;
    view->recalls_lod = false;
}

bool view_has_cut(const tuss_view *view) {
    const tuss_camera *camera = &view->desc.camera;
    double moved = 0;
    double swerved = 0; /* from where a steady flight would have led */
    double now[3][3];
    double before[3][3];
    double turned = 0;
    basis_from_rotation(camera->rotation, now);
    basis_from_rotation(view->last_camera.rotation, before);
    for (int i = 0; i < 3; i++) {
        double step = camera->position[i] - view->last_camera.position[i];
        moved += step * step;
        swerved += (step - view->last_step[i]) * (step - view->last_step[i]);
        turned += (now[2][i] - before[2][i]) * (now[2][i] - before[2][i]);
    }
    double spread = fabs(AT(view->clip_from_view, 3, 2) / AT(view->clip_from_view, 1, 1));
    double angle = spread > 0 ? 2 * atan(spread) : 1;
    return sqrt(MIN(moved, swerved)) > CUT_RADII * view->scene->typical_radius || sqrt(turned) > CUT_TURN * angle;
}

void view_advance(tuss_view *view, bool is_repeat, View *record) {
    double step[3];
    for (int i = 0; i < 3; i++) {
        step[i] = view->desc.camera.position[i] - view->last_camera.position[i];
        view->last_step[i] = is_repeat ? view->last_step[i] : step[i];
    }
    record->last_clip_from_world =
        projective_moved(view->last_clip_from_world, make3((float)step[0], (float)step[1], (float)step[2]));
    view->last_camera = view->desc.camera;
    view->last_clip_from_world = record->clip_from_world;
}

void view_jitter(View *record, const float pixels[2]) {
    float x = 2 * pixels[0] / (float)record->width;
    float y = 2 * pixels[1] / (float)record->height;
    Projective *clip = &record->clip_from_world;
    clip->x = add4(clip->x, scale4(clip->w, x));
    clip->y = add4(clip->y, scale4(clip->w, y));
    record->world_from_clip = projective_moved(record->world_from_clip, make3(-x, -y, 0));
}

static float4 rotate(double basis[3][3], double x, double y, double z, double w) {
    return make4((float)(basis[0][0] * x + basis[1][0] * y + basis[2][0] * z),
                 (float)(basis[0][1] * x + basis[1][1] * y + basis[2][1] * z),
                 (float)(basis[0][2] * x + basis[1][2] * y + basis[2][2] * z), (float)w);
}

static void fill_matrices(const tuss_view *view, View *record) {
    double basis[3][3];
    basis_from_rotation(view->desc.camera.rotation, basis);
    const double *clip = view->clip_from_view;
    Projective *matrix = &record->clip_from_world;
    float4 *rows[4] = {&matrix->x, &matrix->y, &matrix->z, &matrix->w};
    for (int row = 0; row < 4; row++)
        *rows[row] = rotate(basis, AT(clip, row, 0), AT(clip, row, 1), AT(clip, row, 2), AT(clip, row, 3));

    float4 columns[4];
    for (int column = 0; column < 4; column++) {
        const double *point = &AT(view->view_from_clip, 0, column);
        columns[column] = rotate(basis, point[0], point[1], point[2], point[3]);
    }
    record->world_from_clip = (Projective){make4(columns[0].x, columns[1].x, columns[2].x, columns[3].x),
                                           make4(columns[0].y, columns[1].y, columns[2].y, columns[3].y),
                                           make4(columns[0].z, columns[1].z, columns[2].z, columns[3].z),
                                           make4(columns[0].w, columns[1].w, columns[2].w, columns[3].w)};

    /* The viewpoint is what has no x, y or w in clip space. */
    const double *point = &AT(view->view_from_clip, 0, 2);
    double length = sqrt(point[0] * point[0] + point[1] * point[1] + point[2] * point[2]);
    bool is_near = fabs(point[3]) * TUSS_WORLD_LIMIT > length;
    double divisor = is_near ? point[3] : length;
    record->viewpoint = rotate(basis, point[0] / divisor, point[1] / divisor, point[2] / divisor, is_near);
}

static void fill_pixel_size(const tuss_view *view, View *record) {
    const double *clip = view->clip_from_view;
    double pixels = MAX(hypot(AT(clip, 0, 0), AT(clip, 0, 1)) * view->desc.width,
                        hypot(AT(clip, 1, 0), AT(clip, 1, 1)) * view->desc.height) /
                    2;
    double near = (AT(clip, 2, 3) - AT(clip, 3, 3)) / (AT(clip, 2, 2) - AT(clip, 3, 2));
    double near_w = AT(clip, 3, 3) - near * AT(clip, 3, 2);
    record->pixel_growth = (float)(fabs(AT(clip, 3, 2)) / pixels);
    record->pixel_base = (float)(AT(clip, 3, 3) / pixels);
    record->least_pixel = near_w > 0 && near_w < FLT_MAX ? (float)(near_w / pixels) : FLT_MIN;
    record->zoom = MAX(record->pixel_growth + fabsf(record->pixel_base), FLT_MIN);
    record->inverse_zoom = 1 / record->zoom;
}

static float plane_length(float4 plane) {
    return hypotf(hypotf(plane.x, plane.y), plane.z);
}

static void fill_margin(const tuss_view_desc *desc, View *record) {
    Projective clip = record->clip_from_world;
    if (desc->frustum_margin == 0 && desc->frustum_turn == 0)
        return;
    float4 lengths = make4(larger(plane_length(add4(clip.w, clip.x)), plane_length(sub4(clip.w, clip.x))),
                           larger(plane_length(add4(clip.w, clip.y)), plane_length(sub4(clip.w, clip.y))),
                           plane_length(sub4(clip.w, clip.z)), plane_length(clip.z));
    record->margin = scale4(lengths, desc->frustum_margin);
    record->margin_growth = scale4(lengths, desc->frustum_turn);
}

View view_make_record(const tuss_view *view) {
    const tuss_view_desc *desc = &view->desc;
    View record = {
        .flags = (desc->culling != TUSS_CULLING_NONE ? VIEW_FRUSTUM : 0) |
                 (desc->culling == TUSS_CULLING_FULL ? VIEW_OCCLUSION : 0) |
                 (desc->casters_only ? VIEW_CASTERS_ONLY : 0) | (view->is_flipped ? VIEW_FLIPPED : 0) |
                 (view->skips_foliage ? VIEW_SKIPS_FOLIAGE : 0),
        .lod_error =
            desc->lod_error == 0 ? 1 : MAX(desc->lod_error, desc->triangle_budget > 0 ? LEAST_BUDGETED_ERROR : 0),
        .depth_rounding = gpu_can(view->scene->device, TUSS_CAPABILITY_CLIP_CONTROL) ? 0 : HALVED_DEPTH_ROUNDING,
        .layer_mask = desc->layer_mask ? desc->layer_mask : UINT32_MAX,
        .triangle_budget = desc->triangle_budget,
        .width = desc->width,
        .height = desc->height,
    };
    int *grid[3] = {&record.grid_x, &record.grid_y, &record.grid_z};
    float *offset[3] = {&record.grid_offset.x, &record.grid_offset.y, &record.grid_offset.z};
    for (int i = 0; i < 3; i++) {
        *grid[i] = (int)round(desc->camera.position[i] / GRID_STEP);
        *offset[i] = (float)(desc->camera.position[i] - *grid[i] * (double)GRID_STEP);
    }
    fill_matrices(view, &record);
    fill_pixel_size(view, &record);
    fill_margin(desc, &record);
    return record;
}
