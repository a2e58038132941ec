#include <tussock/device.h>

#if defined(__NO_MATH_ERRNO__) || defined(VK_NO_PROTOTYPES)
#error "the library's compile options have reached its host"
#endif

int main() {
    tuss_device *device = nullptr;
    tuss_result result = tuss_device_create(nullptr, &device);
    tuss_device_destroy(device);
    return result;
}
