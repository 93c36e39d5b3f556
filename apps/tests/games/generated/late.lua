-- A module that is first required in play.
local late, last = {}, 0

function late.next(by)
  last = (last * 7 + by) % 1000
  return last
end

return late
