# Jolt's library and its users must agree on these. They are those of the Linux build, less the unused object streams.
set(jolt_definitions JPH_NO_DEBUG JPH_CROSS_PLATFORM_DETERMINISTIC JPH_USE_AVX2 JPH_USE_AVX JPH_USE_SSE4_1 JPH_USE_SSE4_2
  JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
set(jolt_options -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse)
