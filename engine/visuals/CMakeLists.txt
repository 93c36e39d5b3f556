cairn_module(visuals USES world)
cairn_tests(visuals cairn_visuals)
