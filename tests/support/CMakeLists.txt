# It is shared, so that a bundle holds one copy of the renderer for all its tests.
add_library(test-support SHARED data.c fixture.c harness.c maths.c memory_cache.c scenery.c shapes.c stage.c target.c)
target_include_directories(test-support PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-support PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(test-support PUBLIC tussock PkgConfig::cmocka PRIVATE tussock-io)

add_library(test-oracle STATIC oracle.c)
target_link_libraries(test-oracle PUBLIC test-support embree)
target_include_directories(test-oracle PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)

# The demos have names of their own, such as `roll`, that the tests use too. A shared library hides them. It
# takes the renderer from the test's program.
add_library(test-demos SHARED demos.c $<TARGET_OBJECTS:tussock-demos>)
target_include_directories(test-demos PRIVATE ${TUSSOCK_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/apps
                                              ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(test-demos SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
target_link_options(test-demos PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/demos.map)
target_link_libraries(test-demos INTERFACE test-support PRIVATE Threads::Threads m)
