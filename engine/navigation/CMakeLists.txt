cairn_module(navigation USES physics)
set_source_files_properties(src/grid/distance_search.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
cairn_tests(navigation cairn_navigation cairn_state)
