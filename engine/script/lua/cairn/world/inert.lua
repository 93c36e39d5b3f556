-- When a tick is run again, shared code repeats its writes to local things, some of which have ended since. Online,
-- it may also hold local things that only another machine has. Those writes must do nothing, where otherwise they would be errors.

local bridge = require("cairn.core.bridge")
local roots = require("cairn.state.roots")

local shared = bridge.shared

local inert = {}

--- Stands for any member of such a thing.
inert.member = setmetatable({}, {
  __index = function(self)
    return self
  end,
  __newindex = function() end,
  __call = function(self)
    return self
  end,
})
roots.name(inert.member, "a member of a local thing that has ended")

--- The handles of the local Lua parts that have been removed.
---@type table<any, boolean>
inert.removed_parts = setmetatable({}, { __mode = "k" })

---@return boolean
function inert.is_needed()
  return shared.is_rerunning ~= 0 or shared.is_online ~= 0 and shared.access ~= bridge.LOCAL_ACCESS
end

--- Whether a handle, of an entity or of a C++ part, is to be inert.
---@param handle any
---@return boolean
function inert.applies_to(handle)
  -- Generation zero stands for a local thing that a save named and this machine lacks.
  local is_local = handle._index < 0 or handle._generation == 0
  return is_local and inert.is_needed() and shared.generations[handle._index] ~= handle._generation
end

return inert
