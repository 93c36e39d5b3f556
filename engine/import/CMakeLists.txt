cairn_module(import USES assets PRIVATE PNG::PNG PkgConfig::turbojpeg)
cairn_tests(import cairn_import PNG::PNG PkgConfig::turbojpeg)
