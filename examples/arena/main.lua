-- A ball game for 1 to 8 players, on one sofa or online. Only parts/menu.lua knows of the network.

require("stadium")
cairn.spawn(require("pieces").ball())
cairn.spawn { name = "match", Match = {} }

cairn.spawn { local_only = true, Camera = { fov_degrees = 36, bloom = 0.1 }, Follow = {} }
cairn.spawn(require("screens").hud)
cairn.spawn(require("screens").menu)
