/* All of the file's nodes as a forest, with their transforms at rest, and the walk of the chosen scene. */
#include "io/gltf/field.h"

#include <stdlib.h>
#include <string.h>

static const NodeDetails NO_DETAILS = {
    .camera = NONE, .skin = NONE, .light = NONE, .copy_accessors = {NONE, NONE, NONE}, .copy_count_accessor = NONE};

Matrix node_local_matrix(const Node *node) {
    return node->matrix ? *node->matrix : matrix_from_trs(&node->trs);
}

Matrix node_world_in_pose(const tuss_gltf *gltf, const Node *node, const Trs *trs, const Matrix *parent) {
    Matrix local = node->matrix ? *node->matrix : matrix_from_trs(trs);
    return node->parent == NONE ? local : matrix_multiply(parent ? parent : &gltf->nodes[node->parent].world, &local);
}

static void read_copies(const Field *source, NodeDetails *details) {
    Field extension = field_extension(source, "EXT_mesh_gpu_instancing");
    Field attributes = field_object(&extension, "attributes");
    if (json_object_size(attributes.json) == 0)
        return;
    for (int part = 0; part < TRS_PART_COUNT; part++)
        details->copy_accessors[part] = field_index(&attributes, copy_attribute_name(part), "accessors");
    details->copy_count_accessor =
        field_index(&attributes, json_object_iter_key(json_object_iter(attributes.json)), "accessors");
}

/* An array of indices of nodes. */
static const uint32_t *read_node_list(const Field *list, uint32_t *count) {
    size_t size = json_array_size(list->json);
    uint32_t *nodes = size ? reader_allocate(list->reader, size, sizeof *nodes) : NULL;
    for (; nodes && *count < size; ++*count)
        nodes[*count] = field_index_at(list, *count, "nodes");
    return nodes;
}

/* The coverages are only hints. One that is missing, or no less than the one before it, is half of that. */
static void read_lods(const Field *source, NodeDetails *details) {
    const double first_coverage = 0.25;
    Field extension = field_extension(source, "MSFT_lod");
    Field ids = field_array(&extension, "ids");
    details->lod_nodes = read_node_list(&ids, &details->lod_count);
    if (details->lod_count >= TUSS_MODEL_LEVEL_LIMIT)
        field_fail(&ids, TUSS_ERROR_LIMIT, "is past the limit of %d levels", TUSS_MODEL_LEVEL_LIMIT - 1);
    uint32_t count = details->lod_count;
    double *coverages = count ? reader_allocate(source->reader, count + 1, sizeof *coverages) : NULL;
    const json_t *hints = json_object_get(json_object_get(source->json, "extras"), "MSFT_screencoverage");
    for (uint32_t i = 0; coverages && i <= count; i++) {
        coverages[i] = json_number_value(json_array_get(hints, i));
        if (coverages[i] <= 0 || (i > 0 && coverages[i] >= coverages[i - 1]))
            coverages[i] = i == count ? 0 : i == 0 ? first_coverage : coverages[i - 1] / 2;
    }
    details->coverages = coverages;
}

static const NodeDetails *read_details(const Field *source) {
    NodeDetails details = NO_DETAILS;
    details.camera = field_index(source, "camera", "cameras");
    details.skin = field_index(source, "skin", "skins");
    details.light = light_read_index(source);
    details.weights = field_number_list(source, "weights", &details.weight_count);
    read_copies(source, &details);
    read_lods(source, &details);
    if (details.camera == NONE && details.skin == NONE && details.light == NONE && !details.weights &&
        details.copy_count_accessor == NONE && details.lod_count == 0)
        return &NO_DETAILS;
    NodeDetails *kept = reader_allocate(source->reader, 1, sizeof *kept);
    return kept ? memcpy(kept, &details, sizeof details) : &NO_DETAILS;
}

static void read_node(const Field *source, Node *node) {
    Reader *reader = source->reader;
    *node = (Node){.trs = TRS_IDENTITY, .parent = NONE, .mover = NONE, .mesh = field_index(source, "mesh", "meshes")};
    node->details = read_details(source);
    field_numbers(source, "translation", 3, node->trs.translation);
    field_numbers(source, "rotation", 4, node->trs.rotation);
    field_numbers(source, "scale", 3, node->trs.scale);
    double elements[16];
    Matrix *matrix = field_numbers(source, "matrix", 16, elements) ? reader_allocate(reader, 1, sizeof *matrix) : NULL;
    if (matrix)
        *matrix = matrix_from_elements(elements);
    node->matrix = matrix;

    Field list = field_array(source, "children");
    node->children = read_node_list(&list, &node->child_count);
}

/* Climbs from `start` until it meets `sought`, a root, or more steps than there are nodes. */
static uint32_t climb(const Reader *reader, uint32_t start, uint32_t sought) {
    for (size_t step = 0; step < reader->node_count && start != sought && start != NONE; step++)
        start = reader->gltf->nodes[start].parent;
    return start;
}

static tuss_result fail_cycle(Reader *reader, uint32_t node) {
    return READER_FAIL(reader, TUSS_ERROR_FORMAT, "nodes[%u] is in a cycle: it is its own descendant", node);
}

static tuss_result link_parents(Reader *reader) {
    Node *nodes = reader->gltf->nodes;
    uint32_t shared = NONE;
    uint32_t second_parent = NONE;
    for (uint32_t parent = 0; parent < reader->node_count; parent++) {
        for (uint32_t i = 0; i < nodes[parent].child_count; i++) {
            uint32_t child = nodes[parent].children[i];
            if (nodes[child].parent == NONE) {
                nodes[child].parent = parent;
            } else if (shared == NONE) {
                shared = child;
                second_parent = parent;
            }
        }
    }
    if (shared == NONE)
        return TUSS_OK;
    uint32_t first_parent = nodes[shared].parent;
    if (climb(reader, first_parent, shared) == shared || climb(reader, second_parent, shared) == shared)
        return fail_cycle(reader, shared);
    return READER_FAIL(reader, TUSS_ERROR_FORMAT, "nodes[%u] has two parents, nodes[%u] and nodes[%u]", shared,
                       first_parent, second_parent);
}

size_t nodes_list_tree(const Node *nodes, uint32_t root, uint32_t *order, size_t room) {
    size_t count = 0;
    size_t top = room;
    order[--top] = root;
    while (top < room) {
        uint32_t index = order[top++];
        order[count++] = index;
        for (uint32_t i = nodes[index].child_count; i-- > 0;)
            order[--top] = nodes[index].children[i];
    }
    return count;
}

/* Lists every node in the reader's `order`, each tree in one piece, and gives each its world transform. */
static tuss_result compose(Reader *reader) {
    Node *nodes = reader->gltf->nodes;
    size_t listed = 0;
    for (uint32_t i = 0; i < reader->node_count; i++)
        if (nodes[i].parent == NONE)
            listed += nodes_list_tree(nodes, i, reader->order + listed, reader->node_count - listed);
    for (size_t i = 0; i < listed; i++) {
        Node *node = &nodes[reader->order[i]];
        node->world = node_world_in_pose(reader->gltf, node, &node->trs, NULL);
        node->is_rooted = true;
        if (node->parent != NONE)
            node->group = nodes[node->parent].name ? nodes[node->parent].name : nodes[node->parent].group;
    }
    for (uint32_t i = 0; i < reader->node_count; i++)
        if (!nodes[i].is_rooted)
            return fail_cycle(reader, climb(reader, i, NONE));
    return TUSS_OK;
}

/* A file may have millions of names, so those of a slice share one allocation. */
static void read_names(Reader *reader, const json_t *sources, Node *nodes) {
    size_t size = 0;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        size_t length = json_string_length(json_object_get(json_array_get(sources, i), "name"));
        size += length + (length > 0);
    }
    char *text = size ? reader_allocate(reader, size, 1) : NULL;
    for (size_t i = 0; text && i < json_array_size(sources); i++) {
        const json_t *name = json_object_get(json_array_get(sources, i), "name");
        if (json_string_length(name) == 0)
            continue;
        nodes[i].name = memcpy(text, json_string_value(name), json_string_length(name) + 1);
        text += json_string_length(name) + 1;
    }
}

static void read_slice_job(void *context, size_t index) {
    Reader *reader = context;
    const NodeSlice *slice = &reader->node_slices.data[index];
    json_t *nodes = reader_status(reader) == TUSS_OK ? json_read_slice(reader, slice) : NULL;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        Field source = field_item_from(reader, "nodes", slice->first + i, json_array_get(nodes, i));
        read_node(&source, &reader->gltf->nodes[slice->first + i]);
    }
    if (nodes)
        read_names(reader, nodes, reader->gltf->nodes + slice->first);
    json_decref(nodes);
}

tuss_result nodes_read(Reader *reader) {
    reader->gltf->nodes = reader_allocate(reader, field_item_count(reader, "nodes"), sizeof(Node));
    reader->order = reader_allocate(reader, reader->node_count, sizeof *reader->order);
    host_run_jobs(&reader->gltf->host, read_slice_job, reader, reader->node_slices.count);
    TRY(json_check_slices(reader));
    TRY(link_parents(reader));
    TRY(compose(reader));
    return lod_link(reader);
}

/* A name goes before a number. NONE is for a file with no scene. */
static tuss_result choose_scene(Reader *reader, const char *choice, uint32_t *scene) {
    uint32_t count = reader->gltf->info.scenes = (uint32_t)field_item_count(reader, "scenes");
    if (!choice) {
        Field root = field_root(reader);
        *scene = count ? field_index(&root, "scene", "scenes") : NONE;
        if (count && *scene == NONE)
            *scene = 0;
        return reader_status(reader);
    }
    for (*scene = 0; *scene < count; ++*scene) {
        const char *name = json_string_value(json_object_get(field_item(reader, "scenes", *scene).json, "name"));
        if (name && strcmp(name, choice) == 0)
            return reader_status(reader);
    }
    bool is_number = *choice && !choice[strspn(choice, "0123456789")];
    unsigned long number = is_number ? strtoul(choice, NULL, 10) : count;
    if (number >= count)
        return READER_FAIL(reader, TUSS_ERROR_ARGUMENT,
                           "no scene has the name or the index \"%s\"; the file has %u, counted from 0", choice, count);
    *scene = (uint32_t)number;
    return reader_status(reader);
}

static void list_root(Reader *reader, uint32_t root) {
    tuss_gltf *gltf = reader->gltf;
    uint32_t listed = gltf->info.nodes;
    gltf->nodes[root].is_walked = true;
    gltf->info.nodes +=
        (uint32_t)nodes_list_tree(gltf->nodes, root, reader->order + listed, reader->node_count - listed);
}

static tuss_result list_scene(Reader *reader, const char *choice) {
    const Node *nodes = reader->gltf->nodes;
    uint32_t index;
    TRY(choose_scene(reader, choice, &index));
    for (uint32_t i = 0; index == NONE && i < reader->node_count; i++)
        if (nodes[i].parent == NONE)
            list_root(reader, i);

    Field scene = field_item(reader, "scenes", index);
    Field roots = field_array(&scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots.json); i++) {
        uint32_t root = field_index_at(&roots, i, "nodes");
        TRY(reader_status(reader));
        if (nodes[root].parent != NONE)
            return FIELD_FAIL(&roots, TUSS_ERROR_FORMAT, "lists nodes[%u], which is no root but a child of nodes[%u]",
                              root, nodes[root].parent);
        if (nodes[root].is_walked)
            return FIELD_FAIL(&roots, TUSS_ERROR_FORMAT, "lists nodes[%u] twice", root);
        list_root(reader, root);
    }
    return reader_status(reader);
}

/* Some writers list the stand-ins in the scene too. Only a scene that has no node with levels shows them as they are.
 */
static void leave_out_stand_ins(Reader *reader) {
    Node *nodes = reader->gltf->nodes;
    uint32_t count = reader->gltf->info.nodes;
    for (uint32_t i = 0; i < count; i++)
        reader->has_lods |= nodes[reader->order[i]].details->lod_count > 0 && !nodes[reader->order[i]].is_stand_in;
    if (!reader->has_lods)
        return;
    reader->gltf->info.nodes = 0;
    for (uint32_t i = 0; i < count; i++) {
        Node *node = &nodes[reader->order[i]];
        node->is_left_out = node->is_stand_in || (node->parent != NONE && nodes[node->parent].is_left_out);
        if (!node->is_left_out)
            reader->order[reader->gltf->info.nodes++] = reader->order[i];
    }
}

/* So that their tracks are read. The joints are checked later, if a mesh uses them. */
static tuss_result mark_joints(Reader *reader) {
    Node *nodes = reader->gltf->nodes;
    bool *is_marked = reader_allocate_zeroed(reader, field_item_count(reader, "skins"), sizeof *is_marked);
    TRY(reader_status(reader));
    for (size_t i = 0; i < reader->gltf->info.nodes; i++) {
        uint32_t skin = nodes[reader->order[i]].details->skin;
        if (skin == NONE || is_marked[skin])
            continue;
        is_marked[skin] = true;
        const json_t *joints = json_object_get(field_item(reader, "skins", skin).json, "joints");
        for (size_t k = 0; k < json_array_size(joints); k++) {
            double joint = json_number_value(json_array_get(joints, k));
            if (joint >= 0 && joint < (double)reader->node_count)
                nodes[(size_t)joint].leads_to_mesh = true;
        }
    }
    return reader_status(reader);
}

tuss_result scene_walk(Reader *reader, const char *choice) {
    tuss_gltf *gltf = reader->gltf;
    TRY(list_scene(reader, choice));
    leave_out_stand_ins(reader);
    TRY(mark_joints(reader));
    for (size_t i = gltf->info.nodes; i-- > 0;) {
        Node *node = &gltf->nodes[reader->order[i]];
        node->leads_to_mesh |= node->mesh != NONE || node->details->lod_count > 0;
        if (node->parent != NONE)
            gltf->nodes[node->parent].leads_to_mesh |= node->leads_to_mesh;
    }
    for (size_t i = 0; i < gltf->info.nodes; i++)
        if (gltf->nodes[reader->order[i]].details->camera != NONE)
            TRY(ARRAY_PUSH(&reader->quiet, gltf->cameras, (Camera){.node = reader->order[i]}));
    return TUSS_OK;
}
