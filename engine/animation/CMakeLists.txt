cairn_module(animation USES visuals PRIVATE xsimd)
# Without FMA, so that every processor gives the same bits.
set_source_files_properties(src/pose/local_pose.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O3")
cairn_tests(animation cairn_animation cairn_scene cairn_state cairn_import)
