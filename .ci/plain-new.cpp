// Preloaded, it takes C++'s allocations away from the address sanitizer. Nearly all are those of the drivers' compilers
// and the validation layers, which are not instrumented, and watching them takes a quarter of a GPU test's time.
#include <new>
#include <unistd.h>

extern "C" void *__libc_malloc(std::size_t size);
extern "C" void __libc_free(void *memory);
extern "C" [[gnu::weak]] void __lsan_register_root_region(const void *start, std::size_t size);

// What those objects point to is not leaked. GLIBC_TUNABLES keeps them all in the one heap around the break.
[[gnu::constructor]] static void show_heap() {
    const std::size_t gibibyte = 1 << 30;
    if (__lsan_register_root_region)
        __lsan_register_root_region(static_cast<char *>(sbrk(0)) - gibibyte, 64 * gibibyte);
}

#define DEFINE_PAIR(take, give)                                              \
    void *operator take(std::size_t size) {                                  \
        return __libc_malloc(size);                                          \
    }                                                                        \
    void *operator take(std::size_t size, const std::nothrow_t &) noexcept { \
        return __libc_malloc(size);                                          \
    }                                                                        \
    void operator give(void *memory) noexcept {                              \
        __libc_free(memory);                                                 \
    }                                                                        \
    void operator give(void *memory, std::size_t) noexcept {                 \
        __libc_free(memory);                                                 \
    }                                                                        \
    void operator give(void *memory, const std::nothrow_t &) noexcept {      \
        __libc_free(memory);                                                 \
    }

DEFINE_PAIR(new, delete)
DEFINE_PAIR(new[], delete[])
