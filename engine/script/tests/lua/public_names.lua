-- For reference_test.cpp: walks a running game's Lua environment, and looks for each public name in the reference and
-- in the editor definitions. It runs with the runtime's globals, not the game's.

local native = require("cairn.core.native")
local registry = require("cairn.world.registry")
local game = require("cairn.core.modules").globals()

--- The members of one of the engine's values, properties included. They are held in private tables, which the value
--- passes to `raise_unknown` when it is indexed with an unknown name.
local function members_of(value)
  local raise_unknown, names = native.raise_unknown, {}
  function native.raise_unknown(_, _, ...)
    for _, members in ipairs { ... } do
      for name in pairs(members) do
        names[name] = true
      end
    end
    error("unknown")
  end
  pcall(function()
    return value["no such member"]
  end)
  native.raise_unknown = raise_unknown
  assert(next(names), "found no members")
  return names
end

--- A handle of a part type that refers to no part, which is enough to list its members.
local function blank_handle(part_type)
  return (part_type.new_handle or part_type.gone)()
end

--- Calls `visit(owner, name)` for each name that Cairn adds to Lua.
local function walk(callbacks, visit)
  local function visit_all(owner, names)
    for name in pairs(names) do
      if type(name) == "string" and name:sub(1, 1) ~= "_" then
        visit(owner, name)
      end
    end
  end

  local function walk_namespace(path, namespace)
    for name in pairs(members_of(namespace)) do
      if type(rawget(namespace, name)) == "table" then
        walk_namespace(path .. "." .. name, namespace[name])
      else
        visit(path, name)
      end
    end
  end

  for name, value in pairs(game) do
    if name == "cairn" then
      walk_namespace(name, value)
    elseif _G[name] == nil and name ~= "snapshot" then
      visit("_G", name)
      visit_all(name, type(value) == "table" and value or {})
    elseif type(_G[name]) == "table" and name ~= "_G" then
      for member in pairs(value) do
        -- `table.unpack` is Lua 5.2's name for `unpack`.
        if _G[name][member] == nil and not (name == "table" and member == "unpack") then
          visit(name, member)
        end
      end
    end
  end

  visit_all("vec3", members_of(game.vec3.zero))
  visit_all("quat", members_of(game.quat.identity))
  visit_all("mat4", members_of(game.mat4.identity))
  visit_all("Player", members_of(game.cairn.input.player(1)))
  assert(game.snapshot.bytes, "the snapshot has not been taken")
  visit_all("Snapshot", game.snapshot)

  -- A timer has no table of members, so its names are listed here.
  local timer = game.cairn.after(1, print)
  assert(timer.cancel and timer.pending)
  visit_all("Timer", { cancel = true, pending = true })

  local is_callback = {}
  for name in callbacks:gmatch("%S+") do
    is_callback[name] = true
    visit("Part.Callbacks", name)
  end

  for name in pairs(members_of(game.cairn.spawn {})) do
    visit(registry.finders[name] and "_G" or "Entity", name)
  end
  for _, part_type in pairs(registry.by_id) do
    local names = members_of(blank_handle(part_type))
    for name in pairs(names) do
      names[name] = name ~= "entity" and not is_callback[name] or nil
    end
    visit_all(part_type.name, names)
  end
  visit("Part", "entity")
end

--- The names that a Markdown page lists, as "owner.name". A heading counts as a global.
local function names_in_reference(text)
  local names, section = {}, nil
  for line in text:gmatch("[^\n]+") do
    local heading, name = line:match("^#+ (.+)"), line:match("^| `:?([%w_.]+)")
    if heading then
      section, names["_G." .. heading] = heading, true
    elseif name then
      names[name:find(".", 1, true) and name or section .. "." .. name] = true
    end
  end
  return names
end

--- The names that a definition file declares, as "owner.name". A class counts as a global.
local function names_in_definitions(text)
  local names, class = {}, nil
  for line in text:gmatch("[^\n]+") do
    local declared, field = line:match("^%-%-%-@class ([%w_.]+)"), line:match("^%-%-%-@field ([%w_]+)")
    local path = line:match("^function ([%w_.:]+)") or line:match("^(%a+%.[%w_]+) = ")
    if declared then
      class = declared:gsub("%.Maker$", ""):gsub("%.LuaMembers$", "")
      names["_G." .. class] = true
    elseif field then
      names[class .. "." .. field] = true
    elseif path then
      names[path:gsub(":", ".")] = true
    end
  end
  return names
end

local public_names = {}

--- A line for each public name that one of the two texts lacks. `callbacks` are separated by spaces.
function public_names.missing(reference, definitions, callbacks)
  local in_reference, in_definitions = names_in_reference(reference), names_in_definitions(definitions)
  local lines = {}
  walk(callbacks, function(owner, name)
    local path = owner .. "." .. name
    lines[#lines + 1] = not in_reference[path] and ("the reference lacks %s\n"):format(path) or nil
    lines[#lines + 1] = not in_definitions[path] and ("the editor definitions lack %s\n"):format(path) or nil
  end)
  table.sort(lines)
  return table.concat(lines)
end

package.loaded.public_names = public_names
