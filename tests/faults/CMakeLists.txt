set(helpers samples.c ../crowd/figures.c ../terrain/land.c ../vegetation/garden.c)
tussock_test(gpu-numbers SOURCES numbers.c ${helpers} LIBRARIES test-support tussock-io LABELS gpu)
tussock_test(gpu-allocations SOURCES allocations.c features.c files.c life.c saboteur.c sweep.c ${helpers}
             LIBRARIES test-support test-look tussock-io LABELS gpu)
target_include_directories(test-gpu-allocations SYSTEM PRIVATE ${TUSSOCK_EGL_DIR} ${TUSSOCK_GLES_DIR})
target_include_directories(test-gpu-allocations PRIVATE ${TUSSOCK_GENERATED})
set_property(TEST gpu-allocations APPEND PROPERTY ENVIRONMENT TUSSOCK_TEST_VARIANTS=lists,compute)
tussock_test_target(tier-2 SUBJECTS allocations)
tussock_test_target(tier-3 SUBJECTS allocations)

# lavapipe is too slow at mesh shaders for more than the sample.
tussock_test_again(allocations hardware LABELS thorough ENVIRONMENT TUSSOCK_TEST_VARIANTS=hardware)

# Every allocation, in place of a sample, for each way of culling and of storing tables.
set(all LABELS thorough ENVIRONMENT TUSSOCK_TEST_THOROUGH=1)
tussock_test_again(allocations all-lists ${all} TUSSOCK_TEST_VARIANTS=lists)
tussock_test_again(allocations all-clusters ${all} TUSSOCK_TEST_VARIANTS=compute)
tussock_test_again(allocations all-tier-2 ${all} TUSSOCK_TEST_TARGET=tier-2-least MESA_GLES_VERSION_OVERRIDE=3.1)
tussock_test_again(allocations all-tier-3 ${all} TUSSOCK_TEST_TARGET=tier-3 MESA_GLES_VERSION_OVERRIDE=3.0)
add_test(NAME embed-allocations@all COMMAND test-embed-allocations)
set_tests_properties(embed-allocations@all PROPERTIES LABELS thorough ENVIRONMENT TUSSOCK_TEST_THOROUGH=1)
