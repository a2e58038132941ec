#include "io/world/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ID_LIMIT 1000000000
#define TALLEST 1000.0 /* metres */
#define NO_CELL SIZE_MAX

enum { ROWS_ABOVE_TITLES = 100 };

typedef enum Field {
    FIELD_ID,
    FIELD_X,
    FIELD_Y,
    FIELD_Z,
    FIELD_SPECIES,
    FIELD_HEIGHT,
    FIELD_HEADING,
    FIELD_COUNT
} Field;

static const Rule column_members[] = {
    {"id", "default: id, no, number or tag", TEXT},
    {"x", "the first coordinate; default: x, easting or longitude", TEXT},
    {"y", "the second on a map; default: y, northing or latitude", TEXT},
    {"z", "the second in the world; default: z, or without one, y", TEXT},
    {"species", "default: species, kind or type", TEXT},
    {"height", "metres, unless its title says (cm) or (ft); default: height", TEXT},
    {"heading", "degrees clockwise from north, unless its title says (rad) or (gon); default: heading or azimuth",
     TEXT},
    {0},
};

static const char *const mark_names[] = {"auto", [CSV_POINT] = ".", [CSV_COMMA] = ",", NULL};

const Rule survey_members[] = {
    {"file", "the path of a CSV file, with a row of titles", TEXT, REQUIRED},
    {"columns", "the titles of the columns", OBJECT(column_members)},
    {"species", "of the rows that name none", TEXT},
    {"decimal_mark", "decides a number such as 1,250; auto goes by the file's other numbers", CHOICE(mark_names)},
    {GROUP(coordinates_members)},
    {0},
};

/* The likeliest first. */
static const char *const titles[FIELD_COUNT][7] = {
    {"id", "tree id", "plant id", "no", "number", "tag"},
    {"x", "easting", "east", "longitude", "lon", "lng"},
    {"y", "northing", "north", "latitude", "lat"},
    {"z"},
    {"species", "kind", "type"},
    {"height", "tree height"},
    {"heading", "azimuth", "bearing"},
};

static const struct {
    Field field;
    const char *name;
    double factor; /* to metres or degrees */
} units[] = {
    {FIELD_HEIGHT, "m", 1},
    {FIELD_HEIGHT, "metres", 1},
    {FIELD_HEIGHT, "meters", 1},
    {FIELD_HEIGHT, "cm", 0.01},
    {FIELD_HEIGHT, "ft", 0.3048},
    {FIELD_HEIGHT, "feet", 0.3048},
    {FIELD_HEADING, "deg", 1},
    {FIELD_HEADING, "degrees", 1},
    {FIELD_HEADING, "\u00b0", 1},
    {FIELD_HEADING, "gon", 0.9},
    {FIELD_HEADING, "rad", 1 / RADIANS_A_DEGREE},
};

/* A row's cells; those that it lacks are empty. */
typedef struct Entry {
    const char *cells[FIELD_COUNT];
    size_t line;
} Entry;

typedef ARRAY(Entry) Entries;

typedef struct Sheet {
    const WorldReader *reader;
    const json_t *species;
    Csv *csv;
    size_t title_count;
    size_t cells[FIELD_COUNT];
    const char *titles[FIELD_COUNT];
    double factors[FIELD_COUNT];
    bool is_on_map;
    Field second; /* coordinate */
    const char *usual_species;
    const char *absent_title; /* one that the world file names */
    unsigned given_mark;
    unsigned column_marks[FIELD_COUNT], file_marks; /* the decimal marks that numbers show */
} Sheet;

static char folded(char letter) {
    if (letter >= 'A' && letter <= 'Z')
        return (char)(letter - 'A' + 'a');
    return (char)(letter == '_' ? ' ' : letter);
}

/* What follows a word at the start of a text, in any case; NULL if it does not start so. */
static const char *after_word(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (folded(*text) != folded(*word))
            return NULL;
    return text;
}

uint32_t find_species(const json_t *species, const char *name) {
    uint32_t number = 0;
    for (; number < json_array_size(species); number++) {
        const char *rest = after_word(name, text_of(json_array_get(species, number), "name", ""));
        if (rest && !*rest)
            break;
    }
    return number;
}

/* The factor of the unit that ends a title, such as " (cm)" or "_m"; 0 if it is none of the field's. */
static double unit_factor(Field field, const char *ending) {
    ending += strspn(ending, " _([");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const char *rest = after_word(ending, units[i].name);
        bool fits = units[i].field == field || (field >= FIELD_X && field <= FIELD_Z && units[i].factor == 1);
        if (fits && rest && !rest[strspn(rest, ")]")])
            return units[i].factor;
    }
    return *ending ? 0 : 1;
}

/* A title may go on with a unit. One in brackets must be known, unless the world file names the whole title. */
static tuss_result find_column(Sheet *sheet, Field field, const char *wanted) {
    for (size_t i = 0; i < sheet->title_count && sheet->cells[field] == NO_CELL; i++) {
        const char *title = sheet->csv->cells.data[i];
        const char *rest = after_word(title, wanted);
        if (!rest || (*rest && !strchr(" _([", *rest)))
            continue;
        const char *bracket = strpbrk(title, "([");
        double factor = unit_factor(field, *rest || !bracket ? rest : bracket);
        if (factor == 0 && *rest && (!bracket || rest + strspn(rest, " ") != bracket))
            continue;
        if (factor == 0 && *rest && field != FIELD_ID && field != FIELD_SPECIES)
            return CSV_REFUSE(sheet->csv, "the unit of the column \"%.100s\" is not one that is read", title);
        sheet->cells[field] = i;
        sheet->titles[field] = title;
        sheet->factors[field] = factor != 0 ? factor : 1;
    }
    return TUSS_OK;
}

static tuss_result find_columns(Sheet *sheet, const json_t *named, size_t *found) {
    sheet->title_count = sheet->csv->cells.count;
    sheet->absent_title = NULL;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const char *given = text_of(named, column_members[field].key, NULL);
        sheet->cells[field] = NO_CELL;
        for (const char *const *title = titles[field]; *title; title++)
            TRY(find_column(sheet, field, given ? given : *title));
        *found += sheet->cells[field] != NO_CELL;
        if (given && sheet->cells[field] == NO_CELL)
            sheet->absent_title = given;
    }
    return TUSS_OK;
}

/* A heading and notes may come first. If no row names a position, the one with the most titles is taken to be meant. */
static tuss_result find_titles(Sheet *sheet, const json_t *named) {
    Csv *csv = sheet->csv;
    Sheet candidate = *sheet;
    size_t line = 0;
    for (size_t row = 0, most = 0; row <= ROWS_ABOVE_TITLES; row++) {
        TRY(csv_read_titles(csv));
        if (csv->cells.count == 0)
            break;
        size_t found = 0;
        TRY(find_columns(&candidate, named, &found));
        bool has_position = candidate.cells[FIELD_X] != NO_CELL &&
                            (candidate.cells[FIELD_Y] != NO_CELL || candidate.cells[FIELD_Z] != NO_CELL);
        if (row == 0 || found > most || has_position) {
            *sheet = candidate;
            most = found;
            line = csv->line;
        }
        if (has_position)
            break;
    }
    if (line == 0)
        return FAIL(csv->host, TUSS_ERROR_FORMAT, "%s: it is empty", csv->path);
    csv->line = line;
    return sheet->absent_title ? CSV_REFUSE(csv, "no column has the title \"%.100s\"", sheet->absent_title) : TUSS_OK;
}

/* Unless the world file says, a northing is on the map if the terrain has one, and only x with y or z can do without.
 */
static tuss_result read_titles(Sheet *sheet, json_t *object) {
    TRY(find_titles(sheet, json_object_get(object, "columns")));
    const tuss_heightmap *heightmap = tuss_world_get_heightmap(sheet->reader->world);
    bool has_map = heightmap && tuss_heightmap_get_info(heightmap).has_coordinates;
    bool has_y = sheet->cells[FIELD_Y] != NO_CELL;
    sheet->is_on_map = has(object, "coordinates") ? strcmp(text_of(object, "coordinates", ""), "map") == 0
                                                  : has_y && (has_map || folded(*sheet->titles[FIELD_Y]) != 'y');
    sheet->second = sheet->is_on_map || sheet->cells[FIELD_Z] == NO_CELL ? FIELD_Y : FIELD_Z;
    if (sheet->cells[FIELD_X] == NO_CELL || sheet->cells[sheet->second] == NO_CELL)
        return CSV_REFUSE(sheet->csv, "%s", "the titles lack a position, such as x and z, or easting and northing");
    if (sheet->is_on_map && !has_map)
        return CSV_REFUSE(sheet->csv, "\"%.100s\" is on a map, but the world has no terrain with map coordinates",
                          sheet->titles[FIELD_Y]);
    if (sheet->cells[FIELD_SPECIES] == NO_CELL && !*sheet->usual_species)
        return CSV_REFUSE(sheet->csv, "%s",
                          "the titles lack \"species\", and the world file names none for the survey");
    return TUSS_OK;
}

static bool is_total(const Csv *csv) {
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    const char *const *cell = csv->cells.data;
    while (!**cell)
        cell++;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *rest = after_word(*cell, words[i]);
        if (rest && !rest[strspn(rest, ": ")])
            return true;
    }
    return false;
}

/* All rows are listed before any is read, since a later number may show what an earlier one's mark means. */
static tuss_result list_entries(Sheet *sheet, Entries *entries) {
    Csv *csv = sheet->csv;
    for (;;) {
        TRY(csv_read_row(csv));
        if (csv->cells.count == 0)
            return TUSS_OK;
        if (is_total(csv)) {
            host_log(csv->host, TUSS_LOG_NOTICE, "%s: line %zu: a row of totals is skipped", csv->path, csv->line);
            continue;
        }
        for (size_t i = sheet->title_count; i < csv->cells.count; i++)
            if (*csv->cells.data[i])
                return CSV_REFUSE(csv, "it has %zu cells, but there are %zu titles", csv->cells.count,
                                  sheet->title_count);
        Entry entry = {.line = csv->line};
        for (Field field = 0; field < FIELD_COUNT; field++) {
            entry.cells[field] = sheet->cells[field] < csv->cells.count ? csv->cells.data[sheet->cells[field]] : "";
            if (field != FIELD_ID && field != FIELD_SPECIES)
                sheet->column_marks[field] |= csv_find_marks(entry.cells[field]).decimal;
            sheet->file_marks |= sheet->column_marks[field];
        }
        TRY(ARRAY_PUSH(csv->host, *entries, entry));
    }
}

/* For a number with a doubtful mark; 0 if the file leaves it open. Only its own column can show that the mark groups.
 */
static unsigned find_decimal_mark(const Sheet *sheet, Field field, unsigned doubtful) {
    bool is_small = field == FIELD_HEADING || (field == FIELD_HEIGHT && sheet->factors[field] > 0.1);
    if (sheet->given_mark || is_small)
        return sheet->given_mark ? sheet->given_mark : doubtful;
    if (sheet->column_marks[field])
        return sheet->column_marks[field] == (CSV_POINT | CSV_COMMA) ? 0 : sheet->column_marks[field];
    unsigned usual = sheet->file_marks ? sheet->file_marks : sheet->csv->separator == ';' ? CSV_COMMA : CSV_POINT;
    return usual == doubtful ? doubtful : 0;
}

/* An empty cell leaves `value` as it is, unless that is NaN. */
static tuss_result read_number(const Sheet *sheet, const Entry *entry, Field field, double *value) {
    const char *cell = entry->cells[field];
    if (!*cell && !isnan(*value))
        return TUSS_OK;
    unsigned doubtful = csv_find_marks(cell).doubtful;
    unsigned decimal = doubtful ? find_decimal_mark(sheet, field, doubtful) : 0;
    if (doubtful && !decimal)
        return CSV_REFUSE(
            sheet->csv,
            "%.100s is \"%.100s\", which may have decimals or thousands; in the world file, give the survey "
            "a \"decimal_mark\" of \".\" or \",\"",
            sheet->titles[field], cell);
    if (!csv_number(cell, decimal != doubtful, value))
        return CSV_REFUSE(sheet->csv, "%.100s is \"%.100s\", but must be a number", sheet->titles[field], cell);
    *value *= sheet->factors[field];
    return TUSS_OK;
}

static tuss_result read_position(const Sheet *sheet, const Entry *entry, double position[2]) {
    const tuss_world *world = sheet->reader->world;
    double given[] = {NAN, NAN};
    TRY(read_number(sheet, entry, FIELD_X, &given[0]));
    TRY(read_number(sheet, entry, sheet->second, &given[1]));
    memcpy(position, given, sizeof given);
    if (sheet->is_on_map) {
        tuss_heightmap_locate(tuss_world_get_heightmap(world), given, position);
        position[0] += world_terrain(world)->origin[0];
        position[1] += world_terrain(world)->origin[2];
    }
    double ground = 0;
    if (!is_in_world((double[]){position[0], 0, position[1]}) ||
        (world_terrain(world) &&
         !tuss_terrain_desc_get_height(world_terrain(world), position[0], position[1], &ground)))
        return CSV_REFUSE(sheet->csv, "there is no ground at %.100s %.10g, %.100s %.10g", sheet->titles[FIELD_X],
                          given[0], sheet->titles[sheet->second], given[1]);
    return TUSS_OK;
}

/* 0 if it is no whole number. */
static uint32_t read_id(const Sheet *sheet, const char *cell) {
    unsigned doubtful = csv_find_marks(cell).doubtful;
    double id;
    bool is_number = csv_number(cell, doubtful && find_decimal_mark(sheet, FIELD_ID, doubtful) != doubtful, &id);
    return is_number && id >= 1 && id <= ID_LIMIT && id == floor(id) ? (uint32_t)id : 0;
}

/* U+0300 to U+033F, which look like a part of the letter before them. */
static bool has_loose_accent(const char *name) {
    return strchr(name, '\xcc');
}

static tuss_result refuse_species(const Sheet *sheet, const char *name) {
    bool is_loose = has_loose_accent(name);
    for (size_t i = 0; i < json_array_size(sheet->species); i++)
        is_loose |= has_loose_accent(text_of(json_array_get(sheet->species, i), "name", ""));
    return CSV_REFUSE(sheet->csv, "the species is \"%.100s\", and the world file has none of that name%s", name,
                      is_loose ? "; a name has an accent that is stored apart from its letter, so copy it from one "
                                 "file into the other"
                               : "");
}

/* A model faces +Z, which is south. */
static tuss_result read_row(const Sheet *sheet, const Entry *entry, SurveyRow *row) {
    TRY(read_position(sheet, entry, row->plant.position));
    const char *species = *entry->cells[FIELD_SPECIES] ? entry->cells[FIELD_SPECIES] : sheet->usual_species;
    row->plant.species = find_species(sheet->species, species);
    if (row->plant.species == json_array_size(sheet->species))
        return refuse_species(sheet, species);
    double height = 0;
    double heading = 180;
    TRY(read_number(sheet, entry, FIELD_HEIGHT, &height));
    TRY(read_number(sheet, entry, FIELD_HEADING, &heading));
    if (*entry->cells[FIELD_HEIGHT] && !(height >= 1e-3 && height <= TALLEST))
        return CSV_REFUSE(sheet->csv, "the height is %g m, but must be from 0.001 to %g, or be left empty", height,
                          TALLEST);
    row->plant.height = (float)height;
    row->plant.heading = (float)(remainder(180 - heading, 360) * RADIANS_A_DEGREE);
    row->name = entry->cells[FIELD_ID];
    row->plant.id = read_id(sheet, row->name);
    return TUSS_OK;
}

static tuss_result read_rows(Sheet *sheet, uint32_t number, Entries *entries, SurveyRows *rows) {
    TRY(list_entries(sheet, entries));
    for (size_t i = 0; i < entries->count; i++) {
        sheet->csv->line = entries->data[i].line;
        SurveyRow row = {.survey = number, .line = (uint32_t)sheet->csv->line};
        TRY(read_row(sheet, &entries->data[i], &row));
        TRY(ARRAY_PUSH(sheet->csv->host, *rows, row));
    }
    return TUSS_OK;
}

tuss_result survey_read(const WorldReader *reader, json_t *object, const json_t *species, Survey *surveys,
                        uint32_t number, SurveyRows *rows) {
    const tuss_host *host = &reader->world->host;
    Survey *survey = &surveys[number];
    const char *only = json_array_size(species) == 1 ? text_of(json_array_get(species, 0), "name", "") : "";
    Sheet sheet = {reader, species, &survey->csv, .usual_species = text_of(object, "species", only),
                   .given_mark = choice_of(object, "decimal_mark", mark_names)};
    if (has(object, "species") && find_species(species, sheet.usual_species) == json_array_size(species))
        return REFUSE(&reader->file, MEMBER_OF(object, "species"), "is the name of no species");
    TRY(world_find_path(reader, MEMBER_OF(object, "file"), survey->path));
    TRY(csv_open(host, survey->path, &survey->csv));
    TRY(read_titles(&sheet, object));
    Entries entries = {0};
    tuss_result result = read_rows(&sheet, number, &entries, rows);
    ARRAY_FREE(host, entries);
    return result;
}

static int compare_rows(const void *first, const void *second) {
    const SurveyRow *a = first;
    const SurveyRow *b = second;
    if (a->plant.id != b->plant.id)
        return a->plant.id < b->plant.id ? -1 : 1;
    return (a->survey != b->survey ? a->survey < b->survey : a->line < b->line) ? -1 : 1;
}

tuss_result survey_settle_ids(const tuss_host *host, const Survey *surveys, SurveyRows *rows) {
    uint32_t last = 0;
    for (size_t i = 0; i < rows->count; i++)
        last = MAX(last, rows->data[i].plant.id);
    for (size_t i = 0; i < rows->count; i++)
        rows->data[i].plant.id = rows->data[i].plant.id ? rows->data[i].plant.id : ++last;
    if (rows->count > 0)
        qsort(rows->data, rows->count, sizeof *rows->data, compare_rows);
    for (size_t i = 1; i < rows->count; i++) {
        const SurveyRow *row = &rows->data[i];
        if (row->plant.id == row[-1].plant.id)
            return FAIL(host, TUSS_ERROR_FORMAT, "%s: line %u: the id %u is also that of line %u%s%s",
                        surveys[row->survey].path, row->line, row->plant.id, row[-1].line,
                        row->survey == row[-1].survey ? "" : " of ",
                        row->survey == row[-1].survey ? "" : surveys[row[-1].survey].path);
    }
    return TUSS_OK;
}

tuss_result survey_refuse_off_ground(const tuss_host *host, const Survey *surveys, const SurveyRow *row) {
    return FAIL(host, TUSS_ERROR_FORMAT, "%s: line %u: the plant stands in a hole of the terrain",
                surveys[row->survey].path, row->line);
}
