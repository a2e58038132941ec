/* No full list, page or dispatch may drop anything. */
#include "support/scenery.h"
#include "support/target.h"

#include "shared/cull.h"

/* Under SMALL_BINDING_LIMIT. */
enum {
    PAGE_INSTANCES = 1024,
    SLICE_INSTANCES = SMALL_BINDING_LIMIT / (CELL_INSTANCES * sizeof(Visible)) * CELL_INSTANCES,
    SLICE_PARTS = SMALL_BINDING_LIMIT / sizeof(Item),
};

/* A cold frame, and a warm one in which the first instance has left the view. */
static void draw_whole(Board *board, size_t count) {
    board_fill(board, count);
    tuss_view *view = make_view(pixel_view(board->width, board->height));
    assert_int_equal(verify(view).stats.visible_instances, count);
    board_check(board, view);
    move(board->instances[0], over_pixels(-5, 0, 1, 1, 20));
    board->ids[0] = 0;
    assert_int_equal(culled(verify(view)), 1);
    board_check(board, view);
}

static void one_batch_is_drawn_whole_around_each_capacity(void) {
    const struct {
        size_t count;
        bool has_small_bindings;
    } capacities[] = {{64, false}, {SLICE_INSTANCES, true}, {PAGE_INSTANCES, true}, {4096, false}};
    for (size_t i = 0; i < COUNT_OF(capacities); i++)
        for (size_t count = capacities[i].count - 1; count <= capacities[i].count + 1; count++) {
            set_context("%zu instances", count);
            stage_restart((StageDesc){.has_small_bindings = capacities[i].has_small_bindings});
            Board board = board_create(65, (uint32_t)count / 65 + 1, make_quad());
            draw_whole(&board, count);
        }
}

static uint8_t red_of_strip(uint32_t strip) {
    return (uint8_t)(1 + strip);
}

/* Upright strips that fill shape_quad's square, each with an unlit material of its own. */
static tuss_model make_strips(uint32_t count) {
    tuss_mesh_desc *meshes = SCRATCH(tuss_mesh_desc, count);
    for (uint32_t i = 0; i < count; i++) {
        tuss_material_desc material = {.color = {(float)linear_from_srgb(red_of_strip(i)), 0, 0, 1}, .unlit = true};
        Shape strip = shape_moved(shape_quad(), vector((2.0 * i + 1) / count - 1, 0, 0), vector(1.0 / count, 1, 1));
        meshes[i] = shape_describe(strip, make_material(material));
    }
    return make_model_of(meshes, count);
}

/* Each instance is a row of the picture, and each of its parts one pixel. */
static void draw_parts(uint32_t parts, uint32_t rows, bool plain) {
    set_context("%u instances of %u parts", rows, parts);
    stage_restart((StageDesc){.has_small_bindings = true, .plain = plain});
    tuss_model model = make_strips(parts);
    for (uint32_t row = 0; row <= rows; row++)
        add(model, over_pixels(row < rows ? 0 : -2.0 * parts, row, parts, 1, 20), 1 + row);
    tuss_view *view = make_view(pixel_view(parts, rows));
    Drawn drawn = verify(view);
    assert_int_equal(culled(drawn), 1);
    /* An instance that spills from a full list of clusters may be drawn in part, and then again whole. */
    assert_in_range(drawn.stats.triangles, 2 * parts * rows,
                    (stage.variant->path == TUSS_PATH_LISTS ? 2 : 4) * parts * rows);
    Picture picture = take_picture(view);
    for (uint32_t at = 0; at < picture.size; at++) {
        assert_int_equal(picture.ids[at], 1 + at / parts);
        assert_int_equal(picture.colors[at][0], red_of_strip(at % parts));
    }
}

static void many_parts_are_drawn_whole_around_the_capacity(void) {
    for (uint32_t rows = SLICE_PARTS / 16 - 2; rows <= SLICE_PARTS / 16; rows++)
        draw_parts(16, rows, true);
    draw_parts(SLICE_PARTS / 64, 70, true);
    draw_parts(SLICE_PARTS / 128, 70, false); /* a part that may fade takes two places */
}

/* A workgroup makes the commands of 512 batches. */
static void many_batches_are_drawn_whole(void) {
    enum { MODELS = 513 };
    tuss_mesh_desc mesh = shape_describe(shape_quad(), DEFAULT_MATERIAL);
    tuss_model_desc *descs = SCRATCH(tuss_model_desc, MODELS);
    tuss_model *models = SCRATCH(tuss_model, MODELS);
    for (size_t i = 0; i < MODELS; i++)
        descs[i] = (tuss_model_desc){&mesh, 1};
    assert_ok(tuss_model_create(stage.renderer, descs, MODELS, models));
    Board board = board_create(40, 40, models[0]);
    tuss_view *view = make_view(pixel_view(40, 40));
    add(models[0], over_pixels(-5, 0, 1, 1, 20), 9999);
    Dice dice = {512};
    for (size_t i = 0; i < 2 * MODELS; i++) {
        board.model = models[i % MODELS];
        board_shuffle(&board, &dice, 1);
    }
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(culled(verify(view)), 1);
        board_check(&board, view);
    }
}

static void draw_many_views(Board *board, size_t instances, size_t count, int frames) {
    board_fill(board, instances);
    add(board->model, over_pixels(-5, 0, 1, 1, 20), UINT32_MAX);
    tuss_view **views = SCRATCH(tuss_view *, count);
    for (size_t i = 0; i < count; i++) {
        tuss_view_desc desc = pixel_view(board->width, board->height);
        desc.no_history = i % 7 == 3;
        desc.culling = i % 5 == 2 ? TUSS_CULLING_FRUSTUM : TUSS_CULLING_FULL;
        views[i] = make_view(desc);
    }
    for (int frame = 0; frame < frames; frame++) {
        Drawn drawn = verify_views(views, count);
        assert_int_equal(drawn.stats.visible_instances, count * instances);
        assert_int_equal(culled(drawn), count);
    }
    for (size_t i = 0; i < count; i++)
        board_check(board, views[i]);
}

static void many_views_are_drawn_whole_around_the_capacity(void) {
    for (size_t count = SLICE_INSTANCES / 64 - 1; count <= SLICE_INSTANCES / 64 + 1; count++) {
        set_context("%zu views", count);
        stage_restart((StageDesc){.has_small_bindings = true});
        Board board = board_create(9, 7, make_quad());
        draw_many_views(&board, 63, count, 2);
    }
}

/* Over 65,535 clusters anywhere. On a GPU, also over 65,535 cells and groups of picks: 4.3 million instances in one
 * slice, which is past a software driver's binding limit. */
static void more_than_65535_workgroups_run(void) {
    Board board = board_create(258, 256, make_quad());
    bool has_one_view = tuss_device_get_info(stage.device)->is_software || chosen_target()->desc.texture_limit != 0;
    draw_many_views(&board, 258 * 256, has_one_view ? 1 : 65, has_one_view ? 1 : 2);
}

static void a_paged_scene_looks_like_an_unpaged_one(void) {
    enum { FRAMES = 3 };
    Picture unpaged[FRAMES];
    for (int is_paged = 0; is_paged < 2; is_paged++) {
        stage_restart((StageDesc){.has_small_bindings = is_paged, .plain = true});
        add_clutter(vector(0, 0, 0), 2 * PAGE_INSTANCES + 100);
        tuss_view_desc desc = clutter_view(vector(0, 0, 0), 64, 48);
        desc.lod_error = 3;
        tuss_view *view = make_view(desc);
        for (int frame = 0; frame < FRAMES; frame++) {
            set_context("%s, frame %d", is_paged ? "paged" : "unpaged", frame);
            look_at(view, vector(0.5 + frame, 0.25, 18), vector(0, 0, 0));
            assert_between(culled(verify(view)), has_occlusion() ? 200 : 0, INFINITY);
            Picture picture = take_picture(view);
            if (is_paged)
                assert_same_picture(picture, unpaged[frame]);
            unpaged[frame] = picture;
        }
    }
}

/* Under the small limit, the lists of clusters hold 4,096 and the queue of large triangles 819. */
static void full_cluster_lists_change_nothing(void) {
    enum { SIDE = 8 };
    static const uint8_t checks[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 0, 255, 255, 0, 255};
    Picture roomy[2];
    for (int is_full = 0; is_full < 2; is_full++) {
        stage_restart((StageDesc){.has_small_bindings = is_full});
        tuss_material_desc masked = {.alpha = TUSS_ALPHA_MASK, .two_sided = true};
        masked.maps[TUSS_MAP_COLOR].texture = make_texture((tuss_texture_desc){checks, 2, 2});
        tuss_model ball = make_model(shape_ball(28, 0.1), make_material(masked));
        tuss_model quad = make_quad();
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            add(ball, placed(vector(4 + 8 * (i % SIDE), -4 - 8 * floor(i / (double)SIDE), -20), 3.5), 1 + i);
        for (uint32_t i = 0; i < 450; i++)
            add_flagged(quad, over_pixels(i % 50, i % 47, 13, 13, 40 + 0.1 * i), 100 + i, TUSS_INSTANCE_SKIP_OCCLUSION);
        tuss_view *view = make_view(pixel_view(8 * SIDE, 8 * SIDE));
        for (int frame = 0; frame < 2; frame++) {
            set_context("%s lists, frame %d", is_full ? "full" : "roomy", frame);
            assert_true(draw(view).clusters > 4096 || stage.variant->path == TUSS_PATH_LISTS);
            Picture picture = take_picture(view);
            if (is_full)
                assert_same_picture(picture, roomy[frame]);
            roomy[frame] = picture;
        }
    }
}

/* Enough edits to sort all slots several times, which moves instances and their side tables between pages. */
static void edits_cross_pages(void) {
    stage_restart((StageDesc){.has_small_bindings = true});
    Board board = board_create(80, 60, make_quad());
    board_fill(&board, 80 * 60);
    tuss_view *view = make_view(pixel_view(80, 60));
    Dice dice = {29};
    for (int frame = 0; frame < 10; frame++) {
        set_context("frame %d", frame);
        board_shuffle(&board, &dice, frame % 2 ? 2000 : 7);
        draw(view);
        board_check(&board, view);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const GpuTest tests[] = {
        EACH_VARIANT(one_batch_is_drawn_whole_around_each_capacity),
        EACH_VARIANT(many_parts_are_drawn_whole_around_the_capacity),
        EACH_VARIANT(many_batches_are_drawn_whole),
        EACH_VARIANT(many_views_are_drawn_whole_around_the_capacity),
        EACH_VARIANT(more_than_65535_workgroups_run),
        EACH_VARIANT(a_paged_scene_looks_like_an_unpaged_one),
        EACH_VARIANT(full_cluster_lists_change_nothing),
        EACH_VARIANT(edits_cross_pages),
    };
    return run_gpu_tests(tests, COUNT_OF(tests), arguments);
}
