# The targets of libFuzzer, which ./dev fuzz links and runs. Any other build only compiles them.
pkg_check_modules(fuzzing REQUIRED IMPORTED_TARGET jansson)

add_library(fuzz-support OBJECT bundle.c mutate.c)
target_include_directories(fuzz-support PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzz-support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(fuzz-support PUBLIC tussock-io PkgConfig::fuzzing)

# With the tests that write their seeds.
add_custom_target(fuzzers)
foreach(folder io io/maps)
    get_directory_property(tests DIRECTORY ../${folder} BUILDSYSTEM_TARGETS)
    add_dependencies(fuzzers ${tests})
endforeach()

foreach(reader cache gltf heightmap world)
    if(TUSSOCK_SANITIZE STREQUAL fuzzer)
        add_executable(fuzz-${reader} ${reader}.c)
        target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz-${reader} OBJECT ${reader}.c)
    endif()
    target_link_libraries(fuzz-${reader} PRIVATE fuzz-support)
    add_dependencies(fuzzers fuzz-${reader})
endforeach()
target_link_libraries(fuzz-gltf PRIVATE test-io-support)
