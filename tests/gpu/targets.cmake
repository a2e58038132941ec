# Runs the GPU tests again on the targets of support/target.c, as gpu-SUBJECT@TARGET.

function(tussock_test_again subject suffix)
    cmake_parse_arguments(PARSE_ARGV 2 run "" "" "LABELS;ENVIRONMENT")
    get_test_property(gpu-${subject} ENVIRONMENT usual)
    get_test_property(gpu-${subject} LABELS labels)
    list(REMOVE_ITEM labels gpu)
    list(APPEND labels ${run_LABELS})
    add_test(NAME gpu-${subject}@${suffix} COMMAND test-gpu-${subject})
    set_tests_properties(gpu-${subject}@${suffix} PROPERTIES LABELS "${labels}" ENVIRONMENT "${usual};${run_ENVIRONMENT}")
endfunction()

# tussock_test_target(TARGET SUBJECTS subject... [THOROUGH subject...] [ENVIRONMENT variable=value...])
function(tussock_test_target target)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "" "SUBJECTS;THOROUGH;ENVIRONMENT")
    if(target MATCHES "^tier-2")
        list(APPEND run_ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1)
    elseif(target STREQUAL tier-3)
        list(APPEND run_ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.0)
    endif()
    foreach(subject ${run_SUBJECTS} ${run_THOROUGH})
        set(labels targets ${target})
        if(subject IN_LIST run_THOROUGH)
            list(APPEND labels thorough)
        endif()
        tussock_test_again(${subject} ${target} LABELS ${labels} ENVIRONMENT TUSSOCK_TEST_TARGET=${target} ${run_ENVIRONMENT})
    endforeach()
endfunction()

# Both rasterisers give the same bits, so subjects that lie above them meet the hardware's only in a thorough run.
function(tussock_test_one_rasteriser)
    foreach(subject ${ARGN})
        tussock_test_again(${subject} hardware LABELS thorough ENVIRONMENT TUSSOCK_TEST_VARIANTS=hardware,auto)
        set_property(TEST gpu-${subject} APPEND PROPERTY ENVIRONMENT TUSSOCK_TEST_VARIANTS=lists,compute)
    endforeach()
endfunction()

tussock_test_one_rasteriser(antialiasing blend driven edits limits lod look masks picks random samples shadows
                            tiers views)

tussock_test_again(samples all LABELS thorough ENVIRONMENT TUSSOCK_TEST_THOROUGH=1)

set(core api chains coverage culling lod occlusion-faults oracle picks random scene-faults shading)
set(features antialiasing look shadows views)

# Debian's lavapipe is years older than conda-forge's: it reaches tier 0, with little else.
find_file(TUSSOCK_OLD_DRIVER NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
if(TUSSOCK_OLD_DRIVER)
    # It compiles slowly and keeps no cache, so it runs what depends most on a driver.
    tussock_test_target(tier-0 SUBJECTS coverage occlusion-faults oracle scene-faults shading THOROUGH random
                        ENVIRONMENT VK_DRIVER_FILES=${TUSSOCK_OLD_DRIVER})
else()
    message(WARNING "The system has no lavapipe, so the tests do not run on an older driver")
endif()

# The slow subjects run once for each way of culling and of storing tables.
tussock_test_target(tier-1 SUBJECTS api coverage oracle THOROUGH chains culling lod occlusion-faults picks random
                                                                 scene-faults shading ${features})
tussock_test_target(tier-1-least SUBJECTS ${core} look shadows views driven sort THOROUGH antialiasing blend edits limits)
tussock_test_target(tier-2 SUBJECTS api coverage oracle shading driven sort
                    THOROUGH chains culling edits lod occlusion-faults picks random scene-faults ${features})
tussock_test_target(tier-2-least SUBJECTS ${core} ${features} blend THOROUGH limits)
tussock_test_target(tier-3 SUBJECTS ${core} ${features} blend driven edits limits sort)
