/* Clips of glTF files, crowds in world files, and the battle. */
#include "tool/support.h"

enum { SIDE = 40 };

/* The camera looks along -Z from z = 100, and a pixel is a metre. */
static void write_world(const char *sections, const char *members) {
    assert_status(
        shell("echo '{`version`: 1, %s `cameras`: [{`eye`: [0, 0, 100], `target`: [0, 0, 0], `orthographic`: 40,"
              "`size`: [40, 40]}], `crowds`: [{`model`: `scene.gltf`, %s}]}' | tr '`' '\"' > world.json",
              sections, members),
        0);
}

static void write_crowd(const char *members) {
    write_world("", members);
}

static void assert_unit_at(int frame, int column, uint32_t id, double z) {
    float depths[SIDE][SIDE];
    uint32_t ids[SIDE][SIDE];
    assert_status(shell("mv depth%d.npy depth.npy; mv id%d.npy id.npy; true", frame, frame), 0);
    read_array("depth.npy", "<f4", "(40, 40)", depths, sizeof depths);
    read_array("id.npy", "<u4", "(40, 40)", ids, sizeof ids);
    assert_int_equal(ids[SIDE / 2][column], id);
    assert_near(depths[SIDE / 2][column], 100 - z, 0.01);
}

static void render_frames(const char *frames) {
    assert_status(
        shell("tussock render world.json --plain --frames %s --show depth -o depth%%d.npy --show id -o id%%d.npy",
              frames),
        0);
}

static void test_a_formation_follows_its_path_and_halts(void **state) {
    (void)state;
    write_crowd("`count`: 3, `formation`: {`abreast`: 2, `spacing`: [20, 10]}, `path`: [[0, 0], [0, 0], [0, 45]], "
                "`speed`: 1800");
    render_frames("1:2");
    assert_unit_at(1, 10, 1, 30);
    assert_unit_at(1, 30, 2, 30);
    assert_unit_at(1, 20, 3, 20);
    assert_unit_at(2, 10, 1, 45);
    assert_unit_at(2, 20, 3, 35);

    /* After a lap and a quarter of its first leg. */
    write_crowd("`count`: 1, `path`: [[0, 0], [0, 40], [9, 40], [9, 0]], `speed`: 6480, `loop`: true");
    render_frames("1:1");
    assert_unit_at(1, 20, 1, 10);

    write_crowd("`count`: 3, `formation`: {`shape`: `wedge`, `spacing`: 20}, `path`: [[0, 5]], `name`: `guard`");
    render_frames("9:9");
    assert_unit_at(9, 20, 1, 5);
    assert_unit_at(9, 30, 3, -15);
    assert_contains(shell("tussock render world.json --plain --show names -o names.json && cat names.json")->out,
                    "guard");
}

/* The ground is x / 4 + z / 8 - 2.5 high. The camera sees its underside, which is not drawn. */
static void test_units_march_on_the_ground(void **state) {
    (void)state;
    assert_status(shell("printf '\\0\\0\\2\\0\\1\\0\\3\\0' > ramp.r16"), 0);
    write_world("`terrain`: {`heightmap`: `ramp.r16`, `map_size`: [2, 2], `byte_order`: `little`, `spacing`: 80, "
                "`height_range`: [-10, 655340], `position`: [-20, 0, -20]},",
                "`count`: 2, `formation`: {`abreast`: 2, `spacing`: 20}, `on_ground`: true, `speed`: 1440, "
                "`path`: [[0, 0, 0], [0, 6, 48]]");
    render_frames("0:2");
    for (int frame = 0; frame <= 2; frame++) {
        uint32_t ids[SIDE][SIDE];
        assert_status(shell("mv id%d.npy id.npy", frame), 0);
        read_array("id.npy", "<u4", "(40, 40)", ids, sizeof ids);
        for (int unit = 0; unit < 2; unit++) {
            int y = 5 * unit - 5 + 3 * frame + 3 * frame; /* they rise with the ground, and as much again above it */
            for (int row = 0; row < SIDE; row++)
                assert_int_equal(ids[row][10 + 20 * unit], row == 19 - y || row == 20 - y ? 2 + unit : 0);
        }
    }
}

static void test_a_bad_crowd_is_refused_without_a_device(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"`name`: `none`", "count"},
        {"`count`: 2, `clips`: [`Charge`]", "no clip \"Charge\""},
        {"`count`: 2, `parts`: [`Cape`]", "no part \"Cape\""},
        {"`count`: 2, `path`: [[0, 0], [600000, 0]]", "crowds[0].path[1]"},
        {"`count`: 9, `formation`: {`spacing`: 1e6}", "crowds[0].formation reaches over"},
        {"`count`: 2, `on_ground`: true", "terrain"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_crowd(cases[i][0]);
        assert_refused(shell(NO_VULKAN NO_GLES "tussock info world.json"), 1, cases[i][1]);
    }
}

#define FOX "\"$TUSSOCK_TEST_DATA/khronos/Fox/Fox.glb\" --plain --size 40x40 --show depth "

static void test_clips_are_chosen_by_name(void **state) {
    (void)state;
    assert_refused(shell("tussock render demo:crags:1 --clip Run -o out.png"), 1, "only a glTF file has clips");
    need_data("khronos");
    assert_refused(shell("tussock render " FOX "--clip Fly -o out.npy"), 1, "Survey, Walk, Run");
    assert_status(shell("tussock render " FOX "--frames 20:21 -o first%%d.npy"), 0);
    assert_status(shell("tussock render " FOX "--frames 20:21 --clip Run -o run%%d.npy"), 0);
    assert_status(shell("cmp -s run20.npy run21.npy || cmp -s run20.npy first20.npy"), 1);
}

static void test_the_battle_is_culled_truly(void **state) {
    (void)state;
    const Run *run = shell("tussock verify demo:battle:190 --camera gate --plain --json --size 96x54 --frames 100:101");
    assert_status(run, 0);
    json_t *report = parse_report(run);
    assert_true(number_at(report, "drawn_with_culling") < number_at(report, "drawn_without_culling") / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_a_formation_follows_its_path_and_halts),
        TOOL_TEST(test_units_march_on_the_ground),
        TOOL_TEST(test_a_bad_crowd_is_refused_without_a_device),
        TOOL_TEST(test_clips_are_chosen_by_name),
        TOOL_TEST(test_the_battle_is_culled_truly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
