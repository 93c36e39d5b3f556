cairn_module(window USES input ui PRIVATE SDL3::SDL3)

cairn_tests(window cairn_window SDL3::SDL3)
