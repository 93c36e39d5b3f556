local clock = require("ui.clock")
local rules = require("rules")

local PAGES = { "title", "pause", "settings", "result", "none" }
local BUSES = { "master", "music" }
local SLOT = "island"

--- Shows the pages of ui/menus.lua, and handles their controls. It runs while the game is paused.
local Menus = cairn.part("Menus", {
  page = cairn.field { type = "enum", values = PAGES },
  leaving = cairn.field { default = false, saved = false, doc = "Whether to go to the title once the game is saved." },
}, { real_time = true, order = 10 })

local input = cairn.input

--- The sun is in every save, and this choice belongs to the player.
local function restore_lighting()
  cairn.find("sun").Sun.plain = cairn.stored("plain") == true
end

local function restore_volumes()
  for _, bus in ipairs(BUSES) do
    local volume = cairn.stored(bus)
    if type(volume) == "number" then
      cairn.sound.set_volume(bus, math.min(math.max(volume, 0), 1))
    end
  end
end

--- The interface is laid out for a picture 720 pixels high.
local function fit_window()
  cairn.ui.scale = math.min(math.max(cairn.window.size.y / cairn.window.scale / 720, 0.7), 4)
end

---@return number?
local function best_time()
  local best = cairn.stored("best")
  return type(best) == "number" and best or nil
end

---@return boolean
local function has_save()
  for _, save in ipairs(cairn.list_saves()) do
    if save.slot == SLOT and not save.problem then
      return true
    end
  end
  return false
end

---@param page string
function Menus:show(page)
  self.page = page
  for index = 1, #PAGES - 1 do
    cairn.find(PAGES[index] .. " page").visible = PAGES[index] == page
  end
  local playing = self.entity.Game.phase == "playing"
  cairn.find("hud").visible = playing and page == "none"
  cairn.time.paused = playing and page ~= "none"
end

function Menus:show_title()
  local best = best_time()
  local continue = assert(cairn.find("continue"))
  continue.visible = has_save()
  local footnote = assert(cairn.find("footnote"))
  footnote.visible, footnote.Text.text = best ~= nil, best and "Best time " .. clock(best) or ""
  self:show("title")
  if continue.visible then
    cairn.ui.focus = continue
  end
end

function Menus:init()
  restore_lighting()
  restore_volumes()
  fit_window()
  self:show_title()
end

function Menus:update()
  if self.page == "none" and input.pressed("pause") and self.entity.Game.phase == "playing" then
    self:show("pause")
    -- A Modal remembers its focus, which may have been on Start again.
    cairn.ui.focus = cairn.find("resume")
  elseif self.page == "pause" and (input.pressed("pause") or input.pressed("back")) then
    self:show("none")
  elseif self.page == "settings" and input.pressed("back") then
    self:on_back()
  end
  fit_window()
end

---@param page string
function Menus:go(page)
  cairn.sound.play("game:click", { bus = "interface", volume = 0.4 })
  self:show(page)
end

function Menus:on_new_game()
  self.entity.Game:start()
  self:go("none")
end

function Menus:on_resume()
  self:go("none")
end

function Menus:on_title()
  self.entity.Game:show_title()
  self:show_title()
end

function Menus:on_settings()
  for _, bus in ipairs(BUSES) do
    cairn.find(bus).Slider.value = math.floor(100 * cairn.sound.get_volume(bus) + 0.5)
  end
  cairn.find("fullscreen").CheckBox.value = cairn.window.fullscreen
  cairn.find("plain").CheckBox.value = cairn.find("sun").Sun.plain
  self:go("settings")
end

function Menus:on_quit()
  cairn.quit()
end

function Menus:on_back()
  self:go(self.entity.Game.phase == "title" and "title" or "pause")
end

---@param percent number
---@param slider Entity
function Menus:on_volume(percent, slider)
  cairn.sound.set_volume(slider.name, percent / 100)
  cairn.store(slider.name, percent / 100)
end

---@param on boolean
function Menus:on_fullscreen(on)
  cairn.window.fullscreen = on
end

---@param on boolean
function Menus:on_plain(on)
  cairn.find("sun").Sun.plain = on
  cairn.store("plain", on)
end

--- The menu is closed first, so that the save resumes in the game and not in the menu.
function Menus:on_save()
  self:go("none")
  cairn.save(SLOT)
end

function Menus:on_save_and_leave()
  self.leaving = true
  self:on_save()
end

---@param slot string
function Menus:on_saved(slot)
  if self.leaving then
    self.leaving = false
    self:on_title()
  elseif slot == SLOT then
    cairn.broadcast("news", "Saved")
  end
end

---@param reason string
function Menus:on_save_failed(_, reason)
  self.leaving = false
  cairn.broadcast("news", "Not saved: " .. reason)
end

function Menus:on_continue()
  local loads, reason = cairn.load(SLOT)
  if not loads then
    self:on_load_failed(SLOT, reason)
  end
end

---@param reason string?
function Menus:on_load_failed(_, reason)
  cairn.find("footnote").Text.text = reason or ""
end

function Menus:on_load()
  restore_lighting()
end

function Menus:on_game_over()
  self:show("none")
end

---@param won boolean
---@param seconds number
function Menus:on_result(won, seconds)
  local figures = ("Stones\t%d of %d"):format(cairn.find("beacon").Beacon.stones, rules.stones_needed)
  if won then
    local best = math.min(best_time() or seconds, seconds)
    cairn.store("best", best)
    figures = ("Lit in\t%s\nBest\t%s"):format(clock(seconds), clock(best))
  end
  cairn.find("verdict").Text.text = won and "The ship is home" or "Night has fallen"
  cairn.find("story").Text.text = won and "She saw your light, and found her way through the rocks."
    or "With no light to steer by, she stands out to sea. More hands and shorter hauls may do it tomorrow."
  cairn.find("figures").Text.text = figures
  self:show("result")
end
