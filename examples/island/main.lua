-- Last Light: raise the beacon and light it before the sun sets. README.md says which file does what.

cairn.assets.load(cairn.assets.list("sound"))

require("land.scenery")()
cairn.spawn {
  name = "sun",
  Sun = {},
  Light = { shadow_distance = 95 },
  Environment = { sky = {} },
}
cairn.spawn { name = "tour", Tour = {}, Camera = { fov_degrees = 40, near = 1 } }

cairn.spawn {
  name = "game",
  Game = {},
  Menus = {},
  Sound = { asset = "game:tune", loop = true, spatial = false, bus = "music" },
  Theme = { size = 19, color = "#fff6e6", accent = "#ffbe55", panel = "#141c2ce0", control = "#33415ce0", radius = 7 },
  children = { require("ui.hud"), unpack(require("ui.menus")) },
}
