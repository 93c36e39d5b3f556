cairn_module(world USES assets)
cairn_tests(world cairn_world)
# With no fused instruction, so the bits are the same.
set_source_files_properties(src/transforms.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O3")
