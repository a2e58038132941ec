/* A full disk, a kill, and other processes at the same files. */
#include "tool/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 128, IDS_BYTES = 128 + WIDTH * HEIGHT * 4 };

/* The driver's own cache stays where it was. */
#define WITH_CACHE \
    "export MESA_SHADER_CACHE_DIR=${MESA_SHADER_CACHE_DIR:-${XDG_CACHE_HOME:-$PWD}} XDG_CACHE_HOME=$PWD/home; "
#define RENDER "tussock render disc.gltf --plain --path lists --size 256x128 --show id "

static uint32_t ids[HEIGHT][WIDTH];

/* A disc of enough triangles to be worth a place in the cache. */
static int enter(void **state) {
    enum { TRIANGLES = 100 };
    float corners[TRIANGLES][3][3] = {0};
    for (int i = 0; i < 2 * TRIANGLES; i++) {
        int spoke = (i + 1) / 2;
        corners[i / 2][1 + i % 2][0] = cosf(2 * (float)M_PI * (float)spoke / TRIANGLES);
        corners[i / 2][1 + i % 2][1] = sinf(2 * (float)M_PI * (float)spoke / TRIANGLES);
    }
    enter_folder(state);
    FILE *file = fopen("disc.bin", "wb");
    if (!file || (fwrite(corners, sizeof corners, 1, file) != 1) | fclose(file))
        return 1;
    return shell("echo \"{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
                 " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                 " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 300, 'type': 'VEC3'}],"
                 " 'bufferViews': [{'buffer': 0, 'byteLength': 3600}],"
                 " 'buffers': [{'uri': 'disc.bin', 'byteLength': 3600}]}\" | tr \"'\" '\"' >disc.gltf")
        ->status;
}

#define MISHAP_TEST(function) cmocka_unit_test_setup_teardown(function, enter, leave_folder)

static void assert_whole(const char *path) {
    memset(ids, 0, sizeof ids);
    read_array(path, "<u4", "(128, 256)", ids, sizeof ids);
    assert_int_equal(ids[HEIGHT / 2][WIDTH / 2], 1);
}

/* The limit is in blocks of 512 bytes. lavapipe keeps its memory in a file, so these two run on OpenGL ES. */
static void a_full_disk_keeps_the_old_file_and_says_so(void **state) {
    (void)state;
    assert_status(shell("mkdir out && echo old >out/a.npy"), 0);
    const Run *run = shell(WITH_CACHE "(ulimit -f 128; " RENDER "--tier 3 -o out/a.npy)");
    assert_status(run, 1);
    assert_contains(run->error, "out/a.npy");
    assert_contains(run->error, "File too large");
    assert_string_equal(shell("ls -A out; cat out/a.npy")->out, "a.npy\nold\n");
}

/* Messages go through a pipe, which has no limit. */
static void a_full_disk_leaves_no_cache_entry(void **state) {
    (void)state;
    const Run *run = shell(WITH_CACHE "(ulimit -f 0; tussock verify disc.gltf --plain --tier 3 --size 8x8 "
                                      "--frames 0 2>&1; echo status $?) | cat");
    assert_contains(run->out, "cannot be kept");
    assert_contains(run->out, "status 0");
    assert_string_equal(shell("ls -A home/tussock")->out, "");
}

/* Each is killed once a later frame has appeared, while it writes the next ones. */
static void a_kill_leaves_only_whole_files(void **state) {
    (void)state;
    for (int frame = 1; frame < 3; frame++) {
        assert_status(shell(WITH_CACHE "mkdir out%d && { " RENDER "--frames 0:99999 -o out%d/%%d.npy & "
                                       "while [ ! -e out%d/%d.npy ] && kill -0 $!; do sleep 0.01; done; "
                                       "kill -9 $!; wait $!; [ $? = 137 ]; }",
                            frame, frame, frame, frame),
                      0);
        assert_string_equal(shell("find out%d -type f ! \\( -name '*.npy' -size %dc \\)", frame, IDS_BYTES)->out, "");
    }
    assert_whole("out2/2.npy");
    assert_string_equal(shell("find home/tussock -type f ! -name '*.tussock'")->out, "");
}

static void processes_share_a_device_a_cache_and_an_output(void **state) {
    (void)state;
    const Run *run = shell(WITH_CACHE "mkdir out && { for n in 1 2 3; do { " RENDER
                                      "-o out/$n.npy --show id -o out/shared.npy || echo failed; } & done; wait; }");
    assert_status(run, 0);
    assert_string_equal(run->out, "");
    assert_null(strstr(run->error, "cannot"));
    assert_whole("out/shared.npy");
    assert_string_equal(shell("ls -A out; cksum out/* | cut -d ' ' -f 1 | uniq | wc -l")->out,
                        "1.npy\n2.npy\n3.npy\nshared.npy\n1\n");
    assert_string_equal(shell("ls -A home/tussock | sed 's/^[0-9a-f]*//'")->out, ".tussock\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISHAP_TEST(a_full_disk_keeps_the_old_file_and_says_so),
        MISHAP_TEST(a_full_disk_leaves_no_cache_entry),
        MISHAP_TEST(a_kill_leaves_only_whole_files),
        MISHAP_TEST(processes_share_a_device_a_cache_and_an_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
