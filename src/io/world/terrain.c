/* The section "terrain". */
#include "io/world/section.h"

#include <math.h>
#include <string.h>

/* The API reads a colour of zero as white, or as none. */
#define DARKEST_COLOR 1e-6f

#define COLOR NUMBERS(3, 0, 1)
#define RANGE LIST(2, 2, COORDINATE)

static const char *const byte_order_names[] = {"auto", "little", "big", NULL};
static const char *const voids_names[] = {"auto", "fill", "hole", NULL};
static const char *const channel_names[] = {"none", "red", "green", "blue", "alpha", NULL};

const Rule band_members[] = {
    {"heights", "it lies between these two values of y", RANGE},
    {"height_blend", "metres over which it fades at those", NUMBER(0, TUSS_WORLD_LIMIT)},
    {"slopes", "it lies between these two slopes, in degrees", NUMBERS(2, 0, 90)},
    {"slope_blend", "degrees over which it fades at those", NUMBER(0, 90)},
    {0},
};

static const Rule layer_members[] = {
    {"name", "a word for people; never read", TEXT},
    {"color", "linear; default white", COLOR},
    {"mottle", "a second colour, which shows in patches", COLOR},
    {"roughness", "default 1", NUMBER(0, 1)},
    {"bumpiness", "the steepness of the bumps that shading adds", NUMBER(0, 1)},
    {"texture", "the path of a picture that repeats, and multiplies the colour", TEXT},
    {"texture_size", "metres to a repeat; default 4", NUMBER(1e-3, TUSS_WORLD_LIMIT)},
    {GROUP(band_members)},
    {"channel", "the channel of the splat map that weighs it", CHOICE(channel_names)},
    {0},
};

static const Rule hole_members[] = {
    {"center", "its middle: x and z, or a point of the map", RANGE, REQUIRED},
    {"radius", "metres, for a circle", NUMBER(SMALL, TUSS_WORLD_LIMIT)},
    {"size", "metres along x and z, for a rectangle", NUMBERS(2, SMALL, TUSS_WORLD_LIMIT)},
    {GROUP(coordinates_members)},
    {0},
};

static const Rule members[] = {
    {"heightmap", "the path of a file or a folder, or a list of them to join", TEXT,
     OR(LIST(1, TUSS_HEIGHTMAP_FILE_LIMIT, TEXT)), REQUIRED},
    {"map_size", "the columns and rows of a raw file", LIST(2, 2, WHOLE(2, TUSS_TERRAIN_SIDE_LIMIT))},
    {"byte_order", "of a raw file", CHOICE(byte_order_names)},
    {"spacing", "metres between samples, or along x and along z", NUMBER(1e-6, TUSS_WORLD_LIMIT),
     OR(NUMBERS(2, 1e-6, TUSS_WORLD_LIMIT))},
    {"height_range", "the heights of the least and the greatest value", RANGE},
    {"no_data", "the value that marks a sample with no data", NUMBER(-1e39, 1e39)},
    {"voids", "what becomes of such samples", CHOICE(voids_names)},
    {"position", "where the north-west sample is at height 0; default the origin", LIST(3, 3, COORDINATE)},
    {"layers", "each covers those before it; default meadow, forest, rock and snow",
     LIST(1, TUSS_TERRAIN_LAYER_LIMIT, OBJECT(layer_members))},
    {"splat", "the path of a picture whose channels weigh the layers", TEXT},
    {"photograph", "the path of a picture to drape over the layers", TEXT},
    {"holes", "circles and rectangles to cut out", LIST(0, ANY_LENGTH, OBJECT(hole_members))},
    {"patch_cells", "cells along a patch: 32, 64, 128 or 256", WHOLE(32, 256)},
    {"error_factor", "multiplies the views' LOD error; default 1", NUMBER(1e-3, 1e3)},
    {GROUP(shadow_members)},
    {0},
};

typedef struct Ground {
    tuss_heightmap *heightmap;
    tuss_drape *drape;
    tuss_drape *pictures[TUSS_TERRAIN_LAYER_LIMIT];
    tuss_terrain_layer layers[TUSS_TERRAIN_LAYER_LIMIT];
    uint8_t *holes; /* the heightmap's and the file's; NULL if the file has none */
    tuss_terrain_desc desc;

    tuss_renderer *renderer;
    tuss_terrain *terrain;
} Ground;

static tuss_result check_rises(const JsonFile *file, json_t *object, const char *key, double range[2]) {
    if (numbers_of(object, key, 2, range) && !(range[0] < range[1]))
        return REFUSE(file, MEMBER_OF(object, key), "is %g to %g, but the second must be the greater", range[0],
                      range[1]);
    return TUSS_OK;
}

static tuss_result open_heightmap(const WorldReader *reader, json_t *object, const char **paths, Ground *ground) {
    json_t *list = json_object_get(object, "heightmap");
    tuss_heightmap_desc desc = {.host = reader->world->host,
                                .paths = paths,
                                .path_count = MAX(json_array_size(list), 1),
                                .byte_order = choice_of(object, "byte_order", byte_order_names),
                                .has_no_data = has(object, "no_data"),
                                .no_data = number_of(object, "no_data", 0),
                                .voids = choice_of(object, "voids", voids_names),
                                .asset_root = reader->assets.root};
    double size[2] = {0};
    numbers_of(object, "map_size", 2, size);
    desc.size[0] = (uint32_t)size[0];
    desc.size[1] = (uint32_t)size[1];
    numbers_of(object, "spacing", 2, desc.spacing);
    TRY(check_rises(&reader->file, object, "height_range", desc.height_range));
    char *path = (char *)(paths + desc.path_count);
    for (size_t i = 0; i < desc.path_count; i++, path += strlen(path) + 1) {
        TRY(world_find_path(reader, json_is_array(list) ? ELEMENT_OF(list, i) : MEMBER_OF(object, "heightmap"), path));
        paths[i] = path;
    }
    return tuss_heightmap_open(&desc, &ground->heightmap);
}

static tuss_result read_heights(const WorldReader *reader, json_t *object, Ground *ground) {
    const tuss_host *host = &reader->world->host;
    size_t count = MAX(json_array_size(json_object_get(object, "heightmap")), 1);
    const char **paths = host_allocate(host, count, sizeof *paths + PATH_CAPACITY); /* the texts follow the pointers */
    tuss_result result = paths ? open_heightmap(reader, object, paths, ground) : TUSS_ERROR_HOST_MEMORY;
    host_free(host, paths);
    TRY(result);
    ground->desc = tuss_heightmap_describe(ground->heightmap);
    const double *origin = ground->desc.origin;
    numbers_of(object, "position", 3, ground->desc.origin);
    tuss_heightmap_info info = tuss_heightmap_get_info(ground->heightmap);
    Box box = {{origin[0], origin[1] + info.height_min, origin[2]},
               {origin[0] + info.spacing[0] * (info.width - 1), origin[1] + info.height_max,
                origin[2] + info.spacing[1] * (info.height - 1)}};
    if (!is_in_world(box.min) || !is_in_world(box.max))
        return REFUSE(&reader->file, MEMBER_OF(object, "position"),
                      "takes the terrain past the limit of %.0f m from the origin", TUSS_WORLD_LIMIT);
    box_merge(&reader->world->bounds, &box);
    return TUSS_OK;
}

static tuss_result read_picture(const WorldReader *reader, Place place, const Ground *ground, tuss_drape **picture) {
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, place, path));
    return tuss_drape_open(ground->heightmap, path, picture);
}

static tuss_result read_drape(const WorldReader *reader, json_t *object, const char *key, Ground *ground) {
    TRY(read_picture(reader, MEMBER_OF(object, key), ground, &ground->drape));
    tuss_terrain_image image = tuss_drape_get(ground->drape);
    bool has_extent = image.min[0] < image.max[0];
    for (int i = 0; i < 2 && has_extent; i++) {
        image.min[i] += ground->desc.origin[2 * i];
        image.max[i] += ground->desc.origin[2 * i];
    }
    *(strcmp(key, "splat") == 0 ? &ground->desc.splat : &ground->desc.photograph) = image;
    return TUSS_OK;
}

static tuss_result read_band(const JsonFile *file, json_t *object, const char *key, const char *blend_key, double unit,
                             tuss_band *band) {
    double range[2] = {0};
    TRY(check_rises(file, object, key, range));
    TRY(check_needs(file, object, blend_key, key));
    *band = (tuss_band){(float)(range[0] * unit), (float)(range[1] * unit),
                        (float)(number_of(object, blend_key, 0) * unit)};
    return TUSS_OK;
}

tuss_result read_bands(const JsonFile *file, json_t *object, tuss_band *heights, tuss_band *slopes) {
    TRY(read_band(file, object, "heights", "height_blend", 1, heights));
    return read_band(file, object, "slopes", "slope_blend", RADIANS_A_DEGREE, slopes);
}

static tuss_result read_layer(const WorldReader *reader, json_t *object, Ground *ground) {
    const JsonFile *file = &reader->file;
    size_t index = ground->desc.layer_count++;
    tuss_terrain_layer *layer = &ground->layers[index];
    *layer = (tuss_terrain_layer){.smoothness = (float)(1 - number_of(object, "roughness", 1)),
                                  .bumpiness = (float)number_of(object, "bumpiness", 0),
                                  .texture_size = (float)number_of(object, "texture_size", 0),
                                  .channel = choice_of(object, "channel", channel_names)};
    if (floats_of(object, "color", 3, layer->color))
        layer->color[0] = fmaxf(layer->color[0], DARKEST_COLOR);
    if (floats_of(object, "mottle", 3, layer->mottle))
        layer->mottle[0] = fmaxf(layer->mottle[0], DARKEST_COLOR);
    TRY(read_bands(file, object, &layer->heights, &layer->slopes));
    if (layer->channel != TUSS_CHANNEL_NONE && !ground->desc.splat.pixels)
        return REFUSE(file, MEMBER_OF(object, "channel"), "needs a \"splat\" in the terrain");
    if (!has(object, "texture"))
        return TUSS_OK;
    size_t textures = 0;
    for (size_t i = 0; i < index; i++)
        textures += ground->pictures[i] != NULL;
    if (textures == TUSS_TERRAIN_TEXTURE_LIMIT)
        return REFUSE(file, MEMBER_OF(object, "texture"), "is one too many: at most %d layers have a texture",
                      TUSS_TERRAIN_TEXTURE_LIMIT);
    reader->world->info.textures++;
    return read_picture(reader, MEMBER_OF(object, "texture"), ground, &ground->pictures[index]);
}

/* A shape that falls between the samples takes the nearest one. */
static tuss_result cut_hole(const WorldReader *reader, json_t *object, Ground *ground) {
    const tuss_terrain_desc *desc = &ground->desc;
    const char *shape;
    TRY(take_one_of(&reader->file, object, (const char *const[]){"radius", "size", NULL}, &shape));
    if (!shape)
        return REFUSE(&reader->file, PLACE_OF(object), "lacks a \"radius\" or a \"size\"");
    double numbers[2];
    double centre[3];
    double unused;
    numbers_of(object, "center", 2, numbers);
    TRY(world_locate(reader, object, MEMBER_OF(object, "center"), numbers, 2, centre, &unused));
    bool is_round = has(object, "radius");
    double middle[2];
    double reach[2]; /* in samples */
    size_t range[2][2];
    numbers_of(object, shape, 2, reach);
    for (int i = 0; i < 2; i++) {
        middle[i] = (centre[2 * i] - desc->origin[2 * i]) / desc->spacing[i];
        reach[i] = fmax(reach[i] / desc->spacing[i] / (is_round ? 1 : 2), is_round ? sqrt(0.5) + SMALL : 0.5);
        double first = fmax(ceil(middle[i] - reach[i]), 0);
        double last = fmin(floor(middle[i] + reach[i]), (i ? desc->heights.height : desc->heights.width) - 1);
        if (first > last)
            return REFUSE(&reader->file, MEMBER_OF(object, "center"), "puts the hole wholly off the terrain");
        range[i][0] = (size_t)first;
        range[i][1] = (size_t)last;
    }
    for (size_t row = range[1][0]; row <= range[1][1]; row++)
        for (size_t column = range[0][0]; column <= range[0][1]; column++)
            if (!is_round || hypot(((double)column - middle[0]) / reach[0], ((double)row - middle[1]) / reach[1]) <= 1)
                ground->holes[row * desc->heights.width + column] = 1;
    return TUSS_OK;
}

static tuss_result read_holes(const WorldReader *reader, json_t *list, Ground *ground) {
    const tuss_heights *heights = &ground->desc.heights;
    ground->holes = host_allocate_zeroed(&reader->world->host, heights->height, heights->width);
    if (!ground->holes)
        return TUSS_ERROR_HOST_MEMORY;
    if (heights->holes)
        memcpy(ground->holes, heights->holes, (size_t)heights->height * heights->width);
    for (size_t i = 0; i < json_array_size(list); i++)
        TRY(cut_hole(reader, json_array_get(list, i), ground));
    return TUSS_OK;
}

static tuss_result read_terrain(const WorldReader *reader, json_t *value, void *state) {
    Ground *ground = state;
    const char *drape;
    TRY(take_one_of(&reader->file, value, (const char *const[]){"splat", "photograph", NULL}, &drape));
    TRY(check_needs(&reader->file, value, "splat", "layers"));
    uint32_t cells = (uint32_t)number_of(value, "patch_cells", 0);
    if (cells & (cells - 1))
        return REFUSE(&reader->file, MEMBER_OF(value, "patch_cells"), "is %u, but must be 32, 64, 128 or 256", cells);
    TRY(read_heights(reader, value, ground));
    tuss_terrain_desc *desc = &ground->desc;
    const tuss_world_desc *given = reader->desc;
    desc->flags = shadow_flags_of(value);
    desc->patch_cells = given->patch_cells ? given->patch_cells : cells;
    desc->error_factor = given->error_factor != 0 ? given->error_factor : (float)number_of(value, "error_factor", 0);
    if (drape)
        TRY(read_drape(reader, value, drape, ground));
    json_t *layers = json_object_get(value, "layers");
    desc->layers = layers ? ground->layers : NULL;
    for (size_t i = 0; i < json_array_size(layers); i++)
        TRY(read_layer(reader, json_array_get(layers, i), ground));
    json_t *holes = json_object_get(value, "holes");
    return json_array_size(holes) ? read_holes(reader, holes, ground) : TUSS_OK;
}

static tuss_result import_terrain(tuss_world *world, tuss_renderer *renderer, void *state) {
    Ground *ground = state;
    ground->renderer = renderer;
    for (size_t i = 0; i < ground->desc.layer_count; i++) {
        tuss_terrain_image picture = tuss_drape_get(ground->pictures[i]);
        tuss_texture_desc texture = {.pixels = picture.pixels, .width = picture.width, .height = picture.height};
        if (picture.pixels)
            TRY(tuss_texture_create(renderer, &texture, 1, &ground->layers[i].texture));
    }
    tuss_terrain_desc desc = ground->desc;
    desc.id = world->survey_ids + 1;
    desc.heights.holes = ground->holes ? ground->holes : desc.heights.holes;
    return tuss_terrain_create(renderer, &desc, &ground->terrain);
}

static void unload_terrain(void *state) {
    Ground *ground = state;
    tuss_terrain_destroy(ground->terrain);
    ground->terrain = NULL;
    for (size_t i = 0; i < ground->desc.layer_count; i++) {
        tuss_texture *texture = &ground->layers[i].texture;
        if (texture->index || texture->generation)
            tuss_texture_remove(ground->renderer, texture, 1);
        *texture = (tuss_texture){0};
    }
}

static void close_terrain(const tuss_host *host, void *state) {
    Ground *ground = state;
    for (size_t i = 0; i < TUSS_TERRAIN_LAYER_LIMIT; i++)
        tuss_drape_close(ground->pictures[i]);
    tuss_drape_close(ground->drape);
    tuss_heightmap_close(ground->heightmap);
    host_free(host, ground->holes);
}

static const Ground *ground_of(const tuss_world *world) {
    return world ? world->states[terrain_number] : NULL;
}

const tuss_terrain_desc *world_terrain(const tuss_world *world) {
    return ground_of(world) ? &ground_of(world)->desc : NULL;
}

const tuss_heightmap *tuss_world_get_heightmap(const tuss_world *world) {
    return ground_of(world) ? ground_of(world)->heightmap : NULL;
}

tuss_terrain *tuss_world_get_terrain(const tuss_world *world) {
    return ground_of(world) ? ground_of(world)->terrain : NULL;
}

const Section terrain_section = {
    .rule = {"terrain", "ground from a heightmap", OBJECT(members)},
    .state_size = sizeof(Ground),
    .read = read_terrain,
    .import = import_terrain,
    .unload = unload_terrain,
    .close = close_terrain,
};
