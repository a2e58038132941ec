#include "tool/labels.h"

#include "tool/report.h"

#include <stdlib.h>

/* Element `row`, `column` of a column-major matrix. */
#define AT(matrix, row, column) (matrix)[4 * (column) + (row)]

/* Adding 0 turns -0 into 0. */
static json_t *rows_of(const double matrix[16], int size) {
    json_t *rows = json_array();
    for (int row = 0; row < size; row++) {
        json_t *values = json_array();
        for (int column = 0; column < size; column++)
            append(&values, json_real(AT(matrix, row, column) + 0.0));
        append(&rows, values);
    }
    return rows;
}

/* OpenCV's camera looks down +Z with +Y down, so two axes are the negatives of ours. */
static void invert_for_opencv(const double world_from_view[16], double inverse[16]) {
    for (int row = 0; row < 3; row++) {
        AT(inverse, 3, row) = AT(inverse, row, 3) = 0;
        for (int column = 0; column < 3; column++) {
            AT(inverse, row, column) = (row == 0 ? 1 : -1) * AT(world_from_view, column, row);
            AT(inverse, row, 3) -= AT(inverse, row, column) * AT(world_from_view, column, 3);
        }
    }
    AT(inverse, 3, 3) = 1;
}

/* Its lines of sight meet at the camera's position, and the image is square to its axes. Any depth range will do. */
static bool is_pinhole(const double clip[16]) {
    return AT(clip, 3, 0) == 0 && AT(clip, 3, 1) == 0 && AT(clip, 3, 2) < 0 && AT(clip, 3, 3) == 0 &&
           AT(clip, 0, 1) == 0 && AT(clip, 1, 0) == 0 && AT(clip, 0, 3) == 0 && AT(clip, 1, 3) == 0;
}

static void put_intrinsics(json_t **label, json_t **opencv, const tuss_view_desc *desc, const double clip[16]) {
    double scale = -AT(clip, 3, 2);
    double fx = AT(clip, 0, 0) / scale * desc->width / 2;
    double fy = AT(clip, 1, 1) / scale * desc->height / 2;
    double cx = (1 - AT(clip, 0, 2) / scale) * desc->width / 2;
    double cy = (1 + AT(clip, 1, 2) / scale) * desc->height / 2;
    put(label, "intrinsics", json_pack("{sfsfsfsf}", "fx", fx, "fy", fy, "cx", cx, "cy", cy));
    /* There, the centre of the first pixel is 0, 0. */
    const double matrix[16] = {fx, 0, 0, 0, 0, fy, 0, 0, cx - 0.5, cy - 0.5, 1};
    put(opencv, "camera_matrix", rows_of(matrix, 3));
}

static bool write_line(FILE *stream, const char *before, json_t *value) {
    bool is_written = value && fputs(before, stream) >= 0 && json_dumpf(value, stream, JSON_REAL_PRECISION(15)) == 0;
    json_decref(value);
    return is_written;
}

static char *close_text(FILE *stream, char **text, bool is_written, const char *end) {
    is_written &= fputs(end, stream) >= 0;
    if (fclose(stream) == 0 && is_written)
        return *text;
    free(*text);
    return NULL;
}

static json_t *describe_camera(const tuss_view *view, const char *name, uint32_t frame) {
    tuss_view_desc desc = tuss_view_get(view);
    tuss_view_matrices matrices = tuss_view_get_matrices(view);
    double camera_from_world[16];
    invert_for_opencv(matrices.world_from_view, camera_from_world);
    json_t *label = json_object();
    json_t *opencv = json_object();
    put_text(&label, "name", name);
    put_count(&label, "frame", frame);
    put_number(&label, "time", (double)frame / FRAMES_A_SECOND);
    put(&label, "size", json_pack("[ii]", (int)desc.width, (int)desc.height));
    put(&label, "world_from_camera", rows_of(matrices.world_from_view, 4));
    put(&label, "clip_from_view", rows_of(matrices.clip_from_view, 4));
    put(&opencv, "camera_from_world", rows_of(camera_from_world, 4));
    if (is_pinhole(matrices.clip_from_view))
        put_intrinsics(&label, &opencv, &desc, matrices.clip_from_view);
    put(&label, "opencv", opencv);
    return label;
}

char *label_camera(const tuss_view *view, const char *name, uint32_t frame) {
    char *text;
    size_t size;
    FILE *stream = text_stream_open(&text, &size);
    return stream ? close_text(stream, &text, write_line(stream, "", describe_camera(view, name, frame)), "\n") : NULL;
}

/* A row at a time, since there may be millions. */
char *label_ids(const Source *source) {
    char *text;
    size_t size;
    FILE *stream = text_stream_open(&text, &size);
    if (!stream)
        return NULL;
    bool is_written = fputs("[", stream) >= 0;
    for (tuss_gltf_origin origin = source_find_origin(source, 1); origin.count > 0 && is_written;
         origin = source_find_origin(source, origin.first_id + origin.count)) {
        json_t *row = json_pack("{sIsIsIssss}", "id", (json_int_t)origin.first_id, "count", (json_int_t)origin.count,
                                "node", (json_int_t)origin.node, "name", origin.name, "group", origin.group);
        is_written = write_line(stream, origin.first_id == 1 ? "\n" : ",\n", row);
    }
    return close_text(stream, &text, is_written, "\n]\n");
}
