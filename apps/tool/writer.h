/* Encodes and writes files on other threads, while the next frame is drawn. */
#ifndef TOOL_WRITER_H
#define TOOL_WRITER_H

#include "tool/console.h"

#include <tussock/image.h>

typedef struct Writer Writer;

/* Functions that return NULL or false have said why. After a file fails, no other is begun. */
Writer *writer_open(Console *console);

/* Both copy what they are given, and wait while too much is unwritten. */
bool writer_add_image(Writer *writer, const tuss_image *image, const char *path);
bool writer_add_text(Writer *writer, const char *text, const char *path);

/* Waits for all files, and returns whether they were written. */
bool writer_close(Writer *writer);

#endif
