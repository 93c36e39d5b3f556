cairn_module(physics USES animation terrain visuals PRIVATE Jolt::Jolt)
# Jolt is built with no type information, and these files derive from classes that live in its library.
set_source_files_properties(
  src/joints/joint_constraint.cpp src/jolt/group_filter.cpp src/jolt/job_system.cpp src/shapes/terrain_shape.cpp
  PROPERTIES COMPILE_OPTIONS -fno-rtti)
set_source_files_properties(src/joints/joint_limit.cpp PROPERTIES COMPILE_OPTIONS -O3)
cairn_tests(physics cairn_physics cairn_state cairn_import Jolt::Jolt)
