cairn_module(core PRIVATE Taskflow::Taskflow PkgConfig::xxhash PkgConfig::zstd $<COMPILE_ONLY:ICU::uc>)
target_link_libraries(cairn_core PUBLIC glm::glm-header-only)
# Fused multiply-adds round differently, so the compiler must not make any.
target_compile_options(cairn_core PUBLIC -ffp-contract=off)
target_compile_definitions(cairn_core PUBLIC CAIRN_VERSION="${PROJECT_VERSION}")
# Taskflow's messages would put the environment's path into every shipped game.
set_source_files_properties(src/jobs.cpp PROPERTIES COMPILE_OPTIONS -fmacro-prefix-map=${CAIRN_ENVIRONMENT}=)

# Nothing refers to these files by name, so they go into every program whole instead of waiting in an archive.
add_library(cairn_process OBJECT process/cpu_check.cpp process/exact_math.cpp)
target_compile_options(cairn_process PRIVATE -ffp-contract=off -fno-builtin)
target_link_libraries(cairn_process PRIVATE cairn_warnings PkgConfig::sleef)
target_link_libraries(cairn_core INTERFACE $<TARGET_OBJECTS:cairn_process> $<LINK_ONLY:PkgConfig::sleef>)
add_dependencies(cairn_core cairn_process)

if(CAIRN_TRACY)
  find_package(Tracy CONFIG REQUIRED)
  target_link_libraries(cairn_core PRIVATE Tracy::TracyClient)
endif()

# engine_build() changes with every source that can decide how a game plays.
set(patterns "")
foreach(module ${CAIRN_SIMULATION_MODULES})
  foreach(folder include src lua process)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/engine/${module}/${folder}/*)
  endforeach()
endforeach()
file(GLOB_RECURSE deciding CONFIGURE_DEPENDS ${patterns})
list(APPEND deciding ${PROJECT_SOURCE_DIR}/environment.yml)
list(JOIN deciding "\n" lines)
file(CONFIGURE OUTPUT deciding.txt CONTENT "${lines}")
add_custom_command(OUTPUT engine_build.cpp
  COMMAND ${CMAKE_COMMAND} -DLIST=deciding.txt -DOUTPUT=engine_build.cpp -DVERSION=${PROJECT_VERSION}
    -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${deciding} ${CMAKE_CURRENT_BINARY_DIR}/deciding.txt VERBATIM)
target_sources(cairn_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/engine_build.cpp)

cairn_tests(core cairn_core)
