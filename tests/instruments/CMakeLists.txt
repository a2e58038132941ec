tussock_test(gpu-instruments SOURCES library.c LIBRARIES test-support LABELS gpu)
tussock_test(gpu-instruments-light SOURCES light.c LIBRARIES test-support LABELS gpu)
tussock_test(gpu-names SOURCES names.c LIBRARIES test-support LABELS gpu)
target_include_directories(test-gpu-names SYSTEM PRIVATE ${TUSSOCK_VULKAN_DIR})
tussock_test(tool-instruments SOURCES tool.c LIBRARIES test-tool-support LABELS tool gpu)

tussock_test_target(tier-2 SUBJECTS instruments ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1)
tussock_test_target(tier-3 SUBJECTS instruments instruments-light ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.0)

if(TUSSOCK_VIEWER)
    pkg_check_modules(x11 REQUIRED IMPORTED_TARGET x11 xtst)
    tussock_test(viewer-window SOURCES desktop.c window.c LIBRARIES test-tool-support PkgConfig::x11 LABELS viewer)
    add_dependencies(test-viewer-window tussock-view)
endif()
