-- The rules: who plays, the kick-off, the score and the clock.

local pieces = require("pieces")
local pitch = require("pitch")

local Match = cairn.part("Match", {
  playing = false,
  score = { 0, 0 },
  clock = cairn.field { default = 0, unit = "s" },
  banner = "",
  banner_color = "#ffffff",
})

local MATCH_SECONDS = 120
--- The computer steers whichever of these has no player, so one person has a game too.
local FEWEST_PAWNS = 4

function Match:init()
  for player = 1, FEWEST_PAWNS do
    cairn.spawn(pieces.pawn(player))
  end
  cairn.start(self, self.start)
end

---@param player integer
function Match:on_player_joined(player)
  local pawn = cairn.find("pawn" .. player) or cairn.spawn(pieces.pawn(player))
  pawn.Pawn.has_player = true
end

---@param player integer
function Match:on_player_left(player)
  local pawn = cairn.find("pawn" .. player)
  pawn.Pawn.has_player = false
  if player > FEWEST_PAWNS then
    pawn:destroy()
  end
end

---@param text string
---@param seconds number
---@param color? string
function Match:announce(text, seconds, color)
  self.banner, self.banner_color = text, color or "#ffffff"
  cairn.wait(seconds)
  self.banner = ""
end

function Match:start()
  self.score, self.clock = { 0, 0 }, MATCH_SECONDS
  self:kick_off()
end

function Match:kick_off()
  cairn.broadcast("line_up")
  for count = 3, 1, -1 do
    cairn.sound.play("game:beep", { volume = 0.3 })
    self:announce(tostring(count), 0.7)
  end
  cairn.sound.play("game:whistle", { volume = 0.3 })
  cairn.broadcast("kick_off")
  self.playing = true
end

---@param number integer The team that has scored.
function Match:celebrate(number)
  local team = pitch.TEAMS[number]
  self.playing = false
  self.score[number] = self.score[number] + 1
  cairn.spawn(pieces.confetti(cairn.find("ball").position, team.glow))
  cairn.sound.play("game:cheer", { volume = 0.6 })
  self:announce("GOAL!", 2.5, team.color)
  if self.clock > 0 then
    self:kick_off()
  else
    self:finish()
  end
end

function Match:finish()
  local team = pitch.TEAMS[self.score[1] > self.score[2] and 1 or 2]
  self.playing = false
  cairn.sound.play("game:whistle", { volume = 0.3, pitch = 0.85 })
  self:announce(team.name .. " wins", 5, team.color)
  self:start()
end

--- A draw plays on until the next goal.
---@param dt number
function Match:update(dt)
  if not self.playing then
    return
  end
  self.clock = math.max(0, self.clock - dt)
  local x = cairn.find("ball").position.x
  if math.abs(x) > pitch.HALF_LENGTH + pitch.BALL_RADIUS then
    cairn.start(self, self.celebrate, x > 0 and 1 or 2)
  elseif self.clock == 0 and self.score[1] ~= self.score[2] then
    cairn.start(self, self.finish)
  end
end
