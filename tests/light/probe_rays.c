/* Light probes against Embree's rays. */
#include "light/meter.h"
#include "support/oracle.h"

enum { RAYS = 2000 };

/* Boxes, which the oracle knows too. */
typedef struct Yard {
    Oracle *oracle;
    Shape shape;
    tuss_model model;
    float turn[4]; /* of what is added, about the origin */
} Yard;

static Yard make_yard(double degrees, tuss_material material) {
    Yard yard = {SCRATCH(Oracle, 1), shape_box(1)};
    yard.model = make_model(yard.shape, material);
    set_rotation(yard.turn, UP, degrees * DEGREE);
    return yard;
}

static void add_box(const Yard *yard, Vector low, Vector high) {
    add_pieces(yard->oracle, yard->model, &yard->shape, 1, false, box_between(yard->turn, low, high));
}

/* The light from the part of the upper sky that a point sees. */
static double trace_light(const Oracle *oracle, Vector point, Vector normal, double (*radiance)(Vector)) {
    double sum = 0;
    for (size_t i = 0; i < RAYS / 2; i++) {
        Vector direction = spread_direction(i, RAYS);
        if (dot(direction, normal) > 0 && !is_blocked(oracle, point, direction))
            sum += radiance(direction) * dot(direction, normal) * 4 / RAYS;
    }
    return sum;
}

static void visibility_agrees_with_embree(void) {
    Yard yard = make_yard(20, grey_material());
    add_box(&yard, vector(-200, -0.01, -200), vector(200, 0, 200));
    add_box(&yard, vector(-9, 0, -12), vector(-3, 9, 3));
    add_box(&yard, vector(3, 0, -7), vector(11, 5, -2));
    add_box(&yard, vector(1, 4, 3), vector(9, 4.3, 9));     /* a roof with no walls */
    add_box(&yard, vector(60, 0, -90), vector(70, 60, 90)); /* far outside the grid */
    build_scene(yard.oracle);
    tuss_probes *probes = make_probes((tuss_probes_desc){square_around(12), .layers = 2, .directions = 192});
    double sum = 0;
    double worst = 0;
    uint32_t count = tuss_probes_get_info(probes).count;
    assert_int_equal(count, 7 * 7 * 2);
    for (uint32_t i = 0; i < 5 * count; i++) {
        const Vector normals[] = {UP, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
        tuss_probe probe = probe_at(probes, i / 5);
        double error = fabs(matte_light(probe.sky, 1, normals[i % 5]) -
                            trace_light(yard.oracle, VECTOR_OF(probe.position), normals[i % 5], white_everywhere));
        sum += error;
        worst = fmax(worst, error);
    }
    rtcReleaseScene(yard.oracle->scene);
    print_message("error in the share of the sky: %.4f in the mean, %.4f at worst\n", sum / 5 / count, worst);
    assert_between(sum / 5 / count, 0, 0.02);
    assert_between(worst, 0, 0.07);
}

/* The walls are black, so that there is no bounce. */
static void one_bake_serves_any_sky(void) {
    Yard yard = make_yard(0, make_material((tuss_material_desc){.color = {0, 0, 0, 1}}));
    add_box(&yard, vector(-99, -1, -99), vector(99, 0, 99));
    add_box(&yard, vector(7, 0, -30), vector(8, 14, 5));
    build_scene(yard.oracle);
    const tuss_placed_probe probe = {{0, 2, 0}};
    make_probes((tuss_probes_desc){.no_grid = true, .placed = &probe, .placed_count = 1, .directions = 256});
    add(make_model(yard.shape, grey_material()), placed(vector(0, 2, 0), 0.1), 99);
    tuss_sky *sky = make_sky((tuss_sky_desc){0});
    for (int i = 0; i < 8; i++) {
        const Vector normals[] = {UP, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}};
        double (*radiance)(Vector) = i < 4 ? white_everywhere : brighter_in_the_east;
        set_context("case %d", i);
        assert_ok(tuss_sky_set(sky, &(tuss_sky_desc){paint_panorama(32, radiance)}));
        assert_near(light_at(plus(vector(0, 2, 0), times(normals[i % 4], 0.1)), normals[i % 4]),
                    trace_light(yard.oracle, vector(0, 2, 0), normals[i % 4], radiance), 0.06);
    }
    rtcReleaseScene(yard.oracle->scene);
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {EACH_VARIANT(visibility_agrees_with_embree), ONCE(one_bake_serves_any_sky)};
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
