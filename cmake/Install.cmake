# What `cmake --install` and CPack put where. It reads the variables of Libraries.cmake.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tussock)
set(shader_folder ${CMAKE_INSTALL_DATADIR}/tussock/shaders)
set(staged ${PROJECT_BINARY_DIR}/staged)

# Every path is relative to the file that holds it, so that the installation can be moved.
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# To leave room for another search path, CMake would pad the built file's with colons, which mean the current folder.
# So one path serves both before and after installing.
function(search_libraries_in target)
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH ${ARGN} ${meshoptimizer_folder})
endfunction()

set(summary_of_cull "GPU culling on a host's own Vulkan device")
set(summary_of_tussock "GPU-driven rendering of very large scenes")
set(summary_of_io "glTF, heightmaps, world files and images for Tussock")
set(requires "")
foreach(library ${TUSSOCK_LIBRARIES})
    set(file ${file_of_${library}})
    search_libraries_in(${file}-shared $ORIGIN)
    install(TARGETS ${file}-shared ${file}-static EXPORT tussock)

    set(summary ${summary_of_${library}})
    set(needs ${needs_of_${library}})
    if(requires)
        list(PREPEND needs ${flag_of_meshoptimizer})
    endif()
    list(JOIN needs " " needs)
    configure_file(cmake/tussock.pc.in ${staged}/${file}.pc @ONLY)
    install(FILES ${staged}/${file}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    set(requires "${file} = ${PROJECT_VERSION}")
endforeach()
install(DIRECTORY include/tussock TYPE INCLUDE)

get_property(look_shaders GLOBAL PROPERTY TUSSOCK_SHADERS)
configure_package_config_file(cmake/tussock-config.cmake.in ${staged}/tussock-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS shader_folder CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${staged}/tussock-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${staged}/tussock-config.cmake ${staged}/tussock-config-version.cmake DESTINATION ${package_folder})
install(EXPORT tussock NAMESPACE tussock:: FILE tussock-targets.cmake DESTINATION ${package_folder})

if(TUSSOCK_RENDERER)
    install(FILES cmake/CompileShader.cmake cmake/EmbedShader.cmake cmake/Look.cmake DESTINATION ${package_folder})
    install(CODE "set(SOURCE \"${PROJECT_SOURCE_DIR}/src\")
                  set(GENERATED \"${TUSSOCK_GENERATED}\")
                  set(DESTINATION \"${shader_folder}\")")
    install(SCRIPT cmake/InstallShaders.cmake)
endif()

# copy_notice(NAME HEADER) installs the licence that a header states.
function(copy_notice name header)
    file(READ ${header} text)
    string(REGEX MATCH "Copyright [(]c[)][^#]*SOFTWARE[.]" notice "${text}")
    string(REGEX REPLACE "\n(//| [*]) ?" "\n" notice "${notice}")
    file(WRITE ${staged}/LICENSE.${name} "${notice}\n")
    install(FILES ${staged}/LICENSE.${name} TYPE DOC)
endfunction()

copy_notice(vulkan-memory-allocator ${TUSSOCK_VMA_DIR}/vma/vk_mem_alloc.h)
if(own_meshoptimizer)
    install(FILES ${PROJECT_BINARY_DIR}/lib/${own_meshoptimizer} TYPE LIB)
    get_target_property(folder meshoptimizer::meshoptimizer INTERFACE_INCLUDE_DIRECTORIES)
    copy_notice(meshoptimizer ${folder}/meshoptimizer.h)
endif()
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

foreach(program tussock-tool tussock-view)
    if(TARGET ${program})
        search_libraries_in(${program} $ORIGIN/lib $ORIGIN/${libraries_from_programs})
        install(TARGETS ${program})
    endif()
endforeach()
if(TUSSOCK_TOOL AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
    add_custom_command(
        OUTPUT ${PROJECT_BINARY_DIR}/tussock.1
        COMMAND tussock-tool --help > ${staged}/help.txt
        COMMAND ${CMAKE_COMMAND} -DHELP=${staged}/help.txt -DVERSION=${PROJECT_VERSION}
                -DTEMPLATE=${PROJECT_SOURCE_DIR}/apps/tool/tussock.1.in -DOUT=${PROJECT_BINARY_DIR}/tussock.1
                -P ${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake
        DEPENDS tussock-tool apps/tool/tussock.1.in cmake/ManualPage.cmake
        COMMENT "Writing the manual page")
    add_custom_target(tussock-manual-page ALL DEPENDS ${PROJECT_BINARY_DIR}/tussock.1)
    install(FILES ${PROJECT_BINARY_DIR}/tussock.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
    set(CPACK_PACKAGE_CONTACT "The Tussock project")
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary_of_tussock})
    set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Libraries, headers, a command-line tool and a viewer. The GPU culls the scene,
picks levels of detail and writes its own draws.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    # The loader is opened at run time, where dpkg-shlibdeps cannot see it.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libegl1, fonts-dejavu-core, libvulkan-dev, \
libgles-dev, glslc, glslang-tools, spirv-cross")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdeflate-dev, libdraco-dev, libjansson-dev, libjpeg-dev, libopenexr-dev, \
libpng-dev, libtiff-dev, libwebp-dev, libxxhash-dev")
    include(CPack)
endif()
