/* Each command takes a stage that holds only its console, its options and an open rig. One that returns false has said
 * why. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/stage.h"

bool command_render(Stage *stage);
bool command_bench(Stage *stage);
bool command_verify(Stage *stage);
bool command_view(Stage *stage); /* the tool and the viewer each have their own */
bool command_info(Stage *stage);

#endif
