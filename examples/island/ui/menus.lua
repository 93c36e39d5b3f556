-- The pages, of which parts/menus.lua shows one at a time. Each control's `message` names a method there.

local SHADOW, FAINT = "#0a1020b0", "#c4cee0"

---@param text string
---@param message string
---@return Entity.Fields
local function button(text, message)
  return { name = message, Button = { text = text, message = message } }
end

---@param text string
---@param bus string
---@return Entity.Fields
local function volume(text, bus)
  return { name = bus, Slider = { text = text, max = 100, step = 5, unit = "%", message = "volume" } }
end

local title = {
  name = "title page",
  Modal = { backdrop = "#00000000" },
  Column = { grow = 1, offset = { 56, 36 }, align = "start", gap = 0 },
  children = {
    { Text = { text = "Last Light", size = 76, shadow = "#30204050" } },
    { Text = { text = "Raise the beacon before the sun goes down", size = 21, shadow = SHADOW } },
    { Column = { grow = 1 } },
    {
      Column = { width = 220, gap = 8 },
      children = {
        button("Continue", "continue"),
        button("New game", "new_game"),
        button("Settings", "settings"),
        button("Quit", "quit"),
        { name = "footnote", Text = { size = 15, background = "#141c2ca0", padding = 5, anchor = "center" } },
      },
    },
  },
}

local pause = {
  name = "pause page",
  Modal = {},
  Panel = { anchor = "center", width = 320 },
  children = {
    { Text = { text = "Paused", size = 32, anchor = "center" } },
    button("Resume", "resume"),
    button("Save", "save"),
    button("Settings", "settings"),
    button("Start again", "new_game"),
    button("Save and leave", "save_and_leave"),
  },
}

local settings = {
  name = "settings page",
  Modal = {},
  Panel = { anchor = "center", width = 460 },
  children = {
    { Text = { text = "Settings", size = 32, anchor = "center" } },
    volume("Volume", "master"),
    volume("Music", "music"),
    { name = "fullscreen", CheckBox = { text = "Full screen", message = "fullscreen" } },
    { name = "plain", CheckBox = { text = "Simple graphics", message = "plain" } },
    button("Back", "back"),
  },
}

local result = {
  name = "result page",
  Modal = { backdrop = "#00000000" },
  Panel = { anchor = "left", offset = { 48, 0 }, width = 380 },
  children = {
    { name = "verdict", Text = { size = 32 } },
    { name = "story", Text = { size = 17, color = FAINT } },
    { name = "figures", Text = { padding = 6 } },
    button("Play again", "new_game"),
    button("Title", "title"),
  },
}

return { title, pause, settings, result }
