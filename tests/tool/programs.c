/* The example, the benchmark, and the tool with the rigging of rigging.c. */
#include "tool/support.h"

#include <string.h>

#define BENCHMARK "\"$BUILD/tussock-bench\""
#define RIGGED "\"$BUILD/tests/tool/rigged-tool\""

static void test_hello(void **state) {
    (void)state;
    assert_refused(shell("\"$BUILD/examples/hello\" absent.glb"), 1, "absent.glb");
    assert_false(exists("hello.png"));
    assert_status(shell("\"$BUILD/examples/hello\" scene.gltf"), 0);
    static uint8_t pixels[720][1280][4];
    read_picture("hello.png", 1280, 720, pixels);
    assert_true(pixels[480][640][0] > 2 * pixels[480][640][2]);
    assert_true(pixels[0][0][0] < pixels[0][0][2]);
}

static void test_benchmark(void **state) {
    (void)state;
    assert_refused(shell(BENCHMARK " absent"), 2, "no case 'absent'");
    assert_refused(shell(BENCHMARK " --on 4"), 2, "--on '4'");
    assert_refused(shell(BENCHMARK " --size 8"), 2, "--size '8'");
    const Run *run = shell(BENCHMARK " --on 0 --scale 0.0001 --size 8x8 --frames 1 --pictures point");
    assert_status(run, 0);
    assert_contains(run->out, " 10        100       10.0\n");
    assert_true(exists("bench-files/point-100-0.png"));
}

static const Run *rigged(const char *arguments) {
    return shell(RIGGED " %s scene.gltf --size 8x8", arguments);
}

static int count_resets(const Run *run) {
    int count = 0;
    for (const char *at = strstr(run->error, "reset\n"); at; at = strstr(at + 1, "reset\n"))
        count++;
    return count;
}

/* After 20 frames of warming up, the 40 that count take 20 to 59 ms, with 1,000 in place of 30. */
static void test_bench_statistics(void **state) {
    (void)state;
    const Run *run = rigged("bench --frames 100:139 --json");
    assert_int_equal(count_resets(run), 0);
    json_t *report = parse_report(run);
    assert_near(number_at(report, "gpu_ms.mean"), 39.5 + 970 / 40.0, 1e-9);
    assert_near(number_at(report, "gpu_ms.p95"), 58, 0);
    assert_near(number_at(report, "gpu_ms.max"), 1000, 0);
    assert_near(number_at(report, "worst_frame"), 110, 0);
}

static void test_history(void **state) {
    (void)state;
    assert_int_equal(count_resets(rigged("bench --cut")), 20 + 7);
    assert_int_equal(count_resets(rigged("render --frames 0:2 -o %d.png")), 3);
    const Run *run = rigged("render --frames 0:2 -o %d.png --temporal");
    assert_status(run, 0);
    assert_int_equal(count_resets(run), 0);
}

static void test_verify_fails_on_a_difference(void **state) {
    (void)state;
    const Run *run = rigged("verify --turn --json");
    assert_status(run, 1);
    assert_int_equal(count_resets(run), 0);
    assert_contains(run->error, "1190 pixels, first in frame 2");
    json_t *report = parse_report(run);
    assert_true(json_is_false(json_object_get(report, "identical")));
    assert_near(number_at(report, "frames"), 240, 0);
    assert_near(number_at(report, "different_frames"), 238, 0);
}

static const Run *sweep(int frames) {
    return shell("'%s' -m 'scene.* --path' -s 7 -n %d " RIGGED " scene.gltf", SWEEP, frames);
}

static void test_sweep_counts_frames_and_says_how_to_repeat_a_fault(void **state) {
    (void)state;
    const Run *run = sweep(2);
    assert_status(run, 0);
    assert_contains(run->out, "3 seeded frames and 0 of flights. Jobs: 2 identical,");

    run = sweep(5);
    assert_status(run, 1);
    assert_contains(run->out, "first in frame 2\n  again: ");
    assert_contains(run->out, " verify scene.gltf --path clusters --size 320x200 --seed 7 --frames 0:3\n");
    assert_contains(run->out, "1 identical, 0 stopped early, 0 skipped, 1 different, 0 failed.");
}

/* By then a software driver has been announced, and the core does not know the file's name. */
static void test_late_fault_is_one_line(void **state) {
    (void)state;
    assert_refused(shell("FAIL_IMPORT=1 " RIGGED " render scene.gltf -o a.png"), 1, "tussock: scene.gltf: ");
    assert_false(exists("a.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(test_hello),
        TOOL_TEST(test_benchmark),
        TOOL_TEST(test_bench_statistics),
        TOOL_TEST(test_history),
        TOOL_TEST(test_late_fault_is_one_line),
        TOOL_TEST(test_verify_fails_on_a_difference),
        TOOL_TEST(test_sweep_counts_frames_and_says_how_to_repeat_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
