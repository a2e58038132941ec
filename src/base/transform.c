/* Conversions between matrices, rotations and directions. They need no device, so file readers can use them. */
#include "base/transform.h"

#include <float.h>
#include <math.h>
#include <tussock/view.h>

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns false, and changes nothing, if the vector is no longer than `least`. */
static bool normalize(double vector[3], double least) {
    double length = sqrt(dot(vector, vector));
    if (!(length > least))
        return false;
    for (int i = 0; i < 3; i++)
        vector[i] /= length;
    return true;
}

void basis_from_rotation(const float rotation[4], double columns[3][3]) {
    double x = rotation[0];
    double y = rotation[1];
    double z = rotation[2];
    double w = rotation[3];
    double square = x * x + y * y + z * z + w * w;
    double s = square > 0 ? 2 / square : 0;
    columns[0][0] = 1 - s * (y * y + z * z);
    columns[0][1] = s * (x * y + w * z);
    columns[0][2] = s * (x * z - w * y);
    columns[1][0] = s * (x * y - w * z);
    columns[1][1] = 1 - s * (x * x + z * z);
    columns[1][2] = s * (y * z + w * x);
    columns[2][0] = s * (x * z + w * y);
    columns[2][1] = s * (y * z - w * x);
    columns[2][2] = 1 - s * (x * x + y * y);
}

/* Row i of `products` is the quaternion times four times its component i. The largest row is the most precise. */
static void rotation_from_axes(const double x[3], const double y[3], const double z[3], float rotation[4]) {
    const double products[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (products[i][i] > products[best][best])
            best = i;
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)(products[best][i] / (2 * sqrt(products[best][best])));
}

static double cofactor(const double matrix[16], int column, int row) {
    double minor[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            minor[i][j] = matrix[4 * (i + (i >= column)) + j + (j >= row)];
    double normal[3];
    cross(minor[0], minor[1], normal);
    return (column + row) % 2 ? -dot(normal, minor[2]) : dot(normal, minor[2]);
}

double matrix_invert(const double matrix[16], double inverse[16]) {
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += matrix[row] * cofactor(matrix, 0, row);
    for (int i = 0; i < 16; i++)
        inverse[i] = cofactor(matrix, i % 4, i / 4) / determinant;
    return determinant;
}

bool transform_has_unit_scale(const tuss_transform *transform) {
    for (int i = 0; i < 3; i++)
        if (transform->scale[i] != 0 || transform->shear[i] != 0)
            return false;
    return true;
}

void basis_from_transform(const tuss_transform *transform, double columns[3][3]) {
    basis_from_rotation(transform->rotation, columns);
    if (transform_has_unit_scale(transform))
        return;
    const float *scale = transform->scale;
    const float *shear = transform->shear;
    for (int i = 0; i < 3; i++) {
        columns[2][i] = columns[0][i] * shear[1] + columns[1][i] * shear[2] + columns[2][i] * scale[2];
        columns[1][i] = columns[0][i] * shear[0] + columns[1][i] * scale[1];
        columns[0][i] *= scale[0];
    }
}

/* A QR decomposition. Where the columns do not span space, any perpendicular axis completes the rotation. */
tuss_transform tuss_transform_from_matrix(const double world_from_model[16]) {
    const double *first = world_from_model;
    const double *second = world_from_model + 4;
    const double *third = world_from_model + 8;
    double x[3] = {first[0], first[1], first[2]};
    double y[3];
    double z[3];
    if (!normalize(x, 0))
        x[0] = 1;
    cross(x, second, z);
    if (!normalize(z, 1e-9 * sqrt(dot(second, second)))) {
        cross(x, fabs(x[1]) < 0.9 ? (const double[]){0, 1, 0} : (const double[]){1, 0, 0}, z);
        normalize(z, 0);
    }
    cross(z, x, y);
    tuss_transform transform = {
        .position = {world_from_model[12], world_from_model[13], world_from_model[14]},
        .scale = {(float)dot(x, first), (float)dot(y, second), (float)dot(z, third)},
        .shear = {(float)dot(x, second), (float)dot(x, third), (float)dot(y, third)},
    };
    rotation_from_axes(x, y, z, transform.rotation);
    if (transform_has_unit_scale(&transform))
        transform.scale[0] = transform.scale[1] = transform.scale[2] = FLT_MIN;
    return transform;
}

void tuss_camera_look_at(tuss_camera *camera, const double eye[3], const double target[3]) {
    double back[3] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]};
    if (!normalize(back, 0))
        back[2] += 1; /* so that a NaN stays, for the view to refuse */
    double right[3] = {back[2], 0, -back[0]};
    if (!normalize(right, 0))
        right[0] = 1;
    double up[3];
    cross(back, right, up);
    rotation_from_axes(right, up, back, camera->rotation);
    for (int i = 0; i < 3; i++)
        camera->position[i] = eye[i];
}
