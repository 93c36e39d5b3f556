-- `os.time`, `os.clock` and `os.date`. Their results come from outside the game, so they are recorded like input.
-- Online, shared code gets the host's time, counted in ticks, and its dates are in UTC.

local bridge = require("cairn.core.bridge")
local native = require("cairn.core.native")

local clock = { difftime = os.difftime }

local online = {}

---@param now number
---@param start number
---@return number
function online.clock(now, start)
  return now - start
end

---@param now number
---@param format string?
---@param time integer?
---@return string|osdate
function online.date(now, _, format, time)
  return os.date("!" .. (format or "%c"):gsub("^!", ""), time or math.floor(now))
end

---@param now number
---@param date osdateparam?
---@return integer
function online.time(now, _, date)
  if not date then
    return math.floor(now)
  end
  -- Years start in March here, so that a leap day is the last of its year.
  local months = date.year * 12 + date.month - 3
  local year = math.floor(months / 12)
  local leap_days = math.floor(year / 4) - math.floor(year / 100) + math.floor(year / 400)
  local days = 365 * year + leap_days + math.floor((153 * (months % 12) + 2) / 5) + date.day - 719469
  return ((days * 24 + (date.hour or 12)) * 60 + (date.min or 0)) * 60 + (date.sec or 0) --[[@as integer]]
end

for name, read in pairs { clock = os.clock, date = os.date, time = os.time } do
  clock[name] = function(...)
    local reading, times = read(...), native.runtime.online_time()
    if times then
      return online[name](times.y, times.x, ...)
    end
    -- A frame is not replayed, and nothing that it reads reaches the simulation.
    if bridge.shared.in_frame ~= 0 then
      return reading
    end
    return (native.runtime.record_clock(name, reading))
  end
end

return clock
