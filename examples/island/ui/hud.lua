-- The HUD's widgets. parts/hud.lua updates them, and draws the bars.

local SHADE = "#141c2cc0"

---@param name string
---@param width number?
---@return Entity.Fields
local function bar(name, width)
  return { name = name, Panel = { width = width, height = 8, padding = 0, background = "#ffffff30" } }
end

return {
  name = "hud",
  Hud = {},
  Guide = {},
  Theme = { padding = 14, gap = 6, panel = SHADE },
  children = {
    {
      Panel = { width = 290 },
      children = {
        { name = "goal", Text = { size = 21, color = "#ffd58a" } },
        bar("cairn bar"),
        { name = "tally", Text = { size = 16 } },
        { name = "advice", Text = { size = 15, color = "#c4cee0" } },
      },
    },
    {
      Panel = { anchor = "top_right", width = 200 },
      children = { { name = "time", Text = { text = "Sunset in 0:00", size = 21 } }, bar("sun bar") },
    },
    {
      name = "news",
      Text = {
        anchor = "bottom",
        offset = { 0, 130 },
        color = "#ffd58a",
        background = SHADE,
        padding = 10,
        opacity = 0,
      },
    },
    { name = "prompt", Text = { anchor = "bottom", offset = { 0, 70 }, size = 21, background = SHADE, padding = 10 } },
    {
      Panel = { anchor = "bottom_left", padding = 10 },
      children = { { name = "controls", Text = { size = 14 } } },
    },
    {
      Panel = { anchor = "bottom_right", padding = 10 },
      children = { { name = "whistle", Text = { size = 16 } }, bar("whistle bar") },
    },
  },
}
