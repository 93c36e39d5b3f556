# Builds the modules that draw nothing with libFuzzer's counters and the sanitizers. It needs Clang.

# Jolt is built with no type information, which `vptr` needs.
set(checks -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr -fno-sanitize-recover=all)
set(flags -O1 -gline-tables-only -fno-omit-frame-pointer -w -D_GLIBCXX_ASSERTIONS ${checks}
  -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/ignored.txt)

# Reading headers is half of the time to build, so each module reads the common ones once.
function(cairn_instrument target header)
  target_compile_options(${target} PRIVATE ${flags})
  target_link_options(${target} INTERFACE ${checks})
  target_precompile_headers(${target} PRIVATE <${header}> <algorithm> <filesystem> <functional> <map> <ranges>)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_source_file_property(own_options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(own_options)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

set(header_of_core cairn/core/error.hpp)
set(header_of_schema cairn/schema/value.hpp)
set(header_of_assets cairn/assets/importers.hpp)
set(header_of_import cairn/assets/importers.hpp)
foreach(module ${CAIRN_SIMULATION_MODULES})
  if(NOT DEFINED header_of_${module})
    set(header_of_${module} cairn/world/world.hpp)
  endif()
  cairn_instrument(cairn_${module} ${header_of_${module}})
endforeach()
