// Holds every shared record in a storage buffer, so that the compiler lays it out.
#version 450

#include "record_list.h"

#define HOLD(Name)                                     \
    layout(binding = 0, std430) buffer Holder_##Name { \
        Name records_##Name[];                         \
    };

FOR_EACH_RECORD(HOLD)

void main() {
}
