pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

tussock_test(gpu-crowd-units SOURCES units.c figures.c ../support/host_shader.c
             LIBRARIES test-support tussock-host-compute LABELS gpu)
tussock_shader(test-gpu-crowd-units step_places step_places.comp PORTABLE)
target_include_directories(test-gpu-crowd-units SYSTEM PRIVATE ${TUSSOCK_EGL_DIR} ${TUSSOCK_GLES_DIR})
tussock_test(gpu-crowd-faults SOURCES faults.c figures.c LIBRARIES test-support LABELS gpu)
tussock_test(gpu-crowd-files SOURCES files.c figures.c marionette.c reference.c
             LIBRARIES test-oracle tussock-io PkgConfig::jansson LABELS samples)
tussock_test(gpu-crowd-levels SOURCES levels.c ../support/lineup.c LIBRARIES test-demos tussock-io LABELS samples)

tussock_test_one_rasteriser(crowd-faults crowd-files crowd-units)
tussock_test_again(crowd-levels others LABELS thorough ENVIRONMENT TUSSOCK_TEST_VARIANTS=lists,hardware)
set_property(TEST gpu-crowd-levels APPEND PROPERTY ENVIRONMENT TUSSOCK_TEST_VARIANTS=compute)

# Once more for each way of culling and of storing tables.
tussock_test_target(tier-1-least SUBJECTS crowd-units)
tussock_test_target(tier-2-least SUBJECTS crowd-faults crowd-units)
tussock_test_target(tier-3 SUBJECTS crowd-faults crowd-units THOROUGH crowd-files)
