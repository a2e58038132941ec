#include "tool/console.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 25 };

size_t control_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] == 0xc2)
        return at[1] >= 0x80 && at[1] < 0xa0 ? 2 : 0;
    return at[0] < ' ' || at[0] == 0x7f;
}

void print_text(FILE *stream, const char *text) {
    for (size_t length; *text; text += length ? length : 1) {
        length = control_length(text);
        fputc(length ? '?' : *text, stream);
    }
}

static void erase_bar(Console *console) {
    if (console->percent >= 0)
        fputs("\r\033[K", stderr);
    console->percent = -1;
}

static void on_log(void *user, tuss_log_level level, const char *message) {
    Console *console = user;
    mtx_lock(&console->lock);
    erase_bar(console);
    bool is_error = level == TUSS_LOG_ERROR;
    FILE *stream = console->held && !is_error ? console->held : stderr;
    fputs(level == TUSS_LOG_WARNING ? "tussock: warning: " : "tussock: ", stream);
    if (is_error && console->subject && !strstr(message, console->subject)) {
        print_text(stream, console->subject);
        fputs(": ", stream);
    }
    print_text(stream, message);
    fputc('\n', stream);
    console->errors += is_error;
    if (console->listener.log)
        console->listener.log(console->listener.user, level, message);
    mtx_unlock(&console->lock);
}

static void on_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    console_progress(user, task, done, total);
}

void console_open(Console *console) {
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    *console = (Console){
        .host = {.user = console, .log = on_log, .progress = on_progress},
        .is_terminal = stderr_is_terminal(),
        .percent = -1,
    };
    mtx_init(&console->lock, mtx_plain);
}

void console_close(Console *console) {
    console_release(console);
    mtx_destroy(&console->lock);
}

bool console_fail(Console *console, const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    on_log(console, TUSS_LOG_ERROR, message);
    return false;
}

void console_progress(Console *console, const char *task, uint64_t done, uint64_t total) {
    if (console->listener.progress)
        console->listener.progress(console->listener.user, task, done, total);
    if (!console->is_terminal)
        return;
    mtx_lock(&console->lock);
    int percent = done < total ? (int)(100 * (double)done / (double)total) : -1;
    if (percent != console->percent) {
        erase_bar(console);
        if (percent >= 0) {
            fprintf(stderr, "%.40s [", task);
            for (int i = 0; i < BAR_WIDTH; i++)
                fputc(i < percent * BAR_WIDTH / 100 ? '#' : '.', stderr);
            fprintf(stderr, "] %d%%", percent);
        }
        fflush(stderr);
        console->percent = percent;
    }
    mtx_unlock(&console->lock);
}

void console_hold(Console *console) {
    console->held = text_stream_open(&console->held_text, &console->held_size);
}

void console_release(Console *console) {
    erase_bar(console);
    if (!console->held)
        return;
    if (fclose(console->held) == 0 && console->errors == 0)
        fputs(console->held_text, stderr);
    free(console->held_text);
    console->held = NULL;
}
