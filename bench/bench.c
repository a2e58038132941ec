/* A case's failures, belongings and figures. */
#include "bench.h"

#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

enum { ARGUMENT_LIMIT = 32 };

void need(Bench *bench, tuss_result result) {
    if (result != TUSS_OK)
        longjmp(bench->escape, 1);
}

void give_up(Bench *bench, const char *cause) {
    (void)fprintf(stderr, "%s: %s\n", bench->name, cause);
    longjmp(bench->escape, 1);
}

void hold(Bench *bench, void (*release)(void *thing), void *thing) {
    if (bench->holding_count == HOLDING_LIMIT) {
        release(thing);
        give_up(bench, "it holds too many things");
    }
    bench->holdings[bench->holding_count++] = (Holding){release, thing};
}

void release_all(Bench *bench) {
    while (bench->holding_count > 0) {
        Holding holding = bench->holdings[--bench->holding_count];
        holding.release(holding.thing);
    }
}

void *allocate(Bench *bench, size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block)
        give_up(bench, "out of memory");
    hold(bench, free, block);
    return block;
}

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

/* With Knuth's multiplier. */
uint32_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

double uniform(Bench *bench, double least, double most) {
    return least + (most - least) * next_random(&bench->random) / 0x1p32;
}

Text format(const char *pattern, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, pattern);
    (void)vsnprintf(text.text, sizeof text.text, pattern, arguments);
    va_end(arguments);
    return text;
}

Text path_for(const Bench *bench, const char *ending) {
    return format("%s/%s-%zu%s", bench->options.folder, bench->name, bench->size, ending);
}

void note(Bench *bench, const char *name, const char *unit, double value) {
    Figure *figure = bench->figures;
    while (figure < bench->figures + bench->figure_count && strcmp(figure->name, name) != 0)
        figure++;
    if (figure == bench->figures + FIGURE_LIMIT)
        give_up(bench, "it has too many figures");
    if (figure == bench->figures + bench->figure_count) {
        bench->figures[bench->figure_count++] = (Figure){.unit = unit, .values = {NAN, NAN}};
        (void)snprintf(figure->name, sizeof figure->name, "%s", name);
    }
    figure->values[bench->is_large] = value;
}

/* The figure that wait4 gives would count this program's own memory, which the child had until it became the tool. */
static double peak_megabytes(pid_t process) {
    FILE *status = fopen(format("/proc/%ld/status", (long)process).text, "r");
    double kibibytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kibibytes = strtod(line + strlen("VmHWM:"), NULL);
    if (status)
        (void)fclose(status);
    return kibibytes * 1024 / 1e6;
}

void time_tool(Bench *bench, const char *name, const char *const *arguments) {
    Text size = format("%ux%u", bench->options.width, bench->options.height);
    bool has_tier = bench->device_desc.forces_tier;
    const char *line[ARGUMENT_LIMIT] = {bench->tool.text, *arguments++,
                                        "--size",         size.text,
                                        "--path",         has_tier ? "lists" : "clusters",
                                        "--tier",         has_tier ? bench->target : "0"};
    for (size_t count = 8; *arguments && count + 1 < ARGUMENT_LIMIT;)
        line[count++] = *arguments++;

    double start = now_ms();
    pid_t process;
    if (posix_spawn(&process, line[0], NULL, NULL, (char *const *)line, environ) != 0)
        give_up(bench, format("%s cannot be run", line[0]).text);
    int status = -1;
    double megabytes = 0;
    while (waitpid(process, &status, WNOHANG) == 0) {
        megabytes = fmax(megabytes, peak_megabytes(process));
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    if (status != 0)
        give_up(bench, "the tool failed");
    if (!name)
        return;
    note(bench, name, "ms", now_ms() - start);
    note(bench, format("%s: resident", name).text, "MB", megabytes);
}
