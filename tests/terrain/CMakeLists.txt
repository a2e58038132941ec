foreach(subject shape look data)
    tussock_test(terrain-${subject} SOURCES ${subject}.c land.c LIBRARIES test-oracle tussock-io LABELS terrain)
endforeach()

# Once more for each way of culling and of storing tables.
foreach(subject shape look)
    foreach(target tier-1-least tier-2 tier-3)
        add_test(NAME terrain-${subject}@${target} COMMAND test-terrain-${subject})
        get_test_property(terrain-${subject} ENVIRONMENT usual)
        set_tests_properties(terrain-${subject}@${target} PROPERTIES
            LABELS "terrain;targets;${target}" ENVIRONMENT "${usual};TUSSOCK_TEST_TARGET=${target}")
    endforeach()
endforeach()
