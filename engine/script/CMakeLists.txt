cairn_module(script USES sim PRIVATE PkgConfig::luajit Threads::Threads)
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS lua/*)
cairn_embed(cairn_script script_runtime ${CMAKE_CURRENT_SOURCE_DIR} ${runtime} ${CMAKE_CURRENT_SOURCE_DIR}/src/bridge.h)
cairn_tests(script cairn_script)
