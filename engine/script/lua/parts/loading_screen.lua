local LoadingScreen = cairn.part("LoadingScreen", {
  scene = cairn.field { type = "asset", doc = "The ID of the scene to change to." },
  also = cairn.field { type = "list", of = "asset", doc = "More IDs to load, such as what the scene's scripts spawn." },
  keep = cairn.field { type = "list", of = "entity", doc = "Entities that stay, as in `cairn.change_scene`." },
  add = cairn.field { default = false, doc = "Whether the scene is added where this entity is, and replaces nothing." },
}, {
  doc = "Shows while a scene loads in the background, and then changes to it in the next tick. It fills each "
    .. "ProgressBar under its entity, which gets a plain screen if it has no children.",
  real_time = true,
})

function LoadingScreen:init()
  local is_found, problem = pcall(cairn.assets.prefetch, { self.scene })
  if self.scene == "" or not is_found then
    error("scene: " .. (self.scene == "" and "expected a scene's ID" or tostring(problem):gsub("^.*prefetch: ", "")))
  end
  cairn.assets.prefetch({ self.scene, unpack(self.also) }, true)
  if #self.entity.children == 0 then
    cairn.spawn {
      parent = self.entity,
      Modal = { backdrop = "#0b0e14" },
      Column = { anchor = "center", width = 320, layer = 1000 },
      children = { { Text = { text = "Loading", translate = true, anchor = "center" } }, { ProgressBar = {} } },
    }
  end
end

function LoadingScreen:update()
  if self.add then
    local position, rotation = self.entity.world_position, self.entity.world_rotation
    cairn.spawn {
      prefab = self.scene,
      position = position ~= vec3.zero and position or nil,
      rotation = rotation ~= quat.identity and rotation or nil,
    }
    self.entity:destroy()
  else
    local keep = {}
    for _, entity in ipairs(self.keep) do
      keep[#keep + 1] = entity.alive and entity or nil
    end
    cairn.change_scene(self.scene, { keep = keep })
    -- One that is kept would change the scene on every tick.
    for _, kept in ipairs(keep) do
      local above = self.entity.parent
      while above and above ~= kept do
        above = above.parent
      end
      if above then
        return self.entity:destroy()
      end
    end
    self.entity:remove_part("LoadingScreen")
  end
end

---@param entity Entity
---@param share number
local function fill_bars(entity, share)
  local bar = entity.ProgressBar
  if bar then
    bar.value = bar.min + (bar.max - bar.min) * share
  end
  for _, child in ipairs(entity.children) do
    fill_bars(child, share)
  end
end

function LoadingScreen:frame_update()
  fill_bars(self.entity, cairn.assets.progress())
end
