-- Where the game's Lua state starts, and where the engine's begins. src/heap/roots.cpp reads these members.

---@class cairn.RootColumn
---@field field string
---@field type_code integer
---@field is_saved boolean
---@field is_in_row boolean
---@field values table By slot.

---@class cairn.RootPartType
---@field name string
---@field built_in boolean
---@field handles table
---@field owners table
---@field by_entity table
---@field columns cairn.RootColumn[]

local roots = {
  --- The engine's functions and tables that a game can hold. Saves refer to them by these names, so none may change.
  ---@type table<any, string>
  names = {},
  --- The tables that a game's variables hang from, by names that saves hold too.
  ---@type table<string, any>
  variables = { modules = {} },
  ---@type table<integer, cairn.RootPartType>
  part_types = {},
  --- The shared timers that wait with a function or a coroutine, by ID.
  ---@type table<integer, cairn.Timer>
  timers = {},
  session = {},
  timer_metatable = {},
  local_timer_metatable = {},
  snapshot_metatable = {},
  --- The coroutine of the test that is running.
  ---@type thread?
  test = nil,
}

--- Names one of the engine's values, unless it has a name.
---@generic T
---@param value T
---@param name string
---@return T
function roots.name(value, name)
  roots.names[value] = roots.names[value] or name
  return value
end

--- Names each function in a table, in sorted order so that one with two names always gets the same.
---@param members table
---@param prefix string
function roots.name_functions(members, prefix)
  local keys = {}
  for key, member in next, members do
    keys[#keys + 1] = type(member) == "function" and key or nil
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    roots.name(members[key], prefix .. key)
  end
end

--- Names a table that a game cannot add to, with its functions and its metatable.
---@param members table
---@param name string
function roots.name_table(members, name)
  roots.name(members, name)
  roots.name_functions(members, name .. ".")
  if debug.getmetatable(members) then
    roots.name(debug.getmetatable(members), name .. "'s metatable")
  end
end

--- Makes a table one of those that a game's variables hang from.
---@param members table
---@param name string
function roots.add_variables(members, name)
  roots.variables[name] = members
  if debug.getmetatable(members) then
    roots.name_table(debug.getmetatable(members), name .. "'s metatable")
  end
end

roots.name(roots.session, "cairn.session")
roots.name(roots.timer_metatable, "timer")

return roots
