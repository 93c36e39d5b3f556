cairn_module(platform USES ui world PRIVATE SDL3::SDL3)

cairn_tests(platform cairn_platform SDL3::SDL3)
if(TARGET platform_tests)
  target_include_directories(platform_tests PRIVATE src)
endif()
