tussock_library(tussock-base array.c check.c copy.c host.c id_pool.c names.c platform.c ranges.c shelf.c transform.c)
target_compile_definitions(tussock-base PRIVATE TUSSOCK_VERSION="${PROJECT_VERSION}")
set_source_files_properties(platform.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(tussock-base PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
