cairn_module(app USES render script PRIVATE cairn_audio cairn_platform CLI11::CLI11)
# It runs once, and is slow to optimise.
set_source_files_properties(src/flags.cpp PROPERTIES COMPILE_OPTIONS -O1)

cairn_tests(app cairn_app)
if(TARGET app_tests)
  target_include_directories(app_tests PRIVATE src)
endif()
