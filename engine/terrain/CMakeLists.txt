cairn_module(terrain USES world)
