/* Data URIs, and paths that stay inside the asset root. Nothing is fetched. */
#include "io/gltf/reader.h"

#include <stdio.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

tuss_result uri_begin(Reader *reader, const char *asset_root) {
    Problem problem;
    tuss_result result = assets_begin(&reader->quiet, reader->gltf->path, asset_root, &reader->assets, &problem);
    return result == TUSS_OK ? result : READER_FAIL(reader, result, "%s", problem.text);
}

static int hex_digit(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* A percent sign that starts no escape stands for itself. Returns the length; nothing ends the output. */
static size_t unescape(const char *text, uint8_t *plain) {
    size_t length = 0;
    for (; *text; text++) {
        if (*text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0) {
            plain[length++] = (uint8_t)(hex_digit(text[1]) * 16 + hex_digit(text[2]));
            text += 2;
        } else {
            plain[length++] = (uint8_t)*text;
        }
    }
    return length;
}

/* In place. It takes both alphabets of RFC 4648, and skips padding and white space. */
static bool decode_base64(Contents *contents) {
    enum { SKIPPED = 65 };
    uint8_t codes[256] = {['-'] = 63, ['_'] = 64}; /* 1 + a digit's value */
    for (uint8_t i = 0; i < 64; i++)
        codes[(uint8_t)(LETTERS "0123456789+/")[i]] = i + 1;
    codes['='] = codes[' '] = codes['\r'] = codes['\n'] = SKIPPED;

    uint8_t *bytes = contents->data;
    size_t length = contents->size;
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t code = codes[bytes[i]];
        if (code == 0)
            return false;
        if (code == SKIPPED)
            continue;
        bits = bits << 6 | (code - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    contents->size = size;
    return true;
}

static tuss_result load_data(const Reader *reader, const char *uri, Contents *contents, Problem *problem) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is a data URI with no comma");
    contents->data = host_allocate(&reader->quiet, strlen(comma), 1);
    if (!contents->data)
        return TUSS_ERROR_HOST_MEMORY;
    contents->size = unescape(comma + 1, contents->data);
    const char *mark = ";base64";
    bool is_base64 = (size_t)(comma - uri) > strlen(mark) && starts_with_any_case(comma - strlen(mark), mark);
    if (is_base64 && !decode_base64(contents)) {
        contents_free(&reader->quiet, contents);
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is a data URI with bad base64");
    }
    return TUSS_OK;
}

static tuss_result load_path(const Reader *reader, const char *name, Contents *contents, Problem *problem) {
    char resolved[PATH_CAPACITY];
    TRY(assets_find(&reader->assets, name, resolved, problem));
    int error = file_load(&reader->quiet, resolved, contents);
    if (error == FILE_ERROR_ALLOCATION)
        return TUSS_ERROR_HOST_MEMORY;
    return error ? assets_refuse(name, error, problem) : TUSS_OK;
}

static bool has_scheme_or_host(const char *uri) {
    bool has_scheme = strspn(uri, LETTERS) > 0 && uri[strspn(uri, LETTERS "0123456789+-.")] == ':';
    return has_scheme || strspn(uri, "/\\") > 1;
}

tuss_result uri_load(const Reader *reader, const json_t *uri, Contents *contents, Problem *problem) {
    *contents = (Contents){0};
    const char *text = json_string_value(uri);
    if (!text)
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is not a string");
    if (starts_with_any_case(text, "data:"))
        return load_data(reader, text, contents, problem);
    if (has_scheme_or_host(text))
        return PROBLEM(problem, TUSS_ERROR_UNSUPPORTED, "\"%.300s\" is not a relative path, and is never fetched",
                       text);
    if (json_string_length(uri) >= PATH_CAPACITY)
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "is too long for a path");
    char name[PATH_CAPACITY] = "";
    size_t length = unescape(text, (uint8_t *)name);
    if (strlen(name) != length || strlen(text) != json_string_length(uri))
        return PROBLEM(problem, TUSS_ERROR_FORMAT, "holds a zero byte");

    /* A writer that escapes nothing may mean a file whose name only looks escaped. */
    tuss_result result = load_path(reader, name, contents, problem);
    if (result != TUSS_ERROR_FILE || strcmp(name, text) == 0)
        return result;
    Problem unescaped;
    tuss_result literal = load_path(reader, text, contents, &unescaped);
    return literal == TUSS_OK || literal == TUSS_ERROR_HOST_MEMORY ? literal : result;
}
