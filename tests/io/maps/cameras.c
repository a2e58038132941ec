/* Lists of cameras, and with them the JSON that world files share. */
#include "io/maps/support.h"

#include <stdio.h>
#include <tussock/cameras.h>

#define HALF_ROOT 0.70710678

static tuss_named_camera first;
static char first_name[64];

static tuss_result try_text(const char *text) {
    write_json("c.json", text);
    forget_log();
    tuss_cameras *cameras;
    keep_seed("world", "c.json");
    TRY(tuss_cameras_open(&test_host, "c.json", &cameras));
    first = *tuss_cameras_get(cameras, NULL);
    (void)snprintf(first_name, sizeof first_name, "%s", first.name);
    tuss_cameras_close(cameras);
    return TUSS_OK;
}

static tuss_result try_camera(const char *members) {
    char text[1000];
    (void)snprintf(text, sizeof text, "[{%s}]", members);
    return try_text(text);
}

static void load_camera(const char *members) {
    try_camera(members);
    assert_string_equal(observed.first[TUSS_LOG_ERROR], "");
}

/* At 1, 2, 3 and looking down -X. */
static void test_one_pose_in_every_form(void **state) {
    (void)state;
    static const char *const forms[] = {
        "`eye`: [1, 2, 3], `target`: [-9, 2, 3]",
        "`eye`: [1, 2, 3], `target`: [0, 2, 3], `up`: [5, 0.1, 0]",
        "`position`: [1, 2, 3], `rotation`: [0, 3, 0, 3]",
        "`position`: [1, 2, 3], `rotation`: [1, 0, -1, 0], `axes`: `opencv`",
        "`world_from_camera`: [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 2, 3, 1]",
        "`world_from_camera`: [[0, 0, 2, 1], [0, 2, 0, 2], [-2, 0, 0, 3], [0, 0, 0, 1]]",
        "`camera_from_world`: [[0, 0, -1, 3], [0, -1, 0, 2], [-1, 0, 0, 1], [0, 0, 0, 1]], `axes`: `opencv`",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        load_camera(forms[i]);
        assert_values(first.camera.position, 1e-12, 1, 2, 3);
        double part = copysign(HALF_ROOT, first.camera.rotation[3]);
        assert_values(first.camera.rotation, 1e-6, 0, part, 0, part);
    }
}

#define POSED "`position`: [0, 0, 0], "

static void test_lenses(void **state) {
    (void)state;
    load_camera(POSED "`fov`: 90, `far`: 50");
    assert_near(first.camera.vertical_fov, 2 * atan(1), 1e-6);
    assert_true(first.has_far && !first.has_near && first.width == 0);
    load_camera(POSED "`orthographic`: 8, `near`: -1");
    assert_int_equal(first.camera.projection, TUSS_PROJECTION_ORTHOGRAPHIC);
    assert_values(((double[]){first.camera.height, first.camera.near_plane}), 0, 8, -1);

    /* The point 1, 2, -4 falls on the pixel 100 / 4 + 30, 50 - 2 * 80 / 4. */
    load_camera(POSED
                "`intrinsics`: {`fx`: 100, `fy`: 80, `cx`: 30, `cy`: 50}, `size`: [200, 60], `near`: 4, `far`: 9");
    const float *m = first.camera.clip_from_view;
    double clip[4];
    for (int i = 0; i < 4; i++)
        clip[i] = m[i] + 2 * m[4 + i] - 4 * m[8 + i] + m[12 + i];
    assert_values(((double[]){(1 + clip[0] / clip[3]) * 100, (1 - clip[1] / clip[3]) * 30, clip[2] / clip[3]}), 1e-4,
                  55, 10, 1);
    assert_near(-9 * m[10] + m[14], 0, 1e-5);

    /* Planes at 1 and 3. */
    static const char *const depths[] = {
        POSED "`clip_from_view`: [[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0.5, 1.5], [0, 0, -1, 0]]",
        POSED "`clip_from_view`: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0], `clip_depth`: `opengl`",
        POSED "`clip_from_view`: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.5, -1, 0, 0, -1.5, 0], `clip_depth`: `zero_to_one`",
    };
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        load_camera(depths[i]);
        assert_values(first.camera.clip_from_view, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0.5, -1, 0, 0, 1.5, 0);
    }
}

static void test_wrong_cameras(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"`fov`: 50", "[0] lacks a pose"},
        {"`eye`: [0, 0, 0]", "[0].eye needs \"target\""},
        {"`eye`: [0, 0, 0], `target`: [0, 0, 0]", "[0].target is the same point"},
        {"`eye`: [0, 0, 0], `target`: [0, 1, 0], `up`: [0, 2, 0]", "[0].up is zero, or lies along"},
        {POSED "`eye`: [0, 0, 1]", "[0].position cannot be given together with \"eye\""},
        {POSED "`rotation`: [0, 0, 0, 0]", "is all zero"},
        {POSED "`fov`: 50, `orthographic`: 2", "together with \"fov\""},
        {POSED "`intrinsics`: {`fx`: 5}", "needs \"size\""},
        {POSED "`intrinsics`: {}", "[0].intrinsics lacks \"fx\""},
        {POSED "`near`: 0", "above 0"},
        {POSED "`near`: 2, `far`: 1", "[0].far is 1, but must be past"},
        {POSED "`size`: [1.5, 2]", "[0].size[0] is 1.5, but must be a whole number from 1 to 16384"},
        {POSED "`fov`: `60`", "is \"60\", but must be a number from 0.01 to 179"},
        {POSED "`far`: null", "[0].far is null"},
        {POSED "`axes`: `OpenCV`", "did you mean \"opencv\"?"},
        {POSED "`colour`: 1", "[0].colour is not a known key; expected one of: eye, target"},
        {"`position`: [0, 0]", "is a list of 2, but must be a list of 3"},
        {"`world_from_camera`: [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "16 numbers go by columns"},
        {"`world_from_camera`: [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "mirrors"},
        {"`world_from_camera`: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]", "stretches"},
        {POSED "`clip_from_view`: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0]", "for example to \"opengl\""},
        {POSED "`clip_from_view`: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]", "no inverse"},
        {POSED "`name`: `a`}, {" POSED "`name`: `a`", "[1].name is \"a\", as is an earlier"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_failure(try_camera(cases[i][0]), TUSS_ERROR_FORMAT, cases[i][1]);
}

static void test_files_as_editors_save_them(void **state) {
    (void)state;
    assert_result(try_text("\xef\xbb\xbf// cameras\r\n{`cameras`: [ /* one, ] */\r\n"
                           "\t{`name`: `a\\`//b,]/*`, `position`: [1, 2, 3,], // `\r\n},\r\n],}\r\n// end"),
                  TUSS_OK);
    assert_string_equal(first_name, "a\"//b,]/*");
    assert_values(first.camera.position, 0, 1, 2, 3);

    static const char *const cases[][2] = {
        {" \r\n", "c.json: it is empty"},
        {"[{`fov`: 1,\n `fov`: 2}]", "line 2, column 6: the JSON is bad: duplicate object key near '\"fov\"'"},
        {"[{`name`: `caf\xe9`}]", "save it as UTF-8"},
        {"[{`name`: `models\\oak`}]", "for a backslash"},
        {"[{'fov': 1}]", "quotes are plain"},
        {"[{\xe2\x80\x9c"
         "fov: 1}]",
         "quotes are plain"},
        {"[{`fov`: NaN}]", "near 'NaN'"},
        {"[{`fov`: 1}", "truncated"},
        {"[{`fov`: 1} /* ]", "line 1, column 13"},
        {"[]", "line 1, column 1: the file is a list of 0, but must be an object, or a list of 1 or more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_failure(try_text(cases[i][0]), TUSS_ERROR_FORMAT, cases[i][1]);
    write_file("wide.json", "\xff\xfe[\0]\0", 6);
    forget_log();
    assert_failure(tuss_cameras_open(&test_host, "wide.json", &(tuss_cameras *){0}), TUSS_ERROR_FORMAT, "UTF-16");
}

static void test_faults_are_named_with_their_place(void **state) {
    (void)state;
    assert_failure(try_text("\xef\xbb\xbf{`cameras`: [ // {[\r\n"
                            "  {`name`: `[\\`{`, `position`: [0, 0, -1e-3], `intrinsics`: {`fx`: 1}},\r\n"
                            "  {`name`: `\xc3\xa9`, /* 1 */ `postion`: [0, 0, 0]}]}"),
                   TUSS_ERROR_FORMAT,
                   "c.json: line 3, column 25: cameras[1].postion is not a known key; did you mean \"position\"?");
    assert_failure(try_text("[{`position`: [0, 0, 0]},\n{`position`: [0,\ntrue, 0]}]"), TUSS_ERROR_FORMAT,
                   "line 3, column 1: [1].position[1] is true, but must be a number");
}

static tuss_result open_one(void) {
    return try_camera(POSED "`name`: `a`");
}

static void test_no_memory(void **state) {
    (void)state;
    assert_survives_no_memory(open_one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(test_one_pose_in_every_form),
        MAP_TEST(test_lenses),
        MAP_TEST(test_wrong_cameras),
        MAP_TEST(test_files_as_editors_save_them),
        MAP_TEST(test_faults_are_named_with_their_place),
        MAP_TEST(test_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
