cairn_module(ui USES world)
