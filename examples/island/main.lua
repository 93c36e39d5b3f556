-- Last Light: raise the beacon and light it before the sun sets. README.md tells which file does what.

cairn.assets.load(cairn.assets.list("sound"))

require("land.scenery")()
cairn.spawn {
  name = "sun",
  Sun = {},
  Light = { shadows = true, shadow_distance = 110 },
  Environment = { ambient = 0, sky = {}, fog = { density = 0.0005, start = 60 } },
}
cairn.spawn { name = "tour", Tour = {}, Camera = { fov_degrees = 40, near = 1, bloom = 0.05 } }

cairn.spawn {
  name = "game",
  Game = {},
  Menus = {},
  Sound = { asset = "game:tune", loop = true, spatial = false, bus = "music" },
  Theme = { size = 19, color = "#fff6e6", accent = "#ffbe55", panel = "#141c2ce0", control = "#33415ce0", radius = 7 },
  children = { require("ui.hud"), unpack(require("ui.menus")) },
}
