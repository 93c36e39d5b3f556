#include "edits_field.hpp"

#include "merge_edits.hpp"

#include <cairn/core/log.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

#include <ranges>

namespace cairn {
namespace {

std::string fingerprint_of(std::uint64_t edits_hash) {
    return edits_hash == 0 ? "" : fmt("{:016x}", edits_hash);
}

// A save has the bytes of each set of edits under its fingerprint, and each edited terrain's fingerprint under its
// `owner_key`. For one load, a patch adds what the two starts gave a terrain, under that key and one of `start_marks`.
std::string owner_key(Entity entity) {
    return fmt("#{}", entity.index);
}

constexpr std::array start_marks{" before", " after"};

struct TerrainEdits {
    Entity entity;
    std::shared_ptr<const HeightEdits> edits;
};

struct TerrainSnapshot final : SystemSnapshot {
    std::vector<TerrainEdits> terrains;

    Value to_value() const override {
        Value saved = Map();
        for (const auto& [entity, edits] : terrains) {
            if (const std::string key = fingerprint_of(edits->hash); !key.empty() && saved.find(key) == nullptr) {
                saved.as_table()->emplace_back(key, edits->to_bytes());
            }
            if (edits->hash != 0) {
                saved.as_table()->emplace_back(owner_key(entity), fingerprint_of(edits->hash));
            }
        }
        return saved;
    }
};

struct TerrainLoadState {
    /// During a load: the save's edits, keyed by fingerprint.
    Value edits;
    /// During a rewind.
    std::optional<std::vector<TerrainEdits>> target;
    std::vector<std::shared_ptr<HeightField>> height_fields;
};

/// A height field does not know its part, so its writes mark nothing.
void mark_fingerprints_changed(World& world) {
    NativeStore<Terrain>& store = store_of<Terrain>(world);
    store.each_slot(Side::shared, [&](PartStore::Slot slot) { store.mark_state_changed(slot); });
}

Result<std::shared_ptr<const SystemSnapshot>> snapshot_edits(World& world) {
    mark_fingerprints_changed(world);
    auto snapshot = std::make_shared<TerrainSnapshot>();
    store_of<Terrain>(world).each([&](Entity entity, const Terrain& terrain) {
        if (terrain.height_field) {
            snapshot->terrains.push_back({entity, terrain.height_field->shared_edits()});
        }
    });
    return snapshot;
}

Status begin_rewinding_edits(World& world, const SystemSnapshot& target) {
    mark_fingerprints_changed(world);
    world.service<TerrainLoadState>()->target = static_cast<const TerrainSnapshot&>(target).terrains;
    return {};
}

Status rewind_edits(World& world, const SystemSnapshot& target) {
    // A made heightmap may have been replaced under a terrain whose fields are the same.
    for (const TerrainEdits& terrain : static_cast<const TerrainSnapshot&>(target).terrains) {
        const Self self{world, terrain.entity};
        CAIRN_TRY(part_of<Terrain>(self).changed(self, FieldId::of<&Terrain::requested_edits>()));
    }
    *world.service<TerrainLoadState>() = {};
    return {};
}

void add_edits_from_start(Value& saved, const Value& start, const std::function<bool(Entity)>& /*is_new*/) {
    if (saved.get_if<Map>() == nullptr) {
        saved = Map();
    }
    const Map* entries = start.get_if<Map>();
    for (const Entry& entry : entries != nullptr ? std::span(*entries) : std::span<const Entry>()) {
        if (saved.find(entry.key.as<std::string>()) == nullptr) {
            saved.as_table()->push_back(entry);
        }
    }
}

void note_patched_starts(Value& saved, const Value& old_start, const Value& start) {
    const auto text_in = [](const Value& state, const std::string& key) {
        return decode<std::string>(state.find(key) != nullptr ? *state.find(key) : Value()).value_or("");
    };
    const auto is_owner = [](const Entry& entry) {
        return entry.key.get_if<std::string>() != nullptr && entry.key.as<std::string>().starts_with('#');
    };
    // An earlier format has edits and no owners.
    const Map* old_entries = old_start.get_if<Map>();
    if (old_entries != nullptr && !old_entries->empty() && std::ranges::none_of(*old_entries, is_owner)) {
        return;
    }
    Map added;
    for (const Entry& entry : *saved.as_table() | std::views::filter(is_owner)) {
        const auto& owner = entry.key.as<std::string>();
        const std::string before = text_in(old_start, owner);
        const std::string after = text_in(start, owner);
        // Edits that play left alone are replaced whole, as any field is.
        if (before != after && entry.value != Value(before) && entry.value != Value(after)) {
            added.emplace_back(owner + start_marks[0], text_in(old_start, before));
            added.emplace_back(owner + start_marks[1], text_in(start, after));
        }
    }
    saved.as_table()->append_range(added);
}

/// Carries over to the terrain's edits what a patch has changed in those that the game starts with.
Status follow_patched_start(const TerrainLoadState& state, Entity entity, HeightField& field) {
    const std::shared_ptr<const HeightEdits> played = field.shared_edits();
    std::vector<std::shared_ptr<const HeightEdits>> starts;
    for (const char* mark : start_marks) {
        const Value* bytes = state.edits.find(owner_key(entity) + mark);
        if (bytes == nullptr || bytes->get_if<std::string>() == nullptr || !field.set_edits(bytes->as<std::string>())) {
            return field.share_edits(played);
        }
        starts.push_back(field.shared_edits());
    }
    return field.share_edits(merge_edits(field.map(), *starts[0], *played, *starts[1]));
}

Status restore_edits(const TerrainLoadState& state, Entity entity, const Terrain& terrain) {
    if (state.target) {
        const auto found = std::ranges::find(*state.target, entity, &TerrainEdits::entity);
        return found != state.target->end() ? terrain.height_field->share_edits(found->edits) : Status();
    }
    const std::string& requested = terrain.requested_edits;
    if (requested == fingerprint_of(terrain.height_field->edits_hash())) {
        return {};
    }
    if (requested.empty()) {
        return terrain.height_field->set_edits({});
    }
    const Value* saved = state.edits.find(requested);
    const auto* bytes = saved != nullptr ? saved->get_if<std::string>() : nullptr;
    return bytes != nullptr ? terrain.height_field->set_edits(*bytes) : fail("the save has none");
}

} // namespace

void add_terrain_save_hooks(World& world) {
    world.add_service<TerrainLoadState>();
    world.save_hooks.push_back({
        .name = "terrain",
        .prepare =
            [](World& loaded, const SavedState& saved) {
                loaded.service<TerrainLoadState>()->edits = saved.state;
                loaded.service<TerrainLoadState>()->target.reset();
                return Status();
            },
        .restore =
            [](World& loaded, const SavedState& /*saved*/) {
                *loaded.service<TerrainLoadState>() = {};
                return Status();
            },
        .snapshot = snapshot_edits,
        .begin_rewind = begin_rewinding_edits,
        .rewind = rewind_edits,
        .add_from_start = add_edits_from_start,
        .patch = note_patched_starts,
    });
}

Field edits_field() {
    Field declared = field<&Terrain::requested_edits>(
        "_edits", "A fingerprint of its edits: empty for none. Assigning another terrain's copies its edits.",
        {.role = Role::state});
    static constexpr auto get = [](const void* object) -> Value {
        const auto& terrain = *static_cast<const Terrain*>(object);
        return terrain.height_field ? fingerprint_of(terrain.height_field->edits_hash()) : terrain.requested_edits;
    };
    declared.get = get;
    declared.write = [](const void* object, ByteWriter& out) { put_value(out, get(object)); };
    return declared;
}

Status apply_requested_edits(const Self& self, Terrain& terrain) {
    HeightField& height_field = *terrain.height_field;
    if (self.world.loading) {
        const TerrainLoadState& state = *self.world.service<TerrainLoadState>();
        if (const Status set = restore_edits(state, self.entity, terrain); !set) {
            log::warning(fmt("the edits of '{}' are dropped: {}", terrain.heightmap.id, set.error().message));
            return height_field.set_edits({});
        }
        return state.target ? Status() : follow_patched_start(state, self.entity, height_field);
    }
    const std::string& requested = terrain.requested_edits;
    if (requested.empty() || requested == fingerprint_of(height_field.edits_hash())) {
        return requested.empty() ? height_field.set_edits({}) : Status();
    }
    const HeightField* source = nullptr;
    store_of<Terrain>(self.world).each([&](Entity /*entity*/, const Terrain& other) {
        if (other.height_field && fingerprint_of(other.height_field->edits_hash()) == requested) {
            source = other.height_field.get();
        }
    });
    return source != nullptr ? height_field.share_edits(source->shared_edits())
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
