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
    size_t line, next_line;    /* where the row starts, from 1 */
    ARRAY(const char *) cells; /* of the row, without their quotes and outer spaces */
} Csv;

/* The host and the path must outlast it. It is to be closed after a failure too. */
tuss_result csv_open(const tuss_host *host, const char *path, Csv *csv);
void csv_close(Csv *csv);

/* Reads the next row that is not blank. At the end there are no cells. */
tuss_result csv_read_row(Csv *csv);

#define CSV_REFUSE(csv, format, ...) \
    FAIL((csv)->host, TUSS_ERROR_FORMAT, "%s: line %zu: " format, (csv)->path, (csv)->line, __VA_ARGS__)

/* With a decimal point or a decimal comma, and perhaps grouped digits. Returns false if the cell is no number. */
bool csv_number(const char *cell, double *value);

#endif
