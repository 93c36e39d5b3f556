-- Runs `spring` in the first tick that is 40 after player 2 pressed G, unless they have pressed H by then.
-- So a machine that hears of the H late guesses wrong.
local Trap = cairn.part("Trap", { due = 0, action = "" })

traps = {
  kill = function()
    print("killed")
    cairn.find("pawn1"):destroy()
    eye:send("load")
  end,
  leave_level = function()
    cairn.save("after")
    cairn.store("best", 1)
    cairn.change_scene { name = "other level" }
  end,
  quit = function()
    cairn.quit(3)
  end,
  fail = function()
    error("sprung")
  end,
  leak = function()
    cairn.find("match").position = vec3(cairn.session.secret or 0, 0, 0)
  end,
}

function Trap:update()
  local input = cairn.input.player(2)
  self.due = input.pressed("g") and cairn.time.tick + 40 or input.pressed("h") and 0 or self.due
  if self.due == cairn.time.tick then
    cairn.session.springs = (cairn.session.springs or 0) + 1
    traps[self.action]()
  end
end

local Tag = cairn.part("Tag", { ticks = 0 })

function Tag:update()
  assert(self.entity.parent.Pawn)
  self.ticks = self.ticks + 1
end
