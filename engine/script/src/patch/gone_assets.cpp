#include "gone_assets.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/world/warnings.hpp>

#include <ranges>

namespace cairn {
namespace {

const Field* member_of(const Type& type, const Value& key) {
    const Result<std::size_t> index = type.record != nullptr ? type.record->find(key) : fail("");
    return index ? &type.record->fields[*index] : nullptr;
}

} // namespace

std::vector<const Field*> built_in_fields(const World& world, const SavedWorld::Parts& parts) {
    std::vector<const Field*> fields(parts.columns.size());
    for (const auto& store : world.parts.registered()) {
        if (!parts.built_in || !store->traits().built_in || store->name() != parts.type) {
            continue;
        }
        for (const auto& [column, field] : std::views::zip(parts.columns, fields)) {
            field = member_of({.record = &store->schema()}, column.field);
        }
    }
    return fields;
}

void reset_dependents(std::span<const Field* const> fields, const List& saved, List& patched) {
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (fields[index] == nullptr || fields[index]->resets.empty() || saved[index] == patched[index]) {
            continue;
        }
        for (const auto& [field, value] : std::views::zip(fields, patched)) {
            if (field != nullptr && field->name == fields[index]->resets) {
                value = field->initial;
            }
        }
    }
}

bool GoneAssets::is_gone(const std::string& id) {
    // What the game has made is in the save.
    if (!id.contains(':') || id.starts_with("made:")) {
        return false;
    }
    const auto [known, is_new] = known_.try_emplace(id);
    if (is_new) {
        held_.append_range(id.contains('#') ? world_.assets.preload({&id, 1}) : std::vector<Asset<void>>());
        // A file that is there but cannot be read may be mended.
        const std::string file = id.substr(0, id.find('#'));
        known->second = !types_with_id(world_.assets, file) ||
                        (file != id && world_.assets.model_data(file) && !types_with_id(world_.assets, id));
    }
    return known->second;
}

bool GoneAssets::is_deleted(const std::string& id) const {
    const std::string file = fmt("'{}'", id.substr(0, id.find('#')));
    const auto is_it = [&](const Error& lost) { return lost.message.contains(file); };
    return id.starts_with("game:") && std::ranges::none_of(world_.assets.missing_files(), is_it);
}

std::optional<std::string> GoneAssets::find(const Type& type, const Value& value) {
    if (const auto* id = value.get_if<std::string>()) {
        return (type.kind == Kind::asset || type.or_asset) && is_gone(*id) ? std::optional(*id) : std::nullopt;
    }
    std::optional<std::string> found;
    if (const auto* list = value.get_if<List>(); list != nullptr && type.element) {
        for (const Value& item : *list) {
            found = found ? found : find(*type.element, item);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            const Field* field = member_of(type, entry.key);
            const Type* member = field != nullptr ? &field->type : type.element.get();
            found = found || member == nullptr ? found : find(*member, entry.value);
        }
    }
    return found;
}

std::optional<std::string> GoneAssets::find(std::span<const PartRows::Row> rows) {
    for (const PartRows::Row& row : rows) {
        for (const auto& [field, value] : std::views::zip(built_in_fields(world_, *row.parts), row.values())) {
            if (std::optional id = field != nullptr ? find(field->type, value) : std::nullopt) {
                return id;
            }
        }
    }
    return std::nullopt;
}

void GoneAssets::clear(const Field& field, Value& value) {
    if (auto* map = value.get_if<Map>()) {
        for (Entry& entry : *map) {
            if (const Field* member = member_of(field.type, entry.key)) {
                clear(*member, entry.value);
            }
        }
    }
    if (find(field.type, value)) {
        value = field.initial;
    }
}

void warn_of_gone_entity(World& world, const SavedWorld::Node& node, const std::string& asset) {
    warn_once(world, fmt("the entity \"{}\" and its asset '{}' are no longer in the game, so it is not loaded",
                         node.name, asset));
}

} // namespace cairn
