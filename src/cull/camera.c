/* Makes a camera of a host's own matrices. */
#include "base/transform.h"

#include <string.h>
#include <tussock/view.h>

/* Element `row`, `column` of a column-major matrix. */
#define AT(matrix, row, column) (matrix)[4 * (column) + (row)]

/* What is no rotation in the view matrix, such as the mirror of a left-handed one, moves into the projection. */
tuss_camera tuss_camera_from_matrices(const float view_from_world[16], const float clip_from_view[16], uint32_t space) {
    double given[16];
    double world_from_view[16];
    for (int i = 0; i < 16; i++)
        given[i] = view_from_world[i];
    matrix_invert(given, world_from_view);
    tuss_transform pose = tuss_transform_from_matrix(world_from_view);
    tuss_camera camera = {.projection = TUSS_PROJECTION_MATRIX};
    memcpy(camera.position, &world_from_view[12], sizeof camera.position);
    memcpy(camera.rotation, pose.rotation, sizeof camera.rotation);
    double basis[3][3];
    basis_from_rotation(camera.rotation, basis);

    for (int column = 0; column < 4; column++) {
        double seen[4] = {0, 0, 0, column == 3};
        for (int row = 0; row < 3 && column < 3; row++)
            for (int i = 0; i < 3; i++)
                seen[row] += AT(given, row, i) * basis[column][i];
        double clip[4] = {0};
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                clip[row] += AT(clip_from_view, row, i) * seen[i];
        clip[1] *= space & TUSS_CLIP_Y_UP ? 1 : -1;
        clip[2] = space & TUSS_CLIP_SIGNED_DEPTH ? (clip[2] + clip[3]) / 2 : clip[2];
        clip[2] = space & TUSS_CLIP_REVERSED_DEPTH ? clip[2] : clip[3] - clip[2];
        for (int row = 0; row < 4; row++)
            AT(camera.clip_from_view, row, column) = (float)clip[row];
    }
    return camera;
}
