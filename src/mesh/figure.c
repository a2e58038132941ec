#include "mesh/figure.h"

#include "mesh/scratch.h"
#include "mesh/source.h"
#include "shared/packing.h"

FigureVertex figure_unpack(Vertex vertex, VertexExtra extra) {
    return (FigureVertex){vertex_position(&vertex), unpack_direction(vertex.normal), unpack_tangent(extra.tangent),
                          extra.uvs, unpack_color(extra.color)};
}

static tuss_result deal_out(Scratch *scratch, const Surface *surface, Figure *figure) {
    uint32_t *numbers; /* of the vertices, within their parts */
    TRY(SCRATCH_NEW(scratch, numbers, surface->vertices.count));
    for (size_t i = 0; i < surface->vertices.count; i++) {
        const SurfaceVertex *given = &surface->vertices.data[i];
        FigureVertex vertex = figure_unpack(given->vertex, (VertexExtra){given->uvs, given->tangent, given->color});
        vertex.point = given->point;
        numbers[i] = (uint32_t)figure->parts[given->part].vertices.count;
        TRY(ARRAY_PUSH(scratch->host, figure->parts[given->part].vertices, vertex));
    }
    for (size_t i = 0; i < surface->indices.count; i++)
        TRY(ARRAY_PUSH(scratch->host, figure->parts[surface_part(surface, i / 3)].indices,
                       numbers[surface->indices.data[i]]));
    return TUSS_OK;
}

tuss_result figure_read(const tuss_host *host, const MeshSource *source, size_t model, const Swatch *swatches,
                        Figure *figure) {
    size_t triangle_count;
    *figure = (Figure){.swatches = swatches, .part_count = source->part_count};
    TRY(source_check_counts(host, source, model, &triangle_count));
    TRY(source_check_values(host, source, model));

    Scratch scratch = {.host = host};
    Model welded = {0};
    Surface surface = {0};
    tuss_result result = source_weld(host, source, false, &welded, &surface);
    if (result == TUSS_OK)
        result = deal_out(&scratch, &surface, figure);
    scratch_free(&scratch);
    surface_free(host, &surface);
    model_free(host, &welded);
    return result;
}

void figure_free(const tuss_host *host, Figure *figure) {
    for (size_t i = 0; i < figure->part_count; i++) {
        ARRAY_FREE(host, figure->parts[i].vertices);
        ARRAY_FREE(host, figure->parts[i].indices);
    }
}

size_t figure_triangle_count(const Figure *figure) {
    size_t count = 0;
    for (size_t i = 0; i < figure->part_count; i++)
        count += figure->parts[i].indices.count / 3;
    return count;
}

void figure_bound(const Figure *figure, float3 *low, float3 *high) {
    for (const FigurePart *part = figure->parts; part < figure->parts + figure->part_count; part++)
        for (size_t i = 0; i < part->vertices.count; i++) {
            *low = smaller3(*low, part->vertices.data[i].position);
            *high = larger3(*high, part->vertices.data[i].position);
        }
}

size_t figure_describe(const Figure *figure, tuss_mesh_desc *meshes) {
    size_t count = 0;
    for (size_t i = 0; i < figure->part_count; i++) {
        const FigurePart *part = &figure->parts[i];
        const FigureVertex *first = part->vertices.data;
        if (part->indices.count > 0)
            meshes[count++] = (tuss_mesh_desc){
                .vertex_count = part->vertices.count,
                .positions = {&first->position.x, sizeof *first},
                .normals = {&first->normal.x, sizeof *first},
                .tangents = {&first->tangent.x, sizeof *first},
                .uvs = {{&first->uvs.x, sizeof *first}, {&first->uvs.z, sizeof *first}},
                .colors = {&first->color.x, sizeof *first},
                .indices = part->indices.data,
                .index_count = part->indices.count,
                .material = figure->swatches[i].material,
            };
    }
    return count;
}
