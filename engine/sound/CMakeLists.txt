cairn_module(sound USES visuals PRIVATE PkgConfig::mpg123 PkgConfig::sndfile)
cairn_tests(sound cairn_sound cairn_scene cairn_state PkgConfig::sndfile)
