cairn_module(world USES assets)
cairn_tests(world cairn_world)
