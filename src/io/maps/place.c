/* Where a raster lies on a map, by an affine map or by one of ESRI's files of six numbers. */
#include "io/maps/raster.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum { SIDECAR_CAPACITY = 1024 };

double number_in(const char *text, size_t length, double fallback) {
    json_t *number = json_loadb(text, length, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL);
    double value = json_is_real(number) ? json_real_value(number) : fallback;
    json_decref(number);
    return value;
}

bool looks_angular(const Georeference *place) {
    return place->step[0] < 0.01 && fabs(place->first[0]) <= 360 && fabs(place->first[1]) <= 90;
}

tuss_result place_by_matrix(Raster *raster, const double east[3], const double north[3]) {
    if (!(fabs(east[1]) + fabs(north[0]) <= 1e-7 * fabs(east[0])))
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "its grid is rotated or sheared" WARP_IT);
    if (!isnormal(east[0]) || !isnormal(north[1]) || !isfinite(east[2] + north[2]))
        return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, "its place or its pixel size is zero or not finite");
    if (east[0] < 0)
        return RASTER_FAIL(raster, TUSS_ERROR_UNSUPPORTED, "its columns run from east to west" WARP_IT);
    raster->place = (Georeference){.is_known = true, .first = {east[2], north[2]}, .step = {east[0], north[1]}};
    return TUSS_OK;
}

/* The numbers are that map's, by columns, for the centres of the samples. */
static tuss_result read_numbers(Raster *raster, const char *path, char *text) {
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma, ','))
        *comma = '.';
    double rows[2][3];
    text += strspn(text, "\xef\xbb\xbf");
    for (int i = 0; i < 6; i++) {
        text += strspn(text, BLANKS "+");
        rows[i % 2][i / 2] = number_in(text, strcspn(text, BLANKS), NAN);
        if (isnan(rows[i % 2][i / 2]))
            return RASTER_FAIL(raster, TUSS_ERROR_FORMAT, "%s, which places it, does not hold six numbers", path);
        text += strcspn(text, BLANKS);
    }
    TRY(place_by_matrix(raster, rows[0], rows[1]));
    raster->place.is_angular = looks_angular(&raster->place);
    raster->has_unit |= raster->format == &tiff_format;
    return TUSS_OK;
}

/* The ending is the first and the last letter of the raster's and a w, or all of the raster's and a w, or wld. */
tuss_result sidecar_read(Raster *raster) {
    const char *dot = strrchr(raster->path + path_folder_length(raster->path), '.');
    if (raster->place.step[0] > 0 || !dot || !dot[1])
        return TUSS_OK;
    char last = dot[strlen(dot) - 1];
    char mark = last >= 'A' && last <= 'Z' ? 'W' : 'w';
    const char *const parts[][2] = {{(const char[]){dot[1], last, mark, 0}, ""}, {dot + 1, "w"}, {"wld", ""}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char path[PATH_CAPACITY];
        (void)snprintf(path, sizeof path, "%.*s.%s%s", (int)(dot - raster->path), raster->path, parts[i][0],
                       parts[i][1]);
        TRY(verdict_check_found(raster->verdict, raster->path, path));
        Contents file;
        int error = file_load(raster->verdict->host, path, &file);
        if (error == ENOENT || error == ENAMETOOLONG)
            continue;
        if (error == FILE_ERROR_ALLOCATION)
            return TUSS_ERROR_HOST_MEMORY;
        if (error)
            return RASTER_FAIL(raster, TUSS_ERROR_FILE, "%s cannot be read: %s", path, file_error_text(error));
        char text[SIDECAR_CAPACITY] = "";
        memcpy(text, file.data, MIN(file.size, sizeof text - 1));
        contents_free(raster->verdict->host, &file);
        return read_numbers(raster, path, text);
    }
    return TUSS_OK;
}
