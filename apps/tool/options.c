#include "tool/options.h"

#include "demos/demos.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const path_names[] = {"auto", "lists", "clusters", NULL};
const char *const raster_names[] = {"auto", "hardware", "compute", NULL};
const char *const culling_names[] = {"full", "frustum", "none", NULL};
static const char *const byte_order_names[] = {"auto", "little", "big", NULL};
static const char *const voids_names[] = {"auto", "fill", "hole", NULL};
static const char *const patch_names[] = {"32", "64", "128", "256", NULL};

static const struct {
    const char *name, *operands, *help;
} commands[] = {
    [COMMAND_RENDER] = {"render", "SCENE -o FILE", "write one image, or a sequence with --frames"},
    [COMMAND_BENCH] = {"bench", "SCENE", "time the camera's flight"},
    [COMMAND_VERIFY] = {"verify", "SCENE", "render with and without culling; exit 1 if a pixel differs"},
    [COMMAND_VIEW] = {"view", "SCENE", "open a window; H shows its keys"},
    [COMMAND_INFO] = {"info", "[SCENE]", "list the devices and their tiers, or what a scene holds"},
};

/* Sets of commands. */
enum {
    RENDER = 1 << COMMAND_RENDER,
    BENCH = 1 << COMMAND_BENCH,
    VERIFY = 1 << COMMAND_VERIFY,
    VIEW = 1 << COMMAND_VIEW,
    EXPLAIN = 1 << 12, /* info with --explain */
    INFO = 1 << COMMAND_INFO,
    DRAWING = RENDER | BENCH | VERIFY | VIEW | EXPLAIN,
    ALL = DRAWING | INFO | 1 << COMMAND_NONE,
    HEIGHTMAP = 1 << 16 /* and only with one as SCENE */
};

typedef struct Option Option;
struct Option {
    const char *name;
    const char *value; /* as the help shows it; NULL for a switch */
    unsigned commands;
    bool (*parse)(const Option *option, const char *text, void *field);
    size_t field;
    const char *help;
    const char *expected; /* for the error message; default: `value` */
    const char *alias;
    const char *const *words;
    double least, most;
};

static bool is_named(const char *name, const char *text, size_t length) {
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

/* The take functions consume what they match. */
static bool take(const char **text, char mark) {
    if (**text != mark)
        return false;
    ++*text;
    return true;
}

static bool take_number(const char **text, double least, double most, double *number) {
    char *end;
    *number = strtod(*text, &end);
    bool found = end != *text;
    *text = end;
    return found && *number >= least && *number <= most;
}

static bool take_whole(const char **text, double least, double most, uint64_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return (double)*number >= least && (double)*number <= most;
}

static bool take_point(const char **text, double point[3]) {
    for (int i = 0; i < 3; i++)
        if ((i > 0 && !take(text, ',')) || !take_number(text, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT, &point[i]))
            return false;
    return true;
}

/* The parse functions all have one signature, and few need the option. */
#define PARSER(name) static bool name(const Option *option __attribute__((unused)), const char *text, void *field)

PARSER(parse_switch) {
    *(bool *)field = true;
    return text == NULL;
}

PARSER(parse_text) {
    *(const char **)field = text;
    return *text;
}

PARSER(parse_number) {
    return take_number(&text, option->least, option->most, field) && !*text;
}

PARSER(parse_whole) {
    return take_whole(&text, option->least, option->most, field) && !*text;
}

PARSER(parse_word) {
    for (unsigned i = 0; option->words[i]; i++)
        if (strcmp(text, option->words[i]) == 0) {
            *(unsigned *)field = i;
            return true;
        }
    return false;
}

PARSER(parse_size) {
    uint32_t *size = field;
    for (int i = 0; i < 2; i++) {
        uint64_t side;
        if ((i > 0 && !take(&text, 'x') && !take(&text, 'X')) || !take_whole(&text, 1, option->most, &side))
            return false;
        size[i] = (uint32_t)side;
    }
    return !*text;
}

PARSER(parse_frames) {
    uint64_t first;
    if (!take_whole(&text, 0, LAST_FRAME_LIMIT, &first))
        return false;
    uint64_t last = first;
    if (take(&text, ':') && !take_whole(&text, (double)first, LAST_FRAME_LIMIT, &last))
        return false;
    *(Frames *)field = (Frames){(uint32_t)first, (uint32_t)(last - first + 1)};
    return !*text;
}

PARSER(parse_camera) {
    CameraChoice *camera = field;
    char *end;
    strtod(text, &end);
    *camera = (CameraChoice){.is_placed = end != text && (*end == ',' || *end == ':')};
    if (!camera->is_placed)
        return parse_text(option, text, &camera->name);
    if (!take_point(&text, camera->eye) || !take(&text, ':') || !take_point(&text, camera->target) || *text)
        return false;
    const double *eye = camera->eye;
    return eye[0] != camera->target[0] || eye[1] != camera->target[1] || eye[2] != camera->target[2];
}

/* One to three numbers with commas between them. Returns how many, or 0. */
static int take_list(const char *text, double least, double most, double numbers[3]) {
    int count = 0;
    do {
        if (count == 3 || !take_number(&text, least, most, &numbers[count++]))
            return 0;
    } while (take(&text, ','));
    return *text ? 0 : count;
}

/* An azimuth runs from north, which is -Z, toward east, which is +X. */
PARSER(parse_sun) {
    SunChoice *sun = field;
    double given[3] = {0};
    int count = take_list(text, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT, given);
    double azimuth = given[0] * M_PI / 180;
    double elevation = given[1] * M_PI / 180;
    const double by_angles[3] = {sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
    double length = hypot(hypot(given[0], given[1]), given[2]);
    sun->has_direction = count == 2 ? fabs(given[1]) <= 90 : count == 3 && length > 0;
    for (int i = 0; i < 3 && sun->has_direction; i++)
        sun->toward[i] = (float)(count == 2 ? by_angles[i] : given[i] / length);
    return sun->has_direction;
}

PARSER(parse_area) {
    double *corners = field;
    for (int i = 0; i < 4; i++)
        if ((i > 0 && !take(&text, i == 2 ? ':' : ',')) ||
            !take_number(&text, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT, &corners[i]))
            return false;
    return !*text && corners[0] < corners[2] && corners[1] < corners[3];
}

PARSER(parse_sun_color) {
    SunChoice *sun = field;
    double given[3] = {0};
    int count = take_list(text, 0, option->most, given);
    for (int i = 0; i < 3; i++)
        sun->color[i] = (float)given[count == 3 ? i : 0];
    sun->has_color = count == 1 || count == 3;
    return sun->has_color;
}

PARSER(parse_spacing) {
    double given[3] = {0};
    int count = take_list(text, 1e-6, TUSS_WORLD_LIMIT, given);
    memcpy(field, given, 2 * sizeof *given);
    return count == 1 || count == 2;
}

PARSER(parse_range) {
    double *range = field;
    return take_number(&text, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT, &range[0]) &&
           (take(&text, ':') || take(&text, ',')) &&
           take_number(&text, -TUSS_WORLD_LIMIT, TUSS_WORLD_LIMIT, &range[1]) && !*text && range[0] < range[1];
}

PARSER(parse_no_data) {
    tuss_heightmap_desc *heightmap = field;
    char *end;
    heightmap->has_no_data = true;
    heightmap->no_data = strtod(text, &end);
    return end != text && !*end;
}

PARSER(parse_patch_cells) {
    unsigned word;
    *(uint32_t *)field = (uint32_t)strtoul(text, NULL, 10);
    return parse_word(option, text, &word);
}

PARSER(parse_capabilities) {
    do {
        size_t length = strcspn(text, ",");
        uint32_t bit = 1;
        while (bit <= TUSS_CAPABILITY_ALL && !is_named(tuss_capability_name(bit), text, length))
            bit *= 2;
        if (bit > TUSS_CAPABILITY_ALL)
            return false;
        *(uint32_t *)field |= bit;
        text += length;
    } while (take(&text, ','));
    return true;
}

PARSER(parse_output) {
    outputs_add_file(field, text);
    return *text;
}

PARSER(parse_show) {
    unsigned show = 0;
    while (output_name(show) && strcmp(text, output_name(show)) != 0)
        show++;
    outputs_add_show(field, show);
    return output_name(show);
}

#define FIELD(member) .field = offsetof(Options, member)

static const Option table[] = {
    {"--output", "FILE", RENDER, parse_output, FIELD(outputs), .alias = "-o",
     .help = "a .png, .npy or .json file; %d or %04d is the frame, and %s the camera"},
    {"--show", "WHAT", RENDER | BENCH | VIEW, parse_show, FIELD(outputs),
     .help = "color, depth, normal, id, camera, names or an instrument (color); one for each -o",
     .expected = "color, depth, normal, id, camera, names, or an instrument from 'tussock render --help'"},
    {"--json", NULL, BENCH | VERIFY | INFO, parse_switch, FIELD(json), .help = "print one JSON object"},
    {"--size", "WxH", DRAWING, parse_size, FIELD(size), .most = TUSS_VIEW_SIZE_LIMIT,
     .help = "the image's size (1920x1080)", .expected = "WxH, each from 1 to 16384"},
    {"--camera", "NAME|X,Y,Z:X,Y,Z", DRAWING, parse_camera, FIELD(camera),
     .help = "a camera's name or index, or an eye and a target (the first camera)",
     .expected = "a name, or X,Y,Z:X,Y,Z with two different points within 16,000 km of the origin"},
    {"--cameras", "FILE", RENDER | BENCH | VERIFY, parse_text, FIELD(cameras),
     .help = "draw every camera of a JSON file"},
    {"--views", "N", BENCH | VERIFY, parse_whole, FIELD(views), .least = 1, .most = 65536,
     .help = "draw so many views a frame, scattered anew through the scene", .expected = "views from 1 to 65536"},
    {"--fov", "DEGREES", DRAWING, parse_number, FIELD(fov_degrees), .least = 0.01, .most = 179,
     .help = "the vertical field of view (the camera's)", .expected = "degrees from 0.01 to 179"},
    {"--far", "METRES", DRAWING, parse_number, FIELD(far_plane), .least = 1e-9, .most = INFINITY,
     .help = "the far plane; inf for none (the camera's)", .expected = "metres above 0, or inf"},
    {"--frames", "A:B", DRAWING, parse_frames, FIELD(frames),
     .help = "frames A to B, at 60 a second (render: 0; else the whole flight)",
     .expected = "A:B with 0 <= A <= B <= 999999, or one frame"},
    {"--turn", NULL, DRAWING, parse_switch, FIELD(turn),
     .help = "turn once on the spot over 240 frames, in place of the flight"},
    {"--temporal", NULL, RENDER, parse_switch, FIELD(temporal), .help = "keep history between frames, as a game would"},
    {"--cut", NULL, BENCH | VERIFY, parse_switch, FIELD(cut), .help = "forget the history before every frame"},
    {"--seed", "N", VERIFY, parse_whole, FIELD(seed), .least = 1, .most = 1e7,
     .help = "random cameras, lenses, cuts and sizes up to --size, in place of the flight",
     .expected = "a seed from 1 to 10000000"},
    {"--time-limit", "SECONDS", VERIFY, parse_number, FIELD(time_limit), .least = 1e-3, .most = INFINITY,
     .help = "begin no further frame after so long (no limit)", .expected = "seconds from 0.001"},
    {"--quality", NULL, BENCH, parse_switch, FIELD(quality),
     .help = "compare three frames with those at an eighth of the LOD error"},
    {"--cull", "full|frustum|none", DRAWING, parse_word, FIELD(culling), .words = culling_names,
     .help = "which visibility tests run (full)"},
    {"--lod-error", "PX", DRAWING, parse_number, FIELD(lod_error), .most = 16384,
     .help = "the error allowed, in pixels; 0 is full detail (1)", .expected = "pixels from 0 to 16384"},
    {"--triangle-budget", "N", DRAWING, parse_whole, FIELD(triangle_budget), .least = 1, .most = UINT32_MAX,
     .help = "raise the error until the frustum holds no more (no budget)",
     .expected = "triangles from 1 to 4294967295"},
    {"--path", "auto|lists|clusters", DRAWING, parse_word, FIELD(path), .words = path_names,
     .help = "draw lists, or clusters and a visibility buffer (auto)"},
    {"--raster", "auto|hardware|compute", DRAWING, parse_word, FIELD(raster), .words = raster_names,
     .help = "what rasterises clusters (auto)"},
    {"--plain", NULL, DRAWING, parse_switch, FIELD(plain), .help = "one sun and constant ambient light, and no more"},
    {"--time", "HOURS", DRAWING, parse_number, FIELD(hours), .most = 24,
     .help = "light with an atmosphere at this solar time (the scene's, or 15)", .expected = "hours from 0 to 24"},
    {"--time-speed", "HOURS", DRAWING, parse_number, FIELD(hours_a_second), .least = -1440, .most = 1440,
     .help = "how many hours pass in a second (the scene's, or 0)", .expected = "hours from -1440 to 1440"},
    {"--sky", "FILE|atmosphere|none", DRAWING, parse_text, FIELD(sky),
     .help = "an equirectangular .hdr or .exr that lights the scene (the scene's)"},
    {"--probes", "METRES", DRAWING, parse_number, FIELD(probe_spacing), .least = 1e-3, .most = 1e5,
     .help = "bake light probes this far apart (the scene's; 4 with an area)",
     .expected = "metres from 0.001 to 100,000"},
    {"--probe-area", "X,Z:X,Z", DRAWING, parse_area, FIELD(probe_area),
     .help = "bake them only between two corners (the whole scene)",
     .expected = "X,Z:X,Z with the lesser corner first"},
    {"--sun", "AZIMUTH,ELEVATION", DRAWING, parse_sun, FIELD(sun),
     .help = "degrees from -Z toward +X, and up; or X,Y,Z toward it (the scene's)",
     .expected = "AZIMUTH,ELEVATION in degrees with the elevation from -90 to 90, or a direction X,Y,Z"},
    {"--sun-color", "R,G,B", DRAWING, parse_sun_color, FIELD(sun), .most = 1000,
     .help = "linear, or one value for all three; 1 is full daylight (the scene's)",
     .expected = "R,G,B or one value, from 0 to 1000"},
    {"--no-probes", NULL, DRAWING, parse_switch, FIELD(no_probes), .help = "leave out the scene's light probes"},
    {"--no-shadows", NULL, DRAWING, parse_switch, FIELD(no_shadows), .help = "the sun casts no shadows"},
    {"--shadow-cascades", "1..4", DRAWING, parse_whole, FIELD(cascades), .least = 1, .most = TUSS_CASCADE_LIMIT,
     .help = "the shadow maps of each view (4)"},
    {"--shadow-size", "TEXELS", DRAWING, parse_whole, FIELD(shadow_size), .least = 64,
     .most = TUSS_VIEW_SIZE_LIMIT / 2.0, .help = "a shadow map's side (2048; less for small images)",
     .expected = "texels from 64 to 8192"},
    {"--shadow-distance", "METRES", DRAWING, parse_number, FIELD(shadow_distance), .least = 1e-6,
     .most = TUSS_WORLD_LIMIT, .help = "where shadows end (500, fitted to a small or distant scene)",
     .expected = "metres from 1e-6 to 16,000 km"},
    {"--no-antialiasing", NULL, DRAWING, parse_switch, FIELD(no_antialiasing), .help = "one sample a pixel"},
    {"--samples", "N", DRAWING, parse_whole, FIELD(samples), .least = 1, .most = 255,
     .help = "on clusters, how often a still is drawn; made odd (9)", .expected = "samples from 1 to 255"},
    {"--freeze", "NAME|X,Y,Z:X,Y,Z", RENDER | VIEW, parse_camera, FIELD(freeze),
     .help = "instruments cull from this camera, and look on from --camera",
     .expected = "a name, or X,Y,Z:X,Y,Z with two different points within 16,000 km of the origin"},
    {"--bounds", NULL, RENDER | VIEW, parse_switch, FIELD(bounds), .help = "instruments also draw the bounds"},
    {"--pyramid-level", "N", RENDER | VIEW, parse_whole, FIELD(pyramid_level), .most = 15,
     .help = "for --show pyramid (0, the finest)", .expected = "a level from 0 to 15"},
    {"--explain", "ID", INFO, parse_whole, FIELD(explained), .least = 1, .most = UINT32_MAX,
     .help = "say why that instance is or is not drawn; it takes the options of a picture",
     .expected = "an id from 1 to 4294967295"},
    {"--self-check", "FRAMES", DRAWING, parse_whole, FIELD(self_check), .most = UINT32_MAX,
     .help = "hold the lists against the CPU's so often (never; 120 in a debug build)",
     .expected = "frames, or 0 for never"},
    {"--scene", "NAME|INDEX", ALL, parse_text, FIELD(scene), .help = "one of a glTF file's scenes (its default)"},
    {"--clip", "NAME|INDEX", ALL, parse_text, FIELD(clip),
     .help = "one of a glTF file's animations, which loops (the first, once)"},
    {"--asset-root", "DIR", ALL, parse_text, FIELD(asset_root),
     .help = "the folder that a file's URIs may not leave (the file's own)"},
    {"--map-size", "WxH", ALL | HEIGHTMAP, parse_size, FIELD(heightmap.size), .most = TUSS_TERRAIN_SIDE_LIMIT,
     .help = "a raw heightmap's columns and rows (from its name, else a square)",
     .expected = "WxH, each from 2 to 262145"},
    {"--byte-order", "auto|little|big", ALL | HEIGHTMAP, parse_word, FIELD(heightmap.byte_order),
     .words = byte_order_names, .help = "of a raw heightmap (auto: the one that gives smooth ground)"},
    {"--spacing", "METRES[,METRES]", ALL | HEIGHTMAP, parse_spacing, FIELD(heightmap.spacing),
     .help = "between a heightmap's columns, and its rows (the file's, else 1)",
     .expected = "one or two lengths from 1e-6 m to 16,000 km"},
    {"--height-range", "LOW:HIGH", ALL | HEIGHTMAP, parse_range, FIELD(heightmap.height_range),
     .help = "metres at black and white (the file's, else 0 to 1/8 of its length)",
     .expected = "LOW:HIGH in metres, with LOW < HIGH"},
    {"--no-data", "VALUE", ALL | HEIGHTMAP, parse_no_data, FIELD(heightmap),
     .help = "the value that marks a heightmap's voids (the file's)", .expected = "a number"},
    {"--voids", "auto|fill|hole", ALL | HEIGHTMAP, parse_word, FIELD(heightmap.voids), .words = voids_names,
     .help = "what becomes of them (auto: gaps are filled, the outside is a hole)"},
    {"--photograph", "FILE", ALL | HEIGHTMAP, parse_text, FIELD(photograph),
     .help = "a picture to drape on a heightmap; a GeoTIFF keeps its extent"},
    {"--patch-cells", "32|64|128|256", DRAWING, parse_patch_cells, FIELD(patch_cells), .words = patch_names,
     .help = "cells along a patch of terrain (the fastest)"},
    {"--terrain-error", "FACTOR", DRAWING, parse_number, FIELD(error_factor), .least = 1e-3, .most = 1e3,
     .help = "multiplies --lod-error for terrain (1)", .expected = "a factor from 0.001 to 1000"},
    {"--no-cache", NULL, ALL, parse_switch, FIELD(no_cache), .help = "neither read nor write prepared meshes on disk"},
    {"--device", "N", ALL, parse_whole, FIELD(device), .most = UINT32_MAX,
     .help = "a device's number from 'tussock info' (the best)", .expected = "a number from 'tussock info'"},
    {"--tier", "0..3", ALL, parse_whole, FIELD(tier), .most = 3, .help = "force a tier (the best)"},
    {"--without", "CAPABILITY,...", ALL, parse_capabilities, FIELD(disabled),
     .help = "do without capabilities that 'tussock info' lists",
     .expected = "capabilities from 'tussock info', with commas between"},
    {"--late-counts", NULL, DRAWING, parse_switch, FIELD(late_counts),
     .help = "on tier 2, size draws from an earlier frame's counts"},
    {"--pyramid-limit", "TEXELS", DRAWING, parse_whole, FIELD(pyramid_limit), .least = 1, .most = TUSS_VIEW_SIZE_LIMIT,
     .help = "the depth pyramid's longest side (half the image's)", .expected = "texels from 1 to 16384"},
    {"--binding-limit", "BYTES", ALL, parse_whole, FIELD(binding_limit), .least = 65536, .most = 0x1p63,
     .help = "act as if shaders could see no larger buffer (the device's)", .expected = "65536 bytes or more"},
    {"--debug-names", NULL, DRAWING, parse_switch, FIELD(debug_names),
     .help = "name objects and passes, for a frame debugger"},
    {"--validate", NULL, ALL, parse_switch, FIELD(validate), .help = "run the validation layers; exit 1 on an error"},
    {"--help", NULL, ALL, parse_switch, FIELD(help), .alias = "-h", .help = "print this help"},
    {"--version", NULL, ALL, parse_switch, FIELD(version), .help = "print the version"},
};

#define OPTION_COUNT (sizeof table / sizeof *table)

static const Option *find_option(const char *text, size_t length) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++)
        if (is_named(option->name, text, length) || is_named(option->alias, text, length))
            return option;
    return NULL;
}

/* Leaves `cursor` at the last argument that the option took. */
static bool parse_option(Console *console, char ***cursor, bool given[OPTION_COUNT], Options *options) {
    const char *text = **cursor;
    int length = (int)strcspn(text, "=");
    const Option *option = find_option(text, (size_t)length);
    if (!option)
        return console_fail(console, "unknown option '%.*s'; see 'tussock --help'", length, text);
    given[option - table] = true;
    const char *value = text[length] ? text + length + 1 : NULL;
    if (option->value && !value)
        value = *++*cursor;
    if (option->value && !value)
        return console_fail(console, "%s needs a value: %s", text, option->value);
    if (option->parse(option, value, (char *)options + option->field))
        return true;
    const char *expected = option->expected ? option->expected : option->value;
    return console_fail(console, "%.*s '%s': expected %s", length, text, value, expected ? expected : "no value");
}

/* `paths` has room for all operands so far. */
static bool parse_operand(Console *console, char *text, char **paths, Options *options) {
    tuss_heightmap_desc *heightmap = &options->heightmap;
    bool is_heightmap = tuss_heightmap_accepts(text);
    if (options->source && !(is_heightmap && heightmap->paths))
        return console_fail(console, "'%s' is one argument too many; the scene is '%s'", text, options->source);
    if (options->command != COMMAND_NONE) {
        options->source = options->source ? options->source : text;
        heightmap->paths = is_heightmap ? (const char *const *)paths : NULL;
        paths[heightmap->path_count++] = text;
        return true;
    }
    for (Command command = COMMAND_RENDER; command <= COMMAND_INFO; command++)
        if (strcmp(text, commands[command].name) == 0) {
            options->command = command;
            return true;
        }
    return console_fail(console, "unknown command '%s'; see 'tussock --help'", text);
}

static bool check_conflicts(Console *console, const bool given[OPTION_COUNT]) {
    static const char *const pairs[][2] = {
        {"--cameras", "--camera"},
        {"--cameras", "--views"},
        {"--cameras", "--fov"},
        {"--cameras", "--far"},
        {"--cameras", "--turn"},
        {"--cameras", "--quality"},
        {"--views", "--camera"},
        {"--views", "--turn"},
        {"--views", "--quality"},
        {"--time", "--sun"},
        {"--time", "--sun-color"},
        {"--time-speed", "--sun"},
        {"--time-speed", "--sun-color"},
        {"--seed", "--cameras"},
        {"--seed", "--camera"},
        {"--seed", "--fov"},
        {"--seed", "--far"},
        {"--seed", "--turn"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        const char *const *pair = pairs[i];
        if (given[find_option(pair[0], strlen(pair[0])) - table] &&
            given[find_option(pair[1], strlen(pair[1])) - table])
            return console_fail(console, "%s cannot be given with %s", pair[1], pair[0]);
    }
    return true;
}

static bool check_sky(Console *console, const Options *options) {
    if (!options->sky)
        return true;
    bool is_atmosphere = strcmp(options->sky, "atmosphere") == 0;
    bool is_none = strcmp(options->sky, "none") == 0;
    const char *other = options_have_time(options) && !is_atmosphere               ? "a time"
                        : options->sun.has_color && !is_none                       ? "--sun-color"
                        : options->sun.has_direction && !is_none && !is_atmosphere ? "--sun"
                                                                                   : NULL;
    return !other || console_fail(console, "--sky '%s' cannot be given with %s", options->sky, other);
}

bool options_have_time(const Options *options) {
    return !isnan(options->hours) || !isnan(options->hours_a_second);
}

static bool check_shows(Console *console, const Options *options) {
    const Outputs *outputs = &options->outputs;
    bool has_picture = options->command == COMMAND_VIEW;
    for (size_t i = 0; i < outputs->show_count && i < OUTPUT_LIMIT; i++) {
        unsigned show = outputs->shows[i].show;
        if (options->command == COMMAND_BENCH && show >= SHOW_CAMERA)
            return console_fail(console, "--show %s: bench takes color, depth, normal or id", output_name(show));
        if (options->command == COMMAND_VIEW && (i > 0 || (show != TUSS_OUTPUT_COLOR && show < SHOW_MAP)))
            return console_fail(console, "--show %s: view takes one instrument that is a picture", output_name(show));
        has_picture |= show >= SHOW_MAP;
    }
    bool needs_picture = options->bounds || options->freeze.name || options->freeze.is_placed;
    return has_picture || !needs_picture ||
           console_fail(console, "%s needs --show with an instrument, such as culling",
                        options->bounds ? "--bounds" : "--freeze");
}

static bool check_usage(Console *console, const bool given[OPTION_COUNT], Options *options) {
    if (options->command == COMMAND_NONE)
        return console_fail(console, "expected a command: render, bench, verify, view or info; see 'tussock --help'");
    const char *command = commands[options->command].name;
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (given[i] &&
            !(table[i].commands &
              (1u << options->command | (options->explained && options->command == COMMAND_INFO ? EXPLAIN : 0u))))
            return console_fail(console, "%s is not an option of %s", table[i].name, command);
    if (!options->source && (options->command != COMMAND_INFO || options->explained))
        return console_fail(console, "%s needs a scene: a .gltf or .glb file, a heightmap, a world .json, or demo:town",
                            command);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (given[i] && table[i].commands & HEIGHTMAP && !options->heightmap.paths)
            return console_fail(console, "%s needs a heightmap as the scene; a world file sets it under \"terrain\"",
                                table[i].name);
    options->has_size = given[find_option("--size", strlen("--size")) - table];
    if (!check_conflicts(console, given) || !check_sky(console, options))
        return false;
    if (!check_shows(console, options))
        return false;
    return options->command != COMMAND_RENDER || outputs_settle(console, &options->outputs, options->frames.count > 1);
}

bool options_parse(Console *console, int count, char **arguments, Options *options) {
    *options = (Options){.size = {1920, 1080},
                         .hours = NAN,
                         .hours_a_second = NAN,
                         .lod_error = 1,
                         .self_check = UINT64_MAX,
                         .tier = TUSS_TIER_COUNT};
    bool given[OPTION_COUNT] = {0};
    bool only_operands = false;
    for (char **cursor = arguments + 1; cursor < arguments + count; cursor++) {
        if (only_operands || **cursor != '-') {
            if (!parse_operand(console, *cursor, arguments + 1, options))
                return false;
        } else if (strcmp(*cursor, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(console, &cursor, given, options)) {
            return false;
        }
    }
    return options->help || options->version || check_usage(console, given, options);
}

/* `width` characters of the row have been printed. */
static void finish_row(int width, const char *help) {
    printf("%*s%s\n", 34 - width, "", help);
}

static void print_option(const Option *option) {
    int width = option->alias ? printf("  %s, %s", option->alias, option->name) : printf("  %s", option->name);
    if (option->value)
        width += printf(" %s", option->value);
    finish_row(width, option->help);
}

static void print_instruments(void) {
    fputs("\nInstruments, for --show:", stdout);
    for (unsigned show = SHOW_LISTS; output_name(show); show++)
        printf("%s%s", (show - SHOW_LISTS) % 11 == 0 ? "\n  " : " ", output_name(show));
    putchar('\n');
}

void options_print_help(Command command) {
    puts("Tussock draws very large scenes by letting the GPU decide what to draw.\n\nUsage:");
    for (Command each = COMMAND_RENDER; each <= COMMAND_INFO; each++)
        if (command == COMMAND_NONE || command == each)
            printf("  tussock %-6s %-17s%s\n", commands[each].name, commands[each].operands, commands[each].help);
    puts("\nSCENE is a .gltf or .glb file, a world .json, a heightmap (.tif, .hgt, .png, .exr, .r16 or .raw),\n"
         "several tiles of one or a folder of them, or one of these:");
    for (const Demo *const *demo = demos; *demo; demo++)
        finish_row(printf("  demo:%s[:COUNT]", (*demo)->name), (*demo)->summary);
    if (command == COMMAND_NONE || command == COMMAND_RENDER || command == COMMAND_VIEW)
        print_instruments();
    puts("\nOptions, with their defaults:");
    for (const Option *option = table; option < table + OPTION_COUNT; option++)
        if (command == COMMAND_NONE || option->commands & 1u << command)
            print_option(option);
    if (command == COMMAND_NONE)
        puts("\n'tussock COMMAND --help' lists only that command's options.");
    puts("\nExit status: 0, done; 1, failed, or bad input; 2, wrong usage.");
}
