# Each folder of sources is compiled as one unit, so its headers are parsed and its templates instantiated once. The
# names in the anonymous namespaces of one folder must therefore differ.
#
# CMake's own UNITY_BUILD is not used: its units depend on where the project lies, so ccache would miss them in a game
# that fetches Cairn, and it leaves the single files out of compile_commands.json, which clangd and clang-tidy read.

# cairn_sources(TARGET FOLDER)
# Adds the .cpp files in and under FOLDER. One with COMPILE_OPTIONS or SKIP_UNITY_BUILD_INCLUSION is compiled by
# itself, and a UNITY_GROUP takes the place of a file's folder. One with HEADER_FILE_ONLY is left out.
function(cairn_sources target folder)
  # At the end of this CMakeLists.txt, when all of the target's properties are set.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL cairn_add_units ${target} ${folder})")
endfunction()

function(cairn_add_units target folder)
  set(unit_folder ${CMAKE_BINARY_DIR}/cairn-units)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  set(units "")
  set(merged "")
  foreach(source ${sources})
    get_source_file_property(is_left_out ${source} HEADER_FILE_ONLY)
    if(is_left_out)
      continue()
    endif()
    get_source_file_property(own_options ${source} COMPILE_OPTIONS)
    get_source_file_property(is_apart ${source} SKIP_UNITY_BUILD_INCLUSION)
    if(own_options OR is_apart)
      target_sources(${target} PRIVATE ${source})
      continue()
    endif()
    get_source_file_property(group ${source} UNITY_GROUP)
    if(NOT group)
      cmake_path(GET source PARENT_PATH group)
    endif()
    string(MAKE_C_IDENTIFIER ${target}_${group} unit)
    file(RELATIVE_PATH path ${unit_folder} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    string(APPEND text_of_${unit} "#include \"${path}\"\n")
    list(APPEND units ${unit})
    list(APPEND merged ${source})
  endforeach()

  list(REMOVE_DUPLICATES units)
  foreach(unit ${units})
    file(CONFIGURE OUTPUT ${unit_folder}/${unit}.cpp CONTENT "${text_of_${unit}}" @ONLY)
    target_sources(${target} PRIVATE ${unit_folder}/${unit}.cpp)
    # GCC takes an included .cpp file for a header, and warns of each member whose type is in an anonymous namespace.
    set_source_files_properties(${unit_folder}/${unit}.cpp PROPERTIES
      COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endforeach()

  # Never built by default: it gives each file its own entry in compile_commands.json.
  if(PROJECT_IS_TOP_LEVEL)
    add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${merged})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target}_files PROPERTY ${property} "${value}")
    endforeach()
  endif()
endfunction()
