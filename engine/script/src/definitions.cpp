// The definition file for lua-language-server: lua/definitions.lua.in for what is written in Lua, and the rest from
// the schema.
#include "declaration.hpp"
#include "documentation.hpp"
#include "host.hpp"

#include <cairn/api/api.hpp>
#include <cairn/world/tweens.hpp>

namespace cairn {
namespace {

/// What a game hands in may take more forms, and leave out more, than what it is handed.
enum class Way { in, out };

std::string lua_type(const Type& type, Way way) {
    const bool in = way == Way::in;
    switch (type.kind) {
    case Kind::any:
        return "any";
    case Kind::boolean:
        return "boolean";
    case Kind::integer:
        return "integer";
    case Kind::number:
        return "number";
    case Kind::string:
    case Kind::asset:
        return "string";
    case Kind::choice:
        return fmt("\"{}\"", join(type.choices, "\"|\""));
    case Kind::pair:
        return "number[]";
    case Kind::vec3:
        return in ? "vec3|number[]" : "vec3";
    case Kind::quat:
        return in ? "quat|number[]" : "quat";
    case Kind::color:
        return "Color";
    case Kind::entity:
        return in ? "Entity|string" : "Entity";
    case Kind::list:
        return fmt("({})[]{}", lua_type(*type.element, way), in && type.element->kind == Kind::entity ? "|Entity" : "");
    case Kind::map:
        return fmt("table<any, {}>", lua_type(*type.element, way));
    case Kind::record:
        return fmt("{}{}{}", type.record->name, in ? ".Fields" : "", type.or_asset ? "|string" : "");
    }
    return "any";
}

std::string field_line(std::string_view name, bool optional, const std::string& type, std::string_view doc) {
    return fmt("---@field {}{} {} # {}\n", name, optional ? "?" : "", type, doc);
}

/// The two classes of a record: `Name.Fields` to write one, and `Name` as it is read.
std::string record_classes(const Record& record, bool is_part) {
    std::string written = fmt("\n--- {}\n---@class {}.Fields\n", record.doc, record.name);
    std::string read = fmt("\n--- {}\n---@class {}\n", record.doc, record.name);
    for (const Field& field : record.fields) {
        if (!is_public(field)) {
            continue;
        }
        const std::string doc = field.unit.empty() ? field.doc : fmt("{} ({})", field.doc, field.unit);
        if (field.role != Role::derived) {
            written += field_line(field.name, true, lua_type(field.type, Way::in), doc);
        }
        // A part's tables are assigned to as well as read.
        const bool assigned_table = is_part && (field.type.kind == Kind::record || field.type.kind == Kind::list);
        const bool can_be_nil = field.type.optional || (is_part && field.type.kind == Kind::entity);
        read += field_line(field.name, can_be_nil, lua_type(field.type, assigned_table ? Way::in : Way::out), doc);
    }
    return written + read;
}

std::string property_line(const Function& getter, std::string_view name) {
    return field_line(name, getter.result->kind == Kind::entity, lua_type(*getter.result, Way::out), getter.doc);
}

std::string function_text(const Function& function, std::string_view owner) {
    std::string text = fmt("\n--- {}\n", function.doc);
    for (const auto& [name, type] : function.parameters) {
        const bool describes_entity = function.name == "spawn" && type.kind == Kind::any;
        const bool optional =
            type.optional || (!describes_entity && (type.kind == Kind::entity || type.kind == Kind::any));
        text += fmt("---@param {}{} {}\n", name, optional ? "?" : "",
                    describes_entity ? "Entity.Fields" : lua_type(type, Way::in));
    }
    if (function.result) {
        text += fmt("---@return {}{}\n", lua_type(*function.result, Way::out), function.result->optional ? "?" : "");
    }
    return text + fmt("function {}{} end\n", owner, signature_of(function, false));
}

std::string methods_text(std::span<const Function> methods, const std::string& class_name) {
    std::string text = fmt("local {} = {{}}\n", class_name);
    for (const Function& method : methods) {
        text += method.form == Form::call ? function_text(method, class_name + ":") : "";
    }
    return text;
}

std::string entity_classes(const World& world) {
    std::string written = "\n--- What `cairn.spawn` takes.\n---@class Entity.Fields: Entity.SpawnKeys\n";
    std::string read = "\n---@class Entity: Entity.LuaMembers\n";
    for (const Function& member : entity_members()) {
        if (member.form == Form::getter) {
            read += property_line(member, member.name);
            written += is_writable(member, entity_members())
                           ? field_line(member.name, true, lua_type(*member.result, Way::in), member.doc)
                           : "";
        }
    }
    for (const auto& store : world.parts.registered()) {
        written += field_line(store->name(), true, store->name() + ".Fields|false", store->schema().doc);
        read += field_line(store->name(), false, store->name(), "Nil if the entity has none.");
    }
    return written + "---@field [string] any\n" + read + "---@field [string] any\n" +
           methods_text(entity_members(), "Entity");
}

std::string namespaces_text(std::span<const Function> functions) {
    std::map<std::string, std::string> properties{{"cairn", ""}};
    std::string calls;
    for (const Function& function : functions) {
        const std::string path = "cairn." + function.name;
        const std::size_t dot = path.rfind('.');
        std::string& lines = properties[path.substr(0, dot)];
        lines += function.form == Form::getter ? property_line(function, path.substr(dot + 1)) : "";
        calls += function.form == Form::call ? function_text(function, "cairn.") : "";
    }
    std::string text;
    for (const auto& [name, lines] : properties) {
        text += fmt("\n---@class {0}\n{1}{0} = {{}}\n", name, lines);
    }
    return text + calls;
}

} // namespace

std::string lua_definitions(const World& world) {
    std::string text = fmt("---@meta\n-- Cairn {}'s Lua interface, written by `cairn api`.\n", CAIRN_VERSION);
    const std::array roots{&FieldDeclaration::schema(), &PartOptions::schema(), &TweenOptions::schema(),
                           &Contact::schema()};
    for (const Record* record : records_in_use(world, roots)) {
        text += record_classes(*record, false);
    }
    for (const auto& store : world.parts.registered()) {
        text += record_classes(store->schema(), true) + "---@field entity Entity\n";
        for (const Function& member : store->methods()) {
            text += member.form == Form::getter ? property_line(member, member.name) : "";
        }
        text += methods_text(store->methods(), store->name());
    }
    text += entity_classes(world) + namespaces_text(public_functions(world)) + "\n";
    return text.append(contents_of(script_runtime(), "lua/definitions.lua.in"));
}

} // namespace cairn
