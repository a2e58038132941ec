/* Animated glTF files as they are drawn, against rays through an independent evaluation of the glTF rules. */
#include "crowd/figures.h"
#include "crowd/marionette.h"
#include "crowd/reference.h"

#include <tussock/gltf.h>

#include <stdio.h>

enum { SIDE = 64, TIMES = 3 };

/* Between keys, and for a step just after one. */
static const double shares[TIMES] = {0.137, 0.5003, 0.871};

typedef struct Subject {
    tuss_gltf *gltf;
    Reference reference;
    uint32_t animation;
    double duration;
} Subject;

static Subject open_subject(const char *path, const char *clip) {
    Subject subject = {.reference = reference_open(path)};
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){watched_host, path}, &subject.gltf));
    assert_ok(tuss_gltf_find_animation(subject.gltf, clip, &subject.animation));
    subject.duration = tuss_gltf_get_animation(subject.gltf, subject.animation).duration;
    return subject;
}

static void close_subject(const Subject *subject) {
    tuss_gltf_close(subject->gltf);
    json_decref(subject->reference.root);
}

/* The vertex that lies farthest along a direction. */
static Vector find_tip(const Oracle *oracle, Vector direction) {
    Vector tip = VECTOR_OF(oracle->pieces[0].shape.positions[0]);
    for (const Piece *piece = oracle->pieces; piece < oracle->pieces + oracle->piece_count; piece++)
        for (size_t i = 0; i < piece->shape.vertex_count; i++)
            if (dot(minus(VECTOR_OF(piece->shape.positions[i]), tip), direction) > 0)
                tip = VECTOR_OF(piece->shape.positions[i]);
    return tip;
}

static Vector find_corner(const Oracle *oracle, double side) {
    return vector(find_tip(oracle, vector(side, 0, 0)).x, find_tip(oracle, vector(0, side, 0)).y,
                  find_tip(oracle, vector(0, 0, side)).z);
}

/* Returns the radius of what it frames. */
static double frame_pose(Oracle *oracle) {
    Vector center = times(plus(find_corner(oracle, 1), find_corner(oracle, -1)), 0.5);
    double radius = length(minus(find_corner(oracle, 1), center));
    Vector eye = plus(center, times(unit(vector(0.5, 0.3, 1)), 2 * radius));
    oracle->view = (tuss_view_desc){SIDE, SIDE, .lod_error = TUSS_LOD_FULL_DETAIL};
    oracle->window = (Window){false, -0.8 * radius, 0.8 * radius, -0.8 * radius, 0.8 * radius, radius / 2, 4 * radius};
    aim_camera(&oracle->view.camera, eye, center);
    set_window(&oracle->view.camera, oracle->window);
    return radius;
}

/* Some ray within `slack` metres of the pixel's centre must find a surface within `slack` of its depth. */
static bool depth_is_right(const Oracle *oracle, uint32_t column, uint32_t row, double depth, double slack) {
    double step = slack * SIDE / (oracle->window.right - oracle->window.left);
    double least = INFINITY;
    double most = 0;
    for (int ray = 0; ray < 9; ray++) {
        double found =
            cast(oracle, column + 0.5 + step * (ray % 3 - 1), row + 0.5 + step * (floor(ray / 3.0) - 1)).depth;
        least = fmin(least, found);
        most = fmax(most, found);
    }
    return depth >= least - slack && depth <= most + slack;
}

/* `slack` is a share of the radius. A pixel may fall into a crack that is narrower than that. */
static void compare(const Subject *subject, double seconds, double slack, double degrees) {
    Oracle *oracle = SCRATCH(Oracle, 1);
    reference_pose(&subject->reference, subject->animation, seconds, oracle);
    slack *= frame_pose(oracle);
    build_scene(oracle);
    tuss_view *view = make_view(oracle->view);
    draw(view);
    Picture picture = take_picture(view);
    double wrong = 0;
    double covered = 0;
    double turn = 0;
    for (uint32_t row = 0; row < SIDE; row++)
        for (uint32_t column = 0; column < SIDE; column++) {
            size_t at = pixel_at(picture, column, row);
            Hit hit = cast(oracle, column + 0.5, row + 0.5);
            if (fabs(hit.depth - picture.depths[at]) > slack) {
                wrong += !depth_is_right(oracle, column, row, picture.depths[at], slack);
            } else if (hit.id != 0) {
                covered++;
                turn += degrees_between(hit.normal, VECTOR_OF(picture.normals[at]));
            }
        }
    rtcReleaseScene(oracle->scene);
    assert_between(covered, 100, INFINITY);
    assert_between(wrong, 0, 1);
    assert_between(turn / covered, 0, degrees);
}

static tuss_figure *import_figure(const Subject *subject, tuss_gltf_figure_desc desc) {
    tuss_figure *figure;
    assert_ok(tuss_gltf_create_figure(subject->gltf, stage.renderer, &desc, &figure));
    return figure;
}

/* A player's poses are exact, and baked ones are within their tolerance. */
static void check_every_way(Subject subject, const char *clip) {
    tuss_gltf_player *player;
    assert_ok(tuss_gltf_import_with(subject.gltf, stage.renderer, &(tuss_gltf_import_desc){.player = &player}));
    for (size_t i = 0; i < TIMES; i++) {
        set_context("played, at %g of %s", shares[i], clip);
        assert_ok(tuss_gltf_pose(player, subject.animation, shares[i] * subject.duration));
        compare(&subject, shares[i] * subject.duration, 2e-4, 0.5);
    }
    tuss_gltf_player_destroy(player);
    for (tuss_animation_method method = TUSS_ANIMATE_JOINTS; method <= TUSS_ANIMATE_VERTICES; method++) {
        stage_restart((StageDesc){0});
        make_crowd(import_figure(&subject, (tuss_gltf_figure_desc){.clips = {&clip, 1}, .method = method}), 1);
        for (size_t i = 0; i < TIMES; i++) {
            set_context("method %d, at %g of %s", (int)method, shares[i], clip);
            set_time((3 + shares[i]) * subject.duration);
            compare(&subject, shares[i] * subject.duration, 1.5e-3, method == TUSS_ANIMATE_JOINTS ? 0.5 : 3);
        }
    }
    close_subject(&subject);
}

static void the_fox_runs(void) {
    check_every_way(open_subject(data_path("khronos/Fox/Fox.glb"), "Run"), "Run");
}

static void the_rigged_figure_moves(void) {
    check_every_way(open_subject(data_path("khronos/RiggedFigure/RiggedFigure.glb"), "0"), "0");
}

static void the_simple_skin_bends(void) {
    check_every_way(open_subject(data_path("khronos/SimpleSkin/SimpleSkin.gltf"), "0"), "0");
}

#define KNIGHT "characters/kaykit_knight/Knight.glb"

static void the_knight_strikes(void) {
    check_every_way(open_subject(data_path(KNIGHT), "1H_Melee_Attack_Chop"), "1H_Melee_Attack_Chop");
}

static void every_kind_of_key_and_joint_is_played(void) {
    char path[] = "/tmp/tussock-marionette-XXXXXX";
    marionette_write(path);
    Subject subject = open_subject(path, "dance");
    assert_int_equal(remove(path), 0);
    check_every_way(subject, "dance");
}

/* Each view sees only what lies within a hundredth of the radius of one side of the pose's box. */
static void assert_tips_are_drawn(const Oracle *oracle) {
    double depth = length(minus(find_corner(oracle, 1), find_corner(oracle, -1))) / 200;
    tuss_view *views[6];
    for (int side = 0; side < 6; side++) {
        Vector out = times(vector(side / 2 == 0, side / 2 == 1, side / 2 == 2), side % 2 ? 1 : -1);
        Vector tip = find_tip(oracle, out);
        tuss_view_desc desc = {
            32,
            32,
            {.projection = TUSS_PROJECTION_ORTHOGRAPHIC, .height = (float)(2 * depth), .far_plane = (float)(1 + depth)},
            .lod_error = TUSS_LOD_FULL_DETAIL};
        aim_camera(&desc.camera, plus(tip, out), tip);
        views[side] = make_view(desc);
    }
    assert_int_equal(culled(verify_views(views, 6)), 6);
    for (int side = 0; side < 6; side++)
        assert_between(count_id(take_depths_and_ids(views[side]), 1), 1, INFINITY);
}

/* A blend is a mean of two poses. The second unit is there to be culled. */
static void bounds_hold_every_clip_between_keys_and_in_blends(void) {
    const char *const clips[] = {"2H_Melee_Attack_Spin", "Death_A", "Jump_Full_Long", "Running_A"};
    Subject knight = open_subject(data_path(KNIGHT), clips[0]);
    tuss_figure *figure = import_figure(&knight, (tuss_gltf_figure_desc){.clips = {clips, 4}});
    tuss_crowd *crowd = make_crowd(figure, 2);
    assert_ok(tuss_crowd_move(crowd, 1, &(tuss_place){{9, 9, 9}}, 0, 1));
    Oracle *poses = SCRATCH(Oracle, 2);
    Dice dice = {10};
    for (uint32_t turn = 0; turn < 6; turn++) {
        double former_share = turn < 4 ? 0 : roll(&dice, 0.2, 0.8);
        set_context("turn %u", turn);
        for (uint32_t i = 2; i-- > 0;) {
            tuss_play step = {(turn + i) % 4, (float)roll(&dice, 0, 1), .is_paused = true};
            step.delay = i == 0 ? (float)former_share - 1 : 0;
            step.blend = i == 0 ? 1 : 0;
            play(crowd, 0, step);
            assert_ok(tuss_gltf_find_animation(knight.gltf, clips[step.clip], &knight.animation));
            reference_pose(&knight.reference, knight.animation,
                           step.phase * tuss_figure_get_clip(figure, step.clip).duration, &poses[i]);
        }
        for (uint32_t piece = 0; piece < poses->piece_count; piece++)
            for (size_t i = 0; i < poses->pieces[piece].shape.vertex_count; i++) {
                float *position = poses[0].pieces[piece].shape.positions[i];
                Vector former = VECTOR_OF(poses[1].pieces[piece].shape.positions[i]);
                store_floats(plus(times(VECTOR_OF(position), 1 - former_share), times(former, former_share)), position);
            }
        assert_tips_are_drawn(poses);
    }
    close_subject(&knight);
}

static void parts_and_clips_are_picked_by_name(void) {
    Subject knight = open_subject(data_path(KNIGHT), "Idle");
    const char *const parts[] = {"Knight_*", "handslot.r", "Round_Shield"};
    const char *const clips[] = {"T-Pose", "Sprint"};
    tuss_gltf_figure_desc desc = {{parts, 3}, {clips, 1}, .method = TUSS_ANIMATE_JOINTS};
    uint64_t triangles;
    assert_ok(tuss_gltf_check_figure(knight.gltf, &desc, &triangles));
    assert_int_equal(triangles, 4712 + 300 + 412 + 284);
    make_crowd(import_figure(&knight, desc), 1);
    tuss_view *view =
        make_view((tuss_view_desc){8, 8, .culling = TUSS_CULLING_NONE, .lod_error = TUSS_LOD_FULL_DETAIL});
    assert_between(draw(view).triangles, (double)triangles - 50, (double)triangles);

    desc.clips.count = 2;
    assert_refused(tuss_gltf_check_figure(knight.gltf, &desc, &triangles), TUSS_ERROR_ARGUMENT,
                   "Walking_Backwards, Walking_C");
    desc.team_parts = (tuss_names){(const char *const[]){"Cape"}, 1};
    assert_refused(tuss_gltf_check_figure(knight.gltf, &desc, &triangles), TUSS_ERROR_ARGUMENT,
                   "no part \"Cape\"; its parts are ");
    close_subject(&knight);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(the_fox_runs),
        EACH_VARIANT(the_rigged_figure_moves),
        EACH_VARIANT(the_simple_skin_bends),
        EACH_VARIANT(the_knight_strikes),
        EACH_VARIANT(every_kind_of_key_and_joint_is_played),
        EACH_VARIANT(bounds_hold_every_clip_between_keys_and_in_blends),
        ONCE(parts_and_clips_are_picked_by_name),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
