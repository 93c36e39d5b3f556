-- Describes the interface, which parts/hud.lua and parts/menu.lua run. Each machine has its own.

local pitch = require("pitch")

local INK, FAINT = "#0d1220f0", "#a9b6d3"

---@param number integer
---@return Entity.Fields
local function score(number)
  return {
    name = "score" .. number,
    Text = { size = 30, width = 60, padding = 3, anchor = "center", background = pitch.TEAMS[number].color },
  }
end

---@param message string
---@param text string
---@return Entity.Fields
local function button(message, text)
  return { name = message, Button = { text = text, message = message, grow = 1 } }
end

local hud = {
  name = "hud",
  local_only = true,
  Hud = {},
  children = {
    {
      Panel = { anchor = "top", offset = { 0, 12 }, padding = 5, background = INK },
      children = {
        {
          Row = { gap = 0 },
          children = { score(1), { name = "clock", Text = { size = 24, width = 124, anchor = "center" } }, score(2) },
        },
      },
    },
    { name = "banner", Text = { size = 88, anchor = "top", offset = { 0, 110 }, shadow = "#000000" } },
    { name = "keys", Text = { size = 14, anchor = "bottom", offset = { 0, 10 }, color = FAINT } },
    { name = "link", Text = { size = 14, anchor = "top_right", offset = { 12, 76 }, padding = 8, background = INK } },
  },
}

local offline = {
  name = "offline",
  Column = {},
  children = {
    { Row = {}, children = { button("host", "Host a game"), button("search", "Search nearby") } },
    { name = "games", Column = {} },
    { name = "address", TextField = { text = "Address", placeholder = "192.168.1.20:27800" } },
    { name = "code", TextField = { text = "Code", placeholder = "from the host", submit_message = "join" } },
    { Row = {}, children = { button("join", "Join"), button("watch", "Watch") } },
  },
}

local menu = {
  name = "menu",
  local_only = true,
  Menu = {},
  Theme = { size = 16, accent = pitch.TEAMS[1].color, panel = INK },
  children = {
    {
      name = "page",
      visible = false,
      Modal = {},
      Panel = { anchor = "center", width = 440 },
      children = {
        { Text = { text = "ARENA", size = 36, anchor = "center" } },
        { name = "resume", Button = { text = "Play", message = "resume" } },
        offline,
        { name = "status", Text = { color = FAINT, anchor = "center" } },
        { name = "leave", Button = { text = "Leave", message = "leave" } },
        { name = "quit", Button = { text = "Quit", message = "quit" } },
      },
    },
  },
}

return { hud = hud, menu = menu }
