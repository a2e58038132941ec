/* From the file's bytes to its JSON and its binary chunk, and whether this is a glTF that can be read at all. */
#include "io/gltf/field.h"

#include <limits.h>
#include <string.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static uint32_t word_at(Bytes bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes.data + offset, sizeof word);
    return word;
}

static bool is_chunk(Bytes file, size_t offset, const char type[4]) {
    return offset + CHUNK_HEADER_SIZE <= file.size && memcmp(file.data + offset + 4, type, 4) == 0;
}

static tuss_result take_chunk(Reader *reader, Bytes file, size_t offset, const char *name, Bytes *chunk) {
    *chunk = (Bytes){file.data + offset + CHUNK_HEADER_SIZE, word_at(file, offset)};
    size_t left = file.size - offset - CHUNK_HEADER_SIZE;
    if (chunk->size > left)
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "the GLB is truncated: its %s chunk has %zu of %zu bytes", name,
                           left, chunk->size);
    return TUSS_OK;
}

static tuss_result split_glb(Reader *reader, Bytes file, Bytes *json) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE)
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "the GLB is truncated: it ends in its header");
    if (word_at(file, 4) != 2)
        return READER_FAIL(reader, TUSS_ERROR_UNSUPPORTED, "it is a GLB of version %u, and only 2 is read",
                           word_at(file, 4));
    if (file.size > UINT32_MAX)
        return READER_FAIL(reader, TUSS_ERROR_LIMIT, "its %zu bytes are past a GLB's limit of 4 GiB", file.size);
    if (word_at(file, 8) > file.size)
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "the GLB is truncated: it has %zu of %u bytes", file.size,
                           word_at(file, 8));
    if (!is_chunk(file, GLB_HEADER_SIZE, "JSON"))
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "the GLB's first chunk is not JSON");
    TRY(take_chunk(reader, file, GLB_HEADER_SIZE, "JSON", json));

    /* Some writers leave out the padding, and some leave it out of the chunk's length only. */
    size_t next = GLB_HEADER_SIZE + CHUNK_HEADER_SIZE + json->size;
    if (!is_chunk(file, next, "BIN"))
        next = ROUND_UP(next, 4);
    return is_chunk(file, next, "BIN") ? take_chunk(reader, file, next, "binary", &reader->binary_chunk) : TUSS_OK;
}

/* Drops a byte-order mark, and the zeros that some writers pad with. */
static Bytes trim(Bytes text) {
    if (bytes_start_with(text, "\xef\xbb\xbf"))
        text = (Bytes){text.data + 3, text.size - 3};
    while (text.size > 0 && text.data[text.size - 1] == 0)
        text.size--;
    return text;
}

static tuss_result parse(Reader *reader, Bytes text) {
    if (text.size > INT_MAX)
        return READER_FAIL(reader, TUSS_ERROR_LIMIT, "its %zu bytes of JSON are past the limit of 2 GiB", text.size);
    if (bytes_start_with(text, "\xff\xfe") || bytes_start_with(text, "\xfe\xff"))
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "it is saved as UTF-16, and glTF must be UTF-8");
    text = trim(text);
    size_t start = 0;
    while (start < text.size && text.data[start] && strchr(" \t\r\n", text.data[start]))
        start++;
    if (start == text.size)
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "it is empty");
    if (text.data[start] != '{')
        return READER_FAIL(reader, TUSS_ERROR_FORMAT, "it is neither glTF nor GLB");

    reader->text = text;
    return json_read_root(reader);
}

static tuss_result check_version(const Field *root) {
    field_require(root, "asset");
    Field asset = field_object(root, "asset");
    field_require(&asset, "version");
    const char *version = field_string(&asset, "version", "2.0");
    const char *least = field_string(&asset, "minVersion", "2.0");
    if (strcmp(version, "2") != 0 && strncmp(version, "2.", 2) != 0)
        field_fail(&asset, TUSS_ERROR_UNSUPPORTED, "is of glTF version %s, and only 2.0 is read", version);
    if (strcmp(least, "2.0") > 0)
        field_fail(&asset, TUSS_ERROR_UNSUPPORTED, "needs glTF version %s, and only 2.0 is read", least);
    return reader_status(root->reader);
}

static bool is_known_extension(const char *name) {
    static const char *const known[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_texture_transform",
        "MSFT_lod",
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(name, known[i]) == 0)
            return true;
    return false;
}

static tuss_result check_extensions(const Field *root) {
    Field required = field_array(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required.json); i++) {
        const char *name = json_string_value(json_array_get(required.json, i));
        if (!name)
            return FIELD_FAIL(&required, TUSS_ERROR_FORMAT, "holds something that is not a string");
        if (!is_known_extension(name))
            return FIELD_FAIL(&required, TUSS_ERROR_UNSUPPORTED, "has %s, an extension that is not supported", name);
    }
    return reader_status(root->reader);
}

tuss_result container_read(Reader *reader) {
    Contents contents;
    int error = file_load(&reader->quiet, reader->gltf->path, &contents);
    if (error == FILE_ERROR_ALLOCATION)
        return TUSS_ERROR_HOST_MEMORY;
    if (error)
        return READER_FAIL(reader, TUSS_ERROR_FILE, "cannot be read: %s", file_error_text(error));
    TRY(reader_keep(reader, contents));
    Bytes file = {contents.data, contents.size};
    Bytes text = file;
    if (bytes_start_with(file, "glTF"))
        TRY(split_glb(reader, file, &text));
    TRY(parse(reader, text));

    Field root = field_root(reader);
    TRY(check_version(&root));
    return check_extensions(&root);
}
