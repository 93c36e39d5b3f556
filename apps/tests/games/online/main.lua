-- Pawns push crates and shoot in a pen. It mixes bodies, coroutines, timers, variables and local parts.
local HALF = 8

game = { joined = {}, left = {}, said = {}, jumps = {}, rounds = 0, shots = 0 }

cairn.spawn { position = vec3(0, -0.5, 0), scale = vec3(40, 1, 40), Model = {}, Body = { motion = "static" } }
for side = 0, 3 do
  local turn = quat.axis_angle(vec3.up, side * math.pi / 2)
  cairn.spawn {
    position = turn * vec3(HALF, 5, 0),
    rotation = turn,
    scale = vec3(1, 10, 2 * HALF),
    Body = { motion = "static" },
  }
end
for index = 1, 12 do
  cairn.spawn { position = vec3(math.random() * 10 - 5, index, math.random() * 4 - 6), Model = {}, Body = {} }
end

local Pawn = cairn.part("Pawn", { player = 1 })

function Pawn:update()
  local input, body = cairn.input.player(self.player), self.entity.Body
  body.velocity = vec3(4 * input.axis("x"), input.pressed("jump") and 4 or body.velocity.y, 4 * input.axis("z"))
  if input.pressed("jump") then
    game.jumps[self.player] = (game.jumps[self.player] or 0) + 1
  end
  if input.pressed("fire") then
    game.shots = game.shots + 1
    local shot = cairn.spawn {
      position = self.entity.position + vec3.up,
      scale = vec3.one * 0.3,
      Model = {},
      Body = { velocity = vec3(math.random(-5, 5), 3, -5) },
    }
    cairn.after(1, function()
      shot:destroy()
    end)
  end
end

local Match = cairn.part("Match")

function Match:on_player_joined(player)
  table.insert(game.joined, player)
  cairn.spawn {
    name = "pawn" .. player,
    position = vec3(1.5 * player - 7, 0.5, 4),
    Model = {},
    Body = {},
    Pawn = { player = player },
  }
end

function Match:on_player_left(player)
  table.insert(game.left, player)
  cairn.find("pawn" .. player):destroy()
end

function Match:on_net_message(player, value)
  table.insert(game.said, { player, value })
  if value == "next level" then
    local keep = { self.entity, unpack(cairn.find_all("Pawn")) }
    cairn.change_scene(
      { name = "level", children = { { name = "lamp", local_only = true, Camera = {} } } },
      { keep = keep }
    )
    cairn.after(0.1, function()
      local hud = cairn.spawn { name = "hud", local_only = true }
      game.score = cairn.spawn { name = "score", parent = hud, Text = { text = "0" } }
    end)
  elseif value == "banner" then
    cairn.change_scene({ name = "banner level" }, { keep = { self.entity, eye, unpack(cairn.find_all("Pawn")) } })
  elseif value == "point" then
    game.score.Text.text = "1"
  elseif value == "score" then
    cairn.store("best", math.max(cairn.stored("best") or 0, 5))
    cairn.store("last", 5)
  elseif value == "popup" then
    cairn.after(3, cairn.spawn { local_only = true, Text = { text = "+5" } }, function(popup)
      popup:destroy()
    end)
  elseif value == "window" then
    game.is_fullscreen = cairn.window.fullscreen
  end
end

cairn.spawn { name = "match", Match = {} }
cairn.start(function()
  while true do
    cairn.wait(2)
    game.rounds = game.rounds + 1
  end
end)

local Eye = cairn.part("Eye", { ticks = 0, loads = 0, has_made_banner = false })

function Eye:update()
  if not self.has_made_banner and cairn.find("banner level") then
    self.has_made_banner = true
    cairn.spawn { name = "level banner" }
  end
  self.ticks = self.ticks + 1
  local pawn = cairn.find("pawn" .. (cairn.net.local_player or 1))
  self.entity.position = (pawn and pawn.position or vec3.zero) + vec3(0, 3, 9)
end

function Eye:on_load()
  self.loads = self.loads + 1
end

eye = cairn.spawn { name = "eye", local_only = true, Camera = {}, Eye = {} }
