cairn_module(terrain USES world)
cairn_tests(terrain cairn_terrain)
