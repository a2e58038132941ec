# Reads every RECORD in the headers of the folder SHARED, and writes into the folder OUT:
#
#   record_words.glsl    for each record, its size and macros that turn it into vectors of words and back
#   record_list.h        the headers, and a macro that lists every field, for the test of their layout

# GET(from, n) is vector n of the source, and `word` is the place of the value in it.
set(glsl [[
#define WORDS_uint 1
#define WORDS_int 1
#define WORDS_float 1
#define WORDS_float4 4
#define UNPACK_uint(GET, from, word) GET(from, (word) / 4)[(word) % 4]
#define UNPACK_int(GET, from, word) int(UNPACK_uint(GET, from, word))
#define UNPACK_float(GET, from, word) uintBitsToFloat(UNPACK_uint(GET, from, word))
#define UNPACK_float4(GET, from, word) uintBitsToFloat(GET(from, (word) / 4))
#define PACK_uint(to, word, value) to[(word) / 4][(word) % 4] = value
#define PACK_int(to, word, value) PACK_uint(to, word, uint(value))
#define PACK_float(to, word, value) PACK_uint(to, word, floatBitsToUint(value))
#define PACK_float4(to, word, value) to[(word) / 4] = floatBitsToUint(value)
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
        set(reads "")
        set(writes "")
        foreach(field ${fields})
            string(REGEX MATCH "([A-Za-z0-9]+) ([a-z0-9_]+)" field "${field}")
            list(APPEND reads "UNPACK_${CMAKE_MATCH_1}(GET, from, (word) + (${offset}))")
            list(APPEND writes "PACK_${CMAKE_MATCH_1}(to, (word) + (${offset}), value.${CMAKE_MATCH_2})")
            string(APPEND offset " + WORDS_${CMAKE_MATCH_1}")
            string(APPEND field_list " \\\n    VISIT(${name}, ${CMAKE_MATCH_2})")
        endforeach()
        list(JOIN reads ", " reads)
        list(JOIN writes ", " writes)
        string(APPEND glsl "#define WORDS_${name} (${offset})\n")
        string(APPEND glsl "#define UNPACK_${name}(GET, from, word) ${name}(${reads})\n")
        string(APPEND glsl "#define PACK_${name}(to, word, value) ${writes}\n")
        string(APPEND record_list " \\\n    VISIT(${name})")
    endforeach()
endforeach()

file(WRITE ${OUT}/record_words.glsl "${glsl}")
file(WRITE ${OUT}/record_list.h
     "${includes}#define FOR_EACH_RECORD(VISIT)${record_list}\n#define FOR_EACH_FIELD(VISIT)${field_list}\n")
