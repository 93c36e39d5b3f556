-- Each player steers a ball among the boxes.
local Pushers = cairn.part("Pushers")
local balls = {}

function Pushers:on_player_joined(player)
  balls[player] = cairn.spawn {
    position = vec3(3 * player - 0.75, 0.5, -2),
    Model = { asset = "core:sphere" },
    Body = { shapes = { { type = "sphere" } }, can_sleep = false },
  }
end

function Pushers:update()
  for player, ball in pairs(balls) do
    local input = cairn.input.player(player)
    ball.Body.velocity = vec3(input.axis("d") - input.axis("a"), 0, input.axis("s") - input.axis("w")) * 2
  end
end

cairn.spawn { Pushers = {} }
