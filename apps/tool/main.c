#include "tool/commands.h"

#include <errno.h>
#include <string.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_USAGE };

static bool run_command(Console *console, const Options *options) {
    static bool (*const commands[])(Stage *) = {
        [COMMAND_RENDER] = command_render,
        [COMMAND_BENCH] = command_bench,
        [COMMAND_VERIFY] = command_verify,
        [COMMAND_INFO] = command_info,
    };
    Stage stage = {.console = console, .options = options};
    bool done = rig_open(console, options, &stage.rig) && commands[options->command](&stage);
    stage_close(&stage);
    return done;
}

static int run(Console *console, int count, char **arguments) {
    Options options;
    if (!options_parse(console, count, arguments, &options))
        return STATUS_WRONG_USAGE;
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
    Console console;
    console_open(&console);
    int status = run(&console, count, arguments);
    console_close(&console);
    return status;
}
