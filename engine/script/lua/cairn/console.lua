-- Lines typed at the inspector's console.

local modules = require("cairn.modules")
local ordered = require("cairn.ordered")
local views = require("cairn.views")

local console = {}

local MOST_ITEMS = 20

---@param value any
---@param depth integer
---@return string
function console.show(value, depth)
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
    if #items == MOST_ITEMS then
      items[#items + 1] = "..."
      break
    end
    local label = key == #items + 1 and "" or console.show(key, 0) .. " = "
    items[#items + 1] = label .. console.show(item, depth + 1)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---@param ... any
---@return string
local function show_all(...)
  local shown = { ... }
  for place = 1, select("#", ...) do
    shown[place] = console.show(shown[place], 0)
  end
  return table.concat(shown, "\t")
end

---@param line string
---@param it any The selected entity.
---@return string
function console.evaluate(line, it)
  local expression = load("local it = ...; return " .. line, "@console", "t", modules.globals())
  return (show_all((expression or modules.compile("console", "local it = ...; " .. line))(it)))
end

return console
