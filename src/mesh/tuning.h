/* Every number that was chosen by measurement. A length is a multiple of the typical edge of the level at hand. */
#ifndef MESH_TUNING_H
#define MESH_TUNING_H

/* Part of every cache key. Raise it with any change to what is prepared. */
#define FORMAT_VERSION 2

/* ---- The error: these trade triangles for quality ---- */

#define SHADING_SCALE 2.55f
#define DEVIATION_SCALE 1.0f
#define GREATEST_TURN 2.0f
#define DISTANCE_DISTORTION 0.0f
#define UNCOVERED_DISTORTION 1.0f

#define STEP 0.7f
#define DENSE_STEP 0.5f
#define GROUP_STEP 0.5f
#define LAST_TRIANGLES 4u
#define LEAST_ERROR_STEP 1.05f
#define DENSE_TRIANGLES 65536u
#define SMALL_TRIANGLES 8192u
#define BATCH_TRIANGLES 8000000u
#define LEAST_CACHED_TRIANGLES 64u
#define PIECE_TRIANGLES 16384u
#define CHAIN_GROUP_TRIANGLES 16384u
#define CHAIN_PATCH_TRIANGLES 1024u
#define HIERARCHY_GROUP_TRIANGLES 4096u
#define CONE_WEIGHT 0.0f
#define SOFT_CREASE_COSINE 0.87f
#define KNIFE_EDGE_COSINE (-0.5f)
#define NORMAL_WEIGHT 1.5f
#define COLOR_WEIGHT 1.0f
#define LONGEST_UV_UNIT 8.0f
#define LEAST_AREA 0.25f
#define BORDER_WEIGHT 4.0f
#define SEAM_WEIGHT 1.0f
#define COLLAPSE_STIFFNESS 0.001f
#define SHORT_EDGE_BIAS 0.000001f
#define FOLD_WEIGHT 16.0f
#define TIP_WEIGHT 1.0f
#define FIT_ROUNDS 3
#define DENSE_FIT_ROUNDS 1
#define FLIP_ROUNDS 9
#define FIT_SWEEPS 2
#define FIT_MOVES 2
#define FACE_SAMPLES 24u
#define DENSE_FACE_SAMPLES 6u
#define OUTLIER_TURN 0.15f
#define FIT_INERTIA 0.01f
#define FIT_NORMAL_WEIGHT 1.5f
#define FIT_STIFFNESS 0.02f
#define FIT_REACH 0.35f
#define FLIP_MARGIN 0.999f

#endif
