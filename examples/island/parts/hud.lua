local clock = require("ui.clock")
local rules = require("rules")

--- Shows the game's progress. It is updated in `frame_update`, so it costs the simulation nothing and is not saved.
local Hud = cairn.part("Hud", {})

--- Fills a fraction of a bar.
---@param name string
---@param share number
---@param color Color
local function fill(name, share, color)
  local bar = assert(cairn.find(name))
  cairn.draw.rect(vec3.zero, bar.Panel.rect.size * vec3(share, 1, 0), { widget = bar, color = color, radius = 4 })
end

---@param name string
---@param text string
local function write(name, text)
  cairn.find(name).Text.text = text
end

--- How many of the crew have been found, and how many of those have nothing to do.
---@return integer, integer
local function count_crew()
  local found, idle = 0, 0
  for _, worker in ipairs(cairn.find_all("Worker")) do
    local job = worker.Worker.job
    found, idle = found + (job == "lost" and 0 or 1), idle + (job == "idle" and 1 or 0)
  end
  return found, idle
end

--- The goal, and the best next step towards it.
---@param keeper Entity
---@param idle integer
---@return string, string
local function advise(keeper, idle)
  local beacon, boulders = cairn.find("beacon").Beacon, #cairn.find_all("Boulder")
  if beacon:is_whole() then
    return "Light the beacon", keeper.Hands.torch and "Carry the torch to the summit." or "Fetch a torch from the camp."
  end
  local advice = keeper.Hands.torch and "Whistle to hurry the crew." or "Hurry the crew, and have a torch ready."
  if beacon.stones + #cairn.find_all("Stone") + boulders * rules.stones_in_boulder < rules.stones_needed then
    advice = "The sea has taken too many stones. Pause, and start again."
  elseif idle > 0 and boulders > 0 then
    advice = "The crew needs stones. Heave a boulder off a cliff to break it."
  elseif idle > 0 and #cairn.find_all("Bridge") > 0 then
    advice = "There are stones on the islet. Throw one at the drawbridge."
  elseif #cairn.find_all("Castaways") > 0 then
    advice = "Find the castaways, and break boulders for the crew to carry."
  end
  return "Raise the cairn", advice
end

function Hud:frame_update()
  if not self.entity.visible then
    return
  end
  local keeper, stones = assert(cairn.find("keeper")), cairn.find("beacon").Beacon.stones
  local crew, idle = count_crew()
  local goal, advice = advise(keeper, idle)
  write("goal", goal)
  write("advice", advice)
  write("tally", ("%d of %d stones   ·   Crew of %d"):format(stones, rules.stones_needed, crew))
  local left = math.max(0, rules.daylight - cairn.find("game").Game.elapsed)
  write("time", "Sunset in " .. clock(left))

  fill("cairn bar", stones / rules.stones_needed, "#f3ead6")
  fill("sun bar", left / rules.daylight, left > 60 and "#ffbe55" or "#ff6a45")
  fill("whistle bar", 1 - keeper.Whistle.rest / rules.whistle.rest, keeper.Whistle.rest > 0 and "#8fa3c2" or "#ffbe55")
end

---@param text string
function Hud:on_news(text)
  local news = cairn.find("news").Text
  news.text, news.opacity = text, 1
  cairn.tween(news, { opacity = 0 }, 1, { delay = 4 })
end
