/* The models and materials that patches are drawn with, and the pieces of a splat map or a photograph. */
#include "terrain/terrain.h"

#include <inttypes.h>

/* The pixels that a piece shares with the next, so that filtering shows no seam. */
enum { GUTTER = 16 };

enum { SKETCH_SIDE = 2048 };

/* A picture over the terrain. Both arrays are along x and along z. */
typedef struct Cover {
    const tuss_terrain_image *image;
    bool is_data;
    double first[2];   /* where its edge is, in cells */
    double pixels[2];  /* in a cell */
    uint32_t thinning; /* so many of its pixels a side make a texel */
} Cover;

static Cover place_cover(const tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    const Heights *heights = &terrain->heights;
    const tuss_terrain_image *image = desc->splat.pixels ? &desc->splat : &desc->photograph;
    const double cells[2] = {heights->field.last_column, heights->field.last_row};
    const double sizes[2] = {image->width, image->height};
    bool fills = image_fills_terrain(image);
    Cover cover = {image, image == &desc->splat, .thinning = 1};
    for (size_t axis = 0; axis < 2; axis++) {
        cover.first[axis] = fills ? 0 : (image->min[axis] - heights->origin[2 * axis]) / heights->spacing[axis];
        cover.pixels[axis] =
            sizes[axis] / (fills ? cells[axis] : (image->max[axis] - image->min[axis]) / heights->spacing[axis]);
    }
    return cover;
}

static uint32_t whole_within(double value, uint32_t limit) {
    return (uint32_t)MIN(MAX(value, 0), limit);
}

/* The most pixels along a side of a node's piece, without its gutters. */
static double piece_side(const tuss_terrain *terrain, const Cover *cover, uint32_t level) {
    double cells = 1u << (level + terrain->tree.patch_shift);
    return MAX(MIN(cover->image->width, cells * cover->pixels[0] + 2),
               MIN(cover->image->height, cells * cover->pixels[1] + 2));
}

static void cut_cover(tuss_terrain *terrain, Cover *cover) {
    uint32_t limit = terrain->renderer->device->limits.texture_side;
    double room = MAX(cover->image->width, cover->image->height) <= limit ? limit : limit - 2 * GUTTER;
    uint32_t level = terrain->page_level;
    while (level > 0 && piece_side(terrain, cover, level) > room)
        level--;
    cover->thinning = (uint32_t)ceil(piece_side(terrain, cover, level) / room);
    if (cover->thinning > 1)
        host_log(terrain_host(terrain), TUSS_LOG_WARNING,
                 "a patch has more of the terrain's picture than a texture holds, so that is shrunk %" PRIu32 " times",
                 cover->thinning);

    double end_x = cover->first[0] + cover->image->width / cover->pixels[0];
    double end_z = cover->first[1] + cover->image->height / cover->pixels[1];
    double cells = 1u << (level + terrain->tree.patch_shift);
    Area all = tree_area(terrain, level);
    terrain->cover_level = level;
    terrain->covered =
        (Area){whole_within(cover->first[0] / cells, all.end_x), whole_within(cover->first[1] / cells, all.end_z),
               whole_within(ceil(end_x / cells), all.end_x), whole_within(ceil(end_z / cells), all.end_z)};
    if (area_is_empty(terrain->covered))
        host_log(terrain_host(terrain), TUSS_LOG_WARNING,
                 "the terrain's picture lies outside it, from x = %g and z = %g", cover->image->min[0],
                 cover->image->min[1]);
    terrain->look.record.cover = cover->is_data ? COVER_SPLAT : COVER_PHOTOGRAPH;
    terrain->look.record.cover_bounds =
        make4((float)cover->first[0], (float)cover->first[1], (float)end_x, (float)end_z);
}

/* Texels from some of a picture's pixels, each the mean of `step` x `step`. */
typedef struct Thinning {
    const tuss_terrain_image *image;
    Area pixels;
    uint32_t step;
    Sketch result;
} Thinning;

static void thin_row(void *context, size_t z) {
    const Thinning *thinning = context;
    const tuss_terrain_image *image = thinning->image;
    uint32_t step = thinning->step;
    for (uint32_t x = 0; x < thinning->result.width; x++) {
        Area pixels = {thinning->pixels.x + x * step, thinning->pixels.z + (uint32_t)z * step};
        pixels.end_x = MIN(pixels.x + step, image->width);
        pixels.end_z = MIN(pixels.z + step, image->height);
        uint64_t sums[4] = {0};
        for (size_t row = pixels.z; row < pixels.end_z; row++)
            for (size_t column = pixels.x; column < pixels.end_x; column++)
                for (size_t channel = 0; channel < 4; channel++)
                    sums[channel] += image->pixels[4 * (row * image->width + column) + channel];
        for (size_t channel = 0; channel < 4; channel++)
            thinning->result.texels[z * thinning->result.width + x][channel] =
                (uint8_t)(step == 1 ? sums[channel] : sums[channel] / MAX(area_size(pixels), 1));
    }
}

static tuss_result thin_picture(const tuss_host *host, Thinning thinning, Sketch *sketch) {
    Sketch *result = &thinning.result;
    uint32_t width = thinning.pixels.end_x - thinning.pixels.x;
    uint32_t height = thinning.pixels.end_z - thinning.pixels.z;
    *result = (Sketch){NULL, DIVIDE_UP(width, thinning.step), DIVIDE_UP(height, thinning.step),
                       (float)width / (float)thinning.step, (float)height / (float)thinning.step};
    if (!(result->texels = host_allocate(host, (size_t)result->width * result->height, sizeof *result->texels)))
        return TUSS_ERROR_HOST_MEMORY;
    run_rows(host, thin_row, &thinning, result->height, area_size(thinning.pixels));
    *sketch = *result;
    return TUSS_OK;
}

static tuss_result create_piece(const tuss_terrain *terrain, const Cover *cover, PatchPlace place, tuss_map *map) {
    const tuss_terrain_image *image = cover->image;
    Area cells = area_under(place, place.level + terrain->tree.patch_shift);
    uint32_t step = cover->thinning;
    double gutter = GUTTER * step;
    Area pixels = {whole_within((cells.x - cover->first[0]) * cover->pixels[0] - gutter, image->width - 1),
                   whole_within((cells.z - cover->first[1]) * cover->pixels[1] - gutter, image->height - 1),
                   whole_within((cells.end_x - cover->first[0]) * cover->pixels[0] + gutter, image->width),
                   whole_within((cells.end_z - cover->first[1]) * cover->pixels[1] + gutter, image->height)};
    Sketch piece;
    TRY(thin_picture(terrain_host(terrain), (Thinning){image, pixels, step}, &piece));
    tuss_texture_desc desc = {*piece.texels,
                              piece.width,
                              piece.height,
                              cover->is_data,
                              .use = TUSS_TEXTURE_CUT_OUT,
                              .wrap_u = TUSS_WRAP_CLAMP,
                              .wrap_v = TUSS_WRAP_CLAMP};
    double width = (double)desc.width * step;
    double height = (double)desc.height * step;
    *map = (tuss_map){.offset = {(float)(-(cover->first[0] * cover->pixels[0] + pixels.x) / width),
                                 (float)(-(cover->first[1] * cover->pixels[1] + pixels.z) / height)},
                      .scale = {(float)(cover->pixels[0] / width), (float)(cover->pixels[1] / height)}};
    tuss_result result = tuss_texture_create(terrain->renderer, &desc, 1, &map->texture);
    host_free(terrain_host(terrain), piece.texels);
    return result;
}

static size_t page_number(const tuss_terrain *terrain, PatchPlace place) {
    uint32_t up = terrain->page_level - place.level;
    return (size_t)(place.z >> up) * tree_columns(terrain->tree, terrain->page_level) + (place.x >> up);
}

tuss_result sheets_create(tuss_terrain *terrain, const tuss_terrain_desc *desc) {
    Cover cover = place_cover(terrain, desc);
    const tuss_terrain_image *image = cover.image;
    if (image->pixels) {
        cut_cover(terrain, &cover);
        uint32_t step = (MAX(image->width, image->height) - 1) / SKETCH_SIDE + 1;
        TRY(thin_picture(terrain_host(terrain), (Thinning){image, {0, 0, image->width, image->height}, step},
                         &terrain->look.sketch));
    }
    TRY(ARRAY_RESERVE(terrain_host(terrain), terrain->sheets, terrain->pages.count + area_size(terrain->covered)));
    for (size_t i = 0; i < terrain->pages.count; i++)
        terrain->sheets.data[terrain->sheets.count++] = (Sheet){&terrain->pages.data[i]};
    for (uint32_t z = terrain->covered.z; z < terrain->covered.end_z; z++)
        for (uint32_t x = terrain->covered.x; x < terrain->covered.end_x; x++) {
            PatchPlace place = patch_place(terrain->cover_level, x, z);
            Sheet sheet = {&terrain->pages.data[page_number(terrain, place)]};
            TRY(create_piece(terrain, &cover, place, &sheet.cover));
            terrain->sheets.data[terrain->sheets.count++] = sheet;
        }
    return sheets_finish(terrain, FINISH_SOLID);
}

static tuss_result finish_sheet(const tuss_terrain *terrain, const PreparedMesh *grid, Finish finish, Sheet *sheet) {
    tuss_material_desc desc = {.alpha = finish == FINISH_HOLED ? TUSS_ALPHA_MASK : TUSS_ALPHA_OPAQUE};
    memcpy(desc.maps, terrain->look.maps, sizeof desc.maps);
    desc.maps[TUSS_MAP_COLOR] = sheet->cover;
    if (sheet->materials[finish].generation == 0)
        TRY(tuss_material_create(terrain->renderer, &desc, &sheet->materials[finish]));
    return storage_add_models(terrain->renderer, grid, &sheet->materials[finish].index,
                              &(ModelEffect){&sheet->page->effect}, 1, &sheet->models[finish]);
}

tuss_result sheets_finish(tuss_terrain *terrain, Finish finish) {
    if (terrain->sheets.data[terrain->sheets.count - 1].models[finish].generation != 0)
        return TUSS_OK;
    bool has_maps = terrain->look.record.cover != COVER_NONE || terrain->look.maps[FIRST_LAYER_MAP].texture.generation;
    PreparedMesh grid[2] = {0}; /* the second, for blended parts, stays empty */
    TRY(grid_prepare(terrain_host(terrain), terrain->renderer->desc.path, 1u << terrain->tree.patch_shift, has_maps,
                     grid));
    tuss_result result = TUSS_OK;
    for (size_t i = 0; i < terrain->sheets.count && result == TUSS_OK; i++)
        if (terrain->sheets.data[i].models[finish].generation == 0)
            result = finish_sheet(terrain, grid, finish, &terrain->sheets.data[i]);
    mesh_free(terrain_host(terrain), grid);
    return result;
}

const Sheet *sheet_of(const tuss_terrain *terrain, PatchPlace place) {
    uint32_t level = terrain->cover_level;
    Area under = place.level > level ? area_under(place, place.level - level)
                                     : area_squares(area_under(place, 0), 0, 0, level - place.level);
    Area covered = terrain->covered;
    if (area_is_empty(area_overlap(under, covered)))
        return place.level > terrain->page_level ? NULL : &terrain->sheets.data[page_number(terrain, place)];
    if (place.level > level)
        return NULL;
    return &terrain->sheets.data[terrain->pages.count + (size_t)(under.z - covered.z) * (covered.end_x - covered.x) +
                                 (under.x - covered.x)];
}

/* The terrain alone knows these ids, so nothing can keep them from being removed. */
void sheets_free(tuss_terrain *terrain) {
    for (const Sheet *sheet = terrain->sheets.data; sheet < terrain->sheets.data + terrain->sheets.count; sheet++) {
        for (size_t finish = 0; finish < FINISH_COUNT; finish++) {
            tuss_model_remove(terrain->renderer, &sheet->models[finish], sheet->models[finish].generation != 0);
            tuss_material_remove(terrain->renderer, &sheet->materials[finish],
                                 sheet->materials[finish].generation != 0);
        }
        tuss_texture_remove(terrain->renderer, &sheet->cover.texture, sheet->cover.texture.generation != 0);
    }
    ARRAY_FREE(terrain_host(terrain), terrain->sheets);
    host_free(terrain_host(terrain), terrain->look.sketch.texels);
}
