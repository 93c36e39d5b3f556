#pragma once

#include "support.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

/// An empty world, and a folder for its assets.
class WorldFixture : public testing::Test {
protected:
    void add_file(const std::string& name, std::string_view contents) {
        folder.write(name, contents);
        ok(assets.open({.root = folder.path(), .manifest_update = ManifestUpdate::none}));
    }

    Result<Entity> try_spawn(std::string_view json) { return spawn(world, ok(parse_json(json, "test"))); }
    Entity make(std::string_view json) { return ok(try_spawn(json)); }

    template <class Part>
    Part& part(Entity entity) {
        return part_of<Part>({world, entity});
    }

    Vec3 place_of(Entity entity) { return world.transforms.world_position(entity); }

    TempFolder folder;
    AssetLibrary assets;
    World world{assets};
};

} // namespace cairn
