// A field holds an entity where the file has a name, so it must follow when an edit makes that entity again.
#include "stage.hpp"

#include <cairn/api/by_name.hpp>
#include <cairn/world/queries.hpp>

#include <algorithm>
#include <ranges>

namespace cairn::editor {
namespace {

bool may_hold_entities(const Type& type) {
    return type.kind == Kind::entity || (type.element && may_hold_entities(*type.element)) ||
           (type.record != nullptr && std::ranges::any_of(type.record->fields, may_hold_entities, &Field::type));
}

void for_each_entity_in(Value& value, const std::function<void(Entity&)>& visit) {
    if (auto* entity = value.get_if<Entity>()) {
        visit(*entity);
    } else if (List* items = value.get_if<List>()) {
        for (Value& item : *items) {
            for_each_entity_in(item, visit);
        }
    } else if (Map* members = value.get_if<Map>()) {
        for (Entry& member : *members) {
            for_each_entity_in(member.value, visit);
        }
    }
}

} // namespace

void Stage::relink() {
    std::erase_if(problems, [&](const Problem& problem) { return std::ranges::contains(broken_links_, problem); });
    broken_links_.clear();
    const auto relink_field = [&](Entity entity, PartStore& store, std::size_t index) {
        Value value = field(entity, store, index);
        bool is_relinked = false;
        for_each_entity_in(value, [&](Entity& held) {
            const auto lost = lost_names_.find({held.index, held.generation});
            if (lost == lost_names_.end()) {
                return;
            }
            if (const Entity named = world_.entities.find(lost->second); world_.entities.alive(named)) {
                held = named;
                is_relinked = true;
            } else {
                broken_links_.push_back({owner_of(entity), fmt("{}.{}: there is no entity named '{}'", store.name(),
                                                               store.schema().fields[index].name, lost->second)});
            }
        });
        if (is_relinked) {
            auto& noted = shown_.at(owner_of(entity)).fields;
            if (const auto found = noted.find({entity.index, store.name()}); found != noted.end()) {
                found->second[index] = value;
            }
            std::ignore = set_field(world_, entity, store, index, std::move(value), entity_lookup(world_));
        }
    };
    for (PartStore* store : lost_names_.empty() ? std::vector<PartStore*>() : *world_.parts.ordered()) {
        for (const auto& [index, declared] : std::views::enumerate(store->schema().fields)) {
            const bool is_link = declared.is_persistent() && may_hold_entities(declared.type);
            for (const Entity entity : is_link ? owners_of(*store) : std::vector<Entity>()) {
                if (has(entity)) {
                    relink_field(entity, *store, index);
                }
            }
        }
    }
    problems.append_range(broken_links_);
}

} // namespace cairn::editor
