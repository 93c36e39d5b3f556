-- The pages of parts/menus.lua. Each function gives the widgets of one.

local format = require("ui.format")
local tables = require("tables")

local pages = {}

---@param message string
---@param enabled boolean?
---@return table
local function button(message, enabled)
  return {
    name = message,
    Button = { text = "menu." .. message, translate = true, message = message, enabled = enabled },
  }
end

---@param key string
---@param arguments table?
---@param size number?
---@return table
local function label(key, arguments, size)
  return { Text = { text = key, translate = true, arguments = arguments, size = size, anchor = "center" } }
end

--- Side by side, so that a page fits a window of 360 pixels.
---@return table
local function options_and_quit()
  return { Grid = { columns = 2 }, children = { button("options"), button("quit") } }
end

---@return boolean
local function can_load()
  return cairn.net.status().state == "offline" and #cairn.list_saves() > 0
end

---@return table[]
function pages.title()
  return {
    { Text = { text = "EXPEDITION", size = 44, color = "#f0a23c", anchor = "center" } },
    label("tagline"),
    button("begin"),
    button("saves", can_load()),
    button("friends"),
    options_and_quit(),
  }
end

---@return table[]
function pages.pause()
  return {
    button("resume"),
    button("save"),
    button("saves", can_load()),
    button("friends"),
    button("regroup", #cairn.find_all("Explorer") > 1),
    options_and_quit(),
  }
end

---@return table[]
function pages.load()
  local widgets = {}
  for _, save in ipairs(cairn.list_saves()) do
    local info = type(save.info) == "table" and save.info or {}
    local arguments = { chapter = "chapter." .. (info.chapter or 1), time = format.time(info.seconds or 0) }
    local fields = { text = "slot." .. save.slot, translate = true, arguments = arguments, message = "slot" }
    widgets[#widgets + 1] = save.problem and { Text = { text = save.problem } } or { name = save.slot, Button = fields }
  end
  widgets[#widgets + 1] = button("back")
  return widgets
end

---@return table[]
function pages.friends()
  local status = { name = "status", Text = { translate = true } }
  if cairn.net.status().state ~= "offline" then
    return { status, button("leave"), button("back") }
  end
  return {
    status,
    button("host"),
    { name = "address", TextField = { text = "menu.address", translate = true } },
    { name = "code", TextField = { text = "menu.code", translate = true } },
    button("join"),
    button("back"),
  }
end

---@return table[]
function pages.result()
  local story, found = cairn.find("story").Story, 0
  for id, count in pairs(story.bag) do
    found = found + (tables.items[id].is_sample and count or 0)
  end
  return {
    label("result.title", nil, 28),
    label("result.people", { aboard = cairn.find("ferry").Ferry.aboard, people = story.people }),
    label("result.samples", { found = found, samples = story.samples }),
    label("result.time", { time = format.time(story.ended - story.began) }),
    button("saves", can_load()),
    button("quit"),
  }
end

return pages
