/* All that the tool, the viewer and the demos ask of the operating system, beyond ISO C. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

enum { PATH_CAPACITY = 4096 };

/* On a clock that never goes back. */
double seconds_now(void);

/* At least 1. */
size_t processor_count(void);

typedef struct Thread Thread;

/* Returns NULL, with errno set, if it cannot start one. */
Thread *thread_start(void *(*work)(void *argument), void *argument);
void thread_join(Thread *thread);

bool stderr_is_terminal(void);

/* What is written is in `text` once the stream is closed, for the caller to free. */
FILE *text_stream_open(char **text, size_t *size);

/* After this, a write past the limit on the size of files fails, as on a full disk, and does not end the program. */
void survive_file_size_limit(void);

bool path_exists(const char *path);

/* Returns 0, or the errno value that writing the file would meet. */
int path_foresee_error(const char path[PATH_CAPACITY]);

/* Becomes the program `name` in this program's folder. It returns only on failure, with errno set. */
void become_program(const char *name, char *const *arguments, char path[PATH_CAPACITY]);

#endif
