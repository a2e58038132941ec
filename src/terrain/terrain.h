/* A terrain is a producer of patches, and an effect that shapes and colours them.
 *
 * The heights are cut into pages, each of which fits in one binding and is an effect. A sheet is what a patch is drawn
 * with: a flat grid with one page's effect and one material. Each page has a sheet, and so has each piece of a splat
 * map or a photograph. Both are squares of the quadtree, and a node that would span several is always split. */
#ifndef TERRAIN_TERRAIN_H
#define TERRAIN_TERRAIN_H

#include "render/renderer.h"
#include "terrain/measure.h"

enum { TABLE_TILES, TABLE_DESCRIPTION };

typedef struct HeightPage {
    Effect effect;
    Area tiles[HEIGHT_LEVEL_LIMIT];
    HeightLevel levels[HEIGHT_LEVEL_LIMIT];
} HeightPage;

/* A mask slows the rasterisers, so only patches with holes have one, and it is made for the first hole. */
typedef enum Finish { FINISH_SOLID, FINISH_HOLED, FINISH_COUNT } Finish;

typedef struct Sheet {
    const HeightPage *page;
    tuss_map cover;
    tuss_material materials[FINISH_COUNT];
    tuss_model models[FINISH_COUNT];
} Sheet;

enum { FIRST_LAYER_MAP = TUSS_MAP_COLOR + 1 };

static inline bool image_fills_terrain(const tuss_terrain_image *image) {
    return image->min[0] == 0 && image->min[1] == 0 && image->max[0] == 0 && image->max[1] == 0;
}

/* A small copy of the cover, for the CPU. */
typedef struct Sketch {
    uint8_t (*texels)[4];
    uint32_t width, height;
    float columns, rows; /* the same, less what the last texels reach past the picture */
} Sketch;

typedef struct Look {
    TerrainLook record;
    TerrainLayer layers[TERRAIN_LAYER_LIMIT];
    tuss_map maps[TUSS_MAP_COUNT]; /* without the cover */
    float3 mean_colors[TUSS_MAP_COUNT];
    Sketch sketch;
    SrgbTables srgb;
} Look;

struct tuss_terrain {
    Ground ground;
    Feature feature;
    Producer producer;
    tuss_renderer *renderer;
    uint32_t id;

    Heights heights;
    ARRAY(Area) edits; /* that have yet to be uploaded */

    PatchTree tree;
    GpuTable tree_table, nodes;
    Measures *measures;                       /* by node; its holes are those of level 0 under it */
    uint32_t first_nodes[HEIGHT_LEVEL_LIMIT]; /* by level */

    Look look;
    uint32_t page_level, page_height_levels;
    ARRAY(HeightPage) pages;
    uint32_t cover_level;
    Area covered;        /* nodes of that level */
    ARRAY(Sheet) sheets; /* those of the pages, and then those of the cover */
};

static inline const tuss_host *terrain_host(const tuss_terrain *terrain) {
    return &terrain->renderer->device->host;
}

/* All of a level's nodes. */
static inline Area tree_area(const tuss_terrain *terrain, uint32_t level) {
    return (Area){0, 0, tree_columns(terrain->tree, level), tree_rows(terrain->tree, level)};
}

/* The nodes or samples under a node, `shift` levels down. Some may be past the edge. */
static inline Area area_under(PatchPlace place, uint32_t shift) {
    return (Area){place.x << shift, place.z << shift, (place.x + 1) << shift, (place.z + 1) << shift};
}

static inline size_t node_index(const tuss_terrain *terrain, PatchPlace place) {
    return tree_node_index(terrain->tree, terrain->first_nodes[place.level], place);
}

static inline const PatchNode *terrain_node(const tuss_terrain *terrain, PatchPlace place) {
    return (const PatchNode *)terrain->nodes.records + node_index(terrain, place);
}

static inline PatchPlace tree_root(const tuss_terrain *terrain) {
    return patch_place(terrain->tree.top_level, 0, 0);
}

/* checks.c */
tuss_result terrain_check_desc(const tuss_renderer *renderer, const tuss_terrain_desc *desc);
tuss_result terrain_check_edit(const tuss_terrain *terrain, uint32_t column, uint32_t row, const tuss_heights *given);
tuss_result terrain_check_error_factor(const tuss_host *host, float factor);

/* tree.c */

/* Makes room for the nodes, before there are heights. */
tuss_result tree_create(tuss_terrain *terrain, const tuss_terrain_desc *desc);

/* Measures what depends on an area of samples. It needs the sheets. */
void tree_update(tuss_terrain *terrain, Area samples);

/* look.c: the layers need the range of the heights, and so the tree. */
void look_take_maps(tuss_terrain *terrain, const tuss_terrain_desc *desc);
void look_describe(tuss_terrain *terrain, const tuss_terrain_desc *desc);

/* pages.c */
tuss_result pages_create(tuss_terrain *terrain);
tuss_result pages_describe(const tuss_terrain *terrain);
tuss_result pages_upload(const tuss_terrain *terrain, Area samples);
void pages_free(tuss_terrain *terrain);

/* sheets.c */
tuss_result sheets_create(tuss_terrain *terrain, const tuss_terrain_desc *desc);

/* Gives every sheet its model with this finish, unless it has one. */
tuss_result sheets_finish(tuss_terrain *terrain, Finish finish);

/* NULL if the node spans several. */
const Sheet *sheet_of(const tuss_terrain *terrain, PatchPlace place);
void sheets_free(tuss_terrain *terrain);

/* grid.c: a flat square of cells whose vertices are at whole x and z. mesh_free frees it. */
tuss_result grid_prepare(const tuss_host *host, tuss_path path, uint32_t cells, bool has_maps, PreparedMesh *mesh);

/* query.c: returns false outside the terrain, and in a hole. */
bool heights_locate(const Heights *heights, double x, double z, HeightPoint *at);

/* producer.c */
Producer terrain_producer(void);

#endif
