/* Culls shadow casters by what receives their shadows.
 *
 * The cameras' depths are drawn first. Each tile of the cascades then gets a floor: a depth just beyond the farthest
 * point that will be looked up in it, or the nearest depth if none will. Its texels start there instead of at the far
 * plane. That changes no comparison that shading makes, and to the depth pyramid it hides every caster that shades
 * nothing in view. */
#include "render/clusters/clusters.h"

extern const GpuShader shader_mark_receivers, shader_lay_floor;

enum { MARK_SIDE = 8, BLENDED_GROUPS = 1024 };

static uint64_t depth_bytes(const Canvas *shadows) {
    return (uint64_t)shadows->width * shadows->height * sizeof(float);
}

uint64_t receivers_bytes(const Canvas *shadows) {
    return DIVIDE_UP((uint64_t)shadows->width, FLOOR_TILE) * DIVIDE_UP(shadows->height, FLOOR_TILE) * sizeof(uint32_t);
}

static void mark_blended(tuss_renderer *renderer, GpuDispatch dispatch) {
    const Culler *culler = &renderer->canvas.culler;
    ClusterParameters parameters = workspace_of(renderer, &renderer->canvas)->parameters;
    dispatch.arguments.parameters = &parameters;
    dispatch.arguments.variant = VARIANT_BLENDED;
    dispatch.groups[0] = BLENDED_GROUPS;
    dispatch.groups[1] = dispatch.groups[2] = 1;
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        parameters.first_visible = (uint32_t)slice->first_visible;
        dispatch.arguments.bindings[BINDING_CULL_WORK] = (GpuBinding){GPU_READ, slice->work};
        gpu_dispatch(renderer->device, &dispatch);
    }
}

tuss_result receivers_lay_floor(tuss_renderer *renderer, Canvas *shadows) {
    tuss_device *device = renderer->device;
    const Canvas *cameras = &renderer->canvas;
    TRY(light_upload(renderer));
    gpu_buffer_clear(device, shadows->depth.buffer, (GpuRange){depth_bytes(shadows), receivers_bytes(shadows)});

    const GpuBinding addressed[] = {{GPU_WRITE, shadows->depth.buffer},
                                    {GPU_READ, cameras->depth.buffer},
                                    {GPU_READ, cameras->culler.visibles},
                                    {GPU_READ, workspace_of(renderer, cameras)->lists},
                                    {GPU_READ, renderer->arenas[ARENA_VERTICES].buffer}};
    GpuRect area = culler_largest_view(&cameras->culler);
    GpuDispatch dispatch = {
        &shader_mark_receivers,
        clusters_arguments(renderer, cameras),
        {DIVIDE_UP(area.width, MARK_SIDE), DIVIDE_UP(area.height, MARK_SIDE), (uint32_t)cameras->views.count},
        .addressed = addressed,
        .addressed_count = COUNT_OF(addressed)};
    GpuBinding *bindings = dispatch.arguments.bindings;
    bindings[BINDING_LIGHT] = gpu_table_binding(&renderer->light.table);
    bindings[BINDING_CATALOG] = gpu_table_binding(&renderer->scene->catalog.models);
    bindings[BINDING_CULL_WORK] = bindings[BINDING_CATALOG]; /* it is not read */
    dispatch.arguments.variant = ((const Clusters *)renderer->half)->variant & VARIANT_SHIFTS;
    gpu_dispatch(device, &dispatch);
    if (blend_has_work(&renderer->blend))
        mark_blended(renderer, dispatch);

    dispatch.shader = &shader_lay_floor;
    dispatch.arguments.variant = 0;
    dispatch.groups[0] = DIVIDE_UP(shadows->width, FLOOR_TILE);
    dispatch.groups[1] = DIVIDE_UP(shadows->height, FLOOR_TILE);
    dispatch.groups[2] = 1;
    gpu_dispatch(device, &dispatch);
    return TUSS_OK;
}
