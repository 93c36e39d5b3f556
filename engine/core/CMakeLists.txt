cairn_module(core PRIVATE Taskflow::Taskflow PkgConfig::xxhash)
target_link_libraries(cairn_core PUBLIC glm::glm-header-only)
# Fused multiply-adds round differently, so the compiler must not make any.
target_compile_options(cairn_core PUBLIC -ffp-contract=off)
target_compile_definitions(cairn_core PUBLIC CAIRN_VERSION="${PROJECT_VERSION}")

# Nothing refers to these files by name, so they go into every program whole instead of waiting in an archive.
add_library(cairn_process OBJECT process/cpu_check.cpp process/exact_math.cpp)
target_compile_options(cairn_process PRIVATE -ffp-contract=off -fno-builtin)
target_link_libraries(cairn_process PRIVATE cairn_warnings PkgConfig::sleef)
target_link_libraries(cairn_core INTERFACE $<TARGET_OBJECTS:cairn_process> $<LINK_ONLY:PkgConfig::sleef>)
add_dependencies(cairn_core cairn_process)

cairn_tests(core cairn_core)
