/* MSFT_lod: finds the meshes that make up each level of a node, and lists the scene's placements. A stand-in replaces
 * the node with all that is below it, so a level is a tree, and all levels become one rigid model. */
#include "io/gltf/reader.h"

#include <math.h>

/* Many nodes may share their stand-ins, so the work is not bounded by the size of the file. */
enum { VISIT_LIMIT = 1 << 24 };

/* A node's children and then its stand-ins, or NONE past them. */
static uint32_t successor(const Node *node, uint32_t index) {
    if (index < node->child_count)
        return node->children[index];
    index -= node->child_count;
    return index < node->details->lod_count ? node->details->lod_nodes[index] : NONE;
}

/* `waiting` is 0 for the nodes that no cycle leads to. Going back along the others ends in a cycle. */
static tuss_result fail_cycle(Reader *reader, const uint32_t *waiting) {
    uint32_t *sources = reader->order;
    uint32_t at = 0;
    for (uint32_t i = 0; i < reader->node_count; i++)
        for (uint32_t k = 0, next; waiting[i] > 0 && (next = successor(&reader->gltf->nodes[i], k)) != NONE; k++) {
            sources[next] = i;
            at = i;
        }
    for (size_t step = 0; step < reader->node_count; step++)
        at = sources[at];
    return READER_FAIL(reader, TUSS_ERROR_FORMAT,
                       "nodes[%u] is in a cycle: through MSFT_lod, it is a part of its own levels", at);
}

/* Kahn's topological sort. */
tuss_result lod_link(Reader *reader) {
    Node *nodes = reader->gltf->nodes;
    bool has_any = false;
    for (uint32_t i = 0; i < reader->node_count; i++)
        for (uint32_t k = 0; k < nodes[i].details->lod_count; k++)
            has_any = nodes[nodes[i].details->lod_nodes[k]].is_stand_in = true;
    if (!has_any)
        return TUSS_OK;
    uint32_t *waiting = reader_allocate_zeroed(reader, reader->node_count, sizeof *waiting);
    TRY(reader_status(reader));
    for (uint32_t i = 0; i < reader->node_count; i++)
        for (uint32_t k = 0, next; (next = successor(&nodes[i], k)) != NONE; k++)
            waiting[next]++;
    size_t sorted = 0;
    for (uint32_t i = 0; i < reader->node_count; i++)
        if (waiting[i] == 0)
            reader->order[sorted++] = i;
    for (size_t i = 0; i < sorted; i++)
        for (uint32_t k = 0, next; (next = successor(&nodes[reader->order[i]], k)) != NONE; k++)
            if (--waiting[next] == 0)
                reader->order[sorted++] = next;
    return sorted == reader->node_count ? TUSS_OK : fail_cycle(reader, waiting);
}

/* The first three have room for every node. */
typedef struct Planner {
    Reader *reader;
    uint32_t *order;
    Matrix *root_from_nodes;
    bool *is_joined; /* it is in the model of a node with levels */
    size_t visits;
    bool is_rigid; /* so far, the levels of the node at hand can be one model */
} Planner;

static bool has_copies(const Node *node) {
    return node->details->copy_count_accessor != NONE;
}

/* A stand-in's transform takes the place of the node's. Writers leave it out to mean the same place. */
static Matrix root_from_stand_in(const Node *nodes, uint32_t root, uint32_t stand_in) {
    Matrix local = node_local_matrix(&nodes[stand_in]);
    if (nodes[stand_in].parent == root || matrix_equal(&local, &MATRIX_IDENTITY))
        return local;
    Matrix replaced = node_local_matrix(&nodes[root]);
    return matrix_between(&replaced, &local);
}

/* `top` is the root of its level's tree. */
static bool can_join(const Node *root, const Node *top, const Node *node, const LodMember *member) {
    if (member->level == 0 && node != top &&
        (node->details->lod_count > 0 || (node->is_animated && node->leads_to_mesh)))
        return false;
    if (node->mesh == NONE)
        return true;
    if (!isfinite(matrix_determinant(&member->root_from_node)))
        return false;
    /* Copies are of a node's own mesh, never of its children. */
    if (!has_copies(root))
        return !has_copies(node);
    return node == top && (!has_copies(node) || matrix_equal(&member->root_from_node, &MATRIX_IDENTITY));
}

static tuss_result place_member(Reader *reader, uint32_t node, const LodMember *member) {
    LodMember *kept = reader_allocate(reader, 1, sizeof *kept);
    TRY(reader_status(reader));
    *kept = *member;
    return ARRAY_PUSH(&reader->quiet, reader->gltf->placements, (Placement){.node = node, .member = kept});
}

static tuss_result place_level(Planner *planner, uint32_t root, uint32_t level) {
    Reader *reader = planner->reader;
    Node *nodes = reader->gltf->nodes;
    uint32_t top = level == 0 ? root : nodes[root].details->lod_nodes[level - 1];
    size_t count = nodes_list_tree(nodes, top, planner->order, reader->node_count);
    planner->visits += count;
    if (planner->visits > VISIT_LIMIT)
        return READER_FAIL(reader, TUSS_ERROR_LIMIT, "nodes[%u] takes the scene past the limit of %d nodes in levels",
                           root, VISIT_LIMIT);
    for (size_t i = 0; i < count && planner->is_rigid; i++) {
        uint32_t index = planner->order[i];
        Node *node = &nodes[index];
        node->is_left_out = index != top && (node->is_stand_in || nodes[node->parent].is_left_out);
        if (node->is_left_out)
            continue;
        LodMember member = {root, level, node_local_matrix(node)};
        if (index != top)
            member.root_from_node = matrix_multiply(&planner->root_from_nodes[node->parent], &member.root_from_node);
        else
            member.root_from_node = level == 0 ? MATRIX_IDENTITY : root_from_stand_in(nodes, root, top);
        planner->root_from_nodes[index] = member.root_from_node;
        planner->is_rigid = can_join(&nodes[root], &nodes[top], node, &member);
        if (node->mesh != NONE)
            TRY(place_member(reader, index, &member));
    }
    return TUSS_OK;
}

/* Places nothing if the levels cannot be one model. */
static tuss_result place_levels(Planner *planner, uint32_t root) {
    tuss_gltf *gltf = planner->reader->gltf;
    size_t before = gltf->placements.count;
    planner->is_rigid = true;
    for (uint32_t level = 0; planner->is_rigid && level <= gltf->nodes[root].details->lod_count; level++)
        TRY(place_level(planner, root, level));
    planner->is_joined[root] = planner->is_rigid;
    if (!planner->is_rigid) {
        gltf->placements.count = before;
        planner->reader->ignored_lods++;
    }
    return TUSS_OK;
}

tuss_result lod_plan(Reader *reader) {
    tuss_gltf *gltf = reader->gltf;
    size_t room = reader->has_lods ? reader->node_count : 0;
    Planner planner = {.reader = reader};
    planner.order = reader_allocate(reader, room, sizeof *planner.order);
    planner.root_from_nodes = reader_allocate(reader, room, sizeof *planner.root_from_nodes);
    planner.is_joined = reader_allocate_zeroed(reader, reader->node_count, sizeof *planner.is_joined);
    TRY(reader_status(reader));
    for (size_t i = 0; i < gltf->info.nodes; i++) {
        uint32_t index = reader->order[i];
        const Node *node = &gltf->nodes[index];
        planner.is_joined[index] = node->parent != NONE && planner.is_joined[node->parent];
        if (reader->has_lods && !planner.is_joined[index] && node->details->lod_count > 0)
            TRY(place_levels(&planner, index));
        if (!planner.is_joined[index] && node->mesh != NONE)
            TRY(ARRAY_PUSH(&reader->quiet, gltf->placements, (Placement){.node = index}));
    }
    return TUSS_OK;
}
