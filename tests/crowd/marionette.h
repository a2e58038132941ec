/* A GLB file with what the samples lack. It has two meshes on a skin of six joints with no inverse bind matrices, six
 * weights a vertex that add up to 2.1, a rigid part on a joint, morph targets with normals, and the clip "dance", whose
 * keys are steps, lines and splines. */
#ifndef TESTS_CROWD_MARIONETTE_H
#define TESTS_CROWD_MARIONETTE_H

/* `path` is a template for mkstemp. */
void marionette_write(char *path);

#endif
