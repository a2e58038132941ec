#include <tussock/device.h>

// The linter has no command for this file, and borrows one of the library's.
#if (defined(__NO_MATH_ERRNO__) || defined(VK_NO_PROTOTYPES)) && !defined(__clang_analyzer__)
#error "the library's compile options have reached its host"
#endif

int main() {
    tuss_device *device = nullptr;
    tuss_result result = tuss_device_create(nullptr, &device);
    tuss_device_destroy(device);
    return result;
}
