/* Directions, colours and transforms on their way into records and back. */
#include "support/harness.h"
#include "support/maths.h"

#include "scene/slots.h"
#include "shared/packing.h"

#define FROM_FLOAT3(value) vector((value).x, (value).y, (value).z)

enum { TRIALS = 20000 };

static float3 to_float3(Vector value) {
    return make3((float)value.x, (float)value.y, (float)value.z);
}

static void directions_come_back_within_a_hundredth_of_a_degree(void **state) {
    (void)state;
    Dice dice = {1};
    for (int i = 0; i < TRIALS; i++) {
        Vector direction = roll_point(&dice, 1);
        direction.z *= i % 4 == 0 ? 1e-5 : 1; /* along the fold */
        direction.x *= i % 5 == 0 ? 1e-5 : 1;
        uint32_t bits = pack_direction(to_float3(times(direction, roll_magnitude(&dice, 1e-9, 1e9))));
        float3 back = unpack_direction(bits);
        assert_int_not_equal(bits, NO_DIRECTION);
        assert_near(length3(back), 1, 1e-6);
        assert_between(degrees_between(FROM_FLOAT3(back), direction), 0, 0.01);

        float sign = i % 2 ? 1 : -1;
        float4 tangent = unpack_tangent(pack_tangent(extend(to_float3(direction), sign)));
        assert_between(degrees_between(FROM_FLOAT3(tangent), direction), 0, 0.02);
        assert_near(tangent.w, sign, 0);
    }
    assert_near(unpack_tangent(NO_DIRECTION).w, 0, 0);
}

static void the_six_axes_are_exact(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        Vector axis = times(vector(i % 3 == 0, i % 3 == 1, i % 3 == 2), i < 3 ? 1 : -1);
        float3 back = unpack_direction(pack_direction(to_float3(axis)));
        assert_near(length(minus(FROM_FLOAT3(back), axis)), 0, 0);
    }
}

static void colours_come_back_within_a_step_of_srgb(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t bits = i | (255 - i) << 8 | (i * 7 % 256) << 16 | (i * 13 % 256) << 24;
        assert_int_equal(pack_color(unpack_color(bits)), bits);
        float linear = (float)linear_from_srgb(i);
        float4 back = unpack_color(pack_color(make4(linear, 0, 1, linear)));
        assert_near(srgb_from_linear(back.x), i, 0.75);
        assert_true(back.y == 0 && back.z == 1);
        assert_near(back.w, linear, 0.501 / 255);
    }
}

static void check_matrix(const double matrix[16]) {
    tuss_transform transform = tuss_transform_from_matrix(matrix);
    assert_memory_equal(transform.position, matrix + 12, sizeof transform.position);
    for (int axis = 0; axis < 3; axis++) {
        Vector column = VECTOR_OF(matrix + 4 * axis);
        Vector back = transform_direction(&transform, vector(axis == 0, axis == 1, axis == 2));
        assert_between(length(minus(back, column)), 0, 1e-6 * length(column) + 1e-30);
    }
}

static void a_transform_equals_its_matrix(void **state) {
    (void)state;
    Dice dice = {2};
    for (int i = 0; i < TRIALS; i++) {
        set_context("trial %d", i);
        double matrix[16] = {[15] = 1};
        for (int column = 0; column < 4; column++) {
            double size = roll_chance(&dice, 0.15) ? 0 : roll_magnitude(&dice, 1e-6, 1e6);
            store_doubles(roll_point(&dice, size), matrix + 4 * column);
        }
        if (roll_chance(&dice, 0.2))
            store_doubles(times(VECTOR_OF(matrix), -3), matrix + (i % 2 ? 4 : 8));
        check_matrix(matrix);
    }
    for (int i = 0; i < 19683; i++) { /* every matrix of -1, 0 and 1, with its half turns, mirrors and zeros */
        set_context("pattern %d", i);
        double matrix[16] = {[15] = 1};
        for (int element = 0, rest = i; element < 9; element++, rest /= 3)
            matrix[element + element / 3] = rest % 3 - 1;
        check_matrix(matrix);
    }
}

static void a_camera_looks_at_its_target_upright(void **state) {
    (void)state;
    Dice dice = {3};
    for (int i = 0; i < 1000; i++) {
        Vector forward = i < 2 ? vector(0, i ? 1 : -1, 0) : roll_point(&dice, 50);
        tuss_camera camera = {0};
        tuss_camera_look_at(&camera, (double[]){1e6, 2, 3}, (double[]){1e6 + forward.x, 2 + forward.y, 3 + forward.z});
        assert_between(degrees_between(rotate(camera.rotation, vector(0, 0, -1)), forward), 0, 1e-4);
        assert_near(rotate(camera.rotation, vector(1, 0, 0)).y, 0, 1e-6);
        assert_between(rotate(camera.rotation, vector(0, 1, 0)).y, -1e-6, 1);
    }
}

/* No point of the model may move by 0.2% of its radius, nor by half a millimetre, for being packed. */
static bool check_record(const tuss_transform *transform, double size) {
    ModelNotes notes = {.radius = 1, .reach = 1.3f};
    const tuss_scene scene = {.catalog.notes.data = &notes};
    SlotContent content = {.instance.model_and_flags = INSTANCE_LIVE | INSTANCE_MIRRORED | INSTANCE_AFFINE};
    transform_pack(&scene, transform, &content);
    Instance instance = content.instance;
    bool is_packed = !(instance.model_and_flags & INSTANCE_AFFINE);
    assert_int_equal(instance.model_and_flags & ~(INSTANCE_MIRRORED | INSTANCE_AFFINE), INSTANCE_LIVE);

    Affine affine = is_packed ? instance_affine(instance) : content.affine;
    Vector offset = minus(times(vector(instance.x, instance.y, instance.z), GRID_STEP), VECTOR_OF(transform->position));
    Vector axes[3];
    for (int i = 0; i < 3; i++) {
        Vector point = vector(i == 0, i == 1, i == 2);
        float3 back = affine_point(affine, to_float3(point));
        axes[i] = transform_direction(transform, point);
        double error = length(minus(plus(offset, FROM_FLOAT3(back)), axes[i]));
        assert_between(error, 0, is_packed ? MIN(2e-3 * size, 5e-4) : 1e-6 * size + 2e-9);
    }
    assert_int_equal((instance.model_and_flags & INSTANCE_MIRRORED) != 0, dot(cross(axes[0], axes[1]), axes[2]) < 0);
    for (int i = 0; i < 8; i++) {
        Vector diagonal = unit(vector(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : 0));
        assert_between(length(transform_direction(transform, diagonal)), 0, 1.00001 * affine_stretch(affine));
    }
    return is_packed;
}

static void a_record_equals_its_transform(void **state) {
    (void)state;
    Dice dice = {4};
    size_t packed = 0;
    for (int i = 0; i < TRIALS; i++) {
        set_context("trial %d", i);
        double size = roll_magnitude(&dice, 1e-4, 1e4);
        tuss_transform transform = roll_transform(&dice, size);
        store_doubles(roll_point(&dice, i % 2 ? TUSS_WORLD_LIMIT : 2), transform.position);
        for (int axis = 0; i % 3 == 0 && axis < 4; axis++) /* equal components are the packing's corner cases */
            transform.rotation[axis] = roundf(transform.rotation[axis]);
        packed += check_record(&transform, size);
    }
    assert_between(packed, TRIALS / 5.0, TRIALS / 2.0);
    assert_true(check_record(&(tuss_transform){.position = {TUSS_WORLD_LIMIT, -TUSS_WORLD_LIMIT, 0}}, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(directions_come_back_within_a_hundredth_of_a_degree),
        UNIT_TEST(the_six_axes_are_exact),
        UNIT_TEST(colours_come_back_within_a_step_of_srgb),
        UNIT_TEST(a_transform_equals_its_matrix),
        UNIT_TEST(a_camera_looks_at_its_target_upright),
        UNIT_TEST(a_record_equals_its_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
