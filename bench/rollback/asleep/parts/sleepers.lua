-- 20,000 entities that never move, and 20,000 bodies that fall asleep within a second.
for index = 0, 19999 do
  local x, z = 30 + index % 150 * 1.5, math.floor(index / 150) * 1.5
  cairn.spawn { position = vec3(x, 0.5, z), Model = {}, Body = {} }
  cairn.spawn { position = vec3(-x, 0.5, z), Model = {} }
end
