-- Runs one callback on every part of one type. This file is loaded once per type and callback, so that each loop is
-- compiled with its own callback inlined.

---@type any, table<integer, any>
local parts, handles = ...

---@param callback fun(self: any, dt: number)
---@param count integer
---@param dt number
return function(callback, count, dt)
  for index = 0, count - 1 do
    local slot = parts.order[index]
    if slot ~= -1 then
      parts.running = slot
      callback(handles[slot], dt)
    end
  end
end
