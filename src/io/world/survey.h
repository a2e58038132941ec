/* A surveyor's table of plants, in the section "vegetation". */
#ifndef IO_WORLD_SURVEY_H
#define IO_WORLD_SURVEY_H

#include "io/world/csv.h"
#include "io/world/section.h"

#include <tussock/vegetation.h>

typedef struct SurveyRow {
    tuss_plant plant; /* its id is 0 until it has one */
    const char *name; /* the text of its id */
    uint32_t survey, line;
} SurveyRow;

typedef struct Survey {
    Csv csv;
    char path[PATH_CAPACITY];
} Survey;

/* The rows of all surveys. */
typedef ARRAY(SurveyRow) SurveyRows;

extern const Rule survey_members[];

/* The number of the entry of the list "species" that has a name, in any case; or the list's length. */
uint32_t find_species(const json_t *species, const char *name);

/* `survey` starts zeroed and stays in place. Its `csv` is to be closed after a failure too. */
tuss_result survey_read(const WorldReader *reader, json_t *object, const json_t *species, Survey *surveys,
                        uint32_t number, SurveyRows *rows);

/* Numbers the rows that have no id, after the others, sorts all by id, and refuses one that is given twice. */
tuss_result survey_settle_ids(const tuss_host *host, const Survey *surveys, SurveyRows *rows);

tuss_result survey_refuse_off_ground(const tuss_host *host, const Survey *surveys, const SurveyRow *row);

#endif
