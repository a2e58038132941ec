/* Affine maps and boxes, in double precision. */
#ifndef IO_GLTF_MATRIX_H
#define IO_GLTF_MATRIX_H

#include <tussock/scene.h>

typedef struct Matrix {
    double columns[4][3]; /* three axes, then the translation */
} Matrix;

/* As in glTF: a scale of zero collapses. */
typedef struct Trs {
    double translation[3];
    double rotation[4]; /* need not be normalised; all zero means none */
    double scale[3];
} Trs;

enum { TRS_TRANSLATION, TRS_ROTATION, TRS_SCALE, TRS_PART_COUNT };

static inline double *trs_part(Trs *trs, int part) {
    return part == TRS_TRANSLATION ? trs->translation : part == TRS_ROTATION ? trs->rotation : trs->scale;
}

static inline uint32_t trs_part_width(int part) {
    return part == TRS_ROTATION ? 4 : 3;
}

typedef struct Box {
    double min[3], max[3];
} Box;

#define MATRIX_IDENTITY ((Matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})
#define TRS_IDENTITY ((Trs){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

Matrix matrix_from_trs(const Trs *trs);
Matrix matrix_from_transform(const tuss_transform *transform);

/* `elements` is column-major and 4 x 4. Its last row is not read. */
Matrix matrix_from_elements(const double elements[16]);
Matrix matrix_multiply(const Matrix *outer, const Matrix *inner);
bool matrix_equal(const Matrix *a, const Matrix *b);

/* What `base` is to be multiplied by to give `other`. Unless they are equal, a singular `base` gives no finite one. */
Matrix matrix_between(const Matrix *base, const Matrix *other);

/* With a `length` of 0 it moves a point. Otherwise it turns a direction, which gets that as its signed length. */
void matrix_apply(const Matrix *matrix, double length, float vector[3]);

bool matrix_only_translates(const Matrix *matrix);
double matrix_determinant(const Matrix *matrix);

/* The inverse transpose times the determinant, which exists for a singular matrix too. */
Matrix matrix_cofactors(const Matrix *matrix);

tuss_transform matrix_to_transform(const Matrix *matrix);
tuss_transform trs_to_transform(const Trs *trs);

void vector_cross(const double a[3], const double b[3], double product[3]);

/* Within TUSS_WORLD_LIMIT, and no NaN. */
bool is_in_world(const double position[3]);

Box box_empty(void);
double box_diagonal(const Box *box);
void box_merge(Box *box, const Box *other);
void box_merge_placed(Box *bounds, const Box *model, const tuss_transform *transform);

#endif
