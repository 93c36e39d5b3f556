-- Makes a thing in every third tick, and in each round of 500 changes the scene, saves, loads and rewinds.
local things = require("things")

local Director = cairn.part("Director")

-- Neither a load nor a reload resets it.
local Soak = cairn.session
Soak.steps, Soak.loads, Soak.made = Soak.steps or 0, Soak.loads or 0, Soak.made or {}

local function make(n)
  local description, made = things[n % #things + 1](n)
  description.name, description.tags = "thing " .. n, { "tag " .. n }
  description.parent, description.Passer = cairn.find("yard"), {}
  for _, id in ipairs(made or {}) do
    table.insert(Soak.made, id)
  end
  local thing = cairn.spawn(description)
  thing.Passer:begin()
  if thing.Body then
    thing:clone().Passer:begin()
  end
end

function Director:update()
  Soak.steps = Soak.steps + 1
  local step = Soak.steps % 500
  if step == 1 then
    cairn.change_scene("game:yard", { keep = { self.entity } })
  elseif step == 100 then
    Soak.snapshot = cairn.snapshot()
  elseif step == 110 then
    cairn.restore(Soak.snapshot)
  elseif step == 200 then
    cairn.save("round", { steps = Soak.steps })
    cairn.store("steps", Soak.steps)
  elseif step == 230 then
    assert(cairn.load("round"))
  elseif step == 490 then
    for _, id in ipairs(Soak.made) do
      if cairn.assets.exists(id) then
        cairn.assets.release(id)
      end
    end
    Soak.made = {}
  elseif step % 3 == 0 and step > 0 and step < 440 then
    make(math.floor(Soak.steps / 3))
  end
end

function Director:on_load()
  Soak.loads = Soak.loads + 1
end

function Director:on_load_failed(_, reason)
  error(reason)
end
