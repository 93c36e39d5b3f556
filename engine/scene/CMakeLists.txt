cairn_module(scene USES world)
cairn_tests(scene cairn_scene)
