# The libraries that hosts link, made from the layers' archives by Seal.cmake. Only the tests link the layers themselves.
#
#   tussock::cull      tussock::cull-static       base, gpu, scene and cull
#   tussock::tussock   tussock::tussock-static    mesh, render and the features
#   tussock::io        tussock::io-static         file formats

set(TUSSOCK_LIBRARIES cull)
set(file_of_cull tussock-cull)
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c[+][+]")
list(TRANSFORM cxx_runtime REPLACE "^([^/-].*)$" "-l\\1")
list(TRANSFORM CMAKE_DL_LIBS REPLACE "^([^/-].*)$" "-l\\1" OUTPUT_VARIABLE loader)
set(needs_of_cull ${cxx_runtime} -lm ${loader} ${CMAKE_THREAD_LIBS_INIT})

set(sealed ${PROJECT_BINARY_DIR}/sealed/$<CONFIG>)
string(MAKE_C_IDENTIFIER tuss_private_${PROJECT_VERSION}_ prefix)
set(seal_options -DOUT=${sealed} -DPREFIX=${prefix} -DLINKER=${CMAKE_LINKER} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY})
set(seal_inputs ${CMAKE_CURRENT_LIST_DIR}/Seal.cmake)
set(seal_outputs "")

if(TUSSOCK_RENDERER)
    list(APPEND TUSSOCK_LIBRARIES tussock)
    set(file_of_tussock tussock)
    set(needs_of_tussock ${xxhash_LDFLAGS} ${needs_of_cull})

    # A host may have another version of meshoptimizer, whose functions would take the place of this one's. So a static
    # one is sealed in, and a shared one is copied under private names if there is a patchelf to do it.
    find_package(meshoptimizer 1.0 REQUIRED)
    get_target_property(kind meshoptimizer::meshoptimizer TYPE)
    if(kind STREQUAL STATIC_LIBRARY)
        set_property(GLOBAL APPEND PROPERTY TUSSOCK_LAYERS_tussock meshoptimizer::meshoptimizer)
    elseif(TUSSOCK_PATCHELF)
        set(own_meshoptimizer libtussock-meshoptimizer.so.${PROJECT_VERSION})
        list(APPEND seal_options -DPATCHELF=${TUSSOCK_PATCHELF} -DMESHOPTIMIZER=$<TARGET_FILE:meshoptimizer::meshoptimizer>
                                 -DCOPY=${PROJECT_BINARY_DIR}/lib/${own_meshoptimizer})
        list(APPEND seal_outputs ${PROJECT_BINARY_DIR}/lib/${own_meshoptimizer})
        # CMake would take a bare path that is not there yet for a library without a soname.
        add_library(tussock-meshoptimizer SHARED IMPORTED GLOBAL)
        set_target_properties(tussock-meshoptimizer PROPERTIES
            IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/lib/${own_meshoptimizer} IMPORTED_SONAME ${own_meshoptimizer})
        set(meshoptimizer $<BUILD_INTERFACE:tussock-meshoptimizer>
                          $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${own_meshoptimizer}>)
        set(flag_of_meshoptimizer -l:${own_meshoptimizer})
    else()
        get_target_property(meshoptimizer meshoptimizer::meshoptimizer LOCATION)
        get_filename_component(meshoptimizer_folder ${meshoptimizer} DIRECTORY)
        set(flag_of_meshoptimizer ${meshoptimizer})
    endif()
endif()

if(TUSSOCK_IO)
    list(APPEND TUSSOCK_LIBRARIES io)
    set(file_of_io tussock-io)
    set(needs_of_io ${formats_LDFLAGS} ${tiff_LDFLAGS} ${needs_of_cull})
endif()

foreach(library ${TUSSOCK_LIBRARIES})
    get_property(layers GLOBAL PROPERTY TUSSOCK_LAYERS_${library})
    list(APPEND seal_inputs ${layers})
    list(APPEND seal_outputs ${sealed}/${library}.o)
    list(TRANSFORM layers REPLACE "^(.+)$" "$<TARGET_FILE:\\1>")
    list(JOIN layers $<SEMICOLON> layers)
    list(APPEND seal_options -DARCHIVES_${library}=${layers})
endforeach()
list(JOIN TUSSOCK_LIBRARIES $<SEMICOLON> names)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_custom_command(
    OUTPUT ${seal_outputs}
    COMMAND ${CMAKE_COMMAND} -DLIBRARIES=${names} ${seal_options} -P ${CMAKE_CURRENT_LIST_DIR}/Seal.cmake
    DEPENDS ${seal_inputs}
    COMMENT "Sealing the libraries"
    VERBATIM)
add_custom_target(tussock-sealed DEPENDS ${seal_outputs})

foreach(kind shared static)
    string(TOUPPER ${kind} keyword)
    set(lower "")
    foreach(library ${TUSSOCK_LIBRARIES})
        set(target ${file_of_${library}}-${kind})
        string(REPLACE -shared "" name ${library}-${kind})
        add_library(${target} ${keyword} ${sealed}/${library}.o)
        add_library(tussock::${name} ALIAS ${target})
        add_dependencies(${target} tussock-sealed)
        # Before 1.0, any minor version may change the binary interface.
        set_target_properties(${target} PROPERTIES
            OUTPUT_NAME ${file_of_${library}} EXPORT_NAME ${name} LINKER_LANGUAGE C
            VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
        target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
        target_link_libraries(${target} PUBLIC ${lower} PRIVATE ${needs_of_${library}})
        if(lower)
            target_link_libraries(${target} PRIVATE ${meshoptimizer})
        endif()
        # Clang leaves a sanitizer's functions to the program.
        if(kind STREQUAL shared AND NOT TUSSOCK_SANITIZE)
            target_link_options(${target} PRIVATE LINKER:--no-undefined)
        endif()
        set(lower ${target})
    endforeach()
endforeach()
