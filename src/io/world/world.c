#include "io/world/section.h"

#include "base/check.h"

#include <string.h>

#define LIST_SECTION(name) &name##_section,
static const Section *const sections[] = {WORLD_SECTIONS(LIST_SECTION)};

static const Rule header_members[] = {
    {"$schema", "where an editor finds the schema; never read", TEXT},
    {"version", "the version of the format, which is 1", WHOLE(WORLD_VERSION, WORLD_VERSION), REQUIRED},
    {"name", "a title for people; never read", TEXT},
    {0},
};

Rule world_rule(Rule members[SECTION_COUNT + 2]) {
    members[0] = (Rule){GROUP(header_members)};
    for (size_t i = 0; i < SECTION_COUNT; i++)
        members[i + 1] = sections[i]->rule;
    members[SECTION_COUNT + 1] = (Rule){0};
    return (Rule){.help = "a Tussock world", OBJECT(members)};
}

tuss_result world_find_path(const WorldReader *reader, Place place, char resolved[PATH_CAPACITY]) {
    const char *name = json_string_value(place.key ? json_object_get(place.holder, place.key)
                                                   : json_array_get(place.holder, place.index));
    if (!*name)
        return REFUSE(&reader->file, place, "is empty, but must be a path");
    if (name[strcspn(name, "\b\f\n\r\t")])
        return REFUSE(&reader->file, place,
                      "holds a control character, as a single backslash before b, f, n, r or t makes; write / or \\\\");
    if (strstr(name, "://") || (name[1] == ':' && name[2] && strchr("/\\", name[2])))
        return REFUSE(&reader->file, place, "is \"%.200s\", but must be a path relative to this file", name);
    Problem problem;
    tuss_result result = assets_find(&reader->assets, name, resolved, &problem);
    if (result != TUSS_OK)
        json_file_complain(&reader->file, place, "%s", problem.text);
    return result;
}

/* These come before the rules, since such a file's other keys would only mislead. */
static tuss_result check_kind(const JsonFile *file) {
    double version = number_of(file->root, "version", 0);
    if (has(file->root, "asset"))
        return FAIL(file->host, TUSS_ERROR_FORMAT, "%s: it is glTF, not a world file; name it .gltf", file->path);
    if (version <= WORLD_VERSION)
        return TUSS_OK;
    json_file_complain(file, MEMBER_OF(file->root, "version"), "is %g, and only version %d is read", version,
                       WORLD_VERSION);
    return TUSS_ERROR_UNSUPPORTED;
}

static tuss_result read_file(WorldReader *reader) {
    tuss_world *world = reader->world;
    const char *path = reader->desc->path;
    TRY(json_file_open(&world->host, path, &reader->file));
    TRY(check_kind(&reader->file));
    Rule members[SECTION_COUNT + 2];
    Rule rule = world_rule(members);
    TRY(rules_check(&reader->file, &rule));
    Problem problem;
    if (assets_begin(&world->host, path, reader->desc->asset_root, &reader->assets, &problem) != TUSS_OK)
        return FAIL(&world->host, TUSS_ERROR_FILE, "%s: %s", path, problem.text);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        json_t *value = json_object_get(reader->file.root, sections[i]->rule.key);
        if (!value)
            continue;
        world->states[i] = host_allocate_zeroed(&world->host, 1, sections[i]->state_size);
        if (!world->states[i])
            return TUSS_ERROR_HOST_MEMORY;
        TRY(sections[i]->read(reader, value, world->states[i]));
    }
    if (world->bounds.min[0] <= world->bounds.max[0]) {
        memcpy(world->info.bounds_min, world->bounds.min, sizeof world->bounds.min);
        memcpy(world->info.bounds_max, world->bounds.max, sizeof world->bounds.max);
    }
    return TUSS_OK;
}

tuss_result tuss_world_open(const tuss_world_desc *desc, tuss_world **world) {
    if (!desc || !desc->path || !world)
        return FAIL(desc ? &desc->host : NULL, TUSS_ERROR_ARGUMENT, "the world's path or the place for it is NULL");
    *world = NULL;
    TRY(check_floats(&desc->host, "error_factor", &desc->error_factor, 1, 0, FLT_MAX));
    WorldReader reader = {.desc = desc, .world = host_allocate(&desc->host, 1, sizeof(tuss_world))};
    if (!reader.world)
        return TUSS_ERROR_HOST_MEMORY;
    *reader.world = (tuss_world){.host = desc->host, .info.scenes = 1, .bounds = box_empty()};
    tuss_result result = read_file(&reader);
    json_file_close(&reader.file);
    if (result == TUSS_OK)
        *world = reader.world;
    else
        tuss_world_close(reader.world);
    return result;
}

void tuss_world_close(tuss_world *world) {
    if (!world)
        return;
    tuss_world_unload(world);
    tuss_host host = world->host;
    for (size_t i = SECTION_COUNT; i-- > 0;) {
        if (world->states[i] && sections[i]->close)
            sections[i]->close(&host, world->states[i]);
        host_free(&host, world->states[i]);
    }
    host_free(&host, world);
}

tuss_gltf_info tuss_world_get_info(const tuss_world *world) {
    tuss_gltf_info info = world ? world->info : (tuss_gltf_info){0};
    info.instances += world ? world->surveyed_plants : 0;
    return info;
}

bool tuss_world_has_section(const tuss_world *world, const char *key) {
    for (size_t i = 0; world && key && i < SECTION_COUNT; i++)
        if (strcmp(key, sections[i]->rule.key) == 0)
            return world->states[i] != NULL;
    return false;
}

tuss_result tuss_world_import(tuss_world *world, tuss_renderer *renderer) {
    if (!world || !renderer)
        return FAIL(world ? &world->host : NULL, TUSS_ERROR_ARGUMENT, "the renderer to import into is NULL");
    if (world->is_imported)
        return FAIL(&world->host, TUSS_ERROR_IN_USE, "the world is imported already; unload it first");
    tuss_scene *scene = tuss_renderer_get_scene(renderer);
    uint32_t next_id = tuss_scene_get_next_id(scene);
    world->owned = world->given = (Additions){renderer};
    tuss_result result = TUSS_OK;
    for (size_t i = 0; i < SECTION_COUNT && result == TUSS_OK; i++)
        if (world->states[i] && sections[i]->import)
            result = sections[i]->import(world, renderer, world->states[i]);
    world->is_imported = true;
    additions_end(&world->given, &world->host, result == TUSS_OK);
    if (result != TUSS_OK) {
        tuss_world_unload(world);
        tuss_scene_set_next_id(scene, next_id);
    }
    return result;
}

void tuss_world_unload(tuss_world *world) {
    if (!world || !world->is_imported)
        return;
    for (size_t i = SECTION_COUNT; i-- > 0;)
        if (world->states[i] && sections[i]->unload)
            sections[i]->unload(world->states[i]);
    additions_end(&world->owned, &world->host, false);
    world->is_imported = false;
}
