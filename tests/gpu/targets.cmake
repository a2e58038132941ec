# Runs the GPU tests again on the targets of support/target.c, as gpu-SUBJECT@TARGET.

# tussock_test_target(TARGET SUBJECTS subject... [ENVIRONMENT variable=value...])
function(tussock_test_target target)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "" "SUBJECTS;ENVIRONMENT")
    foreach(subject ${run_SUBJECTS})
        get_test_property(gpu-${subject} ENVIRONMENT usual)
        get_test_property(gpu-${subject} LABELS labels)
        list(REMOVE_ITEM labels gpu)
        list(APPEND labels targets ${target})
        add_test(NAME gpu-${subject}@${target} COMMAND test-gpu-${subject})
        set_tests_properties(gpu-${subject}@${target} PROPERTIES
            LABELS "${labels}" ENVIRONMENT "${usual};TUSSOCK_TEST_TARGET=${target};${run_ENVIRONMENT}")
    endforeach()
endfunction()

set(everywhere antialiasing api chains coverage culling lod look occlusion-faults oracle picks random scene-faults shading views shadows)

# Debian's lavapipe is years older than conda-forge's: it reaches tier 0, with little else.
find_file(TUSSOCK_OLD_DRIVER NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
if(TUSSOCK_OLD_DRIVER)
    # It compiles slowly and keeps no cache, so it runs what depends most on a driver.
    tussock_test_target(tier-0 SUBJECTS coverage occlusion-faults oracle random scene-faults shading
                        ENVIRONMENT VK_DRIVER_FILES=${TUSSOCK_OLD_DRIVER})
else()
    message(WARNING "The system has no lavapipe, so the tests do not run on an older driver")
endif()

# The slow subjects run once for each way of culling and of storing tables.
tussock_test_target(tier-1 SUBJECTS ${everywhere})
tussock_test_target(tier-1-least SUBJECTS ${everywhere} blend driven edits limits sort)
tussock_test_target(tier-2 SUBJECTS ${everywhere} allocations driven edits sort ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1)
tussock_test_target(tier-2-least SUBJECTS ${everywhere} blend limits ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1)
tussock_test_target(tier-3 SUBJECTS ${everywhere} blend allocations driven edits limits sort ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.0)
