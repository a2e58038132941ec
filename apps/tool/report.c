#include "tool/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_COLUMN_WIDTH = 26 };

static void drop(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

void put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0)
        drop(object);
}

void put_count(json_t **object, const char *key, uint64_t count) {
    put(object, key, json_integer((json_int_t)count));
}

void put_number(json_t **object, const char *key, double number) {
    put(object, key, isfinite(number) ? json_real(number) : json_null());
}

void put_text(json_t **object, const char *key, const char *text) {
    put(object, key, text_value(text));
}

void append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0)
        drop(array);
}

/* The length of the UTF-8 character that starts `text`, as jansson judges it, or 0. */
static size_t character_length(const char *text) {
    for (size_t length = 1; length <= 4 && text[length - 1]; length++) {
        json_t *character = json_stringn(text, length);
        json_decref(character);
        if (character)
            return length;
    }
    return 0;
}

json_t *text_value(const char *text) {
    static const char replacement[3] = {'\xef', '\xbf', '\xbd'};
    char *clean = malloc(strlen(text) * sizeof replacement + 1);
    if (!clean)
        return NULL;
    size_t size = 0;
    while (*text) {
        size_t length = character_length(text);
        size_t written = length ? length : sizeof replacement;
        memcpy(clean + size, length ? text : replacement, written);
        size += written;
        text += length ? length : 1;
    }
    json_t *value = json_stringn(size ? clean : "", size);
    free(clean);
    return value;
}

json_t *report_begin(const Stage *stage) {
    const tuss_device_info *device = tuss_device_get_info(stage->device);
    tuss_renderer_desc renderer = tuss_renderer_get(stage->renderer);
    json_t *report = json_object();
    put_text(&report, "scene", stage->options->source);
    put_text(&report, "device", device->name);
    put_text(&report, "driver", device->driver);
    put(&report, "tier", json_integer(device->tier));
    put_text(&report, "path", path_names[renderer.path]);
    put_text(&report, "raster", raster_names[renderer.raster]);
    put_text(&report, "cull", culling_names[stage->options->culling]);
    put_number(&report, "lod_error", stage->options->lod_error);
    put_count(&report, "width", tuss_view_get(stage->view).width);
    put_count(&report, "height", tuss_view_get(stage->view).height);
    put_count(&report, "views", stage->rig.count);
    put_count(&report, "frames", stage->flight.frames.count);
    put_count(&report, "instances", stage->source.info.instances);
    return report;
}

/* With commas between the thousands. */
static void print_whole(FILE *stream, json_int_t number) {
    if (llabs(number) < 1000) {
        fprintf(stream, "%lld", (long long)number);
        return;
    }
    print_whole(stream, number / 1000);
    fprintf(stream, ",%03lld", llabs(number % 1000));
}

void print_value(FILE *stream, json_t *value) {
    double number = json_number_value(value);
    if (json_is_string(value)) {
        print_text(stream, json_string_length(value) ? json_string_value(value) : "-");
    } else if (json_is_integer(value)) {
        print_whole(stream, json_integer_value(value));
    } else if (json_is_real(value) && fabs(number) >= 1000 && fabs(number) < 1e18) {
        print_whole(stream, llround(number));
    } else if (json_is_real(value)) {
        fprintf(stream, "%.4g", number);
    } else if (json_is_boolean(value)) {
        fputs(json_is_true(value) ? "yes" : "no", stream);
    } else if (json_array_size(value) == 0) {
        fputc('-', stream);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", stream);
        print_value(stream, json_array_get(value, i));
    }
}

/* One row a value. Objects, alone or in an array, are indented under their key. */
static void print_table(json_t *object, int indent) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        int width = printf("%*s%s", indent, "", key);
        if (json_is_object(value)) {
            putchar('\n');
            print_table(value, indent + 2);
        } else if (json_is_object(json_array_get(value, 0))) {
            for (size_t i = 0; i < json_array_size(value); i++) {
                putchar('\n');
                print_table(json_array_get(value, i), indent + 2);
            }
        } else {
            printf("%*s", KEY_COLUMN_WIDTH - width, "");
            print_value(stdout, value);
            putchar('\n');
        }
    }
}

bool report_print(const Stage *stage, json_t *report) {
    if (!report)
        return console_fail(stage->console, "out of memory for the results");
    if (stage->options->json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        putchar('\n');
    } else {
        print_table(report, 0);
    }
    json_decref(report);
    return true;
}
