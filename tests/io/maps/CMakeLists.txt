pkg_check_modules(writers REQUIRED IMPORTED_TARGET jansson libjpeg libpng OpenEXR)

add_library(test-maps-support STATIC open_world.c support.c ../encode_exr.cpp ../encoders.c ../seeds.c ../support.c
                                     ../../support/data.c)
target_include_directories(test-maps-support PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-maps-support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(test-maps-support PUBLIC tussock-io PkgConfig::writers PkgConfig::tiff PkgConfig::cmocka m)

foreach(subject cameras formats geotiff limits memory mosaics schema surveys worlds)
    tussock_test(io-maps-${subject} SOURCES ${subject}.c LIBRARIES test-maps-support LABELS io)
endforeach()
target_compile_definitions(test-io-maps-schema PRIVATE DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs"
                                                    BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_compile_definitions(test-io-maps-limits PRIVATE IS_SANITIZED=$<BOOL:${TUSSOCK_SANITIZE}>)
