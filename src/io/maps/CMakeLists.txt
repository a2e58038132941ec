find_package(tinyexr REQUIRED GLOBAL)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)

target_link_libraries(tussock-io PRIVATE PkgConfig::tiff tinyexr::tinyexr)
