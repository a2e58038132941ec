# Joins each library's layers into one object whose only global names start with tuss_, so that a static library clashes
# with nothing in a host, just as a shared one. The few functions that a library lends to those above it get PREFIX.
#
# LIBRARIES lists the names, and ARCHIVES_name the layers of each. It writes OUT/name.o with LINKER, NM and OBJCOPY.
# If MESHOPTIMIZER names a shared library, PATCHELF copies it to COPY, with PREFIX before all its names.

cmake_minimum_required(VERSION 3.25)

function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(append_names list_name)
    run(${NM} --portability ${ARGN})
    string(REGEX REPLACE " [^\n]*\n" ";" names "${output}")
    list(FILTER names EXCLUDE REGEX "^(tuss_|$)")
    set(${list_name} ${${list_name}} ${names} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${OUT})
set(defined "")
set(needed "")
if(MESHOPTIMIZER)
    append_names(defined --dynamic --defined-only ${MESHOPTIMIZER})
    list(TRANSFORM defined REPLACE "^(.+)$" "\\1 ${PREFIX}\\1\n" OUTPUT_VARIABLE renames)
    file(WRITE ${OUT}/meshoptimizer.txt ${renames})
    get_filename_component(soname ${COPY} NAME)
    run(${PATCHELF} --rename-dynamic-symbols ${OUT}/meshoptimizer.txt --output ${COPY} ${MESHOPTIMIZER})
    run(${PATCHELF} --set-soname ${soname} ${COPY})
endif()

foreach(library ${LIBRARIES})
    run(${LINKER} --relocatable --whole-archive ${ARCHIVES_${library}} -o ${OUT}/${library}.open.o)
    append_names(defined --extern-only --defined-only ${OUT}/${library}.open.o)
    append_names(needed --undefined-only ${OUT}/${library}.open.o)
endforeach()

set(renames "# The names that one library lends to another.\n")
list(REMOVE_DUPLICATES needed)
foreach(name ${needed})
    if(name IN_LIST defined)
        string(APPEND renames "${name} ${PREFIX}${name}\n")
    endif()
endforeach()
file(WRITE ${OUT}/lent.txt "${renames}")

# A linker keeps one of all section groups with the same name, such as a C++ inline function's. Without their groups,
# ours cannot be swapped for the host's.
foreach(library ${LIBRARIES})
    run(${OBJCOPY} --redefine-syms=${OUT}/lent.txt --remove-section=.group ${OUT}/${library}.open.o)
    run(${OBJCOPY} --wildcard --keep-global-symbol=tuss_* ${OUT}/${library}.open.o ${OUT}/${library}.o)
    file(REMOVE ${OUT}/${library}.open.o)
endforeach()
