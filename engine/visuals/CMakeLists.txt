cairn_module(visuals USES world PRIVATE xsimd)
cairn_tests(visuals cairn_visuals cairn_scene cairn_state)
