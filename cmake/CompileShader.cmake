# Compiles GLSL into C, for the library's own shaders and for those of a user's look. TUSSOCK_SHADER_PATH lists the
# folders that includes are found in.

# A host of the installed library needs these only if it has a look.
function(tussock_find_shader_tools)
    find_program(TUSSOCK_GLSLC glslc REQUIRED)
    find_program(TUSSOCK_GLSLANG glslangValidator REQUIRED)
    find_program(TUSSOCK_SPIRV_CROSS spirv-cross REQUIRED)
endfunction()

# tussock_compile_shader(TARGET SYMBOL NAME SOURCE [PORTABLE] [DEFINES name...] [PATH folder...] [DEPENDS file...]) gives
# TARGET the constant `tuss_shader SYMBOL`.
#
# A PORTABLE shader runs on every tier. It is compiled a second time with PORTABLE defined, and that is translated to
# ESSL (3.10 for compute, else 3.00) and validated, so that the build fails on anything that a weak tier could not run.
function(tussock_compile_shader target symbol name source)
    cmake_parse_arguments(PARSE_ARGV 4 shader "PORTABLE" "" "DEFINES;PATH;DEPENDS")
    tussock_find_shader_tools()
    get_property(path GLOBAL PROPERTY TUSSOCK_SHADER_PATH)
    list(APPEND path ${shader_PATH})
    list(TRANSFORM path PREPEND -I)
    list(TRANSFORM shader_DEFINES PREPEND -D)
    set(out ${CMAKE_CURRENT_BINARY_DIR}/${symbol})
    set(compile ${TUSSOCK_GLSLC} -Werror -O ${path} ${shader_DEFINES} ${source})
    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedShader.cmake)

    set(environment vulkan1.2)
    set(essl "")
    set(translate "")
    if(shader_PORTABLE)
        get_filename_component(stage ${source} LAST_EXT)
        set(environment vulkan1.1)
        set(essl ${out}.essl${stage})
        set(version 300)
        if(stage STREQUAL .comp)
            set(version 310)
        endif()
        # ESSL links by name, and -g keeps the names.
        set(translate
            COMMAND ${compile} -DPORTABLE -o ${out}.portable.spv
            COMMAND ${compile} -DPORTABLE -g -o ${out}.named.spv
            COMMAND ${TUSSOCK_SPIRV_CROSS} --es --version ${version} --output ${essl} ${out}.named.spv
            COMMAND ${TUSSOCK_GLSLANG} --quiet ${essl})
    endif()

    add_custom_command(
        OUTPUT ${out}.c
        COMMAND ${compile} --target-env=${environment} -MD -MT ${out}.c -MF ${out}.d -o ${out}.spv
        ${translate}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DNAME=${name} -DOUT=${out} -DESSL=${essl} -P ${embed}
        DEPENDS ${source} ${embed} ${shader_DEPENDS}
        DEPFILE ${out}.d
        COMMENT "Compiling ${symbol}")
    target_sources(${target} PRIVATE ${out}.c)
endfunction()
