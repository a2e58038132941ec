/* Every number that was chosen by measurement. Distances are in unit space, where the model's radius is 1. */
#ifndef MESH_TUNING_H
#define MESH_TUNING_H

/* Part of every cache key. Raise it with any change to what is prepared. */
#define FORMAT_VERSION 9

/* ---- The error. These trade triangles for quality; docs/lod.md gives the formula. ---- */

#define SHADING_SCALE 4.8f        /* holds the mean angle between normals */
#define SILHOUETTE_SCALE 30.5f    /* holds the share of pixels whose depth moves */
#define DEVIATION_SCALE 1.25f     /* samples miss the very farthest spot by a little */
#define SMALL_MODEL_ERROR 0.045f  /* past it the first two count less: what is small on screen is mostly hidden */
#define UNCOVERED_DISTORTION 7.0f /* in radians: what it counts that a spot has no face over it any more */
#define REPAINT_SCALE 20.0f       /* holds the mean colour, where one part gives way to another */

/* ---- Levels ---- */

#define STEP 0.7f              /* the share of triangles that a level keeps */
#define LONG_STEP 0.5f         /* the same for dense levels, and for clusters whose group has locked borders */
#define DENSE_TRIANGLES 65536u /* a level with more is dense, and gets less time and memory a triangle */
#define LAST_TRIANGLES 4u      /* a level with no more is the last */
#define FEW_TRIANGLES 32u      /* the same for a moving model, whose limbs would vanish with fewer */
#define LEAST_ERROR_STEP 1.05f /* between the levels of a chain */

/* ---- Groups and jobs, in triangles ---- */

#define HIERARCHY_GROUP_TRIANGLES 4096u
#define CHAIN_GROUP_TRIANGLES 16384u
#define CHAIN_PATCH_TRIANGLES 1024u
#define PIECE_TRIANGLES 16384u   /* a job's share of level 0; a whole number of clusters */
#define SMALL_TRIANGLES 8192u    /* a model with no more is built in one job */
#define BATCH_TRIANGLES 8000000u /* larger models are built together until they have this many */
#define HUB_PATCHES 32u          /* a point in more patches plays no part in grouping them */
#define LEAST_CACHED_TRIANGLES 64u

#define GROUP_COST_SPREAD 16.0f    /* a group of clusters stops at this many times the usual cost */
#define SPHERE_RADIUS_WEIGHT 0.35f /* a group's radius, against its reach from the model's centre */

/* ---- Collapses. Weights are against that of a face's plane. ---- */

#define NORMAL_WEIGHT 1.0f
#define COARSE_LENGTH 0.015f /* with longer edges the shape counts ever more, and normals less */
#define COLOR_WEIGHT 1.0f
#define MOTION_WEIGHT 2.0f   /* of the planes in all poses together */
#define LONGEST_UV_UNIT 4.0f /* the most that a texture is taken to stretch */
#define LEAST_AREA 0.25f     /* added to each face's, in squared typical edges, so that thin things count */
#define BORDER_WEIGHT 4.0f
#define SEAM_WEIGHT 1.0f
#define FOLD_WEIGHT 16.0f
#define TIP_WEIGHT 8.0f
#define HUB_FACES 256u /* a point with more stays put, since to weigh each of its edges takes all its faces */
#define SHORT_EDGE_BIAS 1e-6f
#define COLLAPSE_STIFFNESS 0.001f
#define SOFT_CREASE_COSINE 0.87f  /* normals closer than this may merge */
#define KNIFE_EDGE_COSINE (-0.5f) /* an edge between faces further apart than this is kept like a seam */

#define GUARD_WEIGHT 30.0f     /* of the farthest that a moving model's collapse leaves a sample */
#define LOST_AREA_WEIGHT 25.0f /* of the area that it takes away; it keeps a pole from turning into one sliver */
#define GUARD_POSES 3u
#define GUARDED_TRIANGLES 8192u /* a moving model's groups with no more are guarded */

#define SWELL_GROWTH 0.03f /* what each round of swelling adds to the area that faces aim at */

/* ---- Fitting ---- */

#define FIT_ROUNDS 3
#define DENSE_FIT_ROUNDS 2
#define FIT_SWEEPS 2 /* a round */
#define FACE_SAMPLES 24u
#define DENSE_FACE_SAMPLES 8u
#define FIT_NORMAL_WEIGHT 1.1f
#define OUTLIER_TURN 0.15f /* in radians: past it, a sample's pull on the normal stops growing */
#define FIT_INERTIA 0.01f
#define FIT_STIFFNESS 0.02f
#define FIT_REACH 0.35f /* the longest step, as a share of the point's shortest edge */

/* ---- Foliage. Widths are in errors, and so in pixels. ---- */

#define LEAF_TRIANGLES 128u /* at most, in one leaf */
#define LEAF_EDGES 1.7f     /* at least, for each of its triangles */
#define LEAF_WIDTH 2.5f     /* a narrower leaf is widened to this, and stands for several */
#define CARD_WIDTH 6.0f     /* likewise for a masked card, which shows many leaves */
#define LEAF_ASPECT 1.5f    /* widening keeps a leaf at least this many times as long */
#define RIBBON_WIDTH 0.8f   /* as a share of LEAF_WIDTH: below this mean width, a leaf's own outline no longer shows */
#define RIBBON_SLACK 1.5f   /* how far a ribbon may stray from a bent leaf */
#define WOOD_SLACK 2.0f     /* leaves hide much of the wood, so it may be this much coarser */

#define FOLIAGE_STEP 0.6f      /* at most, the share of triangles that a level keeps */
#define FOLIAGE_ERROR_STEPS 48 /* quarters of an octave that are tried, up to the last error */
#define LEAST_FOLIAGE_TRIANGLES 8u
#define COVERAGE_MISS 0.006f /* that a level may have, as a share */
#define GAIN_LIMIT 1.0f      /* the logarithm of the most that the leaves' area is changed to match it */

/* An ordinary model is a plant if it has so many cards, with this area against the square of its longest side. */
#define PLANT_CARDS 24u
#define PLANT_AREA 0.25f

#endif
