cairn_module(audio USES sound PRIVATE OpenAL::OpenAL)
target_compile_definitions(cairn_audio PRIVATE AL_ALEXT_PROTOTYPES)

cairn_tests(audio cairn_audio PkgConfig::sndfile)
if(TARGET audio_tests)
  target_include_directories(audio_tests PRIVATE ../sound/tests)
endif()
