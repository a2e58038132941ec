/* Parses the JSON with jansson, all but the array of nodes. That may be millions long, and as one tree it would take
 * ten times its text in memory and one core for seconds. So it is only cut into slices here, for jobs to parse. */
#include "io/gltf/reader.h"

#include <string.h>

#define PARSE_FLAGS (JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

enum { SLICE_BYTES = 1 << 16 };

/* Pieces of text that are parsed as one. */
typedef struct Feed {
    Bytes pieces[3];
    size_t next;
} Feed;

static size_t feed_parser(void *buffer, size_t capacity, void *context) {
    Feed *feed = context;
    for (; feed->next < COUNT_OF(feed->pieces); feed->next++) {
        Bytes *piece = &feed->pieces[feed->next];
        size_t size = MIN(piece->size, capacity);
        if (size > 0) {
            memcpy(buffer, piece->data, size);
            *piece = (Bytes){piece->data + size, piece->size - size};
            return size;
        }
    }
    return 0;
}

/* A piece does not know its line and column, so the whole text is parsed once more to find the fault. */
static tuss_result explain_failure(Reader *reader) {
    json_error_t error;
    json_t *whole = json_loadb((const char *)reader->text.data, reader->text.size, PARSE_FLAGS, &error);
    json_decref(whole);
    if (whole || !error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return READER_FAIL(reader, TUSS_ERROR_HOST_MEMORY, "out of memory for its JSON");
    if (json_error_code(&error) == json_error_stack_overflow)
        return READER_FAIL(reader, TUSS_ERROR_LIMIT, "at line %d the JSON is nested past the limit of %d levels",
                           error.line, JSON_PARSER_MAX_DEPTH);
    /* The end may also fall inside a number or a word. */
    bool truncated = json_error_code(&error) == json_error_premature_end_of_input ||
                     ((size_t)error.position >= reader->text.size && reader->text.data[reader->text.size - 1] != '}');
    return READER_FAIL(reader, TUSS_ERROR_FORMAT, "the JSON is %s at line %d, column %d: %s",
                       truncated ? "truncated" : "bad", error.line, error.column, error.text);
}

/* Steps past one character or one whole string, and keeps count of the open brackets and braces. */
static size_t step(Bytes text, size_t at, ptrdiff_t *depth) {
    uint8_t first = text.data[at++];
    *depth += (first == '[' || first == '{') - (first == ']' || first == '}');
    if (first != '"')
        return at;
    while (at < text.size && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return MIN(at + 1, text.size);
}

/* The offset just inside the top-level array of nodes, or the end of the text. */
static size_t find_nodes(Bytes text) {
    static const char key[] = "\"nodes\"";
    ptrdiff_t depth = 0;
    bool after_key = false;
    for (size_t at = 0, next = 0; at < text.size; at = next) {
        next = step(text, at, &depth);
        if (after_key && text.data[at] == '[')
            return next;
        if (depth == 1 && text.data[at] == '"')
            after_key = next - at == strlen(key) && memcmp(text.data + at, key, strlen(key)) == 0;
        else if (text.data[at] > ' ' && text.data[at] != ':')
            after_key = false;
    }
    return text.size;
}

/* Cuts at the commas between nodes, and gives the offset of the array's closing bracket. */
static tuss_result slice_nodes(Reader *reader, size_t start, size_t *end) {
    Bytes text = reader->text;
    NodeSlice slice = {.text.data = text.data + start};
    ptrdiff_t depth = 0;
    bool is_empty = true;
    size_t at = start;
    for (size_t next = 0; at < text.size; at = next) {
        next = step(text, at, &depth);
        if (depth < 0 && is_empty)
            break;
        is_empty &= text.data[at] <= ' ';
        if (depth > 0 || (depth == 0 && text.data[at] != ','))
            continue;
        slice.count++;
        slice.text.size = (size_t)(text.data + at - slice.text.data);
        if (depth < 0 || slice.text.size >= SLICE_BYTES) {
            TRY(ARRAY_PUSH(&reader->quiet, reader->node_slices, slice));
            reader->node_count += slice.count;
            slice = (NodeSlice){.text.data = text.data + next, .first = reader->node_count};
        }
        if (depth < 0)
            break;
    }
    *end = is_empty ? start : at;
    return TUSS_OK;
}

tuss_result json_read_root(Reader *reader) {
    Bytes text = reader->text;
    size_t start = find_nodes(text);
    size_t end;
    TRY(slice_nodes(reader, start, &end));
    Feed feed = {.pieces = {{text.data, start}, {text.data + end, text.size - end}}};
    reader->root = json_load_callback(feed_parser, &feed, PARSE_FLAGS, NULL);
    if (!reader->root)
        return explain_failure(reader);

    /* The key was spelled with escapes, or given twice. */
    size_t parsed = json_array_size(json_object_get(reader->root, "nodes"));
    if (parsed == 0)
        return TUSS_OK;
    reader->node_count = parsed;
    reader->node_slices.count = 0;
    return ARRAY_PUSH(&reader->quiet, reader->node_slices, (NodeSlice){.count = parsed});
}

json_t *json_read_slice(Reader *reader, const NodeSlice *slice) {
    if (!slice->text.data)
        return json_incref(json_object_get(reader->root, "nodes"));
    Feed feed = {.pieces = {{(const uint8_t *)"[", 1}, slice->text, {(const uint8_t *)"]", 1}}};
    json_t *nodes = json_load_callback(feed_parser, &feed, PARSE_FLAGS, NULL);
    if (json_array_size(nodes) == slice->count)
        return nodes;
    json_decref(nodes);
    reader->has_bad_slice = true;
    return NULL;
}

tuss_result json_check_slices(Reader *reader) {
    return reader->has_bad_slice && reader_status(reader) == TUSS_OK ? explain_failure(reader) : reader_status(reader);
}
