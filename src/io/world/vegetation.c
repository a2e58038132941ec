/* The section "vegetation". */
#include "io/picture.h"
#include "io/world/survey.h"

#include <math.h>
#include <string.h>

#define SHARE NUMBER(0, 1)
#define AREA LIST(4, 4, COORDINATE)
#define USUAL_WIND_FROM 270

static const char *const habit_names[] = {"tree", "grass", NULL};
static const char *const channel_names[] = {"red", "green", "blue", "alpha", NULL};

static const Rule species_members[] = {
    {"name", "what layers and surveys call it, in any case", TEXT, REQUIRED},
    {"file", "the path of a .gltf or .glb file, whose origin is the plant's root", TEXT, REQUIRED},
    {"scene", "the name or the index of one of the file's scenes, as a text", TEXT},
    {"habit", "tree, also for shrubs; or grass, also for flowers", CHOICE(habit_names)},
    {"stiffness", "1 stands still in the wind", SHARE},
    {"opacity", "1 lets no sun through its leaves", SHARE},
    {0},
};

static const Rule layer_members[] = {
    {"name", "what it is called in a table of ids", TEXT},
    {"species", "a name, or a list of them", TEXT, OR(LIST(1, TUSS_LAYER_SPECIES_LIMIT, TEXT)), REQUIRED},
    {"weights", "how common each species is", LIST(1, TUSS_LAYER_SPECIES_LIMIT, NUMBER(SMALL, 1e9))},
    {"density", "plants a square metre", NUMBER(1e-8, TUSS_LAYER_DENSITY_LIMIT), REQUIRED},
    {"spacing", "the least metres between two", NUMBER(0, TUSS_LAYER_SPACING_LIMIT)},
    {"seed", "another gives other plants", WHOLE(0, UINT32_MAX)},
    {"area", "the least x and z, and the greatest; default the vegetation's", AREA},
    {"map", "the path of a picture over that area: white has the full density, and black or clear none", TEXT},
    {"channel", "of that picture; default red", CHOICE(channel_names)},
    {"patch_size", "metres across the drifts that it grows in", NUMBER(SMALL, 1e5)},
    {"patch_share", "of the ground that those cover; default 0.5", NUMBER(SMALL, 1)},
    {GROUP(band_members)},
    {"scale", "one factor, or the least and the greatest", NUMBER(1e-6, 1e6), OR(NUMBERS(2, 1e-6, 1e6))},
    {"color_spread", "how much plants differ in colour", SHARE},
    {"ground_blend", "how much of the ground's colour grass has even near by", SHARE},
    {"generated", "it takes no memory, and is drawn only near the eye, as grass always is", SWITCH},
    {"draw_distance", "metres beyond which it is not drawn", NUMBER(SMALL, LARGE)},
    {GROUP(shadow_members)},
    {0},
};

static const Rule wind_members[] = {
    {"speed", "metres a second", NUMBER(0, 100), REQUIRED},
    {"from", "degrees clockwise from north; default 270, a west wind", NUMBER(-360, 360)},
    {"steadiness", "1 has no gusts", SHARE},
    {0},
};

static const Rule members[] = {
    {"species", "the kinds of plant", LIST(1, ANY_LENGTH, OBJECT(species_members)), REQUIRED},
    {"layers", "plants that are scattered", LIST(0, ANY_LENGTH, OBJECT(layer_members))},
    {"surveys", "tables of plants, each with its own place", LIST(0, ANY_LENGTH, OBJECT(survey_members))},
    {"wind", "default none", OBJECT(wind_members)},
    {"area", "the least x and z, and the greatest; default the terrain's, or without one the surveys'", AREA},
    {"ground_height", "without a terrain, the y that plants stand at", COORDINATE},
    {"ground_color", "without a terrain, the colour that distant grass takes; linear", NUMBERS(3, 0, 1)},
    {0},
};

typedef struct PlantFile {
    tuss_gltf *gltf;
    tuss_species_desc desc;
} PlantFile;

typedef struct Sown {
    tuss_layer_desc desc;
    uint32_t species[TUSS_LAYER_SPECIES_LIMIT];
    float weights[TUSS_LAYER_SPECIES_LIMIT];
    Picture map;
} Sown;

typedef struct Flora {
    json_t *value; /* for its names */
    tuss_vegetation_desc desc;
    PlantFile *files;
    Sown *layers;
    Survey *surveys;
    size_t species_count, layer_count, survey_count;
    SurveyRows rows;
    double tallest;
    tuss_vegetation *vegetation;
} Flora;

static json_t *entry_of(const Flora *flora, const char *list, size_t index) {
    return json_array_get(json_object_get(flora->value, list), index);
}

static tuss_result read_species(const WorldReader *reader, Flora *flora, uint32_t number) {
    json_t *object = entry_of(flora, "species", number);
    if (find_species(json_object_get(flora->value, "species"), text_of(object, "name", "")) < number)
        return REFUSE(&reader->file, MEMBER_OF(object, "name"), "is that of an earlier species too");
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, MEMBER_OF(object, "file"), path));
    PlantFile *file = &flora->files[number];
    file->desc = (tuss_species_desc){.habit = choice_of(object, "habit", habit_names),
                                     .stiffness = (float)number_of(object, "stiffness", 0),
                                     .opacity = (float)number_of(object, "opacity", 0)};
    tuss_gltf_desc desc = {reader->world->host, path, reader->assets.root, text_of(object, "scene", NULL)};
    TRY(tuss_gltf_open(&desc, &file->gltf));
    tuss_gltf_info own = tuss_gltf_get_info(file->gltf);
    tuss_gltf_info *all = &reader->world->info;
    all->models++;
    all->materials += own.materials;
    all->textures += own.textures;
    all->model_triangles += own.instance_triangles;
    flora->tallest = fmax(flora->tallest, own.bounds_max[1]);
    return TUSS_OK;
}

static tuss_result read_area(const JsonFile *file, json_t *object, double min[2], double max[2]) {
    double area[4];
    if (!numbers_of(object, "area", 4, area))
        return TUSS_OK;
    if (!(area[0] < area[2] && area[1] < area[3]))
        return REFUSE(file, MEMBER_OF(object, "area"), "must be the least x and z, and then the greatest");
    memcpy(min, area, 2 * sizeof *area);
    memcpy(max, area + 2, 2 * sizeof *area);
    return TUSS_OK;
}

static tuss_result read_mix(const JsonFile *file, const Flora *flora, json_t *object, Sown *layer) {
    json_t *list = json_object_get(object, "species");
    size_t count = MAX(json_array_size(list), 1);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_is_array(list) ? json_array_get(list, i) : list);
        layer->species[i] = find_species(json_object_get(flora->value, "species"), name);
        if (layer->species[i] == flora->species_count)
            return REFUSE(file, MEMBER_OF(object, "species"), "has \"%.100s\", which is the name of no species", name);
    }
    if (has(object, "weights") && json_array_size(json_object_get(object, "weights")) != count)
        return REFUSE(file, MEMBER_OF(object, "weights"), "must have one for each of the %zu species", count);
    layer->desc.species = layer->species;
    layer->desc.species_count = count;
    layer->desc.weights = floats_of(object, "weights", count, layer->weights) ? layer->weights : NULL;
    return TUSS_OK;
}

static tuss_result decode_map(const tuss_host *host, const char *path, Bytes file, Picture *picture) {
    TRY(picture_decode(host, file, picture));
    if ((uint64_t)picture->width * picture->height > TUSS_DRAPE_PIXEL_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "%s: its %ux%u pixels are past the limit of 2^30", path, picture->width,
                    picture->height);
    picture->pixels = host_allocate(host, (size_t)picture->width * picture->height, 4);
    return picture->pixels ? picture_decode(host, file, picture) : TUSS_ERROR_HOST_MEMORY;
}

static tuss_result read_map(const WorldReader *reader, json_t *object, Sown *layer) {
    const tuss_host *host = &reader->world->host;
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, MEMBER_OF(object, "map"), path));
    Contents contents;
    TRY(file_load_or_fail(host, path, &contents));
    Picture *map = &layer->map;
    tuss_result result = decode_map(host, path, (Bytes){contents.data, contents.size}, map);
    contents_free(host, &contents);
    if (result != TUSS_OK)
        return result == TUSS_ERROR_FORMAT ? FAIL(host, result, "%s: %s", path, map->problem) : result;
    bool uses_alpha = !has(object, "channel");
    unsigned channel = choice_of(object, "channel", channel_names);
    for (size_t i = 0; i < (size_t)map->width * map->height; i++)
        map->pixels[i] = (uint8_t)(map->pixels[4 * i + channel] * (uses_alpha ? map->pixels[4 * i + 3] : 255) / 255);
    layer->desc.map = (tuss_density_map){map->pixels, map->width, map->height};
    return TUSS_OK;
}

static tuss_result read_layer(const WorldReader *reader, Flora *flora, size_t number) {
    const JsonFile *file = &reader->file;
    json_t *object = entry_of(flora, "layers", number);
    Sown *layer = &flora->layers[number];
    tuss_layer_desc *desc = &layer->desc;
    *desc = (tuss_layer_desc){.seed = (uint32_t)number_of(object, "seed", 0),
                              .density = (float)number_of(object, "density", 0),
                              .spacing = (float)number_of(object, "spacing", 0),
                              .patch_size = (float)number_of(object, "patch_size", 0),
                              .patch_share = (float)number_of(object, "patch_share", 0),
                              .color_spread = (float)number_of(object, "color_spread", 0),
                              .ground_blend = (float)number_of(object, "ground_blend", 0),
                              .is_generated = switch_of(object, "generated"),
                              .draw_distance = (float)number_of(object, "draw_distance", 0),
                              .id = world_first_layer_id(reader->world) + (uint32_t)number,
                              .flags = shadow_flags_of(object)};
    if (floats_of(object, "scale", 2, desc->scale) && desc->scale[0] > desc->scale[1])
        return REFUSE(file, MEMBER_OF(object, "scale"), "must be the least, and then the greatest");
    TRY(check_needs(file, object, "channel", "map"));
    TRY(check_needs(file, object, "patch_share", "patch_size"));
    TRY(read_mix(file, flora, object, layer));
    TRY(read_area(file, object, desc->min, desc->max));
    for (int i = 0; i < 2 && has(object, "area"); i++)
        if (desc->min[i] < flora->desc.min[i] || desc->max[i] > flora->desc.max[i])
            return REFUSE(file, MEMBER_OF(object, "area"),
                          "reaches past the vegetation's, from %.9g, %.9g to %.9g, %.9g", flora->desc.min[0],
                          flora->desc.min[1], flora->desc.max[0], flora->desc.max[1]);
    TRY(read_bands(file, object, &desc->heights, &desc->slopes));
    return has(object, "map") ? read_map(reader, object, layer) : TUSS_OK;
}

static tuss_result read_surveys(const WorldReader *reader, Flora *flora) {
    tuss_world *world = reader->world;
    for (uint32_t i = 0; i < flora->survey_count; i++)
        TRY(survey_read(reader, entry_of(flora, "surveys", i), json_object_get(flora->value, "species"), flora->surveys,
                        i, &flora->rows));
    TRY(survey_settle_ids(&world->host, flora->surveys, &flora->rows));
    for (size_t i = 0; i < flora->rows.count; i++) {
        const tuss_plant *plant = &flora->rows.data[i].plant;
        world->info.instance_triangles += tuss_gltf_get_info(flora->files[plant->species].gltf).instance_triangles;
        world->survey_ids = plant->id;
        flora->tallest = fmax(flora->tallest, plant->height);
    }
    world->surveyed_plants = flora->rows.count;
    return TUSS_OK;
}

static tuss_result find_extent(const WorldReader *reader, Flora *flora) {
    tuss_world *world = reader->world;
    tuss_vegetation_desc *desc = &flora->desc;
    Box box = world->bounds;
    for (size_t i = 0; i < flora->rows.count && !world_terrain(world); i++) {
        const double *at = flora->rows.data[i].plant.position;
        double reach = fmax(flora->tallest / 2, 0.001); /* a species with no height is named at its import */
        box_merge(&box, &(Box){{at[0] - reach, 0, at[1] - reach}, {at[0] + reach, 0, at[1] + reach}});
    }
    if (!(box.min[0] < box.max[0]) && !has(flora->value, "area"))
        return REFUSE(&reader->file, PLACE_OF(flora->value),
                      "needs an \"area\", a survey that has a plant, or a \"terrain\" in the file");
    *desc = (tuss_vegetation_desc){.min = {box.min[0], box.min[2]},
                                   .max = {box.max[0], box.max[2]},
                                   .ground_height = number_of(flora->value, "ground_height", 0)};
    floats_of(flora->value, "ground_color", 3, desc->ground_color);
    TRY(read_area(&reader->file, flora->value, desc->min, desc->max));
    double lowest = world_terrain(world) ? box.min[1] : desc->ground_height;
    double highest = (world_terrain(world) ? box.max[1] : desc->ground_height) + flora->tallest;
    box_merge(&world->bounds, &(Box){{desc->min[0], lowest, desc->min[1]}, {desc->max[0], highest, desc->max[1]}});
    return TUSS_OK;
}

static tuss_wind read_wind(const json_t *object) {
    double speed = number_of(object, "speed", 0);
    double from = number_of(object, "from", USUAL_WIND_FROM) * RADIANS_A_DEGREE;
    return (tuss_wind){{(float)(-speed * sin(from)), (float)(speed * cos(from))},
                       (float)number_of(object, "steadiness", 0)};
}

static tuss_result read_flora(const WorldReader *reader, json_t *value, void *state) {
    const tuss_host *host = &reader->world->host;
    Flora *flora = state;
    flora->value = json_incref(value);
    size_t species_count = json_array_size(json_object_get(value, "species"));
    size_t layer_count = json_array_size(json_object_get(value, "layers"));
    size_t survey_count = json_array_size(json_object_get(value, "surveys"));
    if (!(flora->files = host_allocate_zeroed(host, species_count, sizeof *flora->files)) ||
        !(flora->layers = host_allocate_zeroed(host, layer_count, sizeof *flora->layers)) ||
        !(flora->surveys = host_allocate_zeroed(host, survey_count, sizeof *flora->surveys)))
        return TUSS_ERROR_HOST_MEMORY;
    flora->species_count = species_count;
    flora->layer_count = layer_count;
    flora->survey_count = survey_count;

    for (uint32_t i = 0; i < species_count; i++)
        TRY(read_species(reader, flora, i));
    TRY(read_surveys(reader, flora));
    TRY(find_extent(reader, flora));
    flora->desc.wind = read_wind(json_object_get(value, "wind"));
    for (size_t i = 0; i < layer_count; i++)
        TRY(read_layer(reader, flora, i));
    reader->world->layer_ids = (uint32_t)layer_count;
    return TUSS_OK;
}

static tuss_result import_flora(tuss_world *world, tuss_renderer *renderer, void *state) {
    Flora *flora = state;
    const tuss_terrain *terrain = flora->desc.terrain = tuss_world_get_terrain(world);
    for (size_t i = 0; terrain && i < flora->rows.count; i++) {
        const double *at = flora->rows.data[i].plant.position;
        if (!tuss_terrain_get_ground(terrain, at[0], at[1], &(tuss_ground){0}))
            return survey_refuse_off_ground(&world->host, flora->surveys, &flora->rows.data[i]);
    }
    TRY(tuss_vegetation_create(renderer, &flora->desc, &flora->vegetation));
    for (size_t i = 0; i < flora->species_count; i++)
        TRY(gltf_add_species(flora->files[i].gltf, &world->owned, &flora->files[i].desc, NULL));
    for (size_t i = 0; i < flora->layer_count; i++)
        TRY(tuss_vegetation_add_layer(flora->vegetation, &flora->layers[i].desc, NULL));
    if (flora->rows.count == 0)
        return TUSS_OK;
    return tuss_vegetation_place(flora->vegetation, &flora->rows.data->plant, sizeof(SurveyRow), flora->rows.count);
}

static void unload_flora(void *state) {
    Flora *flora = state;
    tuss_vegetation_destroy(flora->vegetation);
    flora->vegetation = NULL;
}

static void close_flora(const tuss_host *host, void *state) {
    Flora *flora = state;
    for (size_t i = 0; i < flora->species_count; i++)
        tuss_gltf_close(flora->files[i].gltf);
    for (size_t i = 0; i < flora->layer_count; i++)
        host_free(host, flora->layers[i].map.pixels);
    for (size_t i = 0; i < flora->survey_count; i++)
        csv_close(&flora->surveys[i].csv);
    host_free(host, flora->files);
    host_free(host, flora->layers);
    host_free(host, flora->surveys);
    ARRAY_FREE(host, flora->rows);
    json_decref(flora->value);
}

tuss_gltf_origin world_find_plant(const tuss_world *world, uint32_t id) {
    const Flora *flora = world->states[vegetation_number];
    if (id > world->survey_ids) {
        uint32_t layer = id - world_first_layer_id(world);
        return (tuss_gltf_origin){id, 1, layer, text_of(entry_of(flora, "layers", layer), "name", ""), "vegetation"};
    }
    const SurveyRow *row = flora->rows.data;
    for (size_t count = flora->rows.count; count > 1; count -= count / 2)
        row += row[count / 2 - 1].plant.id < id ? count / 2 : 0;
    if (row->plant.id == id)
        return (tuss_gltf_origin){id, 1, row->line, row->name,
                                  text_of(entry_of(flora, "species", row->plant.species), "name", "")};
    uint32_t first = row > flora->rows.data ? row[-1].plant.id + 1 : 1;
    return (tuss_gltf_origin){first, row->plant.id - first, 0, "", ""};
}

const Section vegetation_section = {
    .rule = {"vegetation", "plants, scattered or from surveys, and the wind in them", OBJECT(members)},
    .state_size = sizeof(Flora),
    .read = read_flora,
    .import = import_flora,
    .unload = unload_flora,
    .close = close_flora,
};
