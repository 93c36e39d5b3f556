-- Evaluates the lines that are typed at the inspector's console, and formats values for display.

local modules = require("cairn.core.modules")
local ordered = require("cairn.stdlib.ordered")
local views = require("cairn.world.views")

local console = {}

local MAX_ITEMS = 20

---@param value any
---@param depth integer
---@return string
function console.format(value, depth)
  value = views.plain(value)
  local contents = type(value) == "table" and getmetatable(value) == nil and value
  if type(value) == "string" then
    return depth == 0 and value or ("%q"):format(value)
  elseif not contents then
    return modules.globals().tostring(value)
  elseif depth > 2 then
    return "{...}"
  end
  local items = {}
  for key, item in ordered.pairs(contents) do
    if #items == MAX_ITEMS then
      items[#items + 1] = "..."
      break
    end
    local label = key == #items + 1 and "" or console.format(key, 0) .. " = "
    items[#items + 1] = label .. console.format(item, depth + 1)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---@param ... any
---@return string
local function format_all(...)
  local texts = { ... }
  for index = 1, select("#", ...) do
    texts[index] = console.format(texts[index], 0)
  end
  return table.concat(texts, "\t")
end

---@param line string
---@param it any The selected entity.
---@return string
function console.evaluate(line, it)
  local expression = load("local it = ...; return " .. line, "@console", "t", modules.globals())
  return (format_all((expression or modules.compile("console", "local it = ...; " .. line))(it)))
end

return console
