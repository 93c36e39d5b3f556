cairn_module(state USES world)
cairn_tests(state cairn_state cairn_scene)
