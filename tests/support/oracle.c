#include "support/oracle.h"

void add_pieces(Oracle *oracle, tuss_model model, const Shape *shapes, size_t count, bool is_two_sided,
                tuss_transform transform) {
    uint32_t id = 1 + oracle->piece_count;
    add(model, transform, id);
    for (size_t i = 0; i < count; i++)
        oracle->pieces[oracle->piece_count++] = (Piece){shapes[i], transform, id, is_two_sided};
}

void build_scene(Oracle *oracle) {
    RTCDevice device = rtcNewDevice("threads=1");
    oracle->scene = rtcNewScene(device);
    rtcSetSceneFlags(oracle->scene, RTC_SCENE_FLAG_ROBUST);
    for (uint32_t index = 0; index < oracle->piece_count; index++) {
        const Piece *piece = &oracle->pieces[index];
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        float(*points)[3] = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                    sizeof *points, piece->shape.vertex_count);
        for (size_t i = 0; i < piece->shape.vertex_count; i++)
            store_floats(minus(transform_point(&piece->transform, VECTOR_OF(piece->shape.positions[i])),
                               VECTOR_OF(oracle->view.camera.position)),
                         points[i]);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, piece->shape.indices, 0,
                                   3 * sizeof(uint32_t), piece->shape.index_count / 3);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(oracle->scene, geometry, index);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(oracle->scene);
    assert_int_equal(rtcGetDeviceError(device), RTC_ERROR_NONE);
    rtcReleaseDevice(device);
}

static bool is_mirrored(const tuss_transform *transform) {
    return transform->scale[0] * transform->scale[1] * transform->scale[2] < 0;
}

/* A normal stays perpendicular to what two of its tangents become. */
static Vector transform_normal(const tuss_transform *transform, Vector normal) {
    Vector first = cross(normal, vector(0.31, 0.47, 0.83));
    Vector turned = cross(transform_direction(transform, first), transform_direction(transform, cross(normal, first)));
    return times(unit(turned), is_mirrored(transform) ? -1 : 1);
}

static Vector shading_normal(const Piece *piece, const struct RTCHit *hit, Vector face) {
    const double weights[3] = {1 - hit->u - hit->v, hit->u, hit->v};
    Vector sum = piece->shape.normals ? vector(0, 0, 0) : face;
    for (uint32_t i = 0; piece->shape.normals && i < 3; i++) {
        Vector normal = VECTOR_OF(piece->shape.normals[piece->shape.indices[3 * hit->primID + i]]);
        sum = plus(sum, times(transform_normal(&piece->transform, normal), weights[i]));
    }
    return sum;
}

/* The ray's parameter is the depth. */
Hit cast(const Oracle *oracle, double column, double row) {
    double across = column / oracle->view.width;
    double down = row / oracle->view.height;
    Vector start = rotate(oracle->view.camera.rotation, window_point(oracle->window, across, down, 0));
    Vector step = minus(rotate(oracle->view.camera.rotation, window_point(oracle->window, across, down, 1)), start);
    for (float near = (float)oracle->window.near;;) {
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        struct RTCRayHit query = {
            .ray = {(float)start.x, (float)start.y, (float)start.z, near, (float)step.x, (float)step.y, (float)step.z,
                    .tfar = (float)oracle->window.far, .mask = UINT32_MAX},
            .hit.geomID = RTC_INVALID_GEOMETRY_ID,
        };
        rtcIntersect1(oracle->scene, &context, &query);
        if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
            return (Hit){0};
        const Piece *piece = &oracle->pieces[query.hit.geomID];
        Vector face =
            times(vector(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z), is_mirrored(&piece->transform) ? -1 : 1);
        bool is_front = dot(face, step) < 0;
        if (is_front || piece->is_two_sided)
            return (Hit){piece->id, query.ray.tfar, times(shading_normal(piece, &query.hit, face), is_front ? 1 : -1),
                         plus(start, times(step, query.ray.tfar))};
        near = query.ray.tfar * (1 + 1e-6f);
    }
}

bool is_blocked(const Oracle *oracle, Vector point, Vector direction) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRay ray = {(float)point.x,     (float)point.y,     (float)point.z,     0,
                         (float)direction.x, (float)direction.y, (float)direction.z, .tfar = INFINITY,
                         .mask = UINT32_MAX};
    rtcOccluded1(oracle->scene, &context, &ray);
    return ray.tfar < 0;
}
