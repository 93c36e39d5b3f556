#include <cairn/api/by_name.hpp>

#include <cairn/api/api.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// What a name leads to.
struct Place {
    /// Null for the entity itself, and for the world.
    PartStore* store = nullptr;
    std::string name;
    std::span<const Function> functions;

    const Function* find(Form form) const {
        const auto found = std::ranges::find_if(
            functions, [&](const Function& function) { return function.form == form && function.name == name; });
        return found == functions.end() ? nullptr : &*found;
    }
};

Result<Place> locate(World& world, Entity entity, std::string_view name) {
    if (!entity) {
        return Place{nullptr, std::string(name), world.functions};
    }
    if (!world.entities.exists(entity)) {
        return fail("{}: the entity has been destroyed", name);
    }
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos) {
        return Place{nullptr, std::string(name), entity_members()};
    }
    const Result<PartStore*> store = world.parts.find(std::string(name.substr(0, dot)));
    CAIRN_TRY(store);
    if (!(*store)->has(entity)) {
        return fail("entity {} has no {}", world.entities.label(entity), (*store)->name());
    }
    return Place{*store, std::string(name.substr(dot + 1)), (*store)->methods()};
}

Result<Value> invoke(World& world, Entity entity, const Place& place, Form form, List arguments) {
    const Function* function = place.find(form);
    if (function == nullptr) {
        std::vector<std::string> names;
        for (const Function& other : place.functions) {
            if (other.form == form && !other.name.starts_with("runtime.")) {
                names.push_back(other.name);
            }
        }
        constexpr std::array what{"function", "property", "property that can be set named"};
        return fail("there is no {} '{}'{}", what[std::to_underlying(form)], place.name, suggest(place.name, names));
    }
    if (world.frame_undo && function->effect > Effect::poses) {
        return fail("{} changes the game, so it cannot be used in frame_update", place.name);
    }
    if (arguments.size() > function->parameters.size()) {
        return fail("{} takes {} arguments, got {}", place.name, function->parameters.size(), arguments.size());
    }
    arguments.resize(function->parameters.size());
    CAIRN_TRY(conform_arguments(*function, arguments, entity_lookup(world)));
    return function->invoke({world, entity}, arguments);
}

} // namespace

Result<Value> get(World& world, Entity entity, std::string_view name) {
    const Result<Place> place = locate(world, entity, name);
    CAIRN_TRY(place);
    if (place->store == nullptr || place->find(Form::getter) != nullptr) {
        return invoke(world, entity, *place, Form::getter, {});
    }
    return place->store->schema().find(place->name).and_then([&](std::size_t field) {
        return place->store->get(place->store->slot_of(entity), field);
    });
}

Status set(World& world, Entity entity, std::string_view name, Value value) {
    const Result<Place> place = locate(world, entity, name);
    CAIRN_TRY(place);
    if (place->store == nullptr || place->find(Form::getter) != nullptr) {
        CAIRN_TRY(invoke(world, entity, *place, Form::setter, List(1, value)));
        return {};
    }
    return place->store->schema().find(place->name).and_then([&](std::size_t field) {
        return set_field(world, entity, *place->store, field, std::move(value), entity_lookup(world));
    });
}

Result<Value> call(World& world, Entity entity, std::string_view name, List arguments) {
    const Result<Place> place = locate(world, entity, name);
    CAIRN_TRY(place);
    if (place->store == nullptr || place->find(Form::call) != nullptr || !place->store->handles(place->name)) {
        return invoke(world, entity, *place, Form::call, std::move(arguments));
    }
    CAIRN_TRY(call_part(world, entity, *place->store, place->name, arguments));
    return Value();
}

} // namespace cairn
