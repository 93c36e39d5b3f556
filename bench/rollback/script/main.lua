-- 1,000 coroutines and 10,000 small tables in variables. Each coroutine changes its ten tables on every tick.
local items = {}
for index = 1, 10000 do
  items[index] = { id = index, count = 0, place = index % 7 }
end

for first = 1, #items, 10 do
  cairn.start(function()
    local rounds = 0
    while true do
      cairn.wait_ticks()
      rounds = rounds + 1
      for index = first, first + 9 do
        items[index].count = items[index].place + rounds
      end
    end
  end)
end

local Report = cairn.part("Report")

function Report:shutdown()
  local sum = 0
  for _, item in ipairs(items) do
    sum = sum + item.count
  end
  print("checksum", sum)
end

cairn.spawn { Report = {} }
