cairn_module(script USES sim PRIVATE PkgConfig::luajit Threads::Threads)
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS lua/*)
cairn_embed(cairn_script script_runtime ${CMAKE_CURRENT_SOURCE_DIR} ${runtime}
  ${CMAKE_CURRENT_SOURCE_DIR}/src/runtime/bridge.h)
cairn_tests(script cairn_script)
if(CAIRN_TESTS)
  target_compile_definitions(script_tests PRIVATE CAIRN_LUA_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/tests/lua")
endif()
