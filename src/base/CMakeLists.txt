tussock_library(tussock-base array.c check.c host.c id_pool.c names.c platform.c ranges.c shelf.c transform.c)
target_compile_definitions(tussock-base PRIVATE TUSSOCK_VERSION="${PROJECT_VERSION}" _POSIX_C_SOURCE=200809L)
target_link_libraries(tussock-base PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
