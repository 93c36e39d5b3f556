--- Seconds as a clock shows them, such as 4:05.
---@param seconds number
---@return string
return function(seconds)
  local whole = math.floor(seconds + 0.5)
  return ("%d:%02d"):format(math.floor(whole / 60), whole % 60)
end
