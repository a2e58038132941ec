/* Sorting slots and fitting cells. Nothing is uploaded, so a device with no back end will do. */
#include "support/harness.h"
#include "support/maths.h"

#include "base/bits.h"
#include "scene/slots.h"

#include <stdio.h>

typedef struct Crowd {
    tuss_device device;
    tuss_scene *scene;
    tuss_model cube; /* from -1 to 1 */
    size_t count;
    tuss_instance_desc *descs; /* the id of one that was removed is 0 */
    tuss_instance *instances;
} Crowd;

static Crowd *gather(size_t count, uint64_t binding_limit, Vector reach) {
    Crowd *crowd = SCRATCH(Crowd, 1);
    *crowd = (Crowd){.device = {.host = watched_host, .limits.binding_bytes = binding_limit},
                     .count = count,
                     .descs = SCRATCH(tuss_instance_desc, count),
                     .instances = SCRATCH(tuss_instance, count)};
    assert_ok(tuss_scene_create(&crowd->device, &crowd->scene));
    assert_ok(catalog_reserve(&crowd->device, &crowd->scene->catalog, 1, 0, 0));
    const Model cube = {.sphere = make4(0, 0, 0, 1.7321f), .box_extent = make4(1, 1, 1, 0)};
    crowd->cube = catalog_add_model(&crowd->scene->catalog, cube, 0);
    Dice dice = {count};
    for (uint32_t i = 0; i < count; i++) {
        crowd->descs[i] =
            (tuss_instance_desc){.transform = roll_transform(&dice, 0.1), .model = crowd->cube, .id = 1 + i};
        Vector point = roll_point(&dice, 1);
        store_doubles(vector(point.x * reach.x, point.y * reach.y, point.z * reach.z),
                      crowd->descs[i].transform.position);
    }
    assert_ok(tuss_instance_add(crowd->scene, crowd->descs, 0, count, crowd->instances));
    return crowd;
}

static void check_inside(Cell box, Vector point) {
    assert_between(point.x / GRID_STEP, box.min_x, box.max_x);
    assert_between(point.y / GRID_STEP, box.min_y, box.max_y);
    assert_between(point.z / GRID_STEP, box.min_z, box.max_z);
}

/* Each id still leads to its own record, and a corner of its cube lies in its cell, block and region. */
static void check_crowd(const Crowd *crowd) {
    const tuss_scene *scene = crowd->scene;
    size_t alive = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        if (crowd->descs[i].id == 0)
            continue;
        alive++;
        size_t slot = scene->instances.entries.data[crowd->instances[i].index].value;
        assert_int_equal(*(uint32_t *)scene_record(scene, COLUMN_IDS, slot), crowd->descs[i].id);
        assert_int_equal(*(uint32_t *)scene_record(scene, COLUMN_OWNERS, slot), crowd->instances[i].index);

        const Instance *instance = scene_instance(scene, slot);
        float3 corner = make3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        float3 local = affine_point(slot_affine(scene, slot), corner);
        Vector point =
            plus(times(vector(instance->x, instance->y, instance->z), GRID_STEP), vector(local.x, local.y, local.z));
        Vector expected = transform_point(&crowd->descs[i].transform, vector(corner.x, corner.y, corner.z));
        assert_between(length(minus(point, expected)), 0, 1e-4);

        const Page *page = scene_page(scene, slot);
        size_t cell = scene_place_in_page(scene, slot) / CELL_INSTANCES;
        Cell box = ((const Cell *)page->cells.records)[cell];
        check_inside(box, point);
        assert_int_equal(box.flags, CELL_LIVE);
        assert_between(slot_bounds(scene, slot).radius, 0, 1.00001 * box.largest_radius);
        check_inside(page->blocks.data[cell / BLOCK_CELLS].box, point);
        check_inside(page->regions.data[cell / BLOCK_CELLS / REGION_BLOCKS].box, point);
    }
    assert_int_equal(tuss_scene_get_info(scene).instances, alive);
}

/* Cells are fitted in vectors, which must give the same bits as one instance at a time. */
static void check_tight(const tuss_scene *scene) {
    for (size_t first = 0; first < scene->slot_count; first += CELL_INSTANCES) {
        Cell expected = slot_cell(scene, first);
        for (size_t slot = first; slot < MIN(first + CELL_INSTANCES, scene->slot_count); slot++)
            cell_grow(&expected, slot_cell(scene, slot));
        const Cell *cells = scene_page(scene, first)->cells.records;
        assert_memory_equal(&cells[scene_place_in_page(scene, first) / CELL_INSTANCES], &expected, sizeof expected);
    }
}

static void sort_and_check(const Crowd *crowd, size_t first) {
    assert_ok(slots_sort(crowd->scene, first, first == 0));
    cells_refit(crowd->scene);
    check_crowd(crowd);
    assert_int_equal(crowd->scene->slot_count, crowd->scene->instances.alive);
    check_tight(crowd->scene);
}

static void sorting_keeps_every_instance(void **state) {
    (void)state;
    const size_t counts[] = {1, 63, 64, 65, 1025, 4097, 40000};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        size_t count = counts[i / 2];
        set_context("%zu instances, %s", count, i % 2 ? "paged" : "in one page");
        Crowd *crowd = gather(count, i % 2 ? 65536 : 1 << 27, i % 3 ? vector(900, 40, 700) : vector(0, 0, 0));
        sort_and_check(crowd, count / 3);
        for (size_t gone = 0; gone < count; gone += 1 + gone % 3) {
            assert_ok(tuss_instance_remove(crowd->scene, &crowd->instances[gone], 1));
            crowd->descs[gone].id = 0;
        }
        sort_and_check(crowd, 0);
        tuss_scene_destroy(crowd->scene);
    }
    assert_int_equal(watch.live_blocks, 0);
}

/* So many are checked and written by several jobs. */
static void a_large_addition_is_refused_or_taken_whole(void **state) {
    (void)state;
    enum { FIRST = 10, COUNT = 40000 };
    Crowd *crowd = gather(COUNT, 1 << 27, vector(900, 40, 700));
    assert_ok(tuss_instance_remove(crowd->scene, crowd->instances + FIRST, COUNT - FIRST));
    for (size_t i = FIRST; i < COUNT; i += 7) {
        crowd->descs[i].transform.scale[1] *= i % 2 ? 2.0f : 1.0f;
        crowd->descs[i].traits.user_value = (uint32_t)i % 3;
    }
    crowd->descs[FIRST + 20000].traits.draw_distance = crowd->descs[COUNT - 1].traits.draw_distance = NAN;
    assert_refused(tuss_instance_add(crowd->scene, crowd->descs + FIRST, 0, COUNT - FIRST, NULL), TUSS_ERROR_ARGUMENT,
                   "instance 20000");
    assert_int_equal(tuss_scene_get_info(crowd->scene).instances, FIRST);

    crowd->descs[FIRST + 20000].traits.draw_distance = crowd->descs[COUNT - 1].traits.draw_distance = 0;
    assert_ok(slots_sort(crowd->scene, 0, true));
    assert_ok(tuss_instance_add(crowd->scene, crowd->descs + FIRST, 0, COUNT - FIRST, crowd->instances + FIRST));
    cells_refit(crowd->scene);
    check_crowd(crowd);
    for (size_t i = 0; i < COUNT; i++) {
        tuss_instance_desc kept;
        assert_ok(tuss_instance_get(crowd->scene, crowd->instances[i], &kept));
        assert_int_equal(kept.traits.user_value, crowd->descs[i].traits.user_value);
    }
    tuss_scene_destroy(crowd->scene);
}

static void an_instance_that_is_read_and_added_again_takes_no_traits(void **state) {
    (void)state;
    Crowd *crowd = gather(1, 1 << 27, vector(1, 1, 1));
    tuss_instance_desc desc;
    assert_ok(tuss_instance_get(crowd->scene, crowd->instances[0], &desc));
    assert_ok(tuss_instance_add(crowd->scene, &desc, 0, 1, NULL));
    assert_false(scene_instance(crowd->scene, 1)->model_and_flags & INSTANCE_HAS_TRAITS);
    desc.traits.tint[2] = 0;
    assert_ok(tuss_instance_add(crowd->scene, &desc, 0, 1, NULL));
    assert_true(scene_instance(crowd->scene, 2)->model_and_flags & INSTANCE_HAS_TRAITS);
    tuss_scene_destroy(crowd->scene);
}

/* Each instance is given twice, and some take or lose a transform that needs the side table on either turn. */
static void move_twice_over(Crowd *crowd, Dice *dice, size_t one_in) {
    size_t count = 2 * (crowd->count / one_in);
    tuss_instance *instances = SCRATCH(tuss_instance, count);
    tuss_transform *transforms = SCRATCH(tuss_transform, count);
    for (size_t i = 0; i < count; i++) {
        size_t index = i % (count / 2) * one_in;
        instances[i] = crowd->instances[index];
        transforms[i] = i % 5000 < 20 ? roll_transform(dice, 0.5) : placed(vector(0, 0, 0), 0.5);
        store_doubles(roll_point(dice, 900), transforms[i].position);
    }
    transforms[count - 1].rotation[0] = transforms[count / 2].rotation[0] = NAN;
    char first_fault[32];
    (void)snprintf(first_fault, sizeof first_fault, "instance %zu ", count / 2);
    assert_refused(tuss_instance_move(crowd->scene, instances, transforms, 0, count), TUSS_ERROR_ARGUMENT, first_fault);
    transforms[count - 1].rotation[0] = transforms[count / 2].rotation[0] = 0.5f;
    assert_ok(tuss_instance_move(crowd->scene, instances, transforms, 0, count));
    for (size_t i = count / 2; i < count; i++)
        crowd->descs[i % (count / 2) * one_in].transform = transforms[i];
}

/* First settled instances leave their slots, then they move again, and then all do. */
static void the_last_of_many_moves_counts(void **state) {
    (void)state;
    const size_t page_slots[] = {1 << 21, 8192, 1024}; /* the last are too small for the jobs' bins */
    for (size_t i = 0; i < COUNT_OF(page_slots); i++) {
        Crowd *crowd = gather(20000, page_slots[i] * sizeof(Affine), vector(900, 40, 700));
        assert_ok(slots_sort(crowd->scene, 0, true));
        Dice dice = {1};
        for (size_t turn = 0; turn < 4; turn++) {
            move_twice_over(crowd, &dice, turn < 2 ? 20 : 1);
            cells_refit(crowd->scene);
            check_crowd(crowd);
        }
        tuss_scene_destroy(crowd->scene);
    }
}

static void forget_changes(const tuss_scene *scene) {
    for (size_t page = 0; page < scene->pages.count; page++)
        gpu_table_forget_changes(&scene->pages.data[page].columns[COLUMN_TRAITS], 0);
}

static bool traits_await_upload(const tuss_scene *scene, tuss_instance instance) {
    size_t slot = slot_of(scene, instance);
    const GpuTable *table = &scene_page(scene, slot)->columns[COLUMN_TRAITS];
    size_t chunk = scene_place_in_page(scene, slot) * table->record_size / GPU_TABLE_CHUNK;
    return chunk >= table->first_chunk && chunk < table->end_chunk &&
           bits_find(table->changed.data, chunk, chunk + 1, true) == chunk;
}

static void set_traits_twice_over(const Crowd *crowd, const tuss_instance *instances) {
    const size_t count = 2 * crowd->count;
    tuss_traits *traits = SCRATCH(tuss_traits, count);
    for (uint32_t i = 0; i < count; i++)
        traits[i].user_value = 1 + i;
    assert_ok(tuss_instance_set_traits(crowd->scene, instances, traits, 0, 1));
    forget_changes(crowd->scene);
    traits[count - 1].tint[0] = traits[20000].tint[0] = NAN;
    assert_refused(tuss_instance_set_traits(crowd->scene, instances, traits, 0, count), TUSS_ERROR_ARGUMENT,
                   "instance 20000 ");
    assert_false(traits_await_upload(crowd->scene, instances[1]));

    traits[count - 1].tint[0] = traits[20000].tint[0] = 0;
    assert_ok(tuss_instance_set_traits(crowd->scene, instances, traits, 0, count));
    for (size_t i = crowd->count; i < count; i++) {
        tuss_instance_desc kept;
        assert_ok(tuss_instance_get(crowd->scene, instances[i], &kept));
        assert_int_equal(kept.traits.user_value, 1 + i);
        assert_true(traits_await_upload(crowd->scene, instances[i]));
    }
}

/* Each instance is given twice, and there are enough for several jobs to store them. */
static void the_last_of_many_amendments_counts(void **state) {
    (void)state;
    enum { COUNT = 30000 };
    const size_t page_slots[] = {1 << 21, 1024};
    for (size_t paging = 0; paging < COUNT_OF(page_slots); paging++) {
        Crowd *crowd = gather(COUNT, page_slots[paging] * sizeof(Affine), vector(900, 40, 700));
        sort_and_check(crowd, 0);
        tuss_instance *instances = SCRATCH(tuss_instance, 2 * COUNT);
        tuss_box *boxes = SCRATCH(tuss_box, 2 * COUNT);
        for (size_t i = 0; i < 2 * COUNT; i++) {
            instances[i] = crowd->instances[i % COUNT];
            boxes[i] = i < COUNT ? (tuss_box){{90, 0, 0}, {91, 1, 1}} : (tuss_box){{-50, -50, -50}, {50, 50, 50}};
        }
        set_traits_twice_over(crowd, instances);
        assert_ok(tuss_instance_set_bounds(crowd->scene, instances, boxes, 0, 2 * COUNT));
        cells_refit(crowd->scene);
        check_crowd(crowd);
        check_tight(crowd->scene);
        tuss_scene_destroy(crowd->scene);
    }
}

/* Against the diagonal of a cell in a perfect grid of cubes, or of squares if the crowd is flat. */
static void check_compact(Vector reach) {
    enum { COUNT = 50000 };
    Crowd *crowd = gather(COUNT, 1 << 27, reach);
    sort_and_check(crowd, 0);
    const GpuTable *cells = &crowd->scene->pages.data[0].cells;
    double share = 1 / (double)cells->count;
    double ideal =
        reach.y > 0 ? sqrt(3) * cbrt(8 * reach.x * reach.y * reach.z * share) : sqrt(2 * 4 * reach.x * reach.z * share);
    double sum = 0;
    for (size_t i = 0; i < cells->count; i++) {
        Cell cell = ((const Cell *)cells->records)[i];
        double diagonal =
            GRID_STEP * length(vector(cell.max_x - cell.min_x, cell.max_y - cell.min_y, cell.max_z - cell.min_z));
        assert_between(diagonal / ideal, 0, 1.7);
        sum += diagonal;
    }
    assert_between(sum * share / ideal, 0.8, 1.2);
    tuss_scene_destroy(crowd->scene);
}

static void sorting_makes_compact_cells(void **state) {
    (void)state;
    check_compact(vector(500, 500, 500));
    check_compact(vector(4000, 0, 300));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(sorting_keeps_every_instance),
        UNIT_TEST(a_large_addition_is_refused_or_taken_whole),
        UNIT_TEST(an_instance_that_is_read_and_added_again_takes_no_traits),
        UNIT_TEST(the_last_of_many_moves_counts),
        UNIT_TEST(the_last_of_many_amendments_counts),
        UNIT_TEST(sorting_makes_compact_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
