/* The section "models": glTF files, and where copies of them stand. */
#include "base/array.h"
#include "io/world/section.h"

#include <math.h>

#define INSTANCE_LIMIT (UINT64_C(1) << 31)

/* The API reads a tint of zero as none. */
#define DARKEST_TINT 1e-4f

#define POINT LIST(2, 3, COORDINATE)
#define SCALE NUMBER(SMALL, LARGE), OR(NUMBERS(3, -LARGE, LARGE))

static const Rule placement_members[] = {
    {"position", "where the file's origin goes; of two numbers, the height is 0", POINT, REQUIRED},
    {"name", "what the placement is called in a table of ids", TEXT},
    {"yaw", "degrees about +Y, anticlockwise seen from above", NUMBER(-LARGE, LARGE)},
    {"rotation", "in place of that, a quaternion: x, y, z, w", NUMBERS(4, -LARGE, LARGE)},
    {"scale", "one factor, or one for each axis", SCALE},
    {"tint", "multiplies the base colour; linear", NUMBERS(3, 0, 3.99)},
    {0},
};

static const Rule model_members[] = {
    {"file", "the path of a .gltf or .glb file", TEXT, REQUIRED},
    {"name", "what the model is called in a table of ids; default its path", TEXT},
    {"scene", "the name or the index of one of the file's scenes, as a text", TEXT},
    {"scale", "multiplies that of every placement", SCALE},
    {"draw_distance", "metres beyond which it is not drawn", NUMBER(SMALL, LARGE)},
    {GROUP(coordinates_members)},
    {GROUP(on_ground_members)},
    {GROUP(shadow_members)},
    {"placements", "each an object, or only a position; default one at the origin",
     LIST(0, ANY_LENGTH, OBJECT(placement_members), OR(POINT))},
    {0},
};

typedef struct PlacedModel {
    tuss_gltf *gltf;
    json_t *name;
    uint32_t first_id, ids_each;
    size_t count;
    tuss_instance_desc *copies;
    json_t **copy_names; /* NULL where there is none */
} PlacedModel;

typedef ARRAY(PlacedModel) Models;

static tuss_result read_turn_and_scale(const JsonFile *file, json_t *model, json_t *placement,
                                       tuss_transform *transform) {
    const char *given;
    TRY(take_one_of(file, placement, (const char *const[]){"yaw", "rotation", NULL}, &given));
    double half_yaw = number_of(placement, "yaw", 0) * RADIANS_A_DEGREE / 2;
    transform->rotation[1] = (float)sin(half_yaw);
    transform->rotation[3] = (float)cos(half_yaw);
    floats_of(placement, "rotation", 4, transform->rotation);
    double shared[] = {1, 1, 1};
    double own[] = {1, 1, 1};
    numbers_of(model, "scale", 3, shared);
    numbers_of(placement, "scale", 3, own);
    for (int i = 0; i < 3; i++) {
        double scale = shared[i] * own[i];
        if (fabs(scale) < SMALL || fabs(scale) > TUSS_SCALE_LIMIT)
            return REFUSE(file, MEMBER_OF(has(placement, "scale") ? placement : model, "scale"),
                          "makes a scale of %g, whose size must be from %g to %g", scale, SMALL, TUSS_SCALE_LIMIT);
        transform->scale[i] = (float)scale;
    }
    return TUSS_OK;
}

/* `placement` is an object, a position, or NULL for the origin. */
static tuss_result read_placement(const WorldReader *reader, json_t *model, json_t *placement,
                                  tuss_instance_desc *copy) {
    *copy = (tuss_instance_desc){.flags = shadow_flags_of(model),
                                 .traits.draw_distance = (float)number_of(model, "draw_distance", 0)};
    json_t *position = json_is_object(placement) ? json_object_get(placement, "position") : placement;
    double numbers[3];
    for (size_t i = 0; i < 3; i++)
        numbers[i] = json_real_value(json_array_get(position, i));
    double ground;
    TRY(world_locate(reader, model, PLACE_OF(position ? position : model), numbers,
                     position ? json_array_size(position) : 3, copy->transform.position, &ground));
    if (floats_of(placement, "tint", 3, copy->traits.tint))
        copy->traits.tint[0] = fmaxf(copy->traits.tint[0], DARKEST_TINT);
    return read_turn_and_scale(&reader->file, model, placement, &copy->transform);
}

tuss_result world_check_room(const WorldReader *reader, json_t *object, uint64_t ids) {
    if (reader->world->info.instances + ids <= INSTANCE_LIMIT)
        return TUSS_OK;
    json_file_complain(&reader->file, PLACE_OF(object), "takes the world past the limit of 2^31 instances");
    return TUSS_ERROR_LIMIT;
}

tuss_result world_count_copies(const WorldReader *reader, json_t *object, const tuss_gltf *gltf, uint64_t ids,
                               uint64_t triangles, uint64_t copies) {
    tuss_gltf_info own = tuss_gltf_get_info(gltf);
    tuss_gltf_info *all = &reader->world->info;
    TRY(world_check_room(reader, object, ids));
    all->instances += ids;
    all->instance_triangles += triangles * copies;
    all->model_triangles += own.model_triangles;
    all->nodes += own.nodes;
    all->models += own.models;
    all->materials += own.materials;
    all->textures += own.textures;
    return TUSS_OK;
}

static tuss_result count_model(const WorldReader *reader, json_t *object, PlacedModel *model) {
    tuss_gltf_info own = tuss_gltf_get_info(model->gltf);
    model->first_id = world_first_model_id(reader->world) + (uint32_t)reader->world->info.instances;
    model->ids_each = (uint32_t)own.instances;
    TRY(world_count_copies(reader, object, model->gltf, own.instances * model->count, own.instance_triangles,
                           model->count));
    Box box = {{own.bounds_min[0], own.bounds_min[1], own.bounds_min[2]},
               {own.bounds_max[0], own.bounds_max[1], own.bounds_max[2]}};
    for (size_t i = 0; i < model->count && own.instances > 0; i++)
        box_merge_placed(&reader->world->bounds, &box, &model->copies[i].transform);
    return TUSS_OK;
}

static tuss_result read_model(const WorldReader *reader, json_t *object, PlacedModel *model) {
    const tuss_host *host = &reader->world->host;
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, MEMBER_OF(object, "file"), path));
    model->name = json_incref(json_object_get(object, has(object, "name") ? "name" : "file"));
    json_t *placements = json_object_get(object, "placements");
    size_t count = placements ? json_array_size(placements) : 1;
    model->copies = host_allocate(host, count, sizeof *model->copies);
    model->copy_names = model->copies ? host_allocate(host, count, sizeof *model->copy_names) : NULL;
    if (!model->copy_names)
        return TUSS_ERROR_HOST_MEMORY;
    for (; model->count < count; model->count++) {
        json_t *placement = json_array_get(placements, model->count);
        TRY(read_placement(reader, object, placement, &model->copies[model->count]));
        model->copy_names[model->count] = json_incref(json_object_get(placement, "name"));
    }
    tuss_gltf_desc desc = {
        .host = *host, .path = path, .asset_root = reader->assets.root, .scene = text_of(object, "scene", NULL)};
    TRY(tuss_gltf_open(&desc, &model->gltf));
    return count_model(reader, object, model);
}

static tuss_result read_models(const WorldReader *reader, json_t *value, void *state) {
    Models *models = state;
    for (size_t i = 0; i < json_array_size(value); i++) {
        TRY(ARRAY_PUSH(&reader->world->host, *models, (PlacedModel){0}));
        TRY(read_model(reader, json_array_get(value, i), &models->data[i]));
    }
    return TUSS_OK;
}

static tuss_result import_models(tuss_world *world, tuss_renderer *renderer, void *state) {
    (void)renderer;
    const Models *models = state;
    for (size_t i = 0; i < models->count; i++) {
        const PlacedModel *model = &models->data[i];
        tuss_gltf_import_desc desc = {
            .id_offset = model->first_id - 1, .copies = model->copies, .copy_count = model->count};
        TRY(gltf_add_scene(model->gltf, &world->given, &desc));
    }
    return TUSS_OK;
}

static void close_models(const tuss_host *host, void *state) {
    Models *models = state;
    for (size_t i = 0; i < models->count; i++) {
        PlacedModel *model = &models->data[i];
        tuss_gltf_close(model->gltf);
        json_decref(model->name);
        for (size_t copy = 0; copy < model->count; copy++)
            json_decref(model->copy_names[copy]);
        host_free(host, model->copy_names);
        host_free(host, model->copies);
    }
    ARRAY_FREE(host, *models);
}

tuss_gltf_origin tuss_world_find_origin(const tuss_world *world, uint32_t id) {
    if (!world || id == 0 || id >= world_first_model_id(world) + world->info.instances)
        return (tuss_gltf_origin){0};
    if (id <= world->survey_ids || (id >= world_first_layer_id(world) && id < world_first_model_id(world)))
        return world_find_plant(world, id);
    if (id < world_first_model_id(world))
        return (tuss_gltf_origin){.first_id = id, .count = 1, .name = "terrain", .group = ""};
    tuss_gltf_origin unit = world_find_unit(world, id);
    if (unit.count > 0)
        return unit;
    const Models *models = world->states[models_number];
    const PlacedModel *model = models->data;
    for (size_t count = models->count; count > 1; count -= count / 2)
        model += model[count / 2].first_id <= id ? count / 2 : 0;
    uint32_t copy = (id - model->first_id) / model->ids_each;
    return (tuss_gltf_origin){.first_id = model->first_id + copy * model->ids_each,
                              .count = model->ids_each,
                              .node = copy,
                              .name = model->copy_names[copy] ? json_string_value(model->copy_names[copy]) : "",
                              .group = json_string_value(model->name)};
}

const Section models_section = {
    .rule = {"models", "glTF files, and where copies of them stand", LIST(0, ANY_LENGTH, OBJECT(model_members))},
    .state_size = sizeof(Models),
    .read = read_models,
    .import = import_models,
    .close = close_models,
};
