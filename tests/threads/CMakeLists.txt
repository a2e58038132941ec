# It takes too long for the suite, and says little without the thread sanitizer. `./dev test-threads` runs it.
add_executable(test-threads EXCLUDE_FROM_ALL threads.c)
target_include_directories(test-threads PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test-threads PRIVATE test-maps-support Threads::Threads)
set_target_properties(test-threads PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
