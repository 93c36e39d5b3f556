cairn_module(sound USES visuals PRIVATE PkgConfig::sndfile)
