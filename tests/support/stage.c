#include "support/stage.h"

#include <inttypes.h>
#include <string.h>

tuss_texture make_texture(tuss_texture_desc desc) {
    tuss_texture texture;
    assert_ok(tuss_texture_create(stage.renderer, &desc, 1, &texture));
    return texture;
}

tuss_material make_material(tuss_material_desc desc) {
    tuss_material material;
    assert_ok(tuss_material_create(stage.renderer, &desc, &material));
    return material;
}

tuss_model make_model_of(const tuss_mesh_desc *meshes, size_t count) {
    tuss_model model;
    assert_ok(tuss_model_create(stage.renderer, &(tuss_model_desc){meshes, count}, 1, &model));
    return model;
}

tuss_model make_model(Shape shape, tuss_material material) {
    tuss_mesh_desc mesh = shape_describe(shape, material);
    return make_model_of(&mesh, 1);
}

tuss_model make_quad(void) {
    return make_model(shape_quad(), DEFAULT_MATERIAL);
}

tuss_instance add_flagged(tuss_model model, tuss_transform transform, uint32_t id, uint32_t flags) {
    tuss_instance instance;
    assert_ok(tuss_instance_add(stage.scene, &(tuss_instance_desc){transform, model, id, flags}, 0, 1, &instance));
    return instance;
}

tuss_instance add(tuss_model model, tuss_transform transform, uint32_t id) {
    return add_flagged(model, transform, id, 0);
}

tuss_instance add_wall(tuss_model model, tuss_transform transform) {
    return add_flagged(model, transform, WALL_ID, TUSS_INSTANCE_SKIP_OCCLUSION);
}

void move(tuss_instance instance, tuss_transform transform) {
    assert_ok(tuss_instance_move(stage.scene, &instance, &transform, 0, 1));
}

void take_away(tuss_instance instance) {
    assert_ok(tuss_instance_remove(stage.scene, &instance, 1));
}

tuss_view_desc pixel_view(uint32_t width, uint32_t height) {
    return (tuss_view_desc){
        .width = width,
        .height = height,
        .camera = {.position = {width / 2.0, height / -2.0, 0},
                   .projection = TUSS_PROJECTION_ORTHOGRAPHIC,
                   .height = (float)height,
                   .far_plane = 128},
        .lod_error = TUSS_LOD_FULL_DETAIL,
    };
}

tuss_transform over_pixels(double left, double top, double width, double height, double depth) {
    return stretched(vector(left + width / 2, -top - height / 2, -depth),
                     vector(width / 2, height / 2, MIN(width, height) / 2));
}

void aim_camera(tuss_camera *camera, Vector eye, Vector target) {
    tuss_camera_look_at(camera, (double[]){eye.x, eye.y, eye.z}, (double[]){target.x, target.y, target.z});
}

void look_at(tuss_view *view, Vector eye, Vector target) {
    tuss_camera camera = tuss_view_get(view).camera;
    aim_camera(&camera, eye, target);
    assert_ok(tuss_view_set_camera(view, &camera));
}

void set_time(double seconds) {
    assert_ok(tuss_scene_set_time(stage.scene, seconds));
}

static tuss_frame_stats last_stats(void) {
    tuss_frame_stats stats;
    assert_ok(tuss_device_wait(stage.device));
    assert_true(tuss_renderer_take_stats(stage.renderer, &stats));
    while (tuss_renderer_take_stats(stage.renderer, &stats))
        continue;
    return stats;
}

tuss_frame_stats draw_views(tuss_view *const *views, size_t count) {
    assert_ok(tuss_renderer_draw(stage.renderer, views, count));
    return last_stats();
}

Drawn verify_views(tuss_view *const *views, size_t count) {
    tuss_verification found;
    assert_ok(tuss_renderer_verify(stage.renderer, views, count, &found));
    if (found.different_depths > 0)
        fail_here("culling changed the depth of %" PRIu64 " pixels, and the id of %" PRIu64, found.different_depths,
                  found.different_ids);
    uint64_t pixels = 0;
    for (size_t i = 0; i < count; i++)
        pixels += (uint64_t)tuss_view_get(views[i]).width * tuss_view_get(views[i]).height;
    Drawn drawn = {last_stats(), found.instances_unculled};
    assert_int_equal(found.pixels, pixels);
    assert_int_equal(found.instances_culled, drawn.stats.visible_instances);
    assert_in_range(found.instances_culled, drawn.stats.early_instances, found.instances_unculled);
    return drawn;
}

tuss_frame_stats draw(tuss_view *view) {
    return draw_views(&view, 1);
}

Drawn verify(tuss_view *view) {
    return verify_views(&view, 1);
}

uint64_t count_in_frustum(const tuss_view *view) {
    tuss_view_desc desc = tuss_view_get(view);
    desc.culling = TUSS_CULLING_FRUSTUM;
    return draw(make_view(desc)).visible_instances;
}

uint64_t count_triangles(tuss_view_desc desc) {
    desc.culling = TUSS_CULLING_NONE;
    return draw(make_view(desc)).triangles;
}

void blink(tuss_view *view, double depth) {
    const tuss_view_desc desc = tuss_view_get(view);
    tuss_view_desc small = desc;
    small.width = DIVIDE_UP(desc.width, 8);
    small.height = DIVIDE_UP(desc.height, 8);
    double reach = desc.camera.projection == TUSS_PROJECTION_ORTHOGRAPHIC ? desc.camera.height : 4 * depth;
    reach *= 1 + (double)small.width / small.height;
    if (stage.quad.generation == 0)
        stage.quad = make_quad();
    tuss_instance shutter =
        add_wall(stage.quad, before_camera(&desc.camera, vector(0, 0, -depth), vector(reach, reach, reach)));
    assert_ok(tuss_view_set(view, &small));
    assert_ok(tuss_renderer_draw(stage.renderer, &view, 1));
    assert_ok(tuss_view_set(view, &desc));
    take_away(shutter);
}

static void *read_output(const tuss_view *view, tuss_output output, size_t pixels) {
    size_t size = pixels * tuss_output_pixel_size(output);
    void *memory = scratch(size, 1);
    assert_ok(tuss_renderer_read(stage.renderer, view, output, memory, size));
    return memory;
}

Picture take_depths_and_ids(const tuss_view *view) {
    tuss_view_desc desc = tuss_view_get(view);
    Picture picture = {desc.width, desc.height, (size_t)desc.width * desc.height};
    if (tuss_renderer_get(stage.renderer).data_outputs) {
        picture.depths = read_output(view, TUSS_OUTPUT_DEPTH, picture.size);
        picture.ids = read_output(view, TUSS_OUTPUT_ID, picture.size);
    }
    return picture;
}

Picture take_picture(const tuss_view *view) {
    Picture picture = take_depths_and_ids(view);
    picture.colors = read_output(view, TUSS_OUTPUT_COLOR, picture.size);
    if (picture.ids)
        picture.normals = read_output(view, TUSS_OUTPUT_NORMAL, picture.size);
    return picture;
}

Picture picture_at_time(tuss_view *view, double seconds) {
    set_time(seconds);
    verify(view);
    return take_picture(view);
}

size_t count_id(Picture picture, uint32_t id) {
    size_t count = 0;
    for (size_t i = 0; i < picture.size; i++)
        count += picture.ids[i] == id;
    return count;
}

static size_t count_differences(const char *a, const char *b, size_t pixels, size_t pixel_size) {
    size_t count = 0;
    if (a && b && memcmp(a, b, pixels * pixel_size) != 0)
        for (size_t at = 0; at < pixels * pixel_size; at += pixel_size)
            count += memcmp(a + at, b + at, pixel_size) != 0;
    return count;
}

void check_same_picture(Picture a, Picture b, const char *file, int line) {
    if (a.width != b.width || a.height != b.height)
        fail_at(file, line, "the pictures differ in size");
    size_t depths = count_differences((char *)a.depths, (char *)b.depths, a.size, sizeof *a.depths);
    size_t ids = count_differences((char *)a.ids, (char *)b.ids, a.size, sizeof *a.ids);
    size_t normals = count_differences((char *)a.normals, (char *)b.normals, a.size, sizeof *a.normals);
    size_t colors = count_differences((char *)a.colors, (char *)b.colors, a.size, sizeof *a.colors);
    if (depths + ids + normals + colors > 0)
        fail_at(file, line, "of %zu pixels, %zu differ in depth, %zu in id, %zu in normal and %zu in colour", a.size,
                depths, ids, normals, colors);
}
