# Writes OUT.c, which defines `tuss_shader SYMBOL` from OUT.spv and, if ESSL names a file, OUT.portable.spv and that.

function(embed_words file variable)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words ${bytes})
    set(text "${text}static const uint32_t ${variable}[] = {${words}};\n" PARENT_SCOPE)
endfunction()

set(text "#include <tussock/shader.h>\n")
embed_words(${OUT}.spv spirv)
if(ESSL)
    embed_words(${OUT}.portable.spv portable)
    # SPIRV-Cross leaves literals and constructors at the default precision, which some drivers do take as 16 bits.
    file(READ ${ESSL} source)
    string(REPLACE "precision mediump float" "precision highp float" source "${source}")
    string(HEX "${source}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," characters ${bytes})
    string(APPEND text "static const char essl[] = {${characters}0};\n")
    set(portable ", {portable, sizeof portable}, essl")
endif()
file(WRITE ${OUT}.c "${text}const tuss_shader ${SYMBOL} = {\"${NAME}\", {spirv, sizeof spirv}${portable}};\n")
