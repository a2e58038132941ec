#include "light/meter.h"

#include <string.h>

enum { FEW_DIRECTIONS = 96 };

tuss_material grey_material(void) {
    return make_material((tuss_material_desc){.color = {GREY, GREY, GREY, 1}});
}

tuss_transform box_between(const float turn[4], Vector low, Vector high) {
    tuss_transform transform = stretched(rotate(turn, times(plus(low, high), 0.5)), times(minus(high, low), 0.5));
    memcpy(transform.rotation, turn, sizeof transform.rotation);
    return transform;
}

Vector panorama_direction(tuss_panorama panorama, size_t pixel) {
    size_t row = pixel / panorama.width;
    double polar = PI * ((double)row + 0.5) / panorama.height;
    double azimuth = 2 * PI * (((double)(pixel % panorama.width) + 0.5) / panorama.width - 0.5);
    return vector(sin(polar) * cos(azimuth), cos(polar), sin(polar) * sin(azimuth));
}

double panorama_solid_angle(tuss_panorama panorama, size_t pixel) {
    size_t row = pixel / panorama.width;
    return 2 * PI / panorama.width *
           (cos(PI * (double)row / panorama.height) - cos(PI * (double)(row + 1) / panorama.height));
}

tuss_panorama paint_panorama(uint32_t width, double (*radiance)(Vector direction)) {
    size_t count = (size_t)width * width / 2;
    float *pixels = SCRATCH(float, 3 * count);
    tuss_panorama panorama = {pixels, width, width / 2};
    for (size_t i = 0; i < count; i++)
        pixels[3 * i] = pixels[3 * i + 1] = pixels[3 * i + 2] = (float)radiance(panorama_direction(panorama, i));
    return panorama;
}

double white_everywhere(Vector direction) {
    (void)direction;
    return 1;
}

double brighter_in_the_east(Vector direction) {
    return 1 + 0.8 * direction.x + 0.5 * direction.x * direction.z;
}

tuss_sky *make_sky(tuss_sky_desc desc) {
    tuss_sky *sky;
    assert_ok(tuss_sky_create(stage.renderer, &desc, &sky));
    return sky;
}

Vector spread_direction(size_t index, size_t count) {
    double y = 1 - (2 * (double)index + 1) / (double)count;
    double azimuth = 1 + PI * (1 + sqrt(5)) * (double)index;
    return vector(sqrt(1 - y * y) * cos(azimuth), y, sqrt(1 - y * y) * sin(azimuth));
}

void harmonics_at(Vector direction, double values[9]) {
    double x = direction.x;
    double y = direction.y;
    double z = direction.z;
    const double polynomials[] = {1, x, y, z, y * z, z * x, x * y, 3 * y * y - 1, x * x - z * z};
    const double squares[] = {1, 3, 3, 3, 15, 15, 15, 1.25, 3.75};
    for (int i = 0; i < 9; i++)
        values[i] = polynomials[i] * sqrt(squares[i] / (4 * PI));
}

double matte_light(const float *coefficients, size_t stride, Vector normal) {
    double values[9];
    harmonics_at(normal, values);
    double sum = 0;
    for (size_t i = 0; i < 9; i++)
        sum += coefficients[i * stride] * values[i] * (i == 0 ? 1 : i < 4 ? 2.0 / 3 : 0.25);
    return sum;
}

tuss_view_desc meter_view(Vector point, Vector normal, uint32_t width, double pixel) {
    const double gap = 0.3;
    tuss_view_desc desc = {width, 1, .lod_error = TUSS_LOD_FULL_DETAIL, .culling = TUSS_CULLING_FRUSTUM};
    aim_camera(&desc.camera, plus(point, times(normal, gap)), point);
    desc.camera.projection = TUSS_PROJECTION_ORTHOGRAPHIC;
    desc.camera.height = (float)pixel;
    desc.camera.far_plane = 1000;
    return desc;
}

/* A matte surface reflects 96% of its colour and a sheen of 4%. Tone mapping then takes 0.04 away, or less from what
 * is dark. */
double metered_light(Picture picture, size_t pixel) {
    double shown = linear_from_srgb(picture.colors[pixel][1]);
    return (shown < 0.04 ? sqrt(shown / 6.25) : shown + 0.04) / (0.96 * GREY + 0.04);
}

double light_at(Vector point, Vector normal) {
    tuss_view *view = make_view(meter_view(point, normal, 1, 0.01));
    draw(view);
    Picture picture = take_picture(view);
    assert_true(picture.ids[0] != 0);
    return metered_light(picture, 0);
}

tuss_sky_light light_of(tuss_sky *sky) {
    tuss_sky_light light;
    assert_ok(tuss_sky_get_light(sky, &light));
    return light;
}

Vector ambient_on(const tuss_sky_light *light, Vector normal) {
    const float *first = (const float *)light->ambient;
    return vector(matte_light(first, 3, normal), matte_light(first + 1, 3, normal), matte_light(first + 2, 3, normal));
}

Vector all_light_on(const tuss_sky_light *light, Vector normal) {
    return plus(ambient_on(light, normal),
                times(VECTOR_OF(light->sun), fmax(dot(normal, VECTOR_OF(light->toward_sun)), 0)));
}

double luminance(Vector color) {
    return dot(color, vector(0.2126, 0.7152, 0.0722));
}

Vector color_at(Picture picture, size_t pixel) {
    const uint8_t *bytes = picture.colors[pixel];
    return vector(linear_from_srgb(bytes[0]), linear_from_srgb(bytes[1]), linear_from_srgb(bytes[2]));
}

void set_hours(tuss_sky *sky, double hours) {
    assert_ok(tuss_sky_set_time(sky, (tuss_sky_time){hours}));
}

tuss_probes *make_probes(tuss_probes_desc desc) {
    tuss_probes *probes;
    desc.directions = desc.directions ? desc.directions : FEW_DIRECTIONS;
    assert_ok(tuss_probes_create(stage.renderer, &desc, &probes));
    return probes;
}

tuss_world_box square_around(double half_side) {
    return (tuss_world_box){{-half_side, 0, -half_side}, {half_side, 0, half_side}};
}

tuss_probe probe_at(const tuss_probes *probes, uint32_t index) {
    tuss_probe probe;
    assert_ok(tuss_probes_get(probes, index, &probe));
    return probe;
}

tuss_probe_sample sample_at(const tuss_probes *probes, Vector point) {
    double position[3];
    store_doubles(point, position);
    return tuss_probes_sample(probes, position, (const float[]){0, 1, 0});
}
