/* Preloaded, this keeps C++ objects off the sanitizer's heap. The drivers' compilers and the validation layers make
 * millions of them, which would take a quarter of the tests' time. The project's own C is checked as ever. */
#include <stddef.h>

void *plain_malloc(size_t size) __asm__("__libc_malloc");
void plain_free(void *memory) __asm__("__libc_free");

void *new_object(size_t size) __asm__("_Znwm");
void *new_or_null(size_t size) __asm__("_ZnwmRKSt9nothrow_t") __attribute__((alias("_Znwm")));
void delete_object(void *memory) __asm__("_ZdlPv");
void delete_sized(void *memory) __asm__("_ZdlPvm") __attribute__((alias("_ZdlPv")));
void delete_or_null(void *memory) __asm__("_ZdlPvRKSt9nothrow_t") __attribute__((alias("_ZdlPv")));

void *new_object(size_t size) {
    return plain_malloc(size);
}

void delete_object(void *memory) {
    plain_free(memory);
}

/* The search for leaks cannot see what those objects hold. */
const char *excused_leaks(void) __asm__("__lsan_default_suppressions");
const char *excused_leaks(void) {
    return "leak:libLLVM\nleak:swrast_dri.so\nleak:libvulkan_lvp.so\nleak:libVkLayer_khronos_validation.so\n";
}
