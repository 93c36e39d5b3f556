file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(cairn ${sources})
target_link_libraries(cairn PRIVATE cairn_app cairn_warnings CLI11::CLI11)
add_dependencies(cairn cairn-import)
# It runs once, and is slow to optimise.
set_source_files_properties(src/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB_RECURSE template CONFIGURE_DEPENDS template/*)
cairn_embed(cairn game_template ${CMAKE_CURRENT_SOURCE_DIR}/template ${template})
file(GLOB viewer CONFIGURE_DEPENDS view/*.lua)
cairn_embed(cairn viewer_scripts ${CMAKE_CURRENT_SOURCE_DIR}/view ${viewer})

cairn_tests(tool cairn_app)
if(CAIRN_TESTS)
  add_dependencies(tool_tests cairn)
  target_compile_definitions(tool_tests PRIVATE CAIRN_TOOL="$<TARGET_FILE:cairn>" CAIRN_ROOT="${PROJECT_SOURCE_DIR}")
endif()
