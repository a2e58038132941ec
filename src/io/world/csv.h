/* Tables as spreadsheets save them: in UTF-8, UTF-16 or Windows-1252, with commas, semicolons or tabs, quotes, and any
 * line ending. */
#ifndef IO_WORLD_CSV_H
#define IO_WORLD_CSV_H

#include "base/array.h"

typedef struct Csv {
    const tuss_host *host;
    const char *path;
    char *text; /* UTF-8; cells are cut out of it in place, and last as long as it does */
    char *next;
    char separator;
    bool is_separator_named;
    size_t line, next_line;    /* where the row starts, from 1 */
    ARRAY(const char *) cells; /* of the row, without their quotes and outer spaces */
} Csv;

/* The host and the path must outlast it. It is to be closed after a failure too. */
tuss_result csv_open(const tuss_host *host, const char *path, Csv *csv);
void csv_close(Csv *csv);

/* Reads the next row that is not blank. At the end there are no cells. */
tuss_result csv_read_row(Csv *csv);

/* The same for a row that may have the titles, and so shows what the separator is. It comes before the others. */
tuss_result csv_read_titles(Csv *csv);

#define CSV_REFUSE(csv, format, ...) \
    FAIL((csv)->host, TUSS_ERROR_FORMAT, "%s: line %zu: " format, (csv)->path, (csv)->line, __VA_ARGS__)

enum { CSV_POINT = 1, CSV_COMMA = 2 };

/* Each is one of those, or 0. */
typedef struct CsvMarks {
    unsigned decimal;  /* the number shows that this is its writer's decimal mark */
    unsigned doubtful; /* its only mark may as well stand between thousands, as in 1,250 */
} CsvMarks;

CsvMarks csv_find_marks(const char *cell);

/* With grouped digits perhaps, and unless it is whole with a decimal point or comma. Returns false if it is no number.
 */
bool csv_number(const char *cell, bool is_whole, double *value);

#endif
