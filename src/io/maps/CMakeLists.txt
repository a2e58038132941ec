pkg_check_modules(tiff REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)

target_sources(tussock-io PRIVATE
    drape.c exr.c geotiff.c grid.c heightmap.c mosaic.c place.c png.c raster.c raw.c tiff.c tiff_file.c voids.c)
# Loops that choose between floats are vectorised only if no comparison can trap.
set_source_files_properties(grid.c TARGET_DIRECTORY tussock-io PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
target_link_libraries(tussock-io PRIVATE PkgConfig::tiff)
