/* The built-in scenes, at small counts. */
#include "tool/support.h"

#define SMALL "--size 160x90 "

/* Returns the number of instances. */
static double verify(const char *arguments) {
    const Run *run = shell("tussock verify --json " SMALL "%s", arguments);
    assert_status(run, 0);
    json_t *report = parse_report(run);
    assert_true(number_at(report, "drawn_with_culling") > 0);
    assert_true(number_at(report, "drawn_with_culling") < number_at(report, "drawn_without_culling") / 2);
    return number_at(report, "instances");
}

static void test_benchmark_set(void **state) {
    (void)state;
    assert_near(verify("demo:debris:2000 --plain --frames 120:122"), 2000, 0);
    assert_near(verify("demo:metropolis:1001 --plain --frames 120:122"), 1001, 0);
    assert_near(verify("demo:crags:9 --frames 120:122"), 9 + 1, 0); /* and the ground */
}

static void test_meadow(void **state) {
    (void)state;
    assert_true(verify("demo:meadow:150 --frames 30:31") > 150);
}

static void test_town(void **state) {
    (void)state;
    assert_status(shell("tussock render demo:town:100 " SMALL "--camera roofs -o town.png"), 0);
    static uint8_t pixels[90 * 160][4];
    read_picture("town.png", 160, 90, pixels);
    int largest[3] = {0};
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        for (int channel = 0; channel < 3; channel++)
            largest[channel] += pixels[i][channel] > 20 + pixels[i][(channel + 1) % 3] &&
                                pixels[i][channel] > 20 + pixels[i][(channel + 2) % 3];
    /* Roofs, fields and sky. */
    for (int channel = 0; channel < 3; channel++)
        assert_true(largest[channel] > 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {TOOL_TEST(test_benchmark_set), TOOL_TEST(test_meadow), TOOL_TEST(test_town)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
