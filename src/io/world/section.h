/* A world file is a list of sections, each under one key. A new one is a file that defines a Section, and a word in
 * WORLD_SECTIONS. The test of the schema then writes the new docs/world.schema.json. */
#ifndef IO_WORLD_SECTION_H
#define IO_WORLD_SECTION_H

#include "io/assets.h"
#include "io/gltf/additions.h"
#include "io/gltf/matrix.h"
#include "io/world/rules.h"

#include <tussock/world.h>

/* In the order in which they are read and imported. The sky that a renderer had cannot be brought back, so only the
 * light, which cannot fail, comes after it. */
#define WORLD_SECTIONS(EACH) \
    EACH(terrain) EACH(vegetation) EACH(models) EACH(crowds) EACH(cameras) EACH(probes) EACH(sky) EACH(light)

enum { WORLD_VERSION = 1 };

/* Only while the file is read. */
typedef struct WorldReader {
    const tuss_world_desc *desc;
    tuss_world *world;
    JsonFile file;
    Assets assets;
} WorldReader;

/* `state` starts as zeros. Only a section that the file has is called, and all but `read` are optional. */
typedef struct Section {
    Rule rule;
    size_t state_size;
    tuss_result (*read)(const WorldReader *reader, json_t *value, void *state); /* the value has passed the rule */
    tuss_result (*import)(tuss_world *world, tuss_renderer *renderer, void *state);
    void (*unload)(void *state);
    void (*close)(const tuss_host *host, void *state); /* after a failed read too */
} Section;

#define DECLARE_SECTION(name) extern const Section name##_section;
#define NUMBER_SECTION(name) name##_number,
WORLD_SECTIONS(DECLARE_SECTION)
enum { WORLD_SECTIONS(NUMBER_SECTION) SECTION_COUNT };

struct tuss_world {
    tuss_host host;
    tuss_gltf_info info;
    Box bounds;
    uint64_t surveyed_plants;       /* which `info` leaves out of its instances */
    uint32_t survey_ids, layer_ids; /* how many each takes */
    bool is_imported;
    Additions owned;             /* until it is unloaded */
    Additions given;             /* to the renderer, once the whole import has succeeded */
    void *states[SECTION_COUNT]; /* NULL where the file lacks the section */
};

/* The rule for a whole file. It points into `members`. */
Rule world_rule(Rule members[SECTION_COUNT + 2]);

/* Finds the file or folder that a text names. */
tuss_result world_find_path(const WorldReader *reader, Place place, char resolved[PATH_CAPACITY]);

/* The members "coordinates", "on_ground", and "casts_shadow" with "receives_shadow". */
extern const Rule coordinates_members[], on_ground_members[], shadow_members[];

/* The tuss_instance_flags that an object's shadow members stand for. */
uint32_t shadow_flags_of(const json_t *object);

/* Turns two or three numbers, in the coordinates that `owner` asks for, into a point of the world. If `owner` is on the
 * ground, `ground` gets the ground's height, which the point includes; else it gets 0. */
tuss_result world_locate(const WorldReader *reader, json_t *owner, Place place, const double *numbers, size_t count,
                         double point[3], double *ground);

/* The terrain section's descriptor, without the holes that the file itself cuts; NULL if there is no such section. */
const tuss_terrain_desc *world_terrain(const tuss_world *world);

/* The members "heights" and "slopes", with their blends. */
extern const Rule band_members[];
tuss_result read_bands(const JsonFile *file, json_t *object, tuss_band *heights, tuss_band *slopes);

/* Surveys keep their own ids. Then come the terrain's, one for each layer of vegetation, and those of the models. */
static inline uint32_t world_first_layer_id(const tuss_world *world) {
    return world->survey_ids + (world->states[terrain_number] ? 2 : 1);
}

static inline uint32_t world_first_model_id(const tuss_world *world) {
    return world_first_layer_id(world) + world->layer_ids;
}

/* Refuses `object` if so many more instances would be past the limit. */
tuss_result world_check_room(const WorldReader *reader, json_t *object, uint64_t ids);

/* Adds `copies` of a file, which take `ids` in all and have `triangles` each, to the world's info. */
tuss_result world_count_copies(const WorldReader *reader, json_t *object, const tuss_gltf *gltf, uint64_t ids,
                               uint64_t triangles, uint64_t copies);

/* Units' ids follow the models'. All is zero for an id before them. */
tuss_gltf_origin world_find_unit(const tuss_world *world, uint32_t id);

/* For an id of the surveys or the layers. */
tuss_gltf_origin world_find_plant(const tuss_world *world, uint32_t id);

#endif
