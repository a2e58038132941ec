#include "support/scenery.h"

enum { BOARD_DEPTH = 20 };

void add_clutter(Vector center, uint32_t count) {
    const tuss_model models[] = {
        make_model(shape_ball(5, 0.2), make_material((tuss_material_desc){.color = {0.8f, 0.3f, 0.1f, 1}})),
        make_model(shape_box(1), DEFAULT_MATERIAL),
    };
    Dice dice = {count};
    for (uint32_t i = 0; i < count; i++) {
        tuss_transform transform = roll_transform(&dice, 0.5);
        store_doubles(plus(center, roll_point(&dice, 8)), transform.position);
        add(models[i % 2], transform, 1 + i);
    }
    add(models[1], stretched(center, vector(7, 6, 0.1)), WALL_ID);
}

tuss_view_desc clutter_view(Vector center, uint32_t width, uint32_t height) {
    tuss_view_desc desc = {.width = width, .height = height};
    store_doubles(plus(center, vector(0.5, 0.25, 18)), desc.camera.position);
    return desc;
}

Board board_create(uint32_t width, uint32_t height, tuss_model model) {
    return (Board){width, height, model, .ids = SCRATCH(uint32_t, width * height),
                   .instances = SCRATCH(tuss_instance, width * height)};
}

static tuss_transform on_pixel(const Board *board, size_t pixel) {
    size_t row = pixel / board->width;
    return over_pixels((double)(pixel % board->width), (double)row, 1, 1, BOARD_DEPTH);
}

void board_fill(Board *board, size_t count) {
    tuss_instance_desc *descs = SCRATCH(tuss_instance_desc, count);
    for (size_t i = 0; i < count; i++) {
        board->ids[i] = ++board->last_id;
        descs[i] = (tuss_instance_desc){on_pixel(board, i), board->model, board->ids[i]};
    }
    assert_ok(tuss_instance_add(stage.scene, descs, 0, count, board->instances));
}

void board_shuffle(Board *board, Dice *dice, size_t edits) {
    for (size_t i = 0; i < edits; i++) {
        size_t from = roll_below(dice, (size_t)board->width * board->height);
        size_t to = roll_below(dice, (size_t)board->width * board->height);
        tuss_transform transform = on_pixel(board, to);
        transform.scale[0] *= roll_chance(dice, 0.2) ? -1.0f : 1.0f;
        transform.scale[1] *= roll_chance(dice, 0.3) ? 0.75f : 1.0f;
        if (board->ids[to] != 0) {
            take_away(board->instances[to]);
            board->ids[to] = 0;
        } else if (board->ids[from] != 0) {
            move(board->instances[from], transform);
            board->instances[to] = board->instances[from];
            board->ids[to] = board->ids[from];
            board->ids[from] = 0;
        } else {
            board->ids[to] = ++board->last_id;
            board->instances[to] = add(board->model, transform, board->ids[to]);
        }
    }
}

void board_check(const Board *board, const tuss_view *view) {
    Picture picture = take_depths_and_ids(view);
    assert_int_equal(picture.size, board->width * board->height);
    for (size_t i = 0; i < picture.size; i++) {
        if (picture.ids[i] != board->ids[i])
            fail_here("pixel %zu shows id %u in place of %u", i, picture.ids[i], board->ids[i]);
        assert_near(picture.depths[i], board->ids[i] ? BOARD_DEPTH : 0, 1e-3);
    }
}
