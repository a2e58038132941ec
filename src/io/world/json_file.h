/* A JSON file that people edit: it may have a byte-order mark, comments and trailing commas, and a fault in it is named
 * with its line, its column and its path, such as models[2].scale. */
#ifndef IO_WORLD_JSON_FILE_H
#define IO_WORLD_JSON_FILE_H

#include "io/files.h"

#include <jansson.h>

typedef struct JsonFile {
    const tuss_host *host;
    const char *path;
    char *text; /* with spaces for all that is not plain JSON */
    size_t size;
    json_t *root; /* every number is a real */
} JsonFile;

/* A value, by what holds it, since jansson shares one `true` among all places. */
typedef struct Place {
    json_t *holder;
    const char *key;
    size_t index; /* with no key and SIZE_MAX, the place is the holder itself */
} Place;

#define PLACE_OF(value) ((Place){value, NULL, SIZE_MAX})
#define MEMBER_OF(object, key) ((Place){object, key, SIZE_MAX})
#define ELEMENT_OF(array, index) ((Place){array, NULL, index})

/* The host and the path must outlast the file, which is to be closed after a failure too. */
tuss_result json_file_open(const tuss_host *host, const char *path, JsonFile *file);
void json_file_close(JsonFile *file);

/* Logs an error: the place, a space and the text. It walks the whole file. */
void json_file_complain(const JsonFile *file, Place place, const char *format, ...) PRINTF_LIKE(3);

#define REFUSE(file, place, ...) (json_file_complain(file, place, __VA_ARGS__), TUSS_ERROR_FORMAT)

#endif
