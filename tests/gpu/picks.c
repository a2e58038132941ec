/* Picks, against geometry whose place is known. */
#include "support/stage.h"

typedef struct Answer {
    bool is_ready;
    size_t count;
    tuss_hit hits[4];
} Answer;

static tuss_pick request(const tuss_view *view, tuss_rect rect) {
    tuss_pick pick;
    assert_ok(tuss_pick_request(stage.renderer, view, rect, &pick));
    return pick;
}

static Answer take(tuss_pick pick) {
    Answer answer = {true, 99};
    assert_ok(
        tuss_pick_take(stage.renderer, pick, answer.hits, COUNT_OF(answer.hits), &answer.count, &answer.is_ready));
    return answer;
}

static Answer pick_now(tuss_view *view, tuss_rect rect) {
    tuss_pick pick = request(view, rect);
    draw(view);
    Answer answer = take(pick);
    assert_true(answer.is_ready);
    return answer;
}

static void a_point_gives_its_id_and_place_in_the_world(void) {
    const Vector center = vector(1e6, -20, 3e5);
    tuss_transform transform = placed(center, 2);
    set_rotation(transform.rotation, vector(1, 2, 0), 25 * DEGREE);
    add(make_quad(), transform, 42);
    const Vector normal = rotate(transform.rotation, vector(0, 0, 1));
    const Vector eye = plus(center, vector(2, 1, 7));
    tuss_view *view = make_view((tuss_view_desc){40, 30});
    look_at(view, eye, center);

    Answer answer = pick_now(view, (tuss_rect){22, 12});
    const tuss_hit *hit = answer.hits;
    assert_int_equal(answer.count, 1);
    assert_true(hit->id == 42 && hit->pixels == 1 && hit->x == 22 && hit->y == 12);
    const double slope = tan(30 * DEGREE) / 15;
    Vector ray = rotate(tuss_view_get(view).camera.rotation, vector((22.5 - 20) * slope, (15 - 12.5) * slope, -1));
    double depth = dot(minus(center, eye), normal) / dot(ray, normal);
    assert_near(hit->depth, depth, 2e-3);
    assert_near(length(minus(VECTOR_OF(hit->position), plus(eye, times(ray, depth)))), 0, 2e-3);
    assert_near(degrees_between(VECTOR_OF(hit->normal), normal), 0, 0.1);
    assert_int_equal(pick_now(view, (tuss_rect){0, 0}).count, 0);
}

static void a_rectangle_gives_each_id_once_and_the_nearest_first(void) {
    tuss_model quad = make_quad();
    add(quad, over_pixels(0, 0, 16, 8, 30), 1);
    add(quad, over_pixels(4, 2, 2, 3, 10), 2);
    add(quad, over_pixels(8, 0, 4, 4, 20), 3);
    add(quad, over_pixels(3, 6, 1, 1, 5), 3);
    add(quad, over_pixels(4, 2, 2, 2, 40), 4);
    tuss_view *views[] = {make_view(pixel_view(24, 24)), make_view(pixel_view(16, 12))};
    tuss_pick pick = request(views[1], (tuss_rect){2, 1, 8, 9});
    draw_views(views, 2);
    Answer answer = take(pick);
    const tuss_hit expected[] = {{3, 7, .depth = 5}, {2, 6, .depth = 10}, {1, 8 * 7 - 13, .depth = 30}};
    assert_int_equal(answer.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const tuss_hit *hit = &answer.hits[i];
        assert_int_equal(hit->id, expected[i].id);
        assert_int_equal(hit->pixels, expected[i].pixels);
        assert_near(hit->depth, expected[i].depth, 1e-3);
        assert_near(length(minus(VECTOR_OF(hit->position), vector(hit->x + 0.5, -0.5 - hit->y, -hit->depth))), 0, 1e-3);
    }
    assert_true(answer.hits[0].x == 3 && answer.hits[0].y == 6);
}

static void what_lies_outside_the_view_is_left_out(void) {
    add(make_quad(), over_pixels(-50, -50, 100, 100, 5), 1);
    tuss_view *view = make_view(pixel_view(8, 8));
    assert_int_equal(pick_now(view, (tuss_rect){6, 5, UINT32_MAX, UINT32_MAX}).hits[0].pixels, 2 * 3);
    assert_int_equal(pick_now(view, (tuss_rect){8, 0}).count, 0);
    assert_int_equal(pick_now(view, (tuss_rect){UINT32_MAX, UINT32_MAX, 9, 9}).count, 0);
    assert_ok(tuss_view_set(view, &(tuss_view_desc){0}));
    assert_int_equal(pick_now(view, (tuss_rect){0}).count, 0);
}

static void hits_past_the_capacity_are_counted(void) {
    tuss_model quad = make_quad();
    for (uint32_t i = 0; i < 8; i++)
        add(quad, over_pixels(i, 0, 1, 1, 20 - i), 1 + i);
    Answer answer = pick_now(make_view(pixel_view(8, 1)), (tuss_rect){0, 0, 8, 1});
    assert_int_equal(answer.count, 8);
    for (size_t i = 0; i < COUNT_OF(answer.hits); i++)
        assert_int_equal(answer.hits[i].id, 8 - i);
}

static void a_pick_waits_for_a_frame_of_its_view(void) {
    tuss_instance instance = add(make_quad(), over_pixels(0, 0, 4, 4, 5), 1);
    tuss_view *view = make_view(pixel_view(8, 8));
    draw(view);
    tuss_pick pick = request(view, (tuss_rect){1, 1});
    Answer early = take(pick);
    assert_true(!early.is_ready && early.count == 0);
    draw(make_view(pixel_view(4, 4)));
    assert_false(take(pick).is_ready);

    /* Later frames and later cameras have no say. */
    move(instance, over_pixels(0, 0, 4, 4, 6));
    verify(view);
    take_away(instance);
    look_at(view, vector(9, 9, 9), vector(0, 0, 0));
    draw(view);
    Answer answer = take(pick);
    assert_true(answer.is_ready && answer.count == 1);
    assert_near(length(minus(VECTOR_OF(answer.hits[0].position), vector(1.5, -1.5, -6))), 0, 1e-3);
}

static void a_pick_in_every_frame_is_answered_without_waiting(void) {
    enum { FRAMES = 20, LATEST = 3 };
    tuss_instance instance = add(make_quad(), over_pixels(0, 0, 4, 4, 1), 1);
    tuss_view *view = make_view(pixel_view(8, 8));
    tuss_pick picks[FRAMES];
    int taken = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        move(instance, over_pixels(0, 0, 4, 4, 1 + frame));
        picks[frame] = request(view, (tuss_rect){1, 1});
        assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
        for (Answer answer; taken <= frame && (answer = take(picks[taken])).is_ready; taken++)
            assert_near(answer.hits[0].depth, 1 + taken, 1e-3);
        assert_true(taken > frame - LATEST);
    }
}

static void picks_are_limited_cancelled_and_forgotten(void) {
    add(make_quad(), over_pixels(0, 0, 4, 4, 5), 1);
    tuss_view *view = make_view(pixel_view(8, 8));
    tuss_renderer *renderer = stage.renderer;
    tuss_pick picks[TUSS_PICK_LIMIT];
    for (uint32_t i = 0; i < TUSS_PICK_LIMIT; i++)
        picks[i] = request(view, (tuss_rect){i % 8});
    tuss_pick extra;
    assert_refused(tuss_pick_request(renderer, view, (tuss_rect){0}, &extra), TUSS_ERROR_LIMIT, "256");
    assert_ok(tuss_pick_cancel(renderer, picks[0]));
    extra = request(view, (tuss_rect){0});
    assert_ok(tuss_renderer_draw(renderer, &view, 1));
    assert_ok(tuss_pick_cancel(renderer, extra));
    assert_ok(tuss_device_wait(stage.device));

    size_t count;
    bool is_ready;
    assert_refused(tuss_pick_take(renderer, picks[1], NULL, 1, &count, &is_ready), TUSS_ERROR_ARGUMENT, "hits");
    for (size_t i = 1; i < TUSS_PICK_LIMIT - 1; i++)
        assert_int_equal(take(picks[i]).count, i % 8 < 4);
    assert_refused(tuss_pick_take(renderer, picks[1], NULL, 0, &count, &is_ready), TUSS_ERROR_STALE_ID, "not waiting");
    assert_refused(tuss_pick_cancel(renderer, picks[0]), TUSS_ERROR_STALE_ID, "not waiting");
    assert_refused(tuss_pick_cancel(renderer, (tuss_pick){0}), TUSS_ERROR_STALE_ID, "not waiting");
    assert_refused(tuss_pick_request(renderer, NULL, (tuss_rect){0}, &extra), TUSS_ERROR_ARGUMENT, "view");

    stage_restart((StageDesc){.color_only = true});
    assert_refused(tuss_pick_request(stage.renderer, make_view(pixel_view(8, 8)), (tuss_rect){0}, &extra),
                   TUSS_ERROR_ARGUMENT, "data_outputs");
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(a_point_gives_its_id_and_place_in_the_world),
        EACH_VARIANT(a_rectangle_gives_each_id_once_and_the_nearest_first),
        ONCE(what_lies_outside_the_view_is_left_out),
        ONCE(hits_past_the_capacity_are_counted),
        EACH_VARIANT(a_pick_waits_for_a_frame_of_its_view),
        EACH_VARIANT(a_pick_in_every_frame_is_answered_without_waiting),
        ONCE(picks_are_limited_cancelled_and_forgotten),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
