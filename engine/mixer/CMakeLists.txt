cairn_module(mixer USES sound PRIVATE OpenAL::OpenAL)
target_compile_definitions(cairn_mixer PRIVATE AL_ALEXT_PROTOTYPES)

cairn_tests(mixer cairn_mixer cairn_scene cairn_state PkgConfig::sndfile)
if(TARGET mixer_tests)
  target_include_directories(mixer_tests PRIVATE ../sound/tests)
endif()
