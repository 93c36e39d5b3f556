cairn_module(terrain USES api)
cairn_tests(terrain cairn_terrain cairn_state)
