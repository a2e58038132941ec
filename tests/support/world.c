#include "support/world.h"

enum { TEXTURE_SIDE = 4 };

static Look make_look(const World *world, uint32_t seed) {
    Dice dice = {seed};
    uint8_t pixels[TEXTURE_SIDE * TEXTURE_SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)roll(&dice, 64, 256);
    Look look = {seed, make_texture((tuss_texture_desc){pixels, TEXTURE_SIDE, TEXTURE_SIDE})};
    tuss_material_desc material = {.color = {1, (float)roll(&dice, 0.2, 1), 1, 1}};
    material.two_sided = roll_chance(&dice, 0.3);
    material.alpha = roll_chance(&dice, 0.3) ? TUSS_ALPHA_MASK : TUSS_ALPHA_OPAQUE;
    if (roll_chance(&dice, 0.7))
        material.maps[TUSS_MAP_COLOR].texture = look.texture;
    look.material = make_material(material);
    look.model = make_model(world->shapes[seed % WORLD_SHAPES], look.material);
    return look;
}

static tuss_transform roll_place(Dice *dice) {
    tuss_transform transform = roll_transform(dice, 0.5);
    store_doubles(roll_point(dice, roll_chance(dice, 0.4) ? 10 : roll_magnitude(dice, 10, 5000)), transform.position);
    return transform;
}

static tuss_traits roll_traits(Dice *dice) {
    tuss_traits traits = {0};
    for (int i = roll_chance(dice, 0.5) ? 0 : 3; i < 3; i++)
        traits.tint[i] = (float)roll(dice, 0.1, 2);
    if (roll_chance(dice, 0.3))
        traits.draw_distance = (float)roll(dice, 10, 40);
    if (roll_chance(dice, 0.3))
        traits.layers = roll_below(dice, 8);
    return traits;
}

/* The box holds every shape, or is none. */
static tuss_box roll_box(Dice *dice) {
    tuss_box box = {0};
    for (int i = roll_chance(dice, 0.7) ? 0 : 3; i < 3; i++) {
        box.min[i] = (float)roll(dice, -3, -1.3);
        box.max[i] = (float)roll(dice, 1.3, 3);
    }
    return box;
}

static tuss_model roll_model(World *world) {
    return world->looks[roll_below(&world->dice, WORLD_LOOKS)].model;
}

static void add_some(World *world, size_t count) {
    size_t first = world->count;
    for (; world->count < MIN(first + count, world->capacity); world->count++) {
        tuss_instance_desc *desc = &world->descs[world->count];
        *desc = (tuss_instance_desc){roll_place(&world->dice), .id = ++world->last_id};
        desc->model = roll_model(world);
        if (world->last_id > world->capacity / 2 && roll_chance(&world->dice, 0.2))
            desc->traits = roll_traits(&world->dice);
        world->boxes[world->count] = (tuss_box){0};
    }
    assert_ok(tuss_instance_add(stage.scene, world->descs + first, 0, world->count - first, world->instances + first));
}

World world_create(uint64_t seed, size_t capacity) {
    World world = {
        .dice = {seed},
        .shapes = {shape_quad(), shape_box(1), shape_ball(4, 0.2)},
        .capacity = capacity,
        .instances = SCRATCH(tuss_instance, capacity),
        .descs = SCRATCH(tuss_instance_desc, capacity),
        .boxes = SCRATCH(tuss_box, capacity),
    };
    for (uint32_t i = 0; i < WORLD_LOOKS; i++)
        world.looks[i] = make_look(&world, i);
    add_some(&world, capacity / 2);
    return world;
}

#define SWAP(Type, array, a, b)  \
    do {                         \
        Type kept = (array)[a];  \
        (array)[a] = (array)[b]; \
        (array)[b] = kept;       \
    } while (0)

/* Brings `count` instances at random to the end of the record, and returns the first of them. */
static size_t choose(World *world, size_t count) {
    for (size_t last = world->count; last-- > world->count - count;) {
        size_t other = roll_below(&world->dice, last + 1);
        SWAP(tuss_instance, world->instances, last, other);
        SWAP(tuss_instance_desc, world->descs, last, other);
        SWAP(tuss_box, world->boxes, last, other);
    }
    return world->count - count;
}

typedef enum Edit { ADD, REMOVE, NUDGE, TELEPORT, FLAGS, TRAITS, MODEL, BOUNDS, EDIT_COUNT } Edit;

static void change_record(World *world, Edit edit, size_t index) {
    Dice *dice = &world->dice;
    tuss_instance_desc *desc = &world->descs[index];
    if (edit == NUDGE)
        store_doubles(plus(VECTOR_OF(desc->transform.position), roll_point(dice, 0.5)), desc->transform.position);
    if (edit == TELEPORT)
        desc->transform = roll_place(dice);
    if (edit == FLAGS)
        desc->flags = roll_chance(dice, 0.6) ? 0 : roll_below(dice, 2 * TUSS_INSTANCE_HIDDEN);
    if (edit == TRAITS)
        desc->traits = roll_traits(dice);
    if (edit == MODEL)
        desc->model = roll_model(world);
    if (edit == BOUNDS)
        world->boxes[index] = roll_box(dice);
}

static tuss_result send(World *world, Edit edit, size_t first, size_t count) {
    const tuss_instance *instances = world->instances + first;
    const tuss_instance_desc *descs = world->descs + first;
    switch (edit) {
    case REMOVE:
        world->count -= count;
        return tuss_instance_remove(stage.scene, instances, count);
    case FLAGS:
        return tuss_instance_set_flags(stage.scene, instances, &descs->flags, sizeof *descs, count);
    case TRAITS:
        return tuss_instance_set_traits(stage.scene, instances, &descs->traits, sizeof *descs, count);
    case MODEL:
        return tuss_instance_set_model(stage.scene, instances, &descs->model, sizeof *descs, count);
    case BOUNDS:
        return tuss_instance_set_bounds(stage.scene, instances, world->boxes + first, 0, count);
    default:
        return tuss_instance_move(stage.scene, instances, &descs->transform, sizeof *descs, count);
    }
}

void world_edit(World *world, size_t most) {
    Edit edit = roll_below(&world->dice, EDIT_COUNT);
    size_t count = (size_t)roll_magnitude(&world->dice, 1, (double)most + 1);
    if (edit == ADD || (edit == REMOVE && world->count < count + world->capacity / 4)) {
        add_some(world, count);
        return;
    }
    count = MIN(count, world->count);
    size_t first = choose(world, count);
    for (size_t i = first; i < world->count; i++)
        change_record(world, edit, i);
    assert_ok(send(world, edit, first, count));
}

void world_replace_look(World *world) {
    size_t index = roll_below(&world->dice, WORLD_LOOKS);
    Look *look = &world->looks[index];
    for (size_t i = 0; i < world->count; i++)
        if (world->descs[i].model.index == look->model.index) {
            world->descs[i].model = world->looks[(index + 1) % WORLD_LOOKS].model;
            assert_ok(send(world, MODEL, i, 1));
        }
    assert_ok(tuss_model_remove(stage.renderer, &look->model, 1));
    assert_ok(tuss_material_remove(stage.renderer, &look->material, 1));
    assert_ok(tuss_texture_remove(stage.renderer, &look->texture, 1));
    *look = make_look(world, roll_below(&world->dice, 1000));
    for (size_t i = choose(world, world->count / WORLD_LOOKS); i < world->count; i++) {
        world->descs[i].model = look->model;
        assert_ok(send(world, MODEL, i, 1));
    }
}

void world_build_afresh(const World *world) {
    tuss_instance_desc *descs = SCRATCH(tuss_instance_desc, world->count);
    tuss_instance *instances = SCRATCH(tuss_instance, world->count);
    for (const Look *look = world->looks; look < world->looks + WORLD_LOOKS; look++) {
        tuss_model model = make_look(world, look->seed).model;
        for (size_t i = 0; i < world->count; i++)
            if (world->descs[i].model.index == look->model.index) {
                descs[i] = world->descs[i];
                descs[i].model = model;
            }
    }
    assert_ok(tuss_instance_add(stage.scene, descs, 0, world->count, instances));
    assert_ok(tuss_instance_set_bounds(stage.scene, instances, world->boxes, 0, world->count));
}
