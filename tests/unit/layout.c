/* Where pyramid levels and views lie in their images. */
#include "support/harness.h"
#include "support/maths.h"

#include "base/shelf.h"
#include "shared/pyramid.h"

typedef struct Rectangle {
    uint32_t x, y, width, height;
} Rectangle;

static void check_apart(const Rectangle *rectangles, size_t count) {
    for (const Rectangle *a = rectangles; a < rectangles + count; a++)
        for (const Rectangle *b = rectangles; b < a; b++)
            if (a->x < b->x + b->width && b->x < a->x + a->width && a->y < b->y + b->height && b->y < a->y + a->height)
                fail_here("rectangles %td and %td overlap", a - rectangles, b - rectangles);
}

static void check_pyramid(uint32_t width, uint32_t height) {
    set_context("%u x %u", width, height);
    Rectangle levels[16];
    uint32_t top = pyramid_top_level(width, height);
    assert_between(top, 0, 15);
    for (uint32_t level = 0; level <= top; level++) {
        Rectangle *own = &levels[level];
        *own = (Rectangle){pyramid_level_x(width, level), pyramid_level_y(height, level), pyramid_side(width, level),
                           pyramid_side(height, level)};
        assert_near(own->width, ceil(width / pow(2, level + 1)), 0);
        assert_between(own->y + own->height, 1, level == 0 ? own->height : pyramid_level_y(height, level + 1));
    }
    check_apart(levels, top + 1);
    assert_between(MAX(levels[top].width, levels[top].height), 1, PYRAMID_WINDOW);
}

static void pyramid_levels_never_overlap(void **state) {
    (void)state;
    const uint32_t others[] = {1, 33, 1023, TUSS_VIEW_SIZE_LIMIT};
    for (uint32_t side = 1; side <= TUSS_VIEW_SIZE_LIMIT; side++)
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            check_pyramid(side, others[i]);
            check_pyramid(others[i], side);
        }
}

/* The worst start is the last pixel of a texel. */
static uint32_t most_texels(uint32_t span, uint32_t level) {
    uint32_t size = 2u << level;
    return (size - 1 + span) / size + 1;
}

static void the_level_is_the_finest_whose_window_holds_the_span(void **state) {
    (void)state;
    for (uint32_t span = 0; span < TUSS_VIEW_SIZE_LIMIT; span++) {
        uint32_t level = pyramid_level_for(span);
        assert_in_range(most_texels(span, level), 1, PYRAMID_WINDOW);
        assert_true(level == 0 || most_texels(span, level - 1) > PYRAMID_WINDOW);
    }
}

static void a_shelf_keeps_rectangles_apart(void **state) {
    (void)state;
    Dice dice = {5};
    for (int trial = 0; trial < 300; trial++) {
        Rectangle rectangles[40];
        size_t count = 1 + roll_below(&dice, COUNT_OF(rectangles));
        Shelf shelf = {0};
        for (Rectangle *own = rectangles; own < rectangles + count; own++) {
            own->width = (uint32_t)roll_magnitude(&dice, 1, 2000);
            own->height = (uint32_t)roll_magnitude(&dice, 1, 2000);
            shelf_expect(&shelf, own->width, own->height);
        }
        for (Rectangle *own = rectangles; own < rectangles + count; own++) {
            shelf_place(&shelf, own->width, own->height, &own->x, &own->y);
            assert_true(own->x + own->width <= shelf.width && own->y + own->height <= shelf.height);
        }
        check_apart(rectangles, count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(pyramid_levels_never_overlap),
        UNIT_TEST(the_level_is_the_finest_whose_window_holds_the_span),
        UNIT_TEST(a_shelf_keeps_rectangles_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
