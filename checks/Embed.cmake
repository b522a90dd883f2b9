# Compiles the files of a folder into a target, so that it works wherever it is put.
#
#   smem_embed(TARGET FUNCTION HEADER FOLDER)
#
# defines `llvm::ArrayRef<smem::EmbeddedFile> smem::FUNCTION()`, which HEADER declares.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*")
  set(rows "")
  foreach(name IN LISTS names)
    file(READ "${FOLDER}/${name}" bytes HEX)
    file(SIZE "${FOLDER}/${name}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}"
       "#include \"${HEADER}\"\n"
       "llvm::ArrayRef<smem::EmbeddedFile> smem::${FUNCTION}() {\n"
       "  static constexpr EmbeddedFile Files[] = {\n${rows}  };\n"
       "  return Files;\n}\n")
  return()
endif()

function(smem_embed target function header folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DFUNCTION=${function}" "-DHEADER=${header}"
            "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
