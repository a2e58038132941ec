/* The one mesh that every patch is. It goes block by block: each is a cluster whose bounds the heights keep, and on
 * draw lists a run of triangles that share their vertices. */
#include "terrain/terrain.h"

enum {
    BLOCK_SIDE = HEIGHT_BLOCK + 1, /* vertices */
    BLOCK_VERTICES = BLOCK_SIDE * BLOCK_SIDE,
    BLOCK_TRIANGLES = 2 * HEIGHT_BLOCK * HEIGHT_BLOCK,
    BLOCK_WORDS = ROUND_UP(3 * BLOCK_VERTICES + BLOCK_TRIANGLES, 2),
};

/* The start of the mesh's memory, which its arrays follow. */
typedef struct GridHead {
    MeshPart part;
    MeshLevel level;
    ClusterLevel cluster_level;
} GridHead;

/* A corner of one of a block's triangles, among vertices that are `pitch` to a row. Seen from above, it is
 * counter-clockwise. */
static uint32_t corner_of(uint32_t triangle, uint32_t corner, uint32_t pitch) {
    const uint32_t steps[2][3] = {{0, pitch + 1, 1}, {0, pitch, pitch + 1}};
    uint32_t cell = triangle / 2;
    return cell / HEIGHT_BLOCK * pitch + cell % HEIGHT_BLOCK + steps[triangle % 2][corner];
}

static float4 sphere_around(uint32_t x, uint32_t z, uint32_t cells) {
    float half = (float)cells / 2;
    return make4((float)x + half, 0, (float)z + half, 1.5f * half);
}

static void fill_chain(uint32_t cells, GridHead *head, MeshChain *chain) {
    uint32_t pitch = cells + 1;
    size_t size = head->part.is_rich ? sizeof(RichVertex) : sizeof(Vertex);
    char *vertices = (char *)(head + 1);
    uint32_t *indices = (uint32_t *)(vertices + size * pitch * pitch);
    for (uint32_t z = 0; z < pitch; z++)
        for (uint32_t x = 0; x < pitch; x++)
            *(Vertex *)(vertices + size * (z * pitch + x)) = (Vertex){(float)x, 0, (float)z};
    *chain = (MeshChain){&head->level, (Vertex *)vertices, (RichVertex *)vertices, indices, .level_count = 1};
    *(head->part.is_rich ? &chain->rich_vertex_count : &chain->lean_vertex_count) = (size_t)pitch * pitch;
    for (uint32_t z = 0; z < cells; z += HEIGHT_BLOCK)
        for (uint32_t x = 0; x < cells; x += HEIGHT_BLOCK)
            for (uint32_t i = 0; i < 3 * BLOCK_TRIANGLES; i++)
                indices[chain->index_count++] = z * pitch + x + corner_of(i / 3, i % 3, pitch);
    head->level.index_count = (uint32_t)chain->index_count;
    head->part.level_count = 1;
}

static void fill_cluster_words(uint32_t x, uint32_t z, uint32_t *words) {
    for (uint32_t i = 0; i < BLOCK_VERTICES; i++) {
        *words++ = x + i % BLOCK_SIDE;
        *words++ = (z + i / BLOCK_SIDE) << (2 * CLUSTER_POSITION_BITS - 32);
    }
    for (uint32_t i = 0; i < 3 * BLOCK_TRIANGLES; i++)
        words[i / 3] |= corner_of(i / 3, i % 3, BLOCK_SIDE) << 8 * (i % 3);
}

static void fill_hierarchy(uint32_t cells, GridHead *head, MeshHierarchy *hierarchy) {
    uint32_t side = cells / HEIGHT_BLOCK;
    uint32_t count = side * side;
    uint32_t node_count = DIVIDE_UP(count, NODE_CLUSTERS);
    float4 whole = head->part.sphere;
    ClusterNode *nodes = (ClusterNode *)(head + 1);
    Cluster *clusters = (Cluster *)(nodes + node_count);
    uint32_t *words = (uint32_t *)(clusters + count);
    head->cluster_level = (ClusterLevel){0, count, 0, NO_PARENT_ERROR};
    for (uint32_t i = 0; i < node_count; i++)
        nodes[i] = (ClusterNode){whole, whole, 0, NO_PARENT_ERROR};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % side * HEIGHT_BLOCK;
        uint32_t z = i / side * HEIGHT_BLOCK;
        float4 bounds = sphere_around(x, z, HEIGHT_BLOCK);
        clusters[i] = (Cluster){bounds,
                                bounds,
                                bounds,
                                make4(0, 1, 0, 1),
                                .parent_error = NO_PARENT_ERROR,
                                .first_word = i * BLOCK_WORDS,
                                .counts = BLOCK_VERTICES | BLOCK_TRIANGLES << 8};
        fill_cluster_words(x, z, words + clusters[i].first_word);
    }
    *hierarchy = (MeshHierarchy){.grid = make4(0, 0, 0, 1),
                                 .lod_sphere = whole,
                                 .levels = &head->cluster_level,
                                 .nodes = nodes,
                                 .clusters = clusters,
                                 .words = words,
                                 .level_count = 1,
                                 .node_count = node_count,
                                 .cluster_count = count,
                                 .word_count = (size_t)count * BLOCK_WORDS};
}

tuss_result grid_prepare(const tuss_host *host, tuss_path path, uint32_t cells, bool has_maps, PreparedMesh *mesh) {
    /* A block takes less than this on either path. */
    size_t block_size = BLOCK_VERTICES * sizeof(RichVertex) + 3 * BLOCK_TRIANGLES * sizeof(uint32_t);
    size_t side = cells / HEIGHT_BLOCK;
    GridHead *head = host_allocate_zeroed(host, sizeof *head + side * side * block_size, 1);
    if (!head)
        return TUSS_ERROR_HOST_MEMORY;
    float4 sphere = sphere_around(0, 0, cells);
    /* Only draw lists need rich vertices to reach textures. */
    head->part = (MeshPart){sphere, has_maps && path == TUSS_PATH_LISTS};
    *mesh = (PreparedMesh){head, {sphere, sphere, sphere}, &head->part, 1};
    if (path == TUSS_PATH_LISTS)
        fill_chain(cells, head, &mesh->chain);
    else
        fill_hierarchy(cells, head, &mesh->hierarchy);
    return TUSS_OK;
}
