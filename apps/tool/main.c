#include "tool/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_USAGE };

static bool run_command(Console *console, const Options *options) {
    static bool (*const commands[])(Stage *) = {
        [COMMAND_RENDER] = command_render, [COMMAND_BENCH] = command_bench, [COMMAND_VERIFY] = command_verify,
        [COMMAND_VIEW] = command_view,     [COMMAND_INFO] = command_info,
    };
    Stage stage = {.console = console, .options = options};
    bool done = rig_open(console, options, &stage.rig) && commands[options->command](&stage);
    stage_close(&stage);
    return done;
}

/* Parsing reorders `arguments`, which is a copy of `given`. */
static int run(Console *console, int count, char **given, char **arguments) {
    Options options;
    if (!options_parse(console, count, arguments, &options))
        return STATUS_WRONG_USAGE;
    options.arguments = given;
    if (options.help)
        options_print_help(options.command);
    else if (options.version)
        printf("tussock %s\n", tuss_version_string());
    else if (!run_command(console, &options))
        return STATUS_FAILED;
    if (fflush(stdout) != 0 || ferror(stdout))
        console_fail(console, "cannot write to standard output: %s", strerror(errno));
    /* The validation layers log errors without failing a call. */
    return console->errors > 0 ? STATUS_FAILED : STATUS_DONE;
}

int main(int count, char **arguments) {
    survive_file_size_limit();
    Console console;
    console_open(&console);
    size_t size = ((size_t)count + 1) * sizeof *arguments;
    char **copy = malloc(size);
    int status = copy ? run(&console, count, arguments, memcpy(copy, arguments, size)) : STATUS_FAILED;
    free(copy);
    console_close(&console);
    return status;
}
