cmake_minimum_required(VERSION 3.29)
project(orbits LANGUAGES CXX)

set(CAIRN_GIT "" CACHE STRING "A git URL to build Cairn from, in place of an installed one")
if(CAIRN_GIT)
  include(FetchContent)
  FetchContent_Declare(cairn GIT_REPOSITORY ${CAIRN_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(cairn)
else()
  find_package(cairn 0.1 REQUIRED)
endif()

cairn_add_game(orbits attractor.cpp)
