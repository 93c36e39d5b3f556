#include <cairn/api/by_name.hpp>

#include <cairn/api/api.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// What a name leads to.
struct Target {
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

Result<Target> locate(World& world, Entity entity, std::string_view name) {
    if (!entity) {
        return Target{nullptr, std::string(name), world.functions};
    }
    if (!world.entities.exists(entity)) {
        return fail("{}: the entity has been destroyed", name);
    }
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos) {
        return Target{nullptr, std::string(name), entity_members()};
    }
    const Result<PartStore*> store = world.parts.find(std::string(name.substr(0, dot)));
    CAIRN_TRY(store);
    if (!(*store)->has(entity)) {
        return fail("entity {} has no {}", world.entities.label(entity), (*store)->name());
    }
    return Target{*store, std::string(name.substr(dot + 1)), (*store)->methods()};
}

Result<Value> invoke(World& world, Entity entity, const Target& target, Form form, List arguments) {
    const Function* function = target.find(form);
    if (function == nullptr) {
        std::vector<std::string> names;
        for (const Function& other : target.functions) {
            if (other.form == form && !other.name.starts_with("runtime.")) {
                names.push_back(other.name);
            }
        }
        constexpr std::array what{"function", "property", "property that can be set named"};
        return fail("there is no {} '{}'{}", what[std::to_underlying(form)], target.name, suggest(target.name, names));
    }
    if (world.frame_undo && function->effect > Effect::poses) {
        return fail("{} changes the game, so it cannot be used in frame_update", target.name);
    }
    CAIRN_TRY(check_call(world, entity, *function));
    if (arguments.size() > function->parameters.size()) {
        return fail("{} takes {} arguments, got {}", target.name, function->parameters.size(), arguments.size());
    }
    arguments.resize(function->parameters.size());
    CAIRN_TRY(conform_arguments(*function, arguments, entity_lookup(world)));
    return function->invoke({world, entity}, arguments);
}

} // namespace

Status check_call(const World& world, Entity entity, const Function& function) {
    if (!entity && (function.effect <= Effect::poses || function.is_allowed_locally)) {
        return {};
    }
    return function.name == "local_only" ? Status() : check_access(world, entity, function.effect);
}

Result<Value> get(World& world, Entity entity, std::string_view name) {
    const Result<Target> target = locate(world, entity, name);
    CAIRN_TRY(target);
    if (target->store == nullptr || target->find(Form::getter) != nullptr) {
        return invoke(world, entity, *target, Form::getter, {});
    }
    return target->store->schema().find(target->name).and_then([&](std::size_t field) {
        return check_access(world, entity, Effect::reads).and_then([&] {
            return target->store->get(target->store->slot_of(entity), field);
        });
    });
}

Status set(World& world, Entity entity, std::string_view name, Value value) {
    const Result<Target> target = locate(world, entity, name);
    CAIRN_TRY(target);
    if (target->store == nullptr || target->find(Form::getter) != nullptr) {
        CAIRN_TRY(invoke(world, entity, *target, Form::setter, List(1, value)));
        return {};
    }
    return target->store->schema().find(target->name).and_then([&](std::size_t field) {
        return set_field(world, entity, *target->store, field, std::move(value), entity_lookup(world));
    });
}

Result<Value> call(World& world, Entity entity, std::string_view name, List arguments) {
    const Result<Target> target = locate(world, entity, name);
    CAIRN_TRY(target);
    if (target->store == nullptr || target->find(Form::call) != nullptr || !target->store->handles(target->name)) {
        return invoke(world, entity, *target, Form::call, std::move(arguments));
    }
    CAIRN_TRY(call_part(world, entity, *target->store, target->name, arguments));
    return Value();
}

} // namespace cairn
