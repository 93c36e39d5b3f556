#include "built_in_parts.hpp"

#include "gone_assets.hpp"
#include "start.hpp"

#include <cairn/assets/asset_type.hpp>
#include <cairn/assets/types/material.hpp>
#include <cairn/scene/prefab_instances.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/warnings.hpp>

#include <ranges>
#include <set>

namespace cairn {
namespace {

class BuiltInPatcher {
public:
    BuiltInPatcher(World& world, const SavedWorld& saved)
        : world_(world), saved_(saved), rows_(saved), changes_(find_prefab_changes(world, saved.systems)),
          gone_(world) {}

    std::vector<Entity> find_gone_entities() {
        std::set<std::int32_t> with_children;
        std::vector<Entity> to_destroy;
        for (const SavedWorld::Node& node : std::views::reverse(saved_.nodes)) {
            const PrefabChange* change = change_of(node.index);
            const bool is_removed = change != nullptr && change->fresh.is_nil();
            // What play has put under it must not go with it.
            const bool must_stay = !is_removed || with_children.contains(node.index);
            if (must_stay) {
                with_children.insert(node.parent - 1);
            }
            if (const std::optional asset = is_removed ? gone_.find(rows_.of(node)) : std::nullopt) {
                stripped_.insert(node.index);
                if (!must_stay) {
                    warn_of_gone_entity(world_, node, *asset);
                    to_destroy.push_back(saved_.entity_at(node.index));
                }
            }
        }
        return to_destroy;
    }

    /// Call it after that.
    SavedWorld::Parts patch(const SavedWorld::Parts& parts) {
        const std::vector<const Field*> fields = built_in_fields(world_, parts);
        SavedWorld::Parts result{parts.type, parts.built_in, parts.columns};
        ByteWriter out;
        for (const std::int32_t owner : parts.owners) {
            const PartRows::Row& row = *rows_.find(*rows_.node_at(owner), parts);
            const List saved = row.values();
            List values = saved;
            if (stripped_.contains(owner) || !follow_prefab(owner, parts.type, fields, values) ||
                !clear_deleted_assets(parts.type, fields, values)) {
                continue;
            }
            result.owners.push_back(owner);
            if (values == saved) {
                out.bytes += row.bytes;
            } else {
                std::ranges::for_each(values, [&](const Value& value) { put_value(out, value); });
            }
        }
        result.values = std::move(out.bytes);
        return result;
    }

    /// For the saved bytes of a material that the game has made or edited, which are its fields as a value.
    void clear_deleted_maps(std::string& bytes) {
        Archive reader(bytes);
        Value saved;
        reader(saved);
        const Field material{.type = Codec<Material>::type()};
        if (const std::optional asset = reader.ok() ? gone_.find(material.type, saved) : std::nullopt;
            asset && gone_.is_deleted(*asset)) {
            warn_once(world_, fmt("'{}' is no longer in the game, so a saved material goes without it", *asset));
            gone_.clear(material, saved);
            Archive writer;
            writer(saved);
            bytes = writer.take_bytes();
        }
    }

private:
    using Fields = std::span<const Field* const>;

    const PrefabChange* change_of(std::int32_t index) const {
        const auto found = changes_.find(index);
        const bool is_it = found != changes_.end() && found->second.entity == saved_.entity_at(index);
        return is_it ? &found->second : nullptr;
    }

    bool needs_what_is_gone(const Field* field, const Value& value) {
        const auto* entity = value.get_if<Entity>();
        return field != nullptr && (entity != nullptr ? *entity && stripped_.contains(entity->index)
                                                      : gone_.find(field->type, value).has_value());
    }

    /// Returns false if the part is to be left out.
    bool follow_prefab(std::int32_t owner, const std::string& type, Fields fields, List& values) {
        const PrefabChange* change = change_of(owner);
        const Value* before = change != nullptr ? change->old.find(type) : nullptr;
        if (before == nullptr) {
            return true;
        }
        const Value* after = change->fresh.find(type);
        if (after == nullptr || *after == Value(false)) {
            return std::ranges::none_of(std::views::zip(fields, values), [&](const auto& column) {
                return needs_what_is_gone(std::get<0>(column), std::get<1>(column));
            });
        }
        const List saved = values;
        for (const auto& [field, value] : std::views::zip(fields, values)) {
            if (field != nullptr && !field->is_patched_after_load) {
                value = patched_before_load(*field, *before, *after, value);
                if (const Value* fresh = after->find(field->name); gone_.find(field->type, value)) {
                    value = fresh != nullptr ? *fresh : field->initial;
                }
            }
        }
        reset_dependents(fields, saved, values);
        return true;
    }

    /// The same.
    bool clear_deleted_assets(const std::string& type, Fields fields, List& values) {
        for (const auto& [field, value] : std::views::zip(fields, values)) {
            const std::optional asset = field != nullptr ? gone_.find(field->type, value) : std::nullopt;
            if (!asset || !gone_.is_deleted(*asset)) {
                continue;
            }
            // Or a Model would turn into a cube.
            const bool has_default_asset = field->type.kind == Kind::asset && field->initial != Value("");
            warn_once(world_, fmt("'{}' is no longer in the game, so a saved {} {}", *asset, type,
                                  has_default_asset ? "is left out" : "goes without it"));
            if (has_default_asset) {
                return false;
            }
            gone_.clear(*field, value);
        }
        return true;
    }

    World& world_;
    const SavedWorld& saved_;
    PartRows rows_;
    PrefabChanges changes_;
    GoneAssets gone_;
    /// The indices of the entities that lose all their built-in parts.
    std::set<std::int32_t> stripped_;
};

} // namespace

std::vector<Entity> patch_built_in_parts(World& world, SavedWorld& saved) {
    BuiltInPatcher patcher(world, saved);
    std::vector<Entity> to_destroy = patcher.find_gone_entities();
    std::vector<SavedWorld::Parts> all;
    for (const SavedWorld::Parts& parts : saved.parts) {
        const SavedWorld::Parts& result = all.emplace_back(parts.built_in ? patcher.patch(parts) : parts);
        if (result.owners != parts.owners || result.values != parts.values) {
            // The private state of the systems describes entities that are no longer so.
            saved.engine.clear();
        }
    }
    saved.parts = std::move(all);
    each_made_asset(saved, [&](const std::string& section, const std::string& /*id*/, const List& entry) {
        if (section == LoadedMaterial::asset_type().section()) {
            patcher.clear_deleted_maps(*const_cast<Value&>(entry.back()).get_if<std::string>());
        }
    });
    return to_destroy;
}

} // namespace cairn
