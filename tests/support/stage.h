/* Short ways to fill the fixture's scene, draw it and read the result. Each fails the test if the library does. */
#ifndef TESTS_SUPPORT_STAGE_H
#define TESTS_SUPPORT_STAGE_H

#include "support/fixture.h"
#include "support/shapes.h"

#define DEFAULT_MATERIAL ((tuss_material){0})

tuss_texture make_texture(tuss_texture_desc desc);
tuss_material make_material(tuss_material_desc desc);
tuss_model make_model_of(const tuss_mesh_desc *meshes, size_t count);
tuss_model make_model(Shape shape, tuss_material material);
tuss_model make_quad(void);

tuss_instance add_flagged(tuss_model model, tuss_transform transform, uint32_t id, uint32_t flags);
tuss_instance add(tuss_model model, tuss_transform transform, uint32_t id);
void move(tuss_instance instance, tuss_transform transform);
void take_away(tuss_instance instance);

/* It is drawn in the first pass whatever the history, so everything else is tested against it. */
tuss_instance add_wall(tuss_model model, tuss_transform transform);
enum { WALL_ID = 1000000 };

/* At full detail. It looks down -Z from z = 0, and x and -y count its columns and rows. */
tuss_view_desc pixel_view(uint32_t width, uint32_t height);

/* Lays shape_quad over a rectangle of that view. */
tuss_transform over_pixels(double left, double top, double width, double height, double depth);

void aim_camera(tuss_camera *camera, Vector eye, Vector target);
void look_at(tuss_view *view, Vector eye, Vector target);
void set_time(double seconds);

/* Both wait for the frame. `verify_views` also holds it to the promise, and fills `unculled`. */
typedef struct Drawn {
    tuss_frame_stats stats;
    uint64_t unculled; /* instances */
} Drawn;

tuss_frame_stats draw_views(tuss_view *const *views, size_t count);
Drawn verify_views(tuss_view *const *views, size_t count);
tuss_frame_stats draw(tuss_view *view);
Drawn verify(tuss_view *view);

static inline uint64_t culled(Drawn drawn) {
    return drawn.unculled - drawn.stats.visible_instances;
}

/* The instances that the view would draw without occlusion. It draws a frame of another view. */
uint64_t count_in_frustum(const tuss_view *view);

/* Likewise, the triangles of all instances at the levels that such a view would choose. */
uint64_t count_triangles(tuss_view_desc desc);

/* Draws one frame through a shutter at `depth`. What lies behind it must then pass the occlusion test to be drawn in
 * the next frame, since history no longer speaks for it. */
void blink(tuss_view *view, double depth);

/* A view's images, in scratch memory. */
typedef struct Picture {
    uint32_t width, height;
    size_t size; /* in pixels */
    uint8_t (*colors)[4];
    float *depths;
    float (*normals)[3];
    uint32_t *ids;
} Picture;

Picture take_picture(const tuss_view *view);

/* Sets the scene's time, and verifies a frame. */
Picture picture_at_time(tuss_view *view, double seconds);

/* Without colours and normals, which is quicker. */
Picture take_depths_and_ids(const tuss_view *view);

size_t count_id(Picture picture, uint32_t id);

static inline size_t pixel_at(Picture picture, uint32_t column, uint32_t row) {
    return (size_t)row * picture.width + column;
}

/* Bit for bit, in the images that both have. */
#define assert_same_picture(a, b) check_same_picture(a, b, __FILE__, __LINE__)
void check_same_picture(Picture a, Picture b, const char *file, int line);

#endif
