#include "crowd/figures.h"

static void slide(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    pose.joints[0].columns[3][clip] = (float)((clip == CLIP_RIGHT ? SLIDE : -SLIDE) * seconds / 2);
}

tuss_figure_desc describe_slider(const tuss_figure_mesh *mesh) {
    static const tuss_clip_desc clips[] = {{"right", 2}, {"down", 2}};
    return (tuss_figure_desc){mesh, 1, .clips = clips, .clip_count = COUNT_OF(clips), .pose = slide};
}

tuss_figure_mesh square_mesh(double half_side, tuss_material material) {
    Shape square = shape_moved(shape_quad(), vector(0, 0, 0), vector(half_side, half_side, 1));
    return (tuss_figure_mesh){shape_describe(square, material)};
}

tuss_figure *make_slider(double half_side, tuss_animation_method method) {
    tuss_figure_mesh mesh = square_mesh(half_side, DEFAULT_MATERIAL);
    tuss_figure_desc desc = describe_slider(&mesh);
    desc.method = method;
    return make_figure(desc);
}

static void bend(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    (void)clip;
    float sine = (float)sin(seconds * PI / 2);
    float cosine = (float)cos(seconds * PI / 2);
    pose.joints[1] =
        (tuss_joint){{{cosine, -sine, 0}, {sine, cosine, 0}, {0, 0, 1}, {-sine * ARM, ARM - cosine * ARM, 0}}};
}

tuss_figure *make_arm(uint32_t cuts, tuss_animation_method method) {
    Shape bar = shape_moved(shape_box(cuts), vector(0, ARM, 0), vector(1, ARM, 1));
    uint16_t *joints = SCRATCH(uint16_t, 2 * bar.vertex_count);
    float *weights = SCRATCH(float, 2 * bar.vertex_count);
    for (size_t i = 0; i < bar.vertex_count; i++) {
        joints[2 * i + 1] = 1;
        weights[2 * i] = bar.positions[i][1] < ARM + 0.1 ? 3 : 0;
        weights[2 * i + 1] = bar.positions[i][1] > ARM - 0.1 ? 3 : 0;
    }
    tuss_figure_mesh mesh = {shape_describe(bar, DEFAULT_MATERIAL), joints, weights, 2};
    return make_figure((tuss_figure_desc){&mesh, 1, 2, .clips = &(tuss_clip_desc){"bend", 1}, .clip_count = 1,
                                          .pose = bend, .method = method});
}

tuss_figure *make_figure(tuss_figure_desc desc) {
    tuss_figure *figure;
    assert_ok(tuss_figure_create(stage.renderer, &desc, &figure));
    return figure;
}

tuss_crowd *make_crowd(tuss_figure *figure, size_t count) {
    tuss_crowd *crowd;
    assert_ok(tuss_crowd_create(&(tuss_crowd_desc){figure, count}, &crowd));
    return crowd;
}

void put(tuss_crowd *crowd, size_t unit, double column, double row, double depth) {
    assert_ok(tuss_crowd_move(crowd, unit, &(tuss_place){{(float)column, (float)-row, (float)-depth}}, 0, 1));
}

void play(tuss_crowd *crowd, size_t unit, tuss_play desc) {
    assert_ok(tuss_crowd_play(crowd, unit, &desc, 0, 1));
}

void dress(tuss_crowd *crowd, size_t unit, tuss_outfit outfit) {
    assert_ok(tuss_crowd_dress(crowd, unit, &outfit, 0, 1));
}
