/* A command's results, gathered once as a JSON object and printed either as that or as a table. */
#ifndef TOOL_REPORT_H
#define TOOL_REPORT_H

#include "tool/stage.h"

#include <jansson.h>

/* The put functions add a member. An object that runs out of memory is freed and becomes NULL, which they all accept
 * and report_print reports. `put` takes over the value. */
void put(json_t **object, const char *key, json_t *value);
void put_count(json_t **object, const char *key, uint64_t count);
void put_number(json_t **object, const char *key, double number);
void put_text(json_t **object, const char *key, const char *text);

/* The same for an array. */
void append(json_t **array, json_t *value);

/* A string, in which U+FFFD stands for each byte that is not UTF-8. */
json_t *text_value(const char *text);

/* A new object with the scene, the device and the settings that a loaded stage draws with. */
json_t *report_begin(const Stage *stage);

/* As the table shows it. */
void print_value(FILE *stream, json_t *value);

/* Writes the report to standard output, and frees it. */
bool report_print(const Stage *stage, json_t *report);

#endif
