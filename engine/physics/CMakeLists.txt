cairn_module(physics USES world PRIVATE Jolt::Jolt)
# Jolt is built with no type information, and this file derives from a class that lives in its library.
set_source_files_properties(src/pool_jobs.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
cairn_tests(physics cairn_physics)
