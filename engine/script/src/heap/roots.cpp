#include "roots.hpp"

#include <lua.hpp>

#include <deque>

namespace cairn {
namespace {

template <class T = lj::Table>
T* object_in(const lj::Table& table, std::string_view name) {
    const lj::Word value = member_of(table, name);
    return value.is_object() ? value.as<T>() : nullptr;
}

Roots::PartType read_part_type(const lj::Table& type) {
    Roots::PartType read{object_in<lj::String>(type, "name"), member_of(type, "built_in").tag() == lj::Tag::yes,
                         object_in(type, "handles"), object_in(type, "owners"), object_in(type, "by_entity")};
    each_entry(*object_in(type, "columns"), [&](lj::Word /*index*/, lj::Word entry) {
        const lj::Table& column = *entry.as<lj::Table>();
        read.columns.push_back({object_in<lj::String>(column, "field"),
                                static_cast<std::uint8_t>(member_of(column, "type_code").number()),
                                member_of(column, "is_saved").tag() == lj::Tag::yes,
                                member_of(column, "is_in_row").tag() == lj::Tag::yes, object_in(column, "values")});
    });
    std::ranges::sort(read.columns, {}, [](const Roots::Column& column) { return column.field->text(); });
    return read;
}

} // namespace

lj::Word member_of(const lj::Table& table, std::string_view name) {
    for (const lj::Node& node : table.entries()) {
        if (!node.value.is_nil() && node.key.tag() == lj::Tag::string && node.key.as<lj::String>()->text() == name) {
            return node.value;
        }
    }
    return {};
}

Roots Roots::read(lua_State* state) {
    const lj::Table& module = *lj::at(state, -1).as<lj::Table>();
    Roots roots{
        .names = object_in(module, "names"),
        .timers = object_in(module, "timers"),
        .session = object_in(module, "session"),
        .modules = object_in(*object_in(module, "variables"), "modules"),
        .engine_globals = lj::thread_of(state).environment,
        .timer_metatable = object_in(module, "timer_metatable"),
        .local_timer_metatable = object_in(module, "local_timer_metatable"),
        .snapshot_metatable = object_in(module, "snapshot_metatable"),
        .test = object_in<lj::Thread>(module, "test"),
    };
    each_entry(*object_in(module, "variables"),
               [&](lj::Word name, lj::Word value) { roots.variables.emplace_back(name.as<lj::String>(), value); });
    std::ranges::sort(roots.variables, {}, [](const auto& variable) { return variable.first->text(); });
    each_entry(*object_in(module, "part_types"), [&](lj::Word /*id*/, lj::Word type) {
        roots.part_types.push_back(read_part_type(*type.as<lj::Table>()));
    });
    std::ranges::sort(roots.part_types, {},
                      [](const PartType& type) { return std::pair(type.name->text(), type.built_in); });
    return roots;
}

std::unordered_map<const lj::Table*, std::string> Roots::session_tables() const {
    // Deeper tables get no path, so that a long chain takes linear time.
    constexpr std::size_t longest_path = 256;
    std::unordered_map<const lj::Table*, std::string> paths;
    PointerSet seen;
    seen.insert(session);
    for (std::deque<const lj::Table*> waiting{session}; !waiting.empty(); waiting.pop_front()) {
        const lj::Table* outer = waiting.front();
        each_entry(*outer, [&](lj::Word key, lj::Word value) {
            if (value.tag() != lj::Tag::table) {
                return;
            }
            if (paths.empty() && outer == session) {
                // A module, a part type or a timer stays shared, even if the session refers to it.
                const auto exclude = [&](lj::Word first, lj::Word second) {
                    seen.insert(first.is_object() ? first.as() : session);
                    seen.insert(second.is_object() ? second.as() : session);
                };
                each_entry(*names, exclude);
                each_entry(*modules, exclude);
                std::ranges::for_each(variables, [&](const auto& variable) { exclude({}, variable.second); });
            }
            const lj::Table* table = value.as<lj::Table>();
            if (table->metatable == timer_metatable || !seen.insert(table)) {
                return;
            }
            const std::string above = outer == session ? "" : paths[outer];
            const bool has_path =
                key.tag() == lj::Tag::string && (outer == session || !above.empty()) && above.size() < longest_path;
            paths[table] = has_path ? above + '\0' + std::string(key.as<lj::String>()->text()) : "";
            waiting.push_back(table);
        });
    }
    return paths;
}

} // namespace cairn
