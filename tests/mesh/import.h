/* Reads real models with the readers' own test helpers, whose macros clash with those of support/harness.h. */
#ifndef TESTS_MESH_IMPORT_H
#define TESTS_MESH_IMPORT_H

#include <tussock/model.h>

/* The file's first model, which lasts until the next call or import_end. */
tuss_model_desc import_model(const char *path);
void import_end(void);

#endif
