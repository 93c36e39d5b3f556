#include "edits_field.hpp"

#include <cairn/core/log.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

struct TerrainLoadState {
    /// The save's edits, keyed by fingerprint.
    Value edits;
    std::vector<std::shared_ptr<HeightField>> height_fields;
};

std::string fingerprint_of(const HeightField& height_field) {
    return height_field.edits_hash() == 0 ? "" : fmt("{:016x}", height_field.edits_hash());
}

Result<Value> save_edits(World& world) {
    Value saved = Map();
    store_of<Terrain>(world).each([&](Entity /*entity*/, const Terrain& terrain) {
        const std::string fingerprint = terrain.height_field ? fingerprint_of(*terrain.height_field) : "";
        if (!fingerprint.empty() && saved.find(fingerprint) == nullptr) {
            saved.as_table()->emplace_back(fingerprint, terrain.height_field->edits());
        }
    });
    return saved;
}

} // namespace

void add_terrain_save_hooks(World& world) {
    world.add_service<TerrainLoadState>();
    world.save_hooks.push_back({
        .name = "terrain",
        .save = save_edits,
        .prepare =
            [](World& loaded, const SavedState& saved) {
                loaded.service<TerrainLoadState>()->edits = saved.state;
                return Status();
            },
        .restore =
            [](World& loaded, const SavedState& /*saved*/) {
                *loaded.service<TerrainLoadState>() = {};
                return Status();
            },
    });
}

Field edits_field() {
    Field declared = field<&Terrain::requested_edits>(
        "_edits", "A fingerprint of its edits: empty for none. Assigning another terrain's copies its edits.",
        {.role = Role::state});
    declared.get = [](const void* object) -> Value {
        const auto& terrain = *static_cast<const Terrain*>(object);
        return terrain.height_field ? fingerprint_of(*terrain.height_field) : terrain.requested_edits;
    };
    return declared;
}

Status apply_requested_edits(World& world, Terrain& terrain) {
    HeightField& height_field = *terrain.height_field;
    const std::string& requested = terrain.requested_edits;
    if (requested.empty() || requested == fingerprint_of(height_field)) {
        return requested.empty() ? height_field.set_edits({}) : Status();
    }
    if (world.loading) {
        const Value* saved = world.service<TerrainLoadState>()->edits.find(requested);
        const auto* bytes = saved != nullptr ? saved->get_if<std::string>() : nullptr;
        if (const Status set = bytes != nullptr ? height_field.set_edits(*bytes) : fail("the save has none"); !set) {
            log::warning(fmt("the edits of '{}' are dropped: {}", terrain.heightmap.id, set.error().message));
            return height_field.set_edits({});
        }
        return {};
    }
    const HeightField* source = nullptr;
    store_of<Terrain>(world).each([&](Entity /*entity*/, const Terrain& other) {
        source =
            other.height_field && fingerprint_of(*other.height_field) == requested ? other.height_field.get() : source;
    });
    return source != nullptr ? height_field.set_edits(source->edits())
                             : fail("no terrain has the edits '{}' now", requested);
}

void cache_height_field(World& world, std::shared_ptr<HeightField> height_field) {
    if (world.loading && height_field) {
        world.service<TerrainLoadState>()->height_fields.push_back(std::move(height_field));
    }
}

std::shared_ptr<HeightField> take_cached_height_field(World& world, const Heightmap& map) {
    auto& height_fields = world.service<TerrainLoadState>()->height_fields;
    // Terrains shut down newest first and start oldest first, so search from the back.
    const auto found = std::ranges::find_last_if(height_fields, [&](const auto& height_field) {
        return height_field && !height_field->is_stale() && &height_field->map() == &map;
    });
    return found.empty() ? nullptr : std::move(found.front());
}

} // namespace cairn
