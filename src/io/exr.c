#include "io/exr.h"

#include <string.h>

bool exr_header_is_sound(Bytes file) {
    for (size_t at = 8; at < file.size && file.data[at];) {
        const char *name = (const char *)file.data + at;
        for (int zeros = 0; zeros < 2 && at < file.size; at++)
            zeros += file.data[at] == 0;
        uint32_t size;
        if (file.size - at < sizeof size)
            return false;
        memcpy(&size, file.data + at, sizeof size);
        at += sizeof size;
        if (size > file.size - at || (strcmp(name, "tiles") == 0 && size != 9) ||
            (strcmp(name, "chunkCount") == 0 && size != 4))
            return false;
        at += size;
    }
    return true;
}

/* Channels are sorted by name, so alpha tends to come first. */
int exr_find_channel(const EXRHeader *header, const char *letters) {
    for (; *letters; letters++)
        for (int i = 0; i < header->num_channels; i++) {
            const char *dot = strrchr(header->channels[i].name, '.');
            const char *name = dot ? dot + 1 : header->channels[i].name;
            if (name[0] == *letters && !name[1])
                return i;
        }
    return header->num_channels - 1;
}

bool exr_decode(Bytes file, EXRHeader *header, EXRImage *image, const char **problem) {
    /* Each block names its rows, yet tinyexr turns a file over whose blocks are stored from the bottom up. */
    header->line_order = 0;
    image->num_channels = header->num_channels; /* or after a failure it frees none of them */
    if (LoadEXRImageFromMemory(image, header, file.data, file.size, problem) == TINYEXR_SUCCESS)
        return true;
    *image = (EXRImage){0}; /* tinyexr has freed it */
    return false;
}

bool exr_get_block(const EXRHeader *header, const EXRImage *image, int index, ExrBlock *block) {
    if (image->images) {
        *block = (ExrBlock){image->images, 0, 0, (uint32_t)image->width, (uint32_t)image->height};
        return index == 0;
    }
    if (index >= image->num_tiles)
        return false;
    const EXRTile *tile = &image->tiles[index];
    uint32_t width = (uint32_t)header->tile_size_x;
    uint32_t height = (uint32_t)header->tile_size_y;
    *block =
        (ExrBlock){tile->images, (uint32_t)tile->offset_x * width, (uint32_t)tile->offset_y * height, width, height};
    return true;
}
