cairn_module(audio USES sound PRIVATE OpenAL::OpenAL PkgConfig::sndfile)
