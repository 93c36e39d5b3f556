-- Runs one test of one file, as a coroutine, so that it can wait for ticks. Its globals are the tests' shared helpers.

function equal(actual, expected)
  if actual ~= expected then
    error(("expected %s, got %s"):format(expected, actual), 2)
  end
end

function near(actual, expected, tolerance)
  local kind = cairn.type(expected)
  local difference = kind == "number" and math.abs(actual - expected)
    or kind == "quat" and actual:angle_to(expected)
    or actual:distance(expected)
  if not (difference <= (tolerance or 1e-9)) then
    error(("expected about %s, got %s"):format(expected, actual), 2)
  end
end

--- Compares a list, joined by spaces.
function listed(list, expected)
  local words = {}
  for index, item in ipairs(list) do
    words[index] = cairn.type(item) == "entity" and item.name or tostring(item)
  end
  if table.concat(words, " ") ~= expected then
    error(("expected '%s', got '%s'"):format(expected, table.concat(words, " ")), 2)
  end
end

--- The error must contain the words, and start with a location in the tests' files, not the runtime's.
function fails(words, body, ...)
  local succeeded, problem = pcall(body, ...)
  if succeeded or not problem:find(words, 1, true) or not problem:find("^[%w_]+%.lua:%d+:") then
    error(("expected an error with '%s', got %s"):format(words, succeeded and "none" or problem), 2)
  end
end

--- A box body, static by default.
function block(position, size, motion)
  return cairn.spawn { name = "block", position = position, scale = size, Body = { motion = motion or "static" } }
end

--- A static floor whose top is at y = 0.
function ground()
  local entity = block(vec3(0, -1, 0), vec3(200, 2, 200))
  entity.name = "ground"
  return entity
end

return function(module, wanted)
  local chosen
  function test(name, body)
    chosen = name == wanted and body or chosen
  end
  require(module)
  cairn.start(function()
    chosen()
    print("finished")
    cairn.quit()
  end)
end
