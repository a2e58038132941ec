/* Real models, from the folder that $TUSSOCK_TEST_DATA names. */
#ifndef TESTS_MESH_IMPORT_H
#define TESTS_MESH_IMPORT_H

#include <tussock/model.h>

/* The file's first model, which lasts until the next call or import_end. Skips the test if there is no such folder. */
tuss_model_desc import_model(const char *name);
void import_end(void);

#endif
