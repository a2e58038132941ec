/* Help, wrong usage and bad input: all that is decided before a device is needed. */
#include "tool/support.h"

#include <string.h>

typedef struct Refusal {
    const char *arguments, *message;
} Refusal;

static void test_help_and_version(void **state) {
    (void)state;
    const Run *run = shell("tussock --help");
    assert_status(run, 0);
    assert_string_equal(run->error, "");
    const char *const parts[] = {"render SCENE", "bench  SCENE", "verify SCENE", "info", "demo:town", "--lod-error PX"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(run->out, parts[i]);

    run = shell("tussock bench -h");
    assert_status(run, 0);
    assert_contains(run->out, "--quality");
    assert_null(strstr(run->out, "--output"));
    assert_status(shell("tussock --version | grep -Ex 'tussock [0-9]+[.][0-9]+[.][0-9]+'"), 0);
}

static void test_wrong_usage(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {"", "expected a command"},
        {"paint scene.gltf", "unknown command 'paint'"},
        {"bench", "bench needs a scene"},
        {"bench scene.gltf other.gltf", "'other.gltf' is one argument too many"},
        {"bench scene.gltf --fast=1", "unknown option '--fast'"},
        {"bench scene.gltf --size", "--size needs a value"},
        {"bench scene.gltf --plain=no", "--plain 'no': expected no value"},
        {"bench scene.gltf -o a.png", "--output is not an option of bench"},
        {"render scene.gltf", "render needs -o"},
        {"render scene.gltf -o a.jpg", "-o 'a.jpg'"},
        {"render scene.gltf -o a.png -o a.png", "twice"},
        {"render scene.gltf -o a.png --frames 0:1", "a sequence needs %d"},
        {"render scene.gltf -o a%%d.png --frames 0:1", "a sequence needs %d"},
        {"render scene.gltf -o a.png --show depth --show id", "--show id has no -o"},
        {"render scene.gltf -o a.npy --show depth -o b.png", "'a.npy' needs a --show"},
        {"render scene.gltf $(seq -f '-o %g.png' 17)", "up to 16"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(shell("tussock %s", refusals[i].arguments), 2, refusals[i].message);
    assert_false(exists("a.png"));
}

static void test_wrong_values_are_named(void **state) {
    (void)state;
    static const struct {
        const char *option, *values[6];
    } cases[] = {
        {"--size", {"64", "0x32", "64x-32", "64x32x1", "16385x1", "4294967360x32"}},
        {"--camera", {"1,2:3,4", "1,2,3", "1,2,3:1,2,3", "nan,0,0:0,0,1", "0,0,1e9:0,0,0", ""}},
        {"--frames", {"5:4", "-1:4", "1:", "0:1000000", "1.5"}},
        {"--far", {"0", "-1", "nan", "10m"}},
        {"--fov", {"0", "180"}},
        {"--lod-error", {"-1", "inf", ""}},
        {"--show", {"albedo"}},
        {"--cull", {"Full"}},
        {"--path", {"meshlets"}},
        {"--raster", {"software"}},
        {"--tier", {"4", "-1"}},
        {"--device", {"best", "4294967296"}},
        {"--binding-limit", {"65535", "99999999999999999999"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(cases[i].values) && cases[i].values[k]; k++) {
            const char *value = cases[i].values[k];
            char message[64];
            snprintf(message, sizeof message, "%s '%s': expected", cases[i].option, value);
            assert_refused(shell("tussock render scene.gltf -o a.png %s '%s'", cases[i].option, value), 2, message);
        }
}

static void test_bad_input(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {"absent.glb", "absent.glb"},
        {"\"$(printf 'two\\nlines.glb')\"", "two?lines.glb"},
        {"demo:village", "there are demo:town"},
        {"demo:town:0", "demo:town:0: expected a count"},
        {"demo:debris:1e6", "expected a count"},
        {"demo:town --scene 1", "--scene '1'"},
        {"demo:town --camera cellar", "0 'flight', 1 'square'"},
        {"scene.gltf --camera 2", "--camera '2': scene.gltf has no such camera; it has 0 'eye', 1 'flat'"},
        {"scene.gltf --scene bare --camera eye", "it has none"},
        {"scene.gltf --scene attic", "attic"},
        {"scene.gltf --camera flat --fov 30", "--fov 30"},
        {"scene.gltf --far 0.05", "--far 0.05"},
        /* A folder is checked before the scene is read. */
        {"absent.glb -o nowhere/b.png", "cannot write nowhere/b.png"},
        {"absent.glb -o scene.bin/b.png", "cannot write scene.bin/b.png"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(shell("tussock render -o a.png %s", refusals[i].arguments), 1, refusals[i].message);
    assert_false(exists("a.png"));
    assert_refused(shell("mkdir b.png && tussock render absent.glb -o b.png"), 1, "cannot write b.png");
    assert_refused(shell("mkdir 0 && tussock render absent.glb --frames 0:1 -o %%d/a.png"), 1, "cannot write 1/a.png");
    assert_refused(shell("tussock info scene.gltf >/dev/full"), 1, "standard output");
}

static void test_bad_files(void **state) {
    (void)state;
    static const char *const spoilers[] = {
        "head -c 300",
        "head -c 0",
        "sed 's/\"count\":6/\"count\":600/'",
        "sed 's/\"POSITION\":0/\"POSITION\":9/'",
        "sed 's/\"mesh\":0/&,\"children\":[0]/'",
        "sed 's/\"scene\":0/&,\"extensionsRequired\":[\"EXT_unheard_of\"]/'",
        "sed 's/scene.bin/absent.bin/'",
    };
    static const char *const commands[] = {"render -o a.png", "bench --json", "verify", "info"};
    for (size_t i = 0; i < COUNT_OF(spoilers); i++) {
        assert_status(shell("%s <scene.gltf >bad.gltf", spoilers[i]), 0);
        for (size_t k = 0; k < COUNT_OF(commands); k++)
            assert_refused(shell("tussock %s bad.gltf", commands[k]), 1, "bad.gltf");
    }
    assert_false(exists("a.png"));
}

static void test_scene_info_needs_no_driver(void **state) {
    (void)state;
    const Run *run = shell(NO_VULKAN NO_GLES "tussock info scene.gltf --json");
    assert_status(run, 0);
    assert_string_equal(run->error, "");
    json_t *report = parse_report(run);
    assert_near(number_at(report, "scenes"), 2, 0);
    assert_near(number_at(report, "instances"), 3, 0);
    assert_near(number_at(report, "models"), 1, 0);
    assert_near(number_at(report, "model_triangles"), 2, 0);
    assert_near(number_at(report, "instance_triangles"), 6, 0);
    assert_near(number_at(report, "duration_s"), 0.1, 1e-6);
    assert_near(json_number_value(json_array_get(json_object_get(report, "bounds_max"), 0)), 5.5, 1e-6);
    assert_near(json_number_value(json_array_get(json_object_get(report, "bounds_min"), 2)), -3, 1e-6);
    assert_string_equal(json_string_value(json_array_get(json_object_get(report, "cameras"), 1)), "flat");

    assert_near(number_at(parse_report(shell("tussock info --json --scene=bare scene.gltf")), "instances"), 1, 0);
    assert_near(number_at(parse_report(shell("tussock --json info --scene 1 scene.gltf")), "instances"), 1, 0);
    assert_status(shell("tussock info scene.gltf | grep -Ex 'cameras +eye, flat'"), 0);
}

static void test_names_stay_text(void **state) {
    (void)state;
    assert_status(shell("cp scene.gltf './-\"%%s\xc3\xa9\xff\t.gltf'"), 0);
    assert_text_at(parse_report(shell("tussock info --json -- -*.gltf")), "scene", "-\"%s\xc3\xa9\xef\xbf\xbd\t.gltf");
    assert_contains(shell("tussock info -- -*.gltf")->out, "-\"%s\xc3\xa9\xef\xbf\xbd?.gltf\n");
    assert_status(shell("sed 's/\"flat\"/\"%%n\\\\u001b[2J\\\\u009b\\\\\"\"/' scene.gltf > named.gltf"), 0);
    assert_contains(shell("tussock info named.gltf")->out, "eye, %n?[2J?\"\n");
    const json_t *cameras = json_object_get(parse_report(shell("tussock info named.gltf --json")), "cameras");
    assert_string_equal(json_string_value(json_array_get(cameras, 1)), "%n\x1b[2J\xc2\x9b\"");
}

static void test_asset_root(void **state) {
    (void)state;
    assert_status(shell("mkdir inner && sed 's|scene.bin|../&|' scene.gltf >inner/scene.gltf"), 0);
    assert_refused(shell("tussock info inner/scene.gltf"), 1, "../scene.bin");
    assert_status(shell("tussock info inner/scene.gltf --asset-root ."), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_help_and_version), TOOL_TEST(test_wrong_usage), TOOL_TEST(test_wrong_values_are_named),
        TOOL_TEST(test_bad_input),        TOOL_TEST(test_bad_files),   TOOL_TEST(test_scene_info_needs_no_driver),
        TOOL_TEST(test_names_stay_text),  TOOL_TEST(test_asset_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
