#include "vegetation/garden.h"

tuss_vegetation *garden;

void garden_on_level(double half) {
    assert_ok(
        tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){NULL, {-half, -half}, {half, half}}, &garden));
}

void garden_on(const tuss_terrain *terrain) {
    assert_ok(tuss_vegetation_create(stage.renderer, &(tuss_vegetation_desc){terrain}, &garden));
}

static Shape shape_of_quads(uint32_t count) {
    return (Shape){.positions = scratch(4 * (size_t)count, sizeof(float[3])),
                   .indices = SCRATCH(uint32_t, 6 * (size_t)count)};
}

static void add_quad(Shape *shape, Vector center, Vector across, Vector up) {
    static const uint32_t corners[] = {0, 1, 2, 2, 1, 3};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        shape->indices[shape->index_count++] = (uint32_t)shape->vertex_count + corners[i];
    for (int i = 0; i < 4; i++)
        store_floats(plus(center, plus(times(across, i % 2 ? 1 : -1), times(up, i / 2 ? 1 : -1))),
                     shape->positions[shape->vertex_count++]);
}

Shape shape_cap(void) {
    Shape shape = shape_of_quads(1);
    add_quad(&shape, vector(0, 1, 0), vector(0.25, 0, 0), vector(0, 0, -0.25));
    return shape;
}

Shape shape_crown(uint32_t leaves) {
    Shape shape = shape_of_quads(leaves);
    Dice dice = {1};
    double half = 0.9 / sqrt(leaves);
    while (shape.index_count < 6 * (size_t)leaves) {
        Vector spot = roll_point(&dice, 1 - half);
        Vector across = unit(roll_point(&dice, 1));
        Vector up = unit(cross(across, roll_point(&dice, 1)));
        if (length(spot) < 1 - half)
            add_quad(&shape, plus(spot, vector(0, 2, 0)), times(across, 0.8 * half), times(up, 1.25 * half));
    }
    return shape;
}

Shape shape_tuft(uint32_t blades) {
    Shape shape = shape_of_quads(blades);
    Dice dice = {2};
    for (uint32_t i = 0; i < blades; i++) {
        Vector spot = blades > 1 ? roll_point(&dice, 0.35) : vector(0, 0, 0);
        add_quad(&shape, vector(spot.x, 0.5, spot.z), times(vector(cos(i), 0, sin(i)), 0.3 / blades),
                 vector(0, 0.5, 0));
    }
    return shape;
}

uint32_t add_species(Shape shape, tuss_species_desc desc) {
    tuss_material green = make_material((tuss_material_desc){{0.15f, 0.4f, 0.08f, 1}, .two_sided = true});
    tuss_mesh_desc mesh = shape_describe(shape, green);
    desc.meshes = &mesh;
    desc.mesh_count = 1;
    uint32_t species;
    assert_ok(tuss_vegetation_add_species(garden, &desc, 1, &species));
    return species;
}

uint32_t add_layer(uint32_t species, tuss_layer_desc desc) {
    if (!desc.species) {
        desc.species = &species;
        desc.species_count = 1;
    }
    uint32_t layer;
    assert_ok(tuss_vegetation_add_layer(garden, &desc, &layer));
    return layer;
}

void place_plant(uint32_t species, double x, double z, float height) {
    assert_ok(tuss_vegetation_place(garden, &(tuss_plant){{x, z}, species, height, .id = PLANT_ID}, 0, 1));
}

void blow(float toward_x, float toward_z, float steadiness) {
    assert_ok(tuss_vegetation_set_wind(garden, &(tuss_wind){{toward_x, toward_z}, steadiness}));
}

tuss_region square_at(double x, double z, double side) {
    return (tuss_region){{x, z}, {side, side}};
}

Plants find_plants(uint32_t layer, tuss_region region) {
    Plants plants;
    assert_ok(tuss_vegetation_find(garden, layer, &region, NULL, 0, &plants.count));
    plants.list = SCRATCH(tuss_plant, plants.count);
    assert_ok(tuss_vegetation_find(garden, layer, &region, plants.list, plants.count, &plants.count));
    return plants;
}
