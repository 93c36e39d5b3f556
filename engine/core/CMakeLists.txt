cairn_module(core PRIVATE Taskflow::Taskflow PkgConfig::xxhash PkgConfig::zstd $<COMPILE_ONLY:ICU::uc> ${CAIRN_SYSTEM_LIBRARIES})

# src/os has one folder for each operating system, and only the target system's is compiled.
set(os_folder src/os/${CAIRN_SYSTEM})
target_include_directories(cairn_core PRIVATE ${os_folder})
file(GLOB_RECURSE other_systems CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/os/*.cpp)
list(FILTER other_systems EXCLUDE REGEX "^(${os_folder}|src/os/common)/")
set_property(SOURCE ${other_systems} PROPERTY HEADER_FILE_ONLY ON)

target_link_libraries(cairn_core PUBLIC glm::glm-header-only)
# Fused multiply-adds round differently, so the compiler must not emit any.
target_compile_options(cairn_core PUBLIC -ffp-contract=off)
target_compile_definitions(cairn_core PUBLIC CAIRN_VERSION="${PROJECT_VERSION}")
# Taskflow's messages would put the environment's path into every shipped game.
file(REAL_PATH ${CAIRN_ENVIRONMENT} real_environment)
set_source_files_properties(src/jobs.cpp PROPERTIES
  COMPILE_OPTIONS "-fmacro-prefix-map=${CAIRN_ENVIRONMENT}=;-fmacro-prefix-map=${real_environment}=")

# Nothing refers to these files by name, so they are linked as objects: from a static library they would be left out.
add_library(cairn_process OBJECT process/cpu_check.cpp process/exact_math.cpp)
target_include_directories(cairn_process PRIVATE ${os_folder})
target_compile_options(cairn_process PRIVATE -ffp-contract=off -fno-builtin)
target_link_libraries(cairn_process PRIVATE cairn_warnings PkgConfig::sleef)
target_link_libraries(cairn_core INTERFACE $<TARGET_OBJECTS:cairn_process> $<LINK_ONLY:PkgConfig::sleef>)
add_dependencies(cairn_core cairn_process)

if(CAIRN_TRACY)
  find_package(Tracy CONFIG REQUIRED)
  target_link_libraries(cairn_core PRIVATE Tracy::TracyClient)
endif()

# engine_build() changes with every source that can affect the simulation.
set(patterns "")
foreach(module ${CAIRN_SIMULATION_MODULES})
  foreach(folder include src lua process)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/engine/${module}/${folder}/*)
  endforeach()
endforeach()
file(GLOB_RECURSE simulation_sources CONFIGURE_DEPENDS ${patterns})
list(APPEND simulation_sources ${PROJECT_SOURCE_DIR}/environment.yml)
list(JOIN simulation_sources "\n" lines)
file(CONFIGURE OUTPUT simulation_sources.txt CONTENT "${lines}")
add_custom_command(OUTPUT engine_build.cpp
  COMMAND ${CMAKE_COMMAND} -DLIST=simulation_sources.txt -DOUTPUT=engine_build.cpp -DVERSION=${PROJECT_VERSION}
    -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${simulation_sources} ${CMAKE_CURRENT_BINARY_DIR}/simulation_sources.txt VERBATIM)
target_sources(cairn_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/engine_build.cpp)

cairn_tests(core cairn_core)
if(CAIRN_TESTS)
  target_compile_definitions(core_tests PRIVATE CAIRN_ROOT="${PROJECT_SOURCE_DIR}")
endif()
