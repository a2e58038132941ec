/* The tags and keys of OGC GeoTIFF 1.1, and the two tags that GDAL adds. */
#include "io/maps/tiff_file.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#define FOOT 0.3048
#define SURVEY_FOOT (1200.0 / 3937)

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIEPOINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_DOUBLES = 34736,
    TAG_KEY_TEXTS = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NO_DATA = 42113
};

enum {
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
    KEY_LINEAR_UNIT_SIZE = 3077,
    KEY_VERTICAL_SYSTEM = 4096,
    KEY_VERTICAL_UNIT = 4099
};

enum { MODEL_GEOGRAPHIC = 2, RASTER_PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };

/* Both count elements. */
typedef struct Tag {
    const void *data;
    size_t count;
} Tag;

/* After a header of four shorts, each key has its id, the tag that holds its value or 0, a count, and the value or its
 * index in that tag. */
typedef struct Keys {
    Tag shorts, doubles;
} Keys;

/* libtiff passes a tag in one of three ways, by whether and how the process has registered it. */
static Tag tag_of(const TiffFile *file, uint32_t number, TIFFDataType type) {
    const TIFFField *field = TIFFFindField(file->tiff, number, TIFF_ANY);
    const void *data = NULL;
    uint32_t wide = 0;
    uint16_t narrow = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return (Tag){0};
    if (TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(file->tiff, number, &wide, &data);
    else if (TIFFFieldPassCount(field))
        TIFFGetField(file->tiff, number, &narrow, &data);
    else if (type == TIFF_ASCII && TIFFGetField(file->tiff, number, &data))
        wide = (uint32_t)strlen(data);
    return (Tag){data, data ? wide + narrow : 0};
}

static double key_value(const Keys *keys, const uint16_t key[4]) {
    if (key[1] == TAG_KEY_DOUBLES && key[3] < keys->doubles.count)
        return ((const double *)keys->doubles.data)[key[3]];
    return key[1] == 0 ? key[3] : 0;
}

/* 0 if it is absent. */
static double key_of(const Keys *keys, uint16_t id) {
    const uint16_t *shorts = keys->shorts.data;
    for (size_t at = 4; at + 4 <= keys->shorts.count; at += 4)
        if (shorts[at] == id)
            return key_value(keys, shorts + at);
    return 0;
}

static uint64_t hash_system(const Keys *keys) {
    const uint16_t *shorts = keys->shorts.data;
    uint64_t hash = 0;
    for (size_t at = 4; at + 4 <= keys->shorts.count; at += 4) {
        const float pair[] = {shorts[at], (float)key_value(keys, shorts + at)};
        if (shorts[at] >= KEY_GEOGRAPHIC_SYSTEM && shorts[at] < KEY_VERTICAL_SYSTEM && pair[1] != 0)
            hash += XXH3_64bits(pair, sizeof pair);
    }
    return hash;
}

/* What follows `mark`, which is in lower case; it has no data if the text lacks the mark. */
static Tag after(Tag text, const char *mark) {
    size_t length = strlen(mark);
    for (size_t at = 0; at + length <= text.count; at++)
        if (starts_with_any_case((const char *)text.data + at, mark))
            return (Tag){(const char *)text.data + at + length, text.count - at - length};
    return (Tag){0};
}

static double number_of_tag(Tag text, double fallback) {
    return number_in(text.data ? text.data : "", text.count, fallback);
}

/* By EPSG's codes: metres in a unit of length, or degrees in an angle. 0 for any other. */
static double unit_size(double code) {
    static const double units[][2] = {
        {9001, 1}, {9002, FOOT},     {9003, SURVEY_FOOT}, {9036, 1000}, {1033, 0.01}, {1025, 0.001},
        {9102, 1}, {9103, 1.0 / 60}, {9104, 1.0 / 3600},  {9105, 0.9},  {9122, 1},    {9101, 57.29577951308232}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i][0] == code)
            return units[i][1];
    return 0;
}

/* Writers may leave the unit to the system's code. Its name then tells, as in "NAD83 / Texas Central (ftUS)". */
static double read_map_unit(const TiffFile *file, const Keys *keys) {
    double code = key_of(keys, KEY_LINEAR_UNIT);
    if (code != 0)
        return code == USER_DEFINED ? fmax(key_of(keys, KEY_LINEAR_UNIT_SIZE), 0) : unit_size(code);
    Tag names = tag_of(file, TAG_KEY_TEXTS, TIFF_ASCII);
    Tag heights_name = after(names, " + ");
    names.count -= heights_name.count;
    if (after(names, "(ftus)").data || after(names, "(ft)").data)
        return after(names, "(ftus)").data ? SURVEY_FOOT : FOOT;
    double system = key_of(keys, KEY_PROJECTED_SYSTEM);
    bool is_wgs84_utm = system > 32600 && system < USER_DEFINED;
    return is_wgs84_utm || system == EPSG_WEB_MERCATOR ? 1 : 0;
}

static tuss_result read_grid(const TiffFile *file, const Keys *keys, Raster *raster) {
    Tag matrix = tag_of(file, TAG_TRANSFORMATION, TIFF_DOUBLE);
    Tag ties = tag_of(file, TAG_TIEPOINTS, TIFF_DOUBLE);
    Tag scale = tag_of(file, TAG_PIXEL_SCALE, TIFF_DOUBLE);
    Georeference *place = &raster->place;
    if (scale.count >= 2) {
        const double *size = scale.data;
        const double *tie = ties.count >= 6 ? ties.data : (const double[6]){0};
        TRY(place_by_matrix(raster, (const double[]){size[0], 0, tie[3] - tie[0] * size[0]},
                            (const double[]){0, -size[1], tie[4] + tie[1] * size[1]}));
        place->is_known = ties.count >= 6;
    } else if (matrix.count == 16) {
        const double *rows = matrix.data;
        TRY(place_by_matrix(raster, (const double[]){rows[0], rows[1], rows[3]},
                            (const double[]){rows[4], rows[5], rows[7]}));
    } else {
        return ties.count ? RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "it is placed by control points" WARP_IT)
                          : TUSS_OK;
    }
    for (int i = 0; i < 2 && key_of(keys, KEY_RASTER) != RASTER_PIXEL_IS_POINT; i++)
        place->first[i] += place->step[i] / 2;
    return TUSS_OK;
}

static void read_system(const TiffFile *file, const Keys *keys, Georeference *place) {
    double model = key_of(keys, KEY_MODEL);
    bool is_projected = key_of(keys, KEY_PROJECTED_SYSTEM) != 0;
    place->is_angular =
        model == MODEL_GEOGRAPHIC ||
        (model == 0 && !is_projected && (key_of(keys, KEY_GEOGRAPHIC_SYSTEM) != 0 || looks_angular(place)));
    double code = key_of(keys, place->is_angular ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM);
    place->epsg = code > 0 && code < USER_DEFINED ? (uint32_t)code : 0;
    place->definition = hash_system(keys);
    place->metres_per_unit = place->is_angular ? 0 : read_map_unit(file, keys);
    double degrees = unit_size(key_of(keys, KEY_ANGULAR_UNIT));
    for (int i = 0; i < 2 && place->is_angular && degrees > 0; i++) {
        place->first[i] *= degrees;
        place->step[i] *= degrees;
    }
}

/* Metres in a unit of height; 0 if the file does not say. */
static double read_height_unit(const Keys *keys, Tag metadata) {
    static const struct {
        const char *start;
        double metres;
    } names[] = {{"mm<", 0.001}, {"cm<", 0.01},  {"m<", 1},      {"met", 1},         {"ftus", SURVEY_FOOT},
                 {"ft", FOOT},   {"foot", FOOT}, {"feet", FOOT}, {"us", SURVEY_FOOT}};
    Tag name = after(metadata, "role=\"unittype\">");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (name.count >= strlen(names[i].start) && starts_with_any_case(name.data, names[i].start))
            return names[i].metres;
    /* NAVD88 in metres, survey feet and feet. */
    double system = key_of(keys, KEY_VERTICAL_SYSTEM);
    double by_system = system == 5703 ? 1 : system == 6360 ? SURVEY_FOOT : system == 8228 ? FOOT : 0;
    return key_of(keys, KEY_VERTICAL_UNIT) != 0 ? unit_size(key_of(keys, KEY_VERTICAL_UNIT)) : by_system;
}

tuss_result geotiff_read(const TiffFile *file, Raster *raster) {
    Keys keys = {tag_of(file, TAG_KEYS, TIFF_SHORT), tag_of(file, TAG_KEY_DOUBLES, TIFF_DOUBLE)};
    TRY(read_grid(file, &keys, raster));
    bool has_grid = raster->place.step[0] > 0;
    if (has_grid)
        read_system(file, &keys, &raster->place);

    Tag no_data = tag_of(file, TAG_GDAL_NO_DATA, TIFF_ASCII);
    raster->no_data = number_of_tag(no_data, NAN);
    raster->has_no_data = !isnan(raster->no_data);

    Tag metadata = tag_of(file, TAG_GDAL_METADATA, TIFF_ASCII);
    double unit = read_height_unit(&keys, metadata);
    double scale = number_of_tag(after(metadata, "role=\"scale\">"), 1);
    double offset = number_of_tag(after(metadata, "role=\"offset\">"), 0);
    raster->has_unit = has_grid || unit > 0 || scale != 1 || offset != 0;
    raster->guesses_unit = unit == 0 && fabs(raster->place.metres_per_unit - FOOT) < 0.001;
    if (unit == 0)
        unit = raster->guesses_unit ? raster->place.metres_per_unit : 1;
    raster->scale = unit * scale;
    raster->offset = unit * offset;
    return TUSS_OK;
}
