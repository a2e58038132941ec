/* The matrices behind the API's rotations and transforms, in double precision. */
#ifndef BASE_TRANSFORM_H
#define BASE_TRANSFORM_H

#include <tussock/scene.h>

/* The quaternion need not be normalised, and all zero means none. */
void basis_from_rotation(const float rotation[4], double columns[3][3]);
void basis_from_transform(const tuss_transform *transform, double columns[3][3]);

/* Inverts a 4 x 4 matrix, and returns its determinant. If that is 0, the inverse is not finite. */
double matrix_invert(const double matrix[16], double inverse[16]);

/* Whether scale and shear were left at zero, which stands for a scale of 1. */
bool transform_has_unit_scale(const tuss_transform *transform);

#endif
