/* Draws the depths that a bake looks at. */
#include "probes/probes.h"

#include "base/transform.h"

#include <string.h>

enum { IMAGE_SIDE = 4096 };

/* How far toward the sky what hides it is found, in metres. */
#define HORIZON_REACH 16000.0f

/* In texels. Planes are fitted to the surfaces, so these must be near the true ones. */
#define LOD_ERROR 0.5f

void oven_open(Oven *oven, tuss_probes *probes) {
    const GpuLimits *limits = &probes->renderer->device->limits;
    *oven = (Oven){probes, probes->renderer, MIN(IMAGE_SIDE, limits->texture_side)};
    if (probes->renderer->desc.path == TUSS_PATH_CLUSTERS)
        oven->image_side = (uint32_t)MIN(oven->image_side, sqrt((double)limits->binding_bytes / sizeof(float)));
    canvas_create(oven->renderer, &oven->canvas, true);
    oven->renderer->cameras.count = 0;
}

void oven_close(Oven *oven) {
    tuss_device *device = oven->renderer->device;
    canvas_destroy(oven->renderer, &oven->canvas);
    for (size_t i = 0; i < MAX_MAPS; i++)
        tuss_view_destroy(oven->views[i]);
    GpuBuffer **buffers[] = {&oven->points, &oven->maps, &oven->sums, &oven->readback};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(device, buffers[i]);
    ARRAY_FREE(&device->host, oven->vectors);
}

static float4 axis(const double column[3], double sign, float w) {
    return make4((float)(sign * column[0]), (float)(sign * column[1]), (float)(sign * column[2]), w);
}

tuss_result oven_aim(Oven *oven, size_t view, Glance glance, SkyMap *map) {
    const tuss_probes *probes = oven->probes;
    tuss_view_desc desc = {
        .width = glance.width,
        .height = glance.height,
        .culling = TUSS_CULLING_FRUSTUM,
        .lod_error = LOD_ERROR,
        .layer_mask = probes->desc.layer_mask,
        .no_history = true,
        .casters_only = !glance.shows_all,
    };
    tuss_camera *camera = &desc.camera;
    const float3 axes[] = {glance.across, cross3(glance.toward, glance.across), glance.toward};
    const double world_from_view[16] = {axes[0].x, axes[0].y, axes[0].z, 0, axes[1].x, axes[1].y, axes[1].z, 0,
                                        axes[2].x, axes[2].y, axes[2].z, 0, 0,         0,         0,         1};
    tuss_transform turn = tuss_transform_from_matrix(world_from_view);
    memcpy(camera->rotation, turn.rotation, sizeof turn.rotation);
    camera->position[0] = probes->origin[0] + glance.center.x;
    camera->position[1] = probes->origin[1] + glance.center.y;
    camera->position[2] = probes->origin[2] + glance.center.z;
    camera->projection = TUSS_PROJECTION_ORTHOGRAPHIC;
    camera->height = glance.texel * (float)glance.height;
    camera->far_plane = glance.behind;
    camera->near_plane = -glance.behind - MIN(HORIZON_REACH, 0x1p17f * glance.texel);

    double basis[3][3];
    basis_from_rotation(camera->rotation, basis);
    *map = (SkyMap){axis(basis[0], 1, (float)glance.width / 2), axis(basis[1], -1, (float)glance.height / 2),
                    axis(basis[2], 1, -glance.behind), camera->far_plane - camera->near_plane};
    tuss_view **own = &oven->views[view];
    TRY(*own ? tuss_view_set(*own, &desc) : tuss_view_create(oven->renderer->scene, &desc, own));
    (*own)->skips_foliage = true;
    return TUSS_OK;
}

tuss_result oven_draw(Oven *oven) {
    TRY(renderer_begin_frame(oven->renderer));
    TRY(canvas_begin(oven->renderer, &oven->canvas, false));
    canvas_draw(oven->renderer, &oven->canvas);
    return TUSS_OK;
}

tuss_result oven_read_depths(Oven *oven, const float **depths) {
    tuss_device *device = oven->renderer->device;
    const Canvas *canvas = &oven->canvas;
    uint64_t size = (uint64_t)canvas->width * canvas->height * sizeof(float);
    TRY(gpu_buffer_reserve(device, &oven->readback, GPU_ACCOUNT_READBACK, size, 0, 0));
    if (canvas->depth.buffer)
        gpu_buffer_copy(device, canvas->depth.buffer, (GpuRange){0, size}, oven->readback, 0);
    else
        gpu_texture_copy(device, canvas->depth.texture, (GpuRect){0, 0, canvas->width, canvas->height}, oven->readback);
    TRY(tuss_device_wait(device));
    *depths = gpu_buffer_view(device, oven->readback);
    return gpu_take_failure(device);
}
