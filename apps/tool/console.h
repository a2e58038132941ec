/* Standard error: messages, and a progress bar when it is a terminal. Any thread may use it. */
#ifndef TOOL_CONSOLE_H
#define TOOL_CONSOLE_H

#include "platform.h"

#include <threads.h>
#include <tussock/base.h>

typedef struct Console {
    tuss_host host; /* leads the library's log and progress here */
    mtx_t lock;
    bool is_terminal;
    int percent; /* of the bar on the screen, or -1 */
    unsigned errors;
    FILE *held; /* while messages are held: a stream into `held_text` */
    char *held_text;
    size_t held_size;
    const char *subject; /* a file that errors are to name, or NULL */
    tuss_host listener;  /* its log and progress, if it has them, are told everything too */
} Console;

void console_open(Console *console);
void console_close(Console *console);

/* Prints one line, and returns false for the caller to pass on. */
bool console_fail(Console *console, const char *format, ...) __attribute__((format(printf, 2, 3)));

void console_progress(Console *console, const char *task, uint64_t done, uint64_t total);

/* Keeps warnings and notices back until console_release, which drops them if there was an error. A file that cannot be
 * loaded so gets one line. */
void console_hold(Console *console);
void console_release(Console *console);

/* The bytes of the control character that the text starts with, or 0. */
size_t control_length(const char *text);

/* Writes control characters as '?', so that a name can neither break a line nor steer the terminal. */
void print_text(FILE *stream, const char *text);

#endif
