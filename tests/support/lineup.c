#include "support/lineup.h"

/* Along the row, the copies drift by so many pixels across and down. So they lie at all places within a pixel. */
enum { DRIFT_ACROSS = 3, DRIFT_DOWN = 5 };

double lineup_x(double size, uint32_t copy) {
    return (copy + 0.5) * size;
}

static void roll_camera(tuss_camera *camera, double angle) {
    float *q = camera->rotation;
    float half = (float)angle / 2;
    const float rolled[] = {q[0] + half * q[1], q[1] - half * q[0], q[2] + half * q[3], q[3] - half * q[2]};
    for (int i = 0; i < 4; i++)
        q[i] = rolled[i];
}

/* `shift` is in pixels. */
static Look look_once(tuss_view *view, Lineup lineup, double shift) {
    double pixel = lineup.copies * lineup.size / (LINEUP_WIDTH - DRIFT_ACROSS);
    uint32_t rows = (uint32_t)ceil(1.3 * LINEUP_WIDTH / lineup.copies) + DRIFT_DOWN + 1;
    tuss_view_desc desc = {
        LINEUP_WIDTH, rows, {.projection = TUSS_PROJECTION_ORTHOGRAPHIC}, .lod_error = lineup.lod_error};
    desc.camera.height = (float)(pixel * rows);
    assert_ok(tuss_view_set(view, &desc));
    Vector target =
        vector(lineup.copies * lineup.size - pixel * (LINEUP_WIDTH / 2.0 + shift), LINEUP_MIDDLE * lineup.size, 0);
    look_at(view, plus(target, times(vector(0, sin(lineup.elevation), cos(lineup.elevation)), 99)), target);
    desc = tuss_view_get(view);
    roll_camera(&desc.camera, (double)DRIFT_DOWN / LINEUP_WIDTH);
    assert_ok(tuss_view_set(view, &desc));
    tuss_frame_stats stats = draw(view);
    Picture picture = take_picture(view);
    return (Look){(double)(picture.size - count_id(picture, 0)) * pixel * pixel / lineup.copies,
                  mean_color(picture, ANY_ID), (double)stats.triangles / (double)stats.visible_instances};
}

/* Whether a pixel falls on a thin, bright trunk is chance, so small copies are looked at several times. */
Look look_at_lineup(tuss_view *view, Lineup lineup) {
    int count = lineup.copies > 16 ? 3 : 1;
    Look mean = {0};
    for (int i = 0; i < count; i++) {
        Look look = look_once(view, lineup, 0.39 * i);
        mean = (Look){mean.area + look.area / count, plus(mean.color, times(look.color, 1.0 / count)), look.triangles};
    }
    return mean;
}

double color_miss(Vector color, Vector wanted) {
    return length(minus(color, wanted)) / length(wanted);
}

Vector mean_color(Picture picture, uint32_t id) {
    double linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = linear_from_srgb(i);
    Vector sum = {0};
    double count = 0;
    for (size_t i = 0; i < picture.size; i++)
        if (id == ANY_ID ? picture.ids[i] != 0 : picture.ids[i] == id) {
            count++;
            sum = plus(
                sum, vector(linear[picture.colors[i][0]], linear[picture.colors[i][1]], linear[picture.colors[i][2]]));
        }
    assert_between(count, 1, INFINITY);
    return times(sum, 1 / count);
}
