cairn_module(net USES script PRIVATE PkgConfig::mbedtls)
cairn_tests(net cairn_net)
