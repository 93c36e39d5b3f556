cairn_module(world USES assets input)
cairn_tests(world cairn_scene)
# With no fused instruction, so the bits are the same.
set_source_files_properties(src/transforms.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O3")
