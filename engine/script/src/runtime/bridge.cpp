// The C++ implementations of the function pointers in bridge.h.
#include "host.hpp"

#include "guessed_calls.hpp"
#include "script_store.hpp"

#include <cairn/api/api.hpp>
#include <cairn/api/by_name.hpp>
#include <cairn/world/native_part.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

Value plain_value(int kind, double x, double y, double z, double w) {
    switch (kind) {
    case cell_boolean:
        return x != 0;
    case cell_number:
        return x;
    case cell_vec3:
        return Vec3(x, y, z);
    case cell_quat:
        return Quat::wxyz(w, x, y, z);
    case cell_entity:
        return Entity{static_cast<std::int32_t>(x), static_cast<std::uint32_t>(y)};
    default:
        return {};
    }
}

void collapse_to_table(List& stack, int kind, std::size_t size) {
    const auto first = stack.end() - static_cast<std::ptrdiff_t>(kind == cell_map ? 2 * size : size);
    Value table;
    if (kind == cell_list) {
        table = List(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
    } else {
        Map map;
        map.reserve(size);
        for (auto key = first; key != stack.end(); key += 2) {
            map.push_back({std::move(key[0]), std::move(key[1])});
        }
        table = std::move(map);
    }
    stack.erase(first, stack.end());
    stack.push_back(std::move(table));
}

Value to_value(const Error& error) {
    return Map{
        {"message", error.message},     {"file", error.file},          {"line", error.line},
        {"entity", error.entity},       {"part", error.part},          {"field", error.field},
        {"traceback", error.traceback}, {"summary", summarize(error)},
    };
}

} // namespace

void Host::connect_bridge() {
    /// Runs a call that came through the FFI.
    static constexpr auto guarded = [](Bridge* bridge, const auto& work) -> int32_t {
        Host& host = of(bridge);
        host.inside_ffi_ = true;
        const bool succeeded = host.set_result(work(host));
        host.inside_ffi_ = false;
        return succeeded ? 1 : 0;
    };

    bridge_.host = this;
    bridge_.push_plain = [](Bridge* bridge, int32_t kind, double x, double y, double z, double w) {
        of(bridge).stack_.push_back(plain_value(kind, x, y, z, w));
    };
    bridge_.push_text = [](Bridge* bridge, const char* text, int32_t size) {
        of(bridge).stack_.emplace_back(std::string(text, size));
    };
    bridge_.push_script_object = [](Bridge* bridge, int32_t id, const char* description) {
        of(bridge).stack_.emplace_back(ScriptObject{id, description});
    };
    bridge_.push_table = [](Bridge* bridge, int32_t kind, int32_t size) {
        collapse_to_table(of(bridge).stack_, kind, size);
    };
    bridge_.mark_data = [](Bridge* bridge, int32_t view) { of(bridge).stack_.back().origin.data_view = view; };
    bridge_.drop = [](Bridge* bridge, int32_t count) {
        List& stack = of(bridge).stack_;
        stack.resize(stack.size() - count);
    };
    bridge_.call = [](Bridge* bridge, int32_t function, int32_t index, uint32_t generation) {
        return guarded(bridge, [&](Host& host) { return host.call(function, {index, generation}); });
    };
    bridge_.get_field = [](Bridge* bridge, int32_t type, int32_t field, int32_t index, uint32_t generation) {
        return guarded(bridge, [&](Host& host) { return host.get_field(type, field, {index, generation}); });
    };
    bridge_.set_field = [](Bridge* bridge, int32_t type, int32_t field, int32_t index, uint32_t generation) {
        return guarded(bridge, [&](Host& host) { return host.set_field(type, field, {index, generation}); });
    };
    bridge_.has_part = [](Bridge* bridge, int32_t type, int32_t index) -> int32_t {
        return of(bridge).world_.parts.registered()[type]->has({index, 1}) ? 1 : 0;
    };
    bridge_.parts = [](Bridge* bridge, int32_t type) {
        return &static_cast<ScriptStore&>(*of(bridge).world_.parts.registered()[type]).shared();
    };
    bridge_.touch = [](Bridge* bridge, int32_t index, uint32_t generation) -> int32_t {
        World& world = of(bridge).world_;
        if (world.access == Access::local && !check_access(world, {index, generation}, Effect::poses)) {
            return 0;
        }
        world.transforms.touch({index, generation});
        return 1;
    };
    bridge_.world_transform = [](Bridge* bridge, int32_t index, uint32_t generation) {
        return &of(bridge).world_.transforms.world({index, generation})[0].x;
    };
    bridge_.world_position = [](Bridge* bridge, int32_t index, uint32_t generation) {
        World& world = of(bridge).world_;
        const Entity entity{index, generation};
        return world.hierarchy.parent(entity) ? &world.transforms.world(entity)[3].x
                                              : &world.transforms.local(entity).position.x;
    };
    bridge_.random = [](Bridge* bridge) {
        World& world = of(bridge).world_;
        return (world.access == Access::local ? world.local_random : world.random).next();
    };
    bridge_.set_access = [](Bridge* bridge, int32_t access) {
        of(bridge).world_.access = static_cast<Access>(access);
        of(bridge).refresh_pointers();
    };
}

Value Host::describe_bindings() {
    static constexpr std::array table_kinds{Kind::any, Kind::pair, Kind::color, Kind::list, Kind::map, Kind::record};
    const auto list_functions = [this](std::span<const Function> functions, const PartStore* part, bool needs_entity) {
        List listed;
        for (const Function& function : functions) {
            listed.emplace_back(Map{
                {"id", static_cast<int>(callables_.size())},
                {"name", function.name},
                {"form", std::array{"call", "getter", "setter"}[static_cast<int>(function.form)]},
                {"arity", static_cast<int>(function.parameters.size())},
                {"runs_parts", function.effect == Effect::runs_parts},
                {"returns_table", function.result && std::ranges::contains(table_kinds, function.result->kind)},
            });
            // `alive` is the only member that can be read from the handle of a destroyed entity.
            callables_.push_back({&function, part, needs_entity && (part != nullptr || function.name != "alive")});
        }
        return listed;
    };
    List parts;
    for (const auto& store : world_.parts.registered()) {
        List fields;
        for (const Field& field : store->schema().fields) {
            fields.emplace_back(field.name);
        }
        parts.emplace_back(Map{
            {"id", static_cast<int>(parts.size())},
            {"name", store->name()},
            {"built_in", store->traits().built_in},
            {"fields", std::move(fields)},
            {"methods", list_functions(store->methods(), store.get(), true)},
        });
    }
    return Map{
        {"functions", list_functions(functions_, nullptr, false)},
        {"entity", list_functions(entity_members(), nullptr, true)},
        {"parts", std::move(parts)},
    };
}

Value Host::pop() {
    Value top = std::move(stack_.back());
    stack_.pop_back();
    return top;
}

Status Host::check_handle(Entity entity, const PartStore* part) const {
    if (!world_.entities.exists(entity)) {
        return fail("this entity was destroyed; `alive` tells whether one still can be used");
    }
    if (part != nullptr && !part->has(entity)) {
        return fail("this {} was removed from its entity", part->name());
    }
    return {};
}

Result<Value> Host::call(int function_id, Entity entity) {
    const auto [function, part, needs_entity] = callables_[function_id];
    // A call that may re-enter Lua, which uses the stack again, first moves its arguments off the stack.
    const std::size_t base = stack_.size() - function->parameters.size();
    std::span<Value> arguments = std::span(stack_).subspan(base);
    List owned;
    if (!inside_ffi_) {
        owned.append_range(std::views::as_rvalue(arguments));
        arguments = owned;
        stack_.resize(base);
    }

    const auto invoke = [&]() -> Result<Value> {
        if (needs_entity) {
            CAIRN_TRY(check_handle(entity, part));
        }
        if (world_.frame_undo && function->effect > Effect::poses) {
            return fail("cannot be used in frame_update, which may change only what is shown");
        }
        if (world_.access != Access::any) {
            CAIRN_TRY(check_call(world_, entity, *function));
        }
        if (is_looking && function->effect != Effect::reads && !function->is_query) {
            return fail("has an effect, so only the debugger's console can use it");
        }
        if (!arguments.empty()) {
            CAIRN_TRY(conform_arguments(*function, arguments, lookup_));
        }
        const auto call = [&] { return function->invoke({world_, entity}, arguments); };
        if (GuessedWrites* guessed = GuessedWrites::for_write(world_, entity);
            guessed != nullptr && function->effect != Effect::reads) {
            const TweenTarget target{entity, part != nullptr ? world_.parts.find(part->schema()) : nullptr};
            return call_guessed(*guessed, target, *function, arguments, [&] { return catching(call); });
        }
        return catching(call);
    };
    Result<Value> result = invoke();
    stack_.resize(base);
    if (!result && result.error().entity.empty() && result.error().file.empty()) {
        Error& error = result.error();
        if (error.field.empty() && !function->name.starts_with("runtime.")) {
            error.field = function->name;
        }
        return in_part(world_, entity, part != nullptr ? part->name() : "", std::move(error));
    }
    return result;
}

Result<Value> Host::get_field(int type, int field, Entity entity) {
    PartStore& store = *world_.parts.registered()[type];
    CAIRN_TRY(check_handle(entity, &store));
    if (Status allowed = check_access(world_, entity, Effect::reads); !allowed) {
        return in_part(world_, entity, store.name(), std::move(allowed.error()));
    }
    Result<Value> value = store.get(store.slot_of(entity), field);
    // A destroyed entity would become nil, and leave a hole in the list.
    if (auto* list = value ? value->get_if<List>() : nullptr) {
        std::erase_if(*list, [&](const Value& item) {
            return item.get_if<Entity>() != nullptr && !world_.entities.exists(item.as<Entity>());
        });
    }
    return value;
}

Result<Value> Host::set_field(int type, int field, Entity entity) {
    PartStore& store = *world_.parts.registered()[type];
    Value value = pop();
    CAIRN_TRY(check_handle(entity, &store));
    GuessedWrites* guessed = GuessedWrites::for_write(world_, entity);
    const std::string& name = store.schema().fields[field].name;
    const std::uint64_t command = guessed != nullptr ? command_of(value) : 0;
    if (guessed == nullptr || guessed->begin_write({entity, &store}, name, command)) {
        CAIRN_TRY(cairn::set_field(world_, entity, store, field, std::move(value), lookup_));
        if (guessed != nullptr) {
            guessed->end_write({entity, &store}, name, command);
        }
    }
    return Value();
}

bool Host::set_result(Result<Value>&& result) {
    cells_.clear();
    if (result && result->get_if<std::string>() == nullptr && result->get_if<List>() == nullptr &&
        result->get_if<Map>() == nullptr) {
        append_cells(*result);
    } else {
        result_ = result ? std::move(*result) : to_value(result.error());
        append_cells(result_);
    }
    bridge_.cells = cells_.data();
    refresh_pointers();
    return result.has_value();
}

void Host::append_cells(const Value& value) {
    const auto kind = static_cast<int32_t>(value.data.index());
    const auto size_of = [](const auto& items) { return static_cast<int32_t>(items.size()); };
    if (const auto* boolean = value.get_if<bool>()) {
        cells_.push_back({.kind = kind, .x = *boolean ? 1.0 : 0.0});
    } else if (const auto* number = value.get_if<double>()) {
        cells_.push_back({.kind = kind, .x = *number});
    } else if (const auto* text = value.get_if<std::string>()) {
        cells_.push_back({.kind = kind, .size = size_of(*text), .text = text->data()});
    } else if (const auto* vector = value.get_if<Vec3>()) {
        cells_.push_back({.kind = kind, .x = vector->x, .y = vector->y, .z = vector->z});
    } else if (const auto* rotation = value.get_if<Quat>()) {
        cells_.push_back({.kind = kind, .x = rotation->x, .y = rotation->y, .z = rotation->z, .w = rotation->w});
    } else if (const auto* entity = value.get_if<Entity>(); entity != nullptr && world_.entities.exists(*entity)) {
        const Vec3 handle(entity->index, entity->generation, world_.entities.serial(*entity));
        cells_.push_back({.kind = kind, .x = handle.x, .y = handle.y, .z = handle.z});
    } else if (entity != nullptr && world_.loading && world_.entities.generations().contains(entity->index)) {
        // A destroyed entity has no serial here. A save of format 1 or 2 lists it, for lua/cairn/state/save_hooks.lua.
        const Vec2 handle(entity->index, entity->generation);
        cells_.push_back({.kind = kind, .x = handle.x, .y = handle.y});
    } else if (const auto* list = value.get_if<List>()) {
        cells_.push_back({.kind = kind, .size = size_of(*list), .x = static_cast<double>(value.origin.data_view)});
        for (const Value& item : *list) {
            append_cells(item);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        cells_.push_back({.kind = kind, .size = size_of(*map), .x = static_cast<double>(value.origin.data_view)});
        for (const Entry& entry : *map) {
            append_cells(entry.key);
            append_cells(entry.value);
        }
    } else if (const auto* object = value.get_if<ScriptObject>()) {
        cells_.push_back({.kind = kind, .size = object->id});
    } else {
        cells_.push_back({.kind = cell_nil});
    }
}

} // namespace cairn
