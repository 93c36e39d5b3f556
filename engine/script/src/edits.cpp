#include <cairn/script/edits.hpp>

#include "runtime/host.hpp"

#include <cairn/api/by_name.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/save_slots.hpp>

namespace cairn {
namespace {

enum class Action { field, property, call, lua, load, go_on, go_online };

constexpr auto names_of(Action /*tag*/) {
    return std::array{"field", "property", "call", "lua", "load", "go_on", "go_online"};
}

/// Recordings store this, so its names must not change.
struct Edit {
    Action action = Action::lua;
    Entity entity;
    std::string part;
    /// The name of the field, property or method; or the line of Lua; or the save slot; or a host's state.
    std::string name;
    List arguments;

    static const Record& schema() {
        static const Record record{
            "Edit",
            "",
            {field<&Edit::action>("action", ""), field<&Edit::entity>("entity", ""), field<&Edit::part>("part", ""),
             field<&Edit::name>("name", ""), field<&Edit::arguments>("arguments", "")},
        };
        return record;
    }
};

Result<std::string> perform_edit(World& world, Edit edit) {
    if (edit.action == Action::lua) {
        return evaluate(world, edit.name, edit.entity);
    }
    if (edit.action == Action::go_on) {
        world.exit_code.reset();
        return "";
    }
    if (edit.action == Action::go_online) {
        edit.arguments.resize(1);
        return go_online(world, decode<int>(edit.arguments[0]).value_or(0), edit.name).transform([] {
            return std::string();
        });
    }
    if (edit.action == Action::load) {
        const Result<std::optional<std::string>> problem = request_load(world, edit.name, /*must_load=*/true);
        CAIRN_TRY(problem);
        return *problem ? fail("{}", **problem) : Result<std::string>();
    }
    const std::string name = edit.action == Action::field ? edit.part + "." + edit.name : edit.name;
    if (edit.action == Action::call) {
        CAIRN_TRY(call(world, edit.entity, name, std::move(edit.arguments)));
    } else {
        edit.arguments.resize(1);
        const Result<PartStore*> store = world.parts.find(edit.part);
        const bool is_lua_table =
            store && (*store)->traits().scripted && world.entities.exists(edit.entity) && (*store)->has(edit.entity) &&
            (*store)->schema().find(edit.name) &&
            (edit.arguments[0].get_if<Map>() != nullptr || edit.arguments[0].get_if<List>() != nullptr);
        const auto tell_lua = [&](std::string_view step) {
            return is_lua_table ? Host::of(world).call_module("cairn.state.part_state", step,
                                                              {edit.entity, edit.part, edit.name})
                                : Value();
        };
        CAIRN_TRY(tell_lua("begin_edit"));
        CAIRN_TRY(set(world, edit.entity, name, std::move(edit.arguments[0])));
        CAIRN_TRY(tell_lua("end_edit"));
    }
    return "";
}

} // namespace

Value edit_field(Entity entity, const PartStore& part, const std::string& field, Value value) {
    return encode(Edit{Action::field, entity, part.name(), field, {std::move(value)}});
}

Value edit_property(Entity entity, const std::string& name, Value value) {
    return encode(Edit{Action::property, entity, "", name, {std::move(value)}});
}

Value edit_call(Entity entity, const std::string& method, List arguments) {
    return encode(Edit{Action::call, entity, "", method, std::move(arguments)});
}

Value edit_run_lua(const std::string& line, Entity entity) {
    return encode(Edit{.entity = entity, .name = line});
}

Value edit_load_save(const std::string& slot) {
    return encode(Edit{.action = Action::load, .name = slot});
}

Value edit_go_online(int player, std::string state) {
    return encode(Edit{.action = Action::go_online, .name = std::move(state), .arguments = {player}});
}

Value edit_cancel_quit() {
    return encode(Edit{.action = Action::go_on});
}

Result<EditOutcome> apply_edit(World& world, const Value& edit) {
    const Result<std::string> text = decode<Edit>(edit, entity_lookup(world)).and_then([&](Edit&& decoded) {
        return perform_edit(world, std::move(decoded));
    });
    CAIRN_TRY(finish_step(world));
    return EditOutcome{!text, text ? *text : summarize(text.error())};
}

} // namespace cairn
