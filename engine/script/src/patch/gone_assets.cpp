#include "gone_assets.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/scene/prefab_instances.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/warnings.hpp>

#include <ranges>
#include <set>

namespace cairn {
namespace {

std::optional<std::string> gone_asset_in(World& world, const Type& type, const Value& value) {
    if (const auto* id = value.get_if<std::string>()) {
        // What the game has made is in the save.
        const bool is_file =
            (type.kind == Kind::asset || type.or_asset) && id->contains(':') && !id->starts_with("made:");
        return is_file && !types_with_id(world.assets, *id) ? std::optional(*id) : std::nullopt;
    }
    std::optional<std::string> found;
    if (const auto* list = value.get_if<List>(); list != nullptr && type.element) {
        for (const Value& item : *list) {
            found = found ? found : gone_asset_in(world, *type.element, item);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            const Type* member = type.element.get();
            if (const Result<std::size_t> index = type.record != nullptr ? type.record->find(entry.key) : fail("")) {
                member = &type.record->fields[*index].type;
            }
            found = found || member == nullptr ? found : gone_asset_in(world, *member, entry.value);
        }
    }
    return found;
}

/// Null for a Lua part's field, which loads nothing, and for one that the engine no longer has.
const Field* built_in_field(const World& world, const SavedWorld::Parts& parts, const SavedWorld::Column& column) {
    for (const auto& store : world.parts.registered()) {
        if (parts.built_in && store->traits().built_in && store->name() == parts.type) {
            const Result<std::size_t> index = store->schema().find(column.field);
            return index ? &store->schema().fields[*index] : nullptr;
        }
    }
    return nullptr;
}

/// `description` is the entity's in the prefab now. Nothing if the part needs what is gone, and is gone itself.
std::optional<std::string> mended_bytes(World& world, const PartRows::Row& row, const Value& description) {
    if (!find_gone_asset(world, {&row, 1})) {
        return std::string(row.bytes);
    }
    const Value* fields = description.find(row.parts->type);
    if (fields == nullptr || *fields == Value(false)) {
        return std::nullopt;
    }
    ByteWriter out;
    for (const auto& [column, value] : std::views::zip(row.parts->columns, row.values())) {
        const Field* field = built_in_field(world, *row.parts, column);
        const Value* fresh = fields->find(column.field);
        const bool is_gone = field != nullptr && gone_asset_in(world, field->type, value);
        put_value(out, !is_gone ? value : fresh != nullptr ? *fresh : field->initial);
    }
    return out.bytes;
}

} // namespace

std::optional<std::string> find_gone_asset(World& world, std::span<const PartRows::Row> rows) {
    for (const PartRows::Row& row : rows) {
        for (const auto& [column, value] : std::views::zip(row.parts->columns, row.values())) {
            const Field* field = built_in_field(world, *row.parts, column);
            if (std::optional id = field != nullptr ? gone_asset_in(world, field->type, value) : std::nullopt) {
                return id;
            }
        }
    }
    return std::nullopt;
}

void warn_of_gone_asset(World& world, const SavedWorld::Node& node, const std::string& id) {
    warn_once(world, fmt("the entity \"{}\" and its asset '{}' are no longer in the game, so it is not loaded",
                         node.name, id));
}

std::vector<Entity> replace_gone_assets(World& world, SavedWorld& saved) {
    const PrefabChanges changes = find_prefab_changes(world, saved.systems);
    const PartRows rows(saved);
    std::map<std::int32_t, const Value*> mended;
    std::set<std::int32_t> stripped;
    std::set<std::int32_t> with_children;
    std::vector<Entity> to_destroy;
    for (const SavedWorld::Node& node : std::views::reverse(saved.nodes)) {
        const auto change = changes.by_index.find(node.index);
        const bool is_changed =
            change != changes.by_index.end() && change->second.entity == saved.entity_at(node.index);
        const bool is_removed = is_changed && change->second.description.is_nil();
        const std::optional id = is_changed ? find_gone_asset(world, rows.of(node)) : std::nullopt;
        if (id && is_removed) {
            stripped.insert(node.index);
            // What play has put under it must not go with it.
            if (!with_children.contains(node.index)) {
                warn_of_gone_asset(world, node, *id);
                to_destroy.push_back(saved.entity_at(node.index));
            }
        } else if (id) {
            mended[node.index] = &change->second.description;
        }
        if (!is_removed || with_children.contains(node.index)) {
            with_children.insert(node.parent - 1);
        }
    }
    if (mended.empty() && stripped.empty()) {
        return {};
    }
    std::vector<SavedWorld::Parts> all;
    for (const SavedWorld::Parts& parts : saved.parts) {
        SavedWorld::Parts& kept = all.emplace_back(parts.type, parts.built_in, parts.columns);
        for (const std::int32_t owner : parts.owners) {
            const PartRows::Row& row = *rows.find(*rows.node_at(owner), parts);
            const std::optional bytes =
                mended.contains(owner) ? mended_bytes(world, row, *mended[owner]) : std::string(row.bytes);
            if (bytes && !(parts.built_in && stripped.contains(owner))) {
                kept.owners.push_back(owner);
                kept.values += *bytes;
            }
        }
    }
    saved.parts = std::move(all);
    // The private state of the systems describes entities that are no longer so.
    saved.engine.clear();
    return to_destroy;
}

} // namespace cairn
