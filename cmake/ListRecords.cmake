# Reads every RECORD in the headers of the folder SHARED, and writes into the folder OUT:
#
#   unpack_records.glsl  for each record, a macro that builds it from the words of an integer texture
#   record_list.h        the headers, and a macro that lists every field, for the test of their layout

set(words_int 1)
set(words_uint 1)
set(words_float 1)
set(words_float4 4)
set(glsl [[
#define UNPACK_uint(table, texel, word) table_texel(table, (texel) + uint(word) / 4u)[(word) % 4]
#define UNPACK_int(table, texel, word) int(UNPACK_uint(table, texel, word))
#define UNPACK_float(table, texel, word) uintBitsToFloat(UNPACK_uint(table, texel, word))
#define UNPACK_float4(table, texel, word) uintBitsToFloat(table_texel(table, (texel) + uint(word) / 4u))
]])

file(GLOB headers RELATIVE ${SHARED} ${SHARED}/*.h)
foreach(header ${headers})
    string(APPEND includes "#include \"shared/${header}\"\n")
    file(READ ${SHARED}/${header} text)
    string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
    string(REPLACE ";" "," text "${text}")
    string(REGEX MATCHALL "\nRECORD\\([A-Za-z]+\\) {[^}]*}" records "${text}")
    foreach(record ${records})
        string(REGEX MATCH "\\(([A-Za-z]+)\\)" name "${record}")
        set(name ${CMAKE_MATCH_1})
        string(REGEX MATCHALL "[A-Za-z0-9]+ [a-z0-9_]+," fields "${record}")
        set(offset 0)
        set(parts "")
        foreach(field ${fields})
            string(REGEX MATCH "([A-Za-z0-9]+) ([a-z0-9_]+)" field "${field}")
            list(APPEND parts "UNPACK_${CMAKE_MATCH_1}(table, texel, (word) + (${offset}))")
            string(APPEND offset " + WORDS_${CMAKE_MATCH_1}")
            string(APPEND field_list " \\\n    VISIT(${name}, ${CMAKE_MATCH_2})")
        endforeach()
        list(JOIN parts ", " parts)
        string(APPEND glsl "#define WORDS_${name} (${offset})\n")
        string(APPEND glsl "#define UNPACK_${name}(table, texel, word) ${name}(${parts})\n")
        string(APPEND record_list " \\\n    VISIT(${name})")
    endforeach()
endforeach()

foreach(type int uint float float4)
    string(APPEND glsl "#define WORDS_${type} ${words_${type}}\n")
endforeach()
file(WRITE ${OUT}/unpack_records.glsl "${glsl}")
file(WRITE ${OUT}/record_list.h
     "${includes}#define FOR_EACH_RECORD(VISIT)${record_list}\n#define FOR_EACH_FIELD(VISIT)${field_list}\n")
