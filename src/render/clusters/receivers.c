/* Culls shadow casters by what receives their shadows.
 *
 * The cameras' depths are drawn first. Each tile of the cascades then gets a floor: a depth just beyond the farthest
 * point that will be looked up in it, or the nearest depth if none will. Its texels start there instead of at the far
 * plane. That changes no comparison that shading makes, and to the depth pyramid it hides every caster that shades
 * nothing in view. */
#include "render/clusters/clusters.h"

extern const GpuShader shader_mark_receivers, shader_lay_floor;

enum { MARK_SIDE = 8 };

static tuss_result clear_floors(tuss_renderer *renderer, const Canvas *shadows) {
    Clusters *clusters = (Clusters *)renderer->half;
    uint32_t columns = DIVIDE_UP(shadows->width, FLOOR_TILE);
    uint64_t size = (uint64_t)columns * DIVIDE_UP(shadows->height, FLOOR_TILE) * sizeof(uint32_t);
    TRY(gpu_buffer_reserve(renderer->device, &clusters->floors, GPU_ACCOUNT_IMAGES, size, 0, 0));
    gpu_buffer_clear(renderer->device, clusters->floors, (GpuRange){0, size});
    for (Workspace *work = clusters->workspaces; work < clusters->workspaces + COUNT_OF(clusters->workspaces); work++) {
        gpu_split_address(clusters->floors, &work->parameters.floors_low, &work->parameters.floors_high);
        work->parameters.floor_columns = columns;
    }
    return TUSS_OK;
}

static void mark_receivers(tuss_renderer *renderer) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    const Canvas *cameras = &renderer->canvas;
    const GpuBinding addressed[] = {{GPU_WRITE, clusters->floors},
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
    bindings[BINDING_CULL_WORK] = bindings[BINDING_CATALOG] = bindings[BINDING_LIGHT]; /* pixels read neither */
    dispatch.arguments.variant = clusters->variant & VARIANT_SHIFTS;
    gpu_dispatch(renderer->device, &dispatch);
    dispatch.arguments.variant = VARIANT_BLENDED;
    if (blend_has_work(&renderer->blend))
        clusters_visit_visibles(renderer, dispatch);
}

tuss_result receivers_lay_floor(tuss_renderer *renderer, Canvas *shadows) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    Workspace *work = workspace_of(renderer, shadows);
    TRY(light_upload(renderer));
    TRY(clear_floors(renderer, shadows));
    TRY(ARRAY_RESERVE(&renderer->device->host, work->addressed, work->addressed.count + 1 + MESH_DRAW_USES));
    work->addressed.data[work->addressed.count++] = (GpuBinding){GPU_READ, clusters->floors};
    mark_receivers(renderer);
    clusters_dispatch(renderer->device, work,
                      &(GpuDispatch){&shader_lay_floor,
                                     clusters_arguments(renderer, shadows),
                                     {work->parameters.floor_columns, DIVIDE_UP(shadows->height, FLOOR_TILE)}});
    return TUSS_OK;
}
