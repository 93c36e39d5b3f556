cairn_module(visuals USES world PRIVATE xsimd)
cairn_tests(visuals cairn_visuals)
