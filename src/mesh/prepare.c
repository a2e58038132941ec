#include "mesh/block.h"

#include "shared/packing.h"

#include <meshoptimizer.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_LEVELS = 64, ATTRIBUTES = 7 };

typedef struct Levels {
    ARRAY(uint32_t) indices;
    size_t starts[MAX_LEVELS + 1];
    float errors[MAX_LEVELS];
    size_t count;
    ARRAY(float) attributes;
    ARRAY(uint32_t) remap;
    ARRAY(uint8_t) locks;
} Levels;

static tuss_result simplify(const tuss_host *host, const Model *model, const Surface *surface, Levels *levels) {
    size_t vertex_count = surface->vertices.count;
    size_t count = surface->indices.count;
    const SurfaceVertex *vertices = surface->vertices.data;
    TRY(ARRAY_RESERVE(host, levels->attributes, vertex_count * ATTRIBUTES + 1));
    TRY(ARRAY_RESERVE(host, levels->remap, vertex_count + 1));
    TRY(ARRAY_RESERVE(host, levels->locks, vertex_count + 1));
    TRY(ARRAY_RESERVE(host, levels->indices, count + 1));
    for (size_t i = 0; i < vertex_count; i++) {
        float3 normal = unpack_direction(vertices[i].vertex.normal);
        memcpy(levels->attributes.data + i * ATTRIBUTES, &normal, sizeof normal);
        memcpy(levels->attributes.data + i * ATTRIBUTES + 3, &vertices[i].uvs, sizeof(float4));
        levels->remap.data[vertices[i].point] = (uint32_t)i;
    }
    for (size_t i = 0; i < vertex_count; i++) {
        const SurfaceVertex *other = &vertices[levels->remap.data[vertices[i].point]];
        bool is_seam = other->part != vertices[i].part || !equal3(xyz(other->uvs), xyz(vertices[i].uvs));
        levels->locks.data[i] = is_seam ? meshopt_SimplifyVertex_Protect : 0;
    }
    for (size_t i = 0; i < count; i++)
        levels->indices.data[i] = surface->indices.data[i];
    levels->starts[levels->count = 1] = count;
    const float weights[ATTRIBUTES] = {1, 1, 1, 1, 1, 1, 1};
    while (count > 12 && levels->count < MAX_LEVELS) {
        size_t end = levels->starts[levels->count];
        TRY(ARRAY_RESERVE(host, levels->indices, end + count));
        uint32_t *next = levels->indices.data + end;
        float error;
        size_t left = meshopt_simplifyWithAttributes(
            next, next - count, count, &vertices->vertex.x, vertex_count, sizeof *vertices, levels->attributes.data,
            ATTRIBUTES * sizeof(float), weights, ATTRIBUTES, levels->locks.data, count / 5 * 3, 1e30f,
            meshopt_SimplifyPermissive | meshopt_SimplifyErrorAbsolute, &error);
        if (left == 0 || left > count - count / 10)
            break;
        float before = levels->errors[levels->count - 1];
        levels->errors[levels->count] = MAX(hypotf(before, error), before * 1.01f + 1e-6f * model->space.sphere.w);
        levels->starts[++levels->count] = end + left;
        count = left;
    }
    return TUSS_OK;
}

/* Counts the output while `block` is NULL. */
static void write_levels(const Model *model, const Surface *surface, Levels *levels, size_t counts[], Block *block) {
    for (uint32_t part = 0; part < model->part_count; part++) {
        int array = model->parts[part].is_rich ? BLOCK_RICH_VERTICES : BLOCK_LEAN_VERTICES;
        size_t first_vertex = counts[array];
        for (size_t i = 0; i < surface->vertices.count; i++) {
            const SurfaceVertex *vertex = &surface->vertices.data[i];
            if (vertex->part != part)
                continue;
            levels->remap.data[i] = (uint32_t)(counts[array] - first_vertex);
            if (block && array == BLOCK_RICH_VERTICES)
                ((RichVertex *)block_array(block, array))[counts[array]] =
                    (RichVertex){vertex->vertex, {vertex->uvs, vertex->tangent, vertex->color, 0, 0}};
            else if (block)
                ((Vertex *)block_array(block, array))[counts[array]] = vertex->vertex;
            counts[array]++;
        }
        if (block)
            ((MeshPart *)block_array(block, BLOCK_PARTS))[part] =
                (MeshPart){model->parts[part].is_rich, (uint32_t)counts[BLOCK_CHAIN_LEVELS], (uint32_t)levels->count};
        uint32_t *indices = block ? block_array(block, BLOCK_INDICES) : NULL;
        for (size_t level = 0; level < levels->count; level++, counts[BLOCK_CHAIN_LEVELS]++) {
            size_t first = counts[BLOCK_INDICES];
            for (size_t i = levels->starts[level]; i < levels->starts[level + 1]; i += 3) {
                const uint32_t *triangle = levels->indices.data + i;
                const SurfaceVertex *vertices = surface->vertices.data;
                if (vertices[triangle[0]].part != part || vertices[triangle[1]].part != part ||
                    vertices[triangle[2]].part != part)
                    continue;
                for (size_t k = 0; block && k < 3; k++)
                    indices[counts[BLOCK_INDICES] + k] = levels->remap.data[triangle[k]];
                counts[BLOCK_INDICES] += 3;
            }
            if (!block)
                continue;
            size_t count = counts[BLOCK_INDICES] - first;
            meshopt_optimizeVertexCache(indices + first, indices + first, count, counts[array] - first_vertex);
            ((MeshLevel *)block_array(block, BLOCK_CHAIN_LEVELS))[counts[BLOCK_CHAIN_LEVELS]] =
                (MeshLevel){levels->errors[level], (uint32_t)first, (uint32_t)count, (uint32_t)first_vertex};
        }
    }
}

static tuss_result build(const tuss_host *host, const MeshSource *source, Model *model, Surface *surface,
                         Levels *levels, PreparedMesh *prepared) {
    TRY(source_weld(host, source, false, model, surface));
    TRY(simplify(host, model, surface, levels));
    size_t counts[BLOCK_ARRAYS] = {0};
    write_levels(model, surface, levels, counts, NULL);
    Block *block;
    TRY(block_create(host, model, counts, &block));
    write_levels(model, surface, levels, (size_t[BLOCK_ARRAYS]){0}, block);
    *prepared = block_view(block);
    return TUSS_OK;
}

typedef struct Preparation {
    const tuss_host *host;
    const MeshSource *sources;
    PreparedMesh *prepared;
    size_t count;
    atomic_size_t done;
    _Atomic tuss_result result;
} Preparation;

static void prepare_model(void *context, size_t index) {
    Preparation *all = context;
    Model model = {0};
    Surface surface = {0};
    Levels levels = {0};
    tuss_result result = build(all->host, &all->sources[index], &model, &surface, &levels, &all->prepared[index]);
    if (result != TUSS_OK)
        all->result = result;
    model_free(all->host, &model);
    surface_free(all->host, &surface);
    ARRAY_FREE(all->host, levels.indices);
    ARRAY_FREE(all->host, levels.attributes);
    ARRAY_FREE(all->host, levels.remap);
    ARRAY_FREE(all->host, levels.locks);
    host_progress(all->host, "Preparing meshes", all->done++, all->count);
}

tuss_result mesh_prepare(const tuss_host *host, const tuss_cache *cache, tuss_path path, const MeshSource *sources,
                         size_t count, PreparedMesh *prepared) {
    (void)cache;
    if (path != TUSS_PATH_LISTS)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "meshes cannot be prepared for path %d", (int)path);
    for (size_t index = 0; index < count; index++) {
        size_t triangle_count;
        prepared[index] = (PreparedMesh){0};
        TRY(source_check_counts(host, &sources[index], index, &triangle_count));
        TRY(source_check_values(host, &sources[index], index));
    }
    Preparation all = {.host = host, .sources = sources, .prepared = prepared, .count = count};
    host_run_jobs(host, prepare_model, &all, count);
    host_progress(host, "Preparing meshes", count, count);
    for (size_t index = 0; all.result != TUSS_OK && index < count; index++)
        mesh_free(host, &prepared[index]);
    return all.result;
}

void mesh_free(const tuss_host *host, PreparedMesh *prepared) {
    host_free(host, prepared->memory);
    *prepared = (PreparedMesh){0};
}
