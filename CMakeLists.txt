cmake_minimum_required(VERSION 3.29)
project(cairn VERSION 0.1.0 LANGUAGES CXX)

option(CAIRN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_TRACY "Send each system's and part type's time to the Tracy profiler" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)
include(cmake/embed.cmake)

if(CAIRN_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
  include(GoogleTest)
endif()

# A module may use only those before it.
set(CAIRN_SIMULATION_MODULES core schema assets import world visuals sound ui terrain animation physics navigation sim script)
foreach(module ${CAIRN_SIMULATION_MODULES} platform audio render app)
  add_subdirectory(engine/${module})
endforeach()
add_subdirectory(apps/cairn)
add_subdirectory(bench)
