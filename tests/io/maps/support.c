#include "io/maps/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HIDDEN_COLUMNS = 5 };

tuss_heightmap *map;
tuss_heightmap_info map_info;
static char notices[8192];

static void note(void *user, tuss_log_level level, const char *message) {
    if (level == TUSS_LOG_NOTICE)
        (void)snprintf(notices + strlen(notices), sizeof notices - strlen(notices), "%s\n", message);
    test_host.log(user, level, message);
}

void assert_noticed(const char *fragment) {
    if (!strstr(notices, fragment))
        fail_msg("no notice holds '%s': %s", fragment, notices);
}

int map_leave(void **state) {
    tuss_heightmap_close(map);
    map = NULL;
    return scratch_leave(state);
}

double hills(uint32_t column, uint32_t row) {
    return round(163.5 + 40 * sin(column * 0.11 + 1) + 23 * sin(row * 0.07 + column * 0.03));
}

static void put_sample(const TiffForm *form, double value, uint8_t *to) {
    float single = (float)value;
    int64_t whole = form->format == SAMPLEFORMAT_IEEEFP ? 0 : (int64_t)value;
    const void *from = form->format != SAMPLEFORMAT_IEEEFP ? (void *)&whole
                       : form->bits == 32                  ? (void *)&single
                                                           : &value;
    memcpy(to, from, form->bits / 8);
}

static double channel_value(const TiffForm *form, uint32_t x, uint32_t y, uint32_t channel) {
    if (form->extra && channel + 1 == form->channels)
        return x < HIDDEN_COLUMNS ? 0 : 255;
    uint32_t row = form->is_south_up ? form->height - 1 - MIN(y, form->height - 1) : y;
    return form->value(form->first_column + x, form->first_row + row) - 30 * channel;
}

static void write_block(TIFF *tiff, const TiffForm *form, uint32_t left, uint32_t top, uint16_t plane) {
    uint32_t width = form->tile ? form->tile : form->width;
    uint32_t height = form->tile ? form->tile : MIN(form->strip_rows, form->height - top);
    size_t channels = form->is_planar ? 1 : form->channels;
    size_t row_bytes = DIVIDE_UP(width * channels * form->bits, 8);
    uint8_t *block = calloc(height, row_bytes);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t i = 0; i < width * channels; i++) {
            uint32_t x = left + (uint32_t)(i / channels);
            if (form->bits == 1)
                block[y * row_bytes + i / 8] |= (uint8_t)((x >= HIDDEN_COLUMNS) << (7 - i % 8));
            else
                put_sample(form, channel_value(form, x, top + y, plane + (uint32_t)(i % channels)),
                           block + y * row_bytes + i * form->bits / 8);
        }
    tmsize_t size = (tmsize_t)(height * row_bytes);
    assert_true((form->tile ? TIFFWriteEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block, size)
                            : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size)) > 0);
    free(block);
}

static void write_image(TIFF *tiff, const TiffForm *form, uint32_t kind) {
    const uint32_t tags[][2] = {
        {TIFFTAG_SUBFILETYPE, kind},
        {TIFFTAG_IMAGEWIDTH, form->width},
        {TIFFTAG_IMAGELENGTH, form->height},
        {TIFFTAG_BITSPERSAMPLE, form->bits},
        {TIFFTAG_SAMPLEFORMAT, form->format},
        {TIFFTAG_SAMPLESPERPIXEL, form->channels},
        {TIFFTAG_PHOTOMETRIC, form->photometric},
        {TIFFTAG_PLANARCONFIG, form->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_COMPRESSION, form->compression},
        {TIFFTAG_PREDICTOR, form->predictor},
        {TIFFTAG_JPEGCOLORMODE, form->compression == COMPRESSION_JPEG},
        {TIFFTAG_TILEWIDTH, form->tile},
        {TIFFTAG_TILELENGTH, form->tile},
        {TIFFTAG_ROWSPERSTRIP, form->tile ? 0 : form->strip_rows},
    };
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (tags[i][1])
            assert_true(TIFFSetField(tiff, tags[i][0], tags[i][1]));
    if (form->extra)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){(uint16_t)(form->extra - 1)});
    for (int plane = 0; plane < (form->is_planar ? form->channels : 1); plane++)
        for (uint32_t top = 0; top < form->height; top += form->tile ? form->tile : form->strip_rows)
            for (uint32_t left = 0; left < form->width; left += form->tile ? form->tile : form->width)
                if (!form->is_sparse || left + top > 0)
                    write_block(tiff, form, left, top, (uint16_t)plane);
    assert_true(TIFFWriteDirectory(tiff));
}

static void write_place(TIFF *tiff, const TiffForm *form) {
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "tiepoints"},
        {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "matrix"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {34737, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "names"},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "no data"},
    };
    TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields));
    if (form->scale[0] != 0)
        TIFFSetField(tiff, 33550, 3, form->scale);
    if (form->tie[3] != 0)
        TIFFSetField(tiff, 33922, 6, form->tie);
    if (form->matrix[15] != 0)
        TIFFSetField(tiff, 34264, 16, form->matrix);
    uint16_t keys[1 + COUNT_OF(form->keys)][4] = {{1, 1, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(form->keys) && form->keys[i][0]; i++)
        memcpy(keys[++keys[0][3]], (uint16_t[]){form->keys[i][0], 0, 1, form->keys[i][1]}, sizeof *keys);
    if (keys[0][3])
        TIFFSetField(tiff, 34735, 4 + 4 * keys[0][3], keys);
    const char *const texts[] = {form->names, form->metadata, form->no_data};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i])
            TIFFSetField(tiff, fields[4 + i].field_tag, texts[i]);
}

#define OR_ELSE(member, fallback) ((member) = (member) ? (member) : (fallback))

void write_tiff(const char *path, TiffForm form) {
    OR_ELSE(form.width, 70);
    OR_ELSE(form.height, 45);
    OR_ELSE(form.value, hills);
    OR_ELSE(form.format, SAMPLEFORMAT_INT);
    OR_ELSE(form.bits, 16);
    OR_ELSE(form.channels, 1);
    OR_ELSE(form.photometric, PHOTOMETRIC_MINISBLACK);
    OR_ELSE(form.strip_rows, form.height);
    TIFF *tiff = TIFFOpen(path, form.mode ? form.mode : "w");
    assert_non_null(tiff);
    write_place(tiff, &form);
    write_image(tiff, &form, 0);
    TiffForm small = form;
    small.width /= 2;
    small.height /= 2;
    if (form.has_overview)
        write_image(tiff, &small, FILETYPE_REDUCEDIMAGE);
    TiffForm mask = {form.width,
                     form.height,
                     .bits = 1,
                     .channels = 1,
                     .photometric = PHOTOMETRIC_MASK,
                     .tile = form.tile,
                     .strip_rows = form.strip_rows};
    if (form.has_mask)
        write_image(tiff, &mask, FILETYPE_MASK);
    TIFFClose(tiff);
}

void write_png(const char *path, PngForm form, const void *rows) {
    Encoded file = encode_png(form, rows);
    write_file(path, file.data, file.size);
    free(file.data);
}

void write_hgt(const char *path, uint32_t side, uint32_t first_column, uint32_t first_row) {
    uint8_t *bytes = calloc((size_t)side * side, 2);
    for (uint32_t i = 0; i < side * side; i++)
        bytes[2 * i + 1] = (uint8_t)hills(first_column + i % side, first_row + i / side);
    write_file(path, bytes, (size_t)side * side * 2);
    free(bytes);
}

void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

void write_json(const char *path, const char *text) {
    char *json = strdup(text);
    for (char *at = strchr(json, '`'); at; at = strchr(at, '`'))
        *at = '"';
    write_text(path, json);
    free(json);
}

tuss_result try_map(const char *paths, tuss_heightmap_desc desc) {
    char words[4096];
    const char *list[16];
    (void)snprintf(words, sizeof words, "%s", paths);
    for (char *word = strtok(words, "|"); word; word = strtok(NULL, "|"))
        list[desc.path_count++] = word;
    desc.paths = list;
    desc.host = test_host;
    desc.host.log = note;
    forget_log();
    notices[0] = '\0';
    tuss_heightmap_close(map);
    keep_seed_of_maps(paths);
    tuss_result result = tuss_heightmap_open(&desc, &map);
    map_info = tuss_heightmap_get_info(map);
    return result;
}

void load_map(const char *paths, tuss_heightmap_desc desc) {
    tuss_result result = try_map(paths, desc);
    assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
    assert_result(result, TUSS_OK);
}

double height_at(uint32_t column, uint32_t row) {
    tuss_heights heights = tuss_heightmap_describe(map).heights;
    assert_true(column < heights.width && row < heights.height);
    size_t index = (size_t)row * heights.width + column;
    double value = heights.format == TUSS_HEIGHT_FLOAT   ? (double)((const float *)heights.values)[index]
                   : heights.format == TUSS_HEIGHT_INT16 ? ((const int16_t *)heights.values)[index]
                                                         : ((const uint16_t *)heights.values)[index];
    return heights.holes && heights.holes[index] ? NAN : heights.offset + heights.scale * value;
}

void assert_hills(double scale, double offset, double tolerance) {
    double least = INFINITY;
    double most = -INFINITY;
    for (uint32_t row = 0; row < map_info.height; row++)
        for (uint32_t column = 0; column < map_info.width; column++) {
            double expected = offset + scale * hills(column, row);
            assert_near(height_at(column, row), expected, tolerance);
            least = fmin(least, expected);
            most = fmax(most, expected);
        }
    assert_near(map_info.height_min, least, tolerance);
    assert_near(map_info.height_max, most, tolerance);
}

void assert_survives_no_memory(tuss_result (*attempt)(void)) {
    tuss_heightmap_close(map);
    map = NULL;
    for (long failing = 1;; failing++) {
        forget_log();
        observed.allocations = 0;
        observed.failing_allocation = failing;
        tuss_result result = attempt();
        assert_int_equal(observed.live_blocks, 0);
        if (observed.allocations < failing) {
            assert_result(result, TUSS_OK);
            assert_true(failing > 2);
            break;
        }
        assert_result(result, TUSS_ERROR_HOST_MEMORY);
        assert_true(observed.counts[TUSS_LOG_ERROR] > 0);
    }
    observed.failing_allocation = 0;
}
