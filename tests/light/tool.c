/* The sky and the probes from the command line, and in world files. */
#include "tool/support.h"

#include <stdio.h>

enum { SIDE = 16 };

typedef struct Shot {
    uint8_t pixels[SIDE * SIDE][4];
} Shot;

enum { TOP = SIDE / 2, MIDDLE = SIDE * SIDE / 2 + SIDE / 2 };

/* The scene's first square fills the middle of the picture. */
static Shot shoot(const char *arguments) {
    Shot shot;
    assert_status(
        shell("tussock render %s --camera 0,0,4:0,0,0 --size 16x16 --path lists --no-shadows -o shot.png", arguments),
        0);
    read_picture("shot.png", SIDE, SIDE, shot.pixels);
    return shot;
}

static void write_world(const char *sections) {
    char text[1024];
    snprintf(text, sizeof text, "{'version': 1, 'models': [{'file': 'scene.gltf'}], %s}", sections);
    write_text("world.json", text);
}

static void the_time_sets_the_light(void **state) {
    (void)state;
    Shot noon = shoot("scene.gltf --time 12");
    Shot night = shoot("scene.gltf --time 24");
    assert_true(noon.pixels[TOP][2] > noon.pixels[TOP][0] + 20);
    assert_true(noon.pixels[MIDDLE][0] > night.pixels[MIDDLE][0] + 60 && night.pixels[MIDDLE][0] > 30);

    write_world("'sky': {'time': 12, 'time_speed': 6}");
    assert_near(shoot("world.json").pixels[MIDDLE][0], noon.pixels[MIDDLE][0], 2);
    assert_near(shoot("world.json --frames 120").pixels[MIDDLE][0], night.pixels[MIDDLE][0], 2);
    assert_near(shoot("world.json --frames 120 --time 12").pixels[MIDDLE][0], noon.pixels[MIDDLE][0], 2);
    assert_memory_equal(shoot("world.json --sky none").pixels, shoot("scene.gltf").pixels, sizeof noon.pixels);
}

static void a_panorama_lights_the_scene(void **state) {
    (void)state;
    write_text("red.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x01\x01\x80\x80\x01\x01\x80");
    Shot red = shoot("scene.gltf --sky red.hdr");
    assert_near(red.pixels[TOP][0], 187, 2);
    assert_true(red.pixels[MIDDLE][0] > 50 && red.pixels[MIDDLE][1] < 20);
    write_world("'sky': {'panorama': 'red.hdr'}");
    assert_memory_equal(shoot("world.json").pixels, red.pixels, sizeof red.pixels);
}

/* There is no ground, so the lower half of what the square sees turns from sky to a dim bounce. */
static void probes_are_baked_unless_left_out(void **state) {
    (void)state;
    const char *light = "'light': {'sun': 0, 'sky': 0.8, 'ground': 0.8}";
    char sections[512];
    write_world(light);
    int open = shoot("world.json").pixels[MIDDLE][0];
    snprintf(sections, sizeof sections,
             "%s, 'probes': {'grid': false, 'directions': 32, 'placed': [{'position': [0, 0, 1]}]}", light);
    write_world(sections);
    assert_true(shoot("world.json").pixels[MIDDLE][0] < open - 20);
    assert_int_equal(shoot("world.json --no-probes").pixels[MIDDLE][0], open);
    assert_near(shoot("world.json --plain").pixels[MIDDLE][0], open, 1);
    assert_status(shell("tussock verify demo:crags:1 --probes 8 --size 16x16 --frames 0 --path lists --lod-error 4"),
                  0);
}

static void bad_settings_are_refused(void **state) {
    (void)state;
    assert_refused(shell("tussock render scene.gltf -o a.png --time 25"), 2, "hours from 0 to 24");
    assert_refused(shell("tussock render scene.gltf -o a.png --time 9 --sky a.hdr"), 2, "a time");
    assert_refused(shell("tussock render scene.gltf -o a.png --sky absent.hdr"), 1, "absent.hdr");
    assert_refused(shell("tussock render scene.gltf -o a.png --probes 0.001"), 1, "limit");
    write_world("'sky': {'panorama': 'a.hdr', 'time': 3}");
    assert_refused(shell("tussock info world.json"), 1, "sky.time cannot be given together with \"panorama\"");
    write_world("'probes': {'from': [0, 0]}");
    assert_refused(shell("tussock info world.json"), 1, "probes.from needs \"to\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {TOOL_TEST(the_time_sets_the_light), TOOL_TEST(a_panorama_lights_the_scene),
                                       TOOL_TEST(probes_are_baked_unless_left_out),
                                       TOOL_TEST(bad_settings_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
