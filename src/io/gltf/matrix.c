#include "io/gltf/matrix.h"

#include "base/host.h"
#include "base/transform.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* basis_from_rotation takes floats, whose rounding would move a child that lies an Earth's radius away by decimetres.
 */
Matrix matrix_from_trs(const Trs *trs) {
    const double *q = trs->rotation;
    double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    double twice = square > 0 ? 2 / square : 0;
    Matrix matrix;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        matrix.columns[i][i] = trs->scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
        matrix.columns[i][j] = trs->scale[i] * twice * (q[i] * q[j] + q[3] * q[k]);
        matrix.columns[i][k] = trs->scale[i] * twice * (q[i] * q[k] - q[3] * q[j]);
        matrix.columns[3][i] = trs->translation[i];
    }
    return matrix;
}

Matrix matrix_from_transform(const tuss_transform *transform) {
    Matrix matrix;
    basis_from_transform(transform, matrix.columns);
    memcpy(matrix.columns[3], transform->position, sizeof transform->position);
    return matrix;
}

Matrix matrix_from_elements(const double elements[16]) {
    Matrix matrix;
    for (size_t column = 0; column < 4; column++)
        memcpy(matrix.columns[column], elements + 4 * column, sizeof matrix.columns[column]);
    return matrix;
}

Matrix matrix_multiply(const Matrix *outer, const Matrix *inner) {
    Matrix product;
    for (int column = 0; column < 4; column++) {
        const double *by = inner->columns[column];
        for (int i = 0; i < 3; i++)
            product.columns[column][i] =
                outer->columns[0][i] * by[0] + outer->columns[1][i] * by[1] + outer->columns[2][i] * by[2];
    }
    for (int i = 0; i < 3; i++)
        product.columns[3][i] += outer->columns[3][i];
    return product;
}

bool matrix_equal(const Matrix *a, const Matrix *b) {
    for (int i = 0; i < 12; i++)
        if (a->columns[i / 3][i % 3] != b->columns[i / 3][i % 3])
            return false;
    return true;
}

Matrix matrix_between(const Matrix *base, const Matrix *other) {
    if (matrix_equal(base, other))
        return MATRIX_IDENTITY;
    Matrix cofactors = matrix_cofactors(base);
    double determinant = matrix_determinant(base);
    Matrix inverse = {0};
    Matrix shifted = *other;
    for (int i = 0; i < 3; i++) {
        for (int column = 0; column < 3; column++)
            inverse.columns[column][i] = cofactors.columns[i][column] / determinant;
        shifted.columns[3][i] -= base->columns[3][i];
    }
    return matrix_multiply(&inverse, &shifted);
}

void matrix_apply(const Matrix *matrix, double length, float vector[3]) {
    double moved[3];
    for (int i = 0; i < 3; i++)
        moved[i] =
            matrix->columns[0][i] * vector[0] + matrix->columns[1][i] * vector[1] + matrix->columns[2][i] * vector[2];
    double size = sqrt(moved[0] * moved[0] + moved[1] * moved[1] + moved[2] * moved[2]);
    for (int i = 0; i < 3; i++)
        vector[i] = (float)(length == 0 ? moved[i] + matrix->columns[3][i] : size > 0 ? moved[i] * length / size : 0);
}

bool matrix_only_translates(const Matrix *matrix) {
    for (int column = 0; column < 3; column++)
        for (int i = 0; i < 3; i++)
            if (matrix->columns[column][i] != (i == column))
                return false;
    return true;
}

double matrix_determinant(const Matrix *matrix) {
    double across[3];
    vector_cross(matrix->columns[1], matrix->columns[2], across);
    const double *first = matrix->columns[0];
    return first[0] * across[0] + first[1] * across[1] + first[2] * across[2];
}

Matrix matrix_cofactors(const Matrix *matrix) {
    Matrix cofactors = {0};
    for (int i = 0; i < 3; i++)
        vector_cross(matrix->columns[(i + 1) % 3], matrix->columns[(i + 2) % 3], cofactors.columns[i]);
    return cofactors;
}

tuss_transform matrix_to_transform(const Matrix *matrix) {
    double elements[16] = {[15] = 1};
    for (size_t column = 0; column < 4; column++)
        memcpy(elements + 4 * column, matrix->columns[column], sizeof matrix->columns[column]);
    return tuss_transform_from_matrix(elements);
}

tuss_transform trs_to_transform(const Trs *trs) {
    tuss_transform transform = {0};
    for (int i = 0; i < 3; i++) {
        transform.position[i] = trs->translation[i];
        transform.scale[i] = (float)trs->scale[i];
    }
    for (int i = 0; i < 4; i++)
        transform.rotation[i] = (float)trs->rotation[i];
    /* The API would read a scale of zero as 1. */
    if (transform.scale[0] == 0 && transform_has_unit_scale(&transform))
        transform.scale[0] = transform.scale[1] = transform.scale[2] = FLT_MIN;
    return transform;
}

void vector_cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

bool is_in_world(const double position[3]) {
    return fabs(position[0]) <= TUSS_WORLD_LIMIT && fabs(position[1]) <= TUSS_WORLD_LIMIT &&
           fabs(position[2]) <= TUSS_WORLD_LIMIT;
}

Box box_empty(void) {
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

double box_diagonal(const Box *box) {
    return hypot(hypot(box->max[0] - box->min[0], box->max[1] - box->min[1]), box->max[2] - box->min[2]);
}

void box_merge(Box *box, const Box *other) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = MIN(box->min[i], other->min[i]);
        box->max[i] = MAX(box->max[i], other->max[i]);
    }
}

void box_merge_placed(Box *bounds, const Box *model, const tuss_transform *transform) {
    double axes[3][3];
    basis_from_transform(transform, axes);
    for (int i = 0; i < 3; i++) {
        double low = transform->position[i];
        double high = low;
        for (int axis = 0; axis < 3; axis++) {
            double from = axes[axis][i] * model->min[axis];
            double to = axes[axis][i] * model->max[axis];
            low += MIN(from, to);
            high += MAX(from, to);
        }
        bounds->min[i] = MIN(bounds->min[i], low);
        bounds->max[i] = MAX(bounds->max[i], high);
    }
}
