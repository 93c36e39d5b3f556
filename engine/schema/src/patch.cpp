#include <cairn/schema/patch.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

const Value& value_under(const Map& map, const Value& key) {
    static const Value nil;
    const auto found = std::ranges::find(map, key, &Entry::key);
    return found != map.end() ? found->value : nil;
}

Map patched_map(const Map& old, const Map& saved, const Map& fresh) {
    Map result;
    const auto add = [&](const Value& key) {
        if (Value value = patched(value_under(old, key), value_under(saved, key), value_under(fresh, key));
            !value.is_nil()) {
            result.push_back({key, std::move(value)});
        }
    };
    for (const Entry& entry : saved) {
        add(entry.key);
    }
    for (const Entry& entry : fresh) {
        if (!std::ranges::contains(saved, entry.key, &Entry::key)) {
            add(entry.key);
        }
    }
    return result;
}

bool is_list_of_maps(const Value& value) {
    const auto* list = value.get_if<List>();
    return list != nullptr &&
           std::ranges::all_of(*list, [](const Value& item) { return item.get_if<Map>() != nullptr; });
}

} // namespace

Value patched(const Value& old, const Value& saved, const Value& fresh) {
    if (saved == old || fresh == old) {
        return saved == old ? fresh : saved;
    }
    if (old.get_if<Map>() != nullptr && saved.get_if<Map>() != nullptr && fresh.get_if<Map>() != nullptr) {
        return patched_map(old.as<Map>(), saved.as<Map>(), fresh.as<Map>());
    }
    if (!is_list_of_maps(old) || !is_list_of_maps(saved) || !is_list_of_maps(fresh) ||
        saved.as<List>().size() != old.as<List>().size() || fresh.as<List>().size() != old.as<List>().size()) {
        return saved;
    }
    return List(std::from_range,
                std::views::zip_transform(patched, old.as<List>(), saved.as<List>(), fresh.as<List>()));
}

void each_value(Value& value, const std::function<void(Value&)>& visit) {
    visit(value);
    if (auto* list = value.get_if<List>()) {
        for (Value& item : *list) {
            each_value(item, visit);
        }
    } else if (auto* map = value.get_if<Map>()) {
        for (Entry& entry : *map) {
            each_value(entry.key, visit);
            each_value(entry.value, visit);
        }
    }
}

bool may_name_entity(const Type& type) {
    return type.kind == Kind::entity || (type.element && may_name_entity(*type.element)) ||
           (type.record != nullptr && std::ranges::any_of(type.record->fields, may_name_entity, &Field::type));
}

} // namespace cairn
