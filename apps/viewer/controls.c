/* What the mouse and the keys do. */
#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <math.h>

#define DRAG_PIXELS 4
#define DOUBLE_CLICK_SECONDS 0.35
#define WHEEL_PAUSE_SECONDS 0.4 /* after which it zooms toward something new */
#define HURRY 4
#define LONGEST_FLYING_STEP 0.1

static double find_scene_sphere(const Viewer *viewer, double center[3]) {
    const tuss_gltf_info *info = &viewer_stage(viewer)->source.info;
    double radius = 0;
    for (int i = 0; i < 3; i++) {
        center[i] = (info->bounds_min[i] + info->bounds_max[i]) / 2;
        radius = hypot(radius, info->bounds_max[i] - center[i]);
    }
    return radius > 0 ? radius : 1;
}

static double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void take_over(Viewer *viewer) {
    if (viewer->camera == FREE_CAMERA)
        return;
    tuss_camera camera = tuss_view_get(viewer_stage(viewer)->view).camera;
    navigator_start(&viewer->navigator, &camera);
    viewer->camera = FREE_CAMERA;
}

void controls_choose_camera(Viewer *viewer, unsigned camera) {
    take_over(viewer);
    viewer->camera = camera;
    viewer->flight_seconds = 0;
}

static bool start_pick(Viewer *viewer, const float place[2]) {
    Hand *hand = &viewer->hand;
    const Stage *stage = viewer_stage(viewer);
    if (hand->is_picking && tuss_pick_cancel(stage->renderer, hand->pick) != TUSS_OK)
        return false;
    hand->start[0] = place[0];
    hand->start[1] = place[1];
    viewer->instruments.keeps_data = true;
    tuss_rect rect = {(uint32_t)fmaxf(place[0], 0), (uint32_t)fmaxf(place[1], 0)};
    hand->is_picking = tuss_inspector_set(viewer->exhibit->inspector, &viewer->instruments) == TUSS_OK &&
                       tuss_pick_request(stage->renderer, stage->view, rect, &hand->pick) == TUSS_OK;
    return hand->is_picking;
}

/* A guess from the scene's size, until the first frame shows what is in the middle of the picture. */
void controls_measure_reach(Viewer *viewer) {
    double center[3];
    double radius = find_scene_sphere(viewer, center);
    const UiInput *input = &viewer->window.input;
    viewer->navigator.reach = fmax(distance_between(viewer->navigator.eye, center), radius / 4);
    if (viewer->options.frames.count == 0)
        start_pick(viewer, (const float[]){(float)input->width / 2, (float)input->height / 2});
}

/* Over the background, a scene that is seen from outside turns about its middle. */
static void choose_pivot(Viewer *viewer) {
    const Hand *hand = &viewer->hand;
    const UiInput *input = &viewer->window.input;
    Navigator *navigator = &viewer->navigator;
    if (viewer->camera != FREE_CAMERA) {
        tuss_camera camera = tuss_view_get(viewer_stage(viewer)->view).camera;
        navigator_start(navigator, &camera);
    }
    const double place[2] = {(hand->start[0] - input->width / 2.0) / input->height,
                             hand->start[1] / (double)input->height - 0.5};
    double point[3];
    double radius = find_scene_sphere(viewer, point);
    if (hand->gesture != GESTURE_ORBIT)
        navigator_point_at(navigator, place, point);
    else if (distance_between(navigator->eye, point) < radius)
        navigator_point_at(navigator, (const double[2]){0}, point);
    navigator_set_pivot(navigator, hand->has_hit ? hand->hit.position : point);
}

/* Unlike take_over, it keeps the pivot that was chosen. */
static void move_by_hand(Viewer *viewer) {
    Hand *hand = &viewer->hand;
    Navigator *navigator = &viewer->navigator;
    bool drags = hand->has_dragged && (hand->motion[0] != 0 || hand->motion[1] != 0);
    viewer->camera = drags || hand->wheel != 0 ? FREE_CAMERA : viewer->camera;
    navigator->zoom += hand->wheel;
    hand->wheel = 0;
    if (!drags)
        return;
    if (hand->gesture == GESTURE_ORBIT)
        navigator_orbit(navigator, hand->motion);
    else if (hand->gesture == GESTURE_PAN)
        navigator_pan(navigator, hand->motion);
    else
        navigator_look(navigator, hand->motion);
    hand->motion[0] = hand->motion[1] = 0;
}

static bool finish_pick(Viewer *viewer) {
    Hand *hand = &viewer->hand;
    size_t count;
    bool is_ready = false;
    if (hand->is_picking &&
        tuss_pick_take(viewer_stage(viewer)->renderer, hand->pick, &hand->hit, 1, &count, &is_ready) != TUSS_OK)
        return false;
    if (is_ready) {
        hand->is_picking = false;
        hand->has_hit = count > 0;
        choose_pivot(viewer);
    }
    if (hand->is_picking)
        return true;
    move_by_hand(viewer);
    if (hand->selects)
        selection_make(viewer, hand->has_hit ? &hand->hit : NULL);
    hand->selects = false;
    if (hand->frames && (viewer->selection.is_known || !viewer->selection.is_made)) {
        controls_frame(viewer, false);
        hand->frames = false;
    }
    return true;
}

static bool press(Viewer *viewer, const MouseEvent *click) {
    Hand *hand = &viewer->hand;
    hand->gesture = click->button == BUTTON_RIGHT                        ? GESTURE_LOOK
                    : click->button == BUTTON_MIDDLE || click->has_shift ? GESTURE_PAN
                                                                         : GESTURE_ORBIT;
    hand->button = click->button;
    hand->is_down = true;
    hand->has_dragged = hand->gesture == GESTURE_LOOK;
    hand->motion[0] = hand->motion[1] = 0;
    viewer->shows_help = false;
    if (hand->gesture != GESTURE_LOOK)
        return start_pick(viewer, click->place);
    take_over(viewer);
    window_capture_cursor(&viewer->window, true);
    return true;
}

static void release(Viewer *viewer, const MouseEvent *click) {
    Hand *hand = &viewer->hand;
    hand->is_down = false;
    if (hand->gesture == GESTURE_LOOK)
        window_capture_cursor(&viewer->window, false);
    if (hand->gesture != GESTURE_ORBIT || hand->has_dragged)
        return;
    hand->selects = true;
    hand->frames = hand->last_click_seconds > 0 && click->seconds - hand->last_click_seconds < DOUBLE_CLICK_SECONDS;
    hand->last_click_seconds = click->seconds;
}

static bool turn_wheel(Viewer *viewer) {
    Hand *hand = &viewer->hand;
    const Window *window = &viewer->window;
    if (hand->is_down && hand->gesture == GESTURE_LOOK) {
        double *factor = &viewer->navigator.speed_factor;
        *factor = fmin(fmax(*factor * pow(1.25, window->input.wheel), 1e-3), 1e3);
        notice_post(viewer, false, "Flying at %.2g times the usual speed", *factor);
        return true;
    }
    hand->wheel += window->input.wheel;
    bool goes_on = hand->last_wheel_seconds > 0 && window->seconds - hand->last_wheel_seconds < WHEEL_PAUSE_SECONDS;
    hand->last_wheel_seconds = window->seconds;
    if (hand->is_down || (goes_on && (viewer->camera == FREE_CAMERA || hand->is_picking)))
        return true;
    hand->gesture = GESTURE_NONE;
    return start_pick(viewer, window->input.mouse);
}

static bool follow_mouse(Viewer *viewer) {
    Hand *hand = &viewer->hand;
    const Window *window = &viewer->window;
    const MouseEvent *click = &window->click;
    if (hand->is_down) {
        hand->motion[0] += window->motion[0] / (double)window->input.height;
        hand->motion[1] += window->motion[1] / (double)window->input.height;
        hand->has_dragged |=
            hypot(hand->motion[0], hand->motion[1]) * window->input.height > DRAG_PIXELS * window->input.scale;
    }
    if (hand->is_down && click->button == hand->button && !click->is_down)
        release(viewer, click);
    else if (!hand->is_down && click->button != NO_BUTTON && click->is_down && !ui_wants_mouse() &&
             !press(viewer, click))
        return false;
    return (window->input.wheel == 0 || ui_wants_mouse() || turn_wheel(viewer)) && finish_pick(viewer);
}

void controls_frame(Viewer *viewer, bool frames_all) {
    const UiInput *input = &viewer->window.input;
    double center[3];
    double radius = find_scene_sphere(viewer, center);
    if (!frames_all && viewer->selection.is_known)
        radius = explanation_sphere(&viewer->selection.explanation, center);
    take_over(viewer);
    navigator_frame(&viewer->navigator, center, radius, (double)input->width / input->height);
}

void controls_freeze(Viewer *viewer, bool is_frozen) {
    viewer->instruments.is_frozen = is_frozen;
    viewer->instruments.frozen_camera = tuss_view_get(viewer_stage(viewer)->view).camera;
    if (is_frozen)
        notice_post(viewer, false, "Culling is frozen. Fly around it, or press Z to step back.");
}

void controls_step_back(Viewer *viewer) {
    const tuss_camera *frozen = &viewer->instruments.frozen_camera;
    tuss_camera onlooker = instruments_onlooker(viewer_stage(viewer), frozen);
    take_over(viewer);
    viewer->navigator.lens.projection = TUSS_PROJECTION_PERSPECTIVE;
    viewer->navigator.reach = distance_between(onlooker.position, frozen->position);
    navigator_glide_to(&viewer->navigator, &onlooker);
}

static void copy_camera(Viewer *viewer) {
    tuss_view_matrices matrices = tuss_view_get_matrices(viewer_stage(viewer)->view);
    const double *back = matrices.world_from_view + 8;
    const double *eye = matrices.world_from_view + 12;
    double reach = viewer->navigator.reach;
    char text[NOTICE_CAPACITY];
    snprintf(text, sizeof text, "--camera %.10g,%.10g,%.10g:%.10g,%.10g,%.10g --fov %.5g", eye[0], eye[1], eye[2],
             eye[0] - reach * back[0], eye[1] - reach * back[1], eye[2] - reach * back[2],
             2 * atan(1 / fabs(matrices.clip_from_view[5])) * 180 / M_PI);
    glfwSetClipboardString(viewer->window.handle, text);
    puts(text);
    fflush(stdout);
    notice_post(viewer, false, "Copied %s", text);
}

static void step_coloring(Viewer *viewer, unsigned steps) {
    tuss_coloring *coloring = &viewer->instruments.coloring;
    *coloring = (*coloring + steps) % TUSS_COLORING_COUNT;
    if (!viewer_can_color(viewer, *coloring))
        step_coloring(viewer, steps);
}

static void use_instrument(Viewer *viewer, int key) {
    tuss_instruments *instruments = &viewer->instruments;
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9 && viewer_can_color(viewer, (tuss_coloring)(key - GLFW_KEY_0)))
        instruments->coloring = (tuss_coloring)(key - GLFW_KEY_0);
    else if (key == GLFW_KEY_RIGHT_BRACKET || key == GLFW_KEY_LEFT_BRACKET)
        step_coloring(viewer, key == GLFW_KEY_RIGHT_BRACKET ? 1 : TUSS_COLORING_COUNT - 1);
    else if (key == GLFW_KEY_EQUAL || key == GLFW_KEY_KP_ADD)
        instruments->pyramid_level += instruments->pyramid_level < LAST_PYRAMID_LEVEL;
    else if (key == GLFW_KEY_MINUS || key == GLFW_KEY_KP_SUBTRACT)
        instruments->pyramid_level -= instruments->pyramid_level > 0;
    else if (key == GLFW_KEY_X || (key == GLFW_KEY_Z && !instruments->is_frozen))
        controls_freeze(viewer, !instruments->is_frozen);
    else if (key == GLFW_KEY_L)
        readings_start_dump(viewer);
    if (key == GLFW_KEY_Z)
        controls_step_back(viewer);
    instruments->hides_culled ^= key == GLFW_KEY_V;
    instruments->shows_bounds ^= key == GLFW_KEY_B;
    viewer->shows_map ^= key == GLFW_KEY_M;
}

static void press_key(Viewer *viewer, KeyPress press) {
    int key = press.key;
    uint32_t cameras = viewer_stage(viewer)->source.info.cameras;
    if (press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) {
        if (key == GLFW_KEY_Q || key == GLFW_KEY_W)
            glfwSetWindowShouldClose(viewer->window.handle, GLFW_TRUE);
        return;
    }
    if (key == GLFW_KEY_ESCAPE && viewer->shows_help)
        viewer->shows_help = false;
    else if (key == GLFW_KEY_ESCAPE && viewer->selection.is_made)
        selection_clear(viewer);
    else if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(viewer->window.handle, GLFW_TRUE);
    else if (key == GLFW_KEY_F || key == GLFW_KEY_HOME)
        controls_frame(viewer, key == GLFW_KEY_HOME);
    else if (key == GLFW_KEY_N && cameras > 0)
        controls_choose_camera(viewer, viewer->camera % cameras + 1);
    else if (key == GLFW_KEY_C)
        copy_camera(viewer);
    else if (key == GLFW_KEY_F11)
        window_toggle_full_screen(&viewer->window);
    viewer->shows_help ^= key == GLFW_KEY_H || key == GLFW_KEY_F1 || key == GLFW_KEY_SLASH;
    viewer->shows_panels ^= key == GLFW_KEY_TAB;
    viewer->is_playing ^= key == GLFW_KEY_SPACE;
    viewer->wants_screenshot |= key == GLFW_KEY_P || key == GLFW_KEY_F12;
    use_instrument(viewer, key);
}

static void fly(Viewer *viewer, bool has_keys) {
    static const int keys[3][4] = {{GLFW_KEY_D, GLFW_KEY_RIGHT, GLFW_KEY_A, GLFW_KEY_LEFT},
                                   {GLFW_KEY_E, GLFW_KEY_PAGE_UP, GLFW_KEY_Q, GLFW_KEY_PAGE_DOWN},
                                   {GLFW_KEY_W, GLFW_KEY_UP, GLFW_KEY_S, GLFW_KEY_DOWN}};
    const bool *held = viewer->window.held;
    double speed = held[GLFW_KEY_LEFT_SHIFT] || held[GLFW_KEY_RIGHT_SHIFT] ? HURRY : 1;
    double thrust[3] = {0};
    for (int axis = 0; axis < 3 && has_keys; axis++) {
        const int *key = keys[axis];
        thrust[axis] = speed * ((held[key[0]] || held[key[1]]) - (held[key[2]] || held[key[3]]));
        if (thrust[axis] != 0)
            take_over(viewer);
    }
    navigator_advance(&viewer->navigator, thrust, fmin(viewer->window.input.seconds, LONGEST_FLYING_STEP));
}

bool controls_update(Viewer *viewer) {
    Window *window = &viewer->window;
    bool has_keys = !ui_wants_keys();
    for (size_t i = 0; i < window->press_count && has_keys; i++)
        press_key(viewer, window->presses[i]);
    window->press_count = 0;
    if (!follow_mouse(viewer))
        return false;
    fly(viewer, has_keys);
    return true;
}
