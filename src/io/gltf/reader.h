/* The state of one tuss_gltf_open, and its stages.
 *
 * The first failure is logged and kept, and later ones are silent. So a stage may read a run of fields, each of which
 * gives its default when it is wrong, and then ask reader_status once. */
#ifndef IO_GLTF_READER_H
#define IO_GLTF_READER_H

#include "io/assets.h"
#include "io/gltf/document.h"

#include <jansson.h>
#include <stdatomic.h>

#define GIBIBYTE (UINT64_C(1) << 30)

/* All that a file is decoded into: pixels, converted accessors, nodes. Data that is used in place does not count. */
#define DECODED_BYTE_LIMIT (16 * GIBIBYTE)

/* What tuss_model_create takes. Refused here, the message can name the place. */
#define POSITION_LIMIT 1e15

/* Every model that is kept has a primitive, so this holds the scene's limit on models too. */
enum { PRIMITIVE_LIMIT = 1 << 22 };

typedef struct Accessor Accessor;
typedef struct BufferView BufferView;
typedef struct Image Image;
typedef struct Texture Texture;

/* A run of the top-level array of nodes, without brackets. With no text, it is the array that is in the root. */
typedef struct NodeSlice {
    Bytes text;
    size_t first, count;
} NodeSlice;

typedef struct Reader {
    tuss_gltf *gltf;
    tuss_host quiet; /* the host without its log, for allocations: a failure is reported once, with the file's name */
    _Atomic tuss_result status;
    _Atomic uint64_t decoded_bytes;
    uint64_t zero_filled_bytes;
    uint64_t draco_bytes; /* the least that the streams so far will be decoded into */

    Assets assets;
    Bytes text, binary_chunk;
    json_t *root;
    ARRAY(NodeSlice) node_slices;
    atomic_bool has_bad_slice;
    size_t node_count;
    uint32_t *order; /* room to list every node; from scene_walk on, the `info.nodes` of the walk */
    bool has_lods;   /* a node of the walk has MSFT_lod */

    /* One for each of the file's, filled in on first use. */
    Bytes *buffers;
    BufferView *views;
    Accessor *accessors;
    Image *images;
    uint32_t *material_numbers; /* 1 + an index into the document's materials, or 0; the last is the default's */

    Texture *textures; /* one for each of the document's */
    size_t skipped_primitives, skipped_lights, dropped_maps, mended_attributes, ignored_lods;
} Reader;

/* These may be called from jobs. */

static inline tuss_result reader_status(const Reader *reader) {
    return reader->status;
}

/* Both put the file's name in front. */
void reader_fail(Reader *reader, tuss_result result, const char *format, ...) PRINTF_LIKE(3);
void reader_log(const Reader *reader, tuss_log_level level, const char *format, ...) PRINTF_LIKE(3);

/* The memory lives as long as the document. NULL comes with a failure. */
void *reader_allocate(Reader *reader, size_t count, size_t size);
void *reader_allocate_zeroed(Reader *reader, size_t count, size_t size);
const char *reader_copy_text(Reader *reader, const char *text);
void blocks_free(tuss_gltf *gltf);

#define READER_FAIL(reader, result, ...) (reader_fail(reader, result, __VA_ARGS__), (result))

/* Hands the contents to the document, or frees them. */
tuss_result reader_keep(Reader *reader, Contents contents);

/* The stages, in their order. */
tuss_result container_read(Reader *reader);
tuss_result buffers_begin(Reader *reader);
tuss_result accessors_begin(Reader *reader);
tuss_result textures_begin(Reader *reader);
tuss_result materials_begin(Reader *reader);
tuss_result nodes_read(Reader *reader);
tuss_result scene_walk(Reader *reader, const char *choice);
tuss_result cameras_read(Reader *reader);
tuss_result lights_read(Reader *reader);
tuss_result animation_read(Reader *reader);
tuss_result lod_plan(Reader *reader);
tuss_result models_read(Reader *reader);
tuss_result instances_read(Reader *reader);
tuss_result movers_list(Reader *reader);
tuss_result textures_decode(Reader *reader);

/* Lists a tree depth first. `order` has room for every node that is not yet listed, and its far end is the stack. */
size_t nodes_list_tree(const Node *nodes, uint32_t root, uint32_t *order, size_t room);

/* Marks the stand-ins, and refuses a cycle that runs through one. */
tuss_result lod_link(Reader *reader);

/* Makes one placement of the members of each node with levels. Every placement has triangles. */
tuss_result lod_join(Reader *reader);

/* Gives the mesh vertices of its own, moved by `matrix`, and adds them to `box`. */
tuss_result mesh_bake(Reader *reader, const Matrix *matrix, tuss_mesh_desc *mesh, Box *box);
bool box_is_within_limit(const Box *box); /* POSITION_LIMIT */

/* Parses `text` into `root` and `node_slices`. */
tuss_result json_read_root(Reader *reader);

/* For jobs. Gives an array to release, or NULL; json_check_slices then says what was wrong. */
json_t *json_read_slice(Reader *reader, const NodeSlice *slice);
tuss_result json_check_slices(Reader *reader);

/* `asset_root` may be NULL. */
tuss_result uri_begin(Reader *reader, const char *asset_root);

/* Loads a data URI, or a regular file inside the asset root. It records no failure, and may be called from jobs. */
tuss_result uri_load(const Reader *reader, const json_t *uri, Contents *contents, Problem *problem);

/* Decompressed if need be. `stride` is 0 where the view sets none, and may be NULL. */
tuss_result buffer_view_read(Reader *reader, uint32_t index, Bytes *bytes, size_t *stride);

/* Gives the place in the document's materials of one of the file's, or of the default material for NONE. */
tuss_result material_use(Reader *reader, uint32_t index, uint32_t *place);

/* Gives the place in the document's textures of one of the file's, when it serves as that kind of map. */
tuss_result texture_use(Reader *reader, uint32_t index, tuss_map_kind kind, uint32_t *place);

#endif
