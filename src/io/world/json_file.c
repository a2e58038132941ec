#include "io/world/json_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* As a tree it takes about ten times as much. */
enum { TEXT_LIMIT_MIB = 256, TRAIL_CAPACITY = 512 };

/* jansson keeps no positions, but it keeps the order. So a value is found in the text by counting the keys and the
 * values that come before it. */
typedef struct Search {
    Place place;
    size_t tokens_before;
    char trail[TRAIL_CAPACITY];
} Search;

static char *skip_string(char *quote) {
    char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == '"');
}

/* 0 if no comment starts here, or if it never ends. */
static size_t comment_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\r\n");
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - at) : 0;
}

/* Spaces keep every line and column where it was. */
static void blank_comments_and_trailing_commas(char *at) {
    char *last = at; /* the last character that means something */
    while (*at) {
        size_t comment = comment_length(at);
        for (size_t i = 0; i < comment; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
        if (comment == 0 && *at == '/')
            return;
        if ((*at == ']' || *at == '}') && *last == ',')
            *last = ' ';
        if (!strchr(BLANKS, *at))
            last = at;
        at = *at == '"' ? skip_string(at) : at + MAX(comment, 1);
    }
}

static tuss_result copy_text(JsonFile *file, const Contents *source) {
    if (source->size > (uint64_t)TEXT_LIMIT_MIB << 20)
        return FAIL(file->host, TUSS_ERROR_LIMIT, "%s: its %zu bytes are past the limit of %d MiB", file->path,
                    source->size, TEXT_LIMIT_MIB);
    file->size = source->size;
    file->text = host_allocate_zeroed(file->host, file->size + 1, 1);
    if (!file->text)
        return TUSS_ERROR_HOST_MEMORY;
    memcpy(file->text, source->data, file->size);
    return TUSS_OK;
}

static tuss_result read_text(JsonFile *file) {
    Contents source;
    TRY(file_load_or_fail(file->host, file->path, &source));
    tuss_result result = copy_text(file, &source);
    contents_free(file->host, &source);
    TRY(result);
    /* With a byte-order mark or without, the first character is ASCII, and so has a zero byte. */
    if (memchr(file->text, 0, MIN(file->size, 4)))
        return FAIL(file->host, TUSS_ERROR_FORMAT, "%s: it is saved as UTF-16, or is not text; save it as UTF-8",
                    file->path);
    if (strncmp(file->text, "\xef\xbb\xbf", 3) == 0) {
        file->size -= 3;
        memmove(file->text, file->text + 3, file->size + 1);
    }
    return TUSS_OK;
}

static const char *advice_on(const json_error_t *error) {
    if (json_error_code(error) == json_error_invalid_utf8)
        return "; save it as UTF-8";
    if (strstr(error->text, "invalid escape"))
        return "; in a path, write / or \\\\ for a backslash";
    return strstr(error->text, "near '''") || strstr(error->text, "near '\xe2\x80") ? "; JSON's quotes are plain: \""
                                                                                    : "";
}

tuss_result json_file_open(const tuss_host *host, const char *path, JsonFile *file) {
    *file = (JsonFile){.host = host, .path = path};
    TRY(read_text(file));
    blank_comments_and_trailing_commas(file->text);
    if (strspn(file->text, BLANKS) == file->size)
        return FAIL(host, TUSS_ERROR_FORMAT, "%s: it is empty", path);
    json_error_t error;
    file->root = json_loadb(file->text, file->size, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (file->root)
        return TUSS_OK;
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return FAIL(host, TUSS_ERROR_HOST_MEMORY, "%s: out of memory for its JSON", path);
    if (json_error_code(&error) == json_error_stack_overflow)
        return FAIL(host, TUSS_ERROR_LIMIT, "%s: line %d: the JSON is nested past the limit of %d levels", path,
                    error.line, JSON_PARSER_MAX_DEPTH);
    return FAIL(host, TUSS_ERROR_FORMAT, "%s: line %d, column %d: the JSON is %s: %s%s", path, error.line, error.column,
                json_error_code(&error) == json_error_premature_end_of_input ? "truncated" : "bad", error.text,
                advice_on(&error));
}

void json_file_close(JsonFile *file) {
    json_decref(file->root);
    host_free(file->host, file->text);
    *file = (JsonFile){0};
}

/* Puts one step in front of the trail. */
static bool retrace(Search *search, const char *key, size_t index) {
    char rest[TRAIL_CAPACITY];
    memcpy(rest, search->trail, sizeof rest);
    if (key)
        (void)snprintf(search->trail, TRAIL_CAPACITY, ".%.100s%.400s", key, rest);
    else
        (void)snprintf(search->trail, TRAIL_CAPACITY, "[%zu]%.400s", index, rest);
    return true;
}

static bool search_in(Search *search, json_t *value) {
    const Place *place = &search->place;
    bool is_holder = value == place->holder;
    if (is_holder && !place->key && place->index == SIZE_MAX)
        return true;
    search->tokens_before++;
    for (size_t i = 0; i < json_array_size(value); i++)
        if ((is_holder && i == place->index) || search_in(search, json_array_get(value, i)))
            return retrace(search, NULL, i);
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        if (is_holder && place->key && strcmp(key, place->key) == 0)
            return retrace(search, key, 0);
        search->tokens_before++;
        if (search_in(search, member))
            return retrace(search, key, 0);
    }
    return false;
}

static const char *find_token(char *at, size_t tokens_before) {
    const char *const between = BLANKS ",:]}";
    for (at += strspn(at, between); *at && tokens_before > 0; at += strspn(at, between), tokens_before--)
        at = *at == '"' ? skip_string(at) : at + (*at == '[' || *at == '{' ? 1 : strcspn(at, between));
    return at;
}

void json_file_complain(const JsonFile *file, Place place, const char *format, ...) {
    if (place.key && !json_object_get(place.holder, place.key))
        place = PLACE_OF(place.holder);
    Search search = {.place = place};
    search_in(&search, file->root);
    const char *token = find_token(file->text, search.tokens_before);
    size_t line = 1;
    size_t column = 1;
    for (const char *at = file->text; at < token; at++) {
        bool starts_character = (*at & 0xc0) != 0x80;
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + starts_character;
    }
    char text[1280];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *trail = *search.trail ? search.trail + (*search.trail == '.') : "the file";
    host_log(file->host, TUSS_LOG_ERROR, "%s: line %zu, column %zu: %s %s", file->path, line, column, trail, text);
}
