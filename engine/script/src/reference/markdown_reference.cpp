// Generates docs/reference.md, from the schema and from the annotations of what is written in Lua.
#include "annotations.hpp"
#include "public_schema.hpp"
#include "runtime/part_declaration.hpp"

#include <cairn/api/api.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/script/script.hpp>
#include <cairn/world/tweens.hpp>

#include <algorithm>
#include <cctype>
#include <ranges>

namespace cairn {
namespace {

std::string type_text(const Type& type) {
    switch (type.kind) {
    case Kind::choice:
        return fmt("`{}`", join(type.choices, "`, `"));
    case Kind::pair:
        return "two numbers";
    case Kind::list:
    case Kind::map:
        return fmt("{} of {}", name_of(type.kind), type_text(*type.element));
    case Kind::record:
        return fmt("[{}](#{}){}", type.record->name, lower_case(type.record->name), type.or_asset ? " or asset" : "");
    default:
        return name_of(type.kind);
    }
}

/// Nothing for a default that is empty or a table of its own fields' defaults.
std::string default_text(const Value& initial) {
    const auto* list = initial.get_if<List>();
    if (list == nullptr) {
        const auto* text = initial.get_if<std::string>();
        const bool blank = initial.is_nil() || initial.get_if<Map>() != nullptr || (text != nullptr && text->empty());
        return blank ? "" : fmt("`{}`", describe(initial));
    }
    const auto item_text = [](const Value& item) { return item.get_if<Map>() != nullptr ? "{}" : describe(item); };
    return list->empty() ? "" : fmt("`{{{}}}`", join(std::views::transform(*list, item_text)));
}

/// The rows of a table of functions and properties. An empty `prefix` stands for methods.
std::string function_rows(std::span<const Function> functions, std::string_view prefix) {
    std::string rows;
    for (const Function& function : functions) {
        const std::string result = function.result ? type_text(*function.result) : "";
        if (function.form == Form::call) {
            rows += fmt("| `{}{}` | {} | {} |\n", prefix.empty() ? ":" : prefix, signature_of(function, true), result,
                        function.doc);
        } else if (function.form == Form::getter) {
            rows += fmt("| `{}{}` | {}{} | {} |\n", prefix, function.name, result,
                        is_writable(function, functions) ? ", writable" : "", function.doc);
        }
    }
    return rows;
}

/// Words a type in lua-language-server's syntax as `type_text` does one of the schema.
std::string annotated_type_text(std::string_view type) {
    if (type.starts_with("table<")) {
        return "table";
    }
    if (const std::size_t bar = type.find('|'); bar != std::string_view::npos) {
        return fmt("{} or {}", annotated_type_text(type.substr(0, bar)), annotated_type_text(type.substr(bar + 1)));
    }
    if (type.ends_with('?')) {
        return annotated_type_text(type.substr(0, type.size() - 1)) + " or nil";
    }
    if (type.ends_with("[]")) {
        return "list of " + annotated_type_text(type.substr(0, type.size() - 2));
    }
    if (type == "T") {
        return "any";
    }
    if (type == "Entity.Fields") {
        return "table";
    }
    const bool is_class = std::isupper(static_cast<unsigned char>(type.front())) != 0;
    return is_class ? fmt("[{}](#{})", type, lower_case(type)) : std::string(type);
}

/// The row of a member that is written in Lua. `table` is the global that holds it; empty for a member of a value.
std::string annotated_row(const AnnotatedMember& member, std::string_view table) {
    const bool needs_dot = !table.empty() && !member.name.empty();
    const std::string name = fmt("{}{}{}", table, member.is_method ? ":" : needs_dot ? "." : "", member.name);
    std::vector<std::string> forms;
    forms.reserve(member.signatures.size());
    for (const std::vector<std::string>& parameters : member.signatures) {
        forms.push_back(fmt("`{}({})`", name, join(parameters)));
    }
    return fmt("| {} | {} | {} |\n", member.is_function ? join(forms) : fmt("`{}`", name),
               join(std::views::transform(member.types, annotated_type_text)), member.doc);
}

std::string annotated_rows(std::span<const AnnotatedMember> members, std::string_view table = "") {
    std::string rows;
    for (const AnnotatedMember& member : members) {
        rows += annotated_row(member, table);
    }
    return rows;
}

std::string members_table(const std::string& rows) {
    return rows.empty() ? "" : "\n| Name | Gives | |\n|---|---|---|\n" + rows;
}

/// The members of `cairn` itself, and then those of each table in it.
std::string cairn_rows(const World& world, const Annotations& annotations) {
    std::map<std::string, std::vector<Function>> native_by_table;
    for (Function& function : public_functions(world)) {
        const std::string path = "cairn." + function.name;
        native_by_table[path.substr(0, path.rfind('.'))].push_back(std::move(function));
    }
    std::string rows;
    for (const auto& [table, functions] : native_by_table) {
        rows += function_rows(functions, "cairn.") + annotated_rows(annotations.members_of(table), table);
    }
    return rows;
}

/// A section for each class of lua/definitions.lua.in. Those that only add to another class are listed with it: the
/// members of `Entity.LuaMembers` with `Entity`, and those of a global such as `vec3.Maker` with the type that it
/// makes.
std::string annotated_class_sections(const Annotations& annotations) {
    std::string text;
    for (const AnnotatedClass& type : annotations.classes) {
        if (type.name == "Entity.LuaMembers" || type.name.ends_with(".Maker")) {
            continue;
        }
        text += fmt("\n### {}\n\n{}\n", type.name, type.doc);
        text += members_table(annotated_rows(annotations.members_of(type.name + ".Maker"), type.name) +
                              annotated_rows(annotations.members_of(type.name), type.global));
    }
    return text;
}

std::string record_section(const Record& record) {
    std::string text =
        fmt("\n### {}\n\n{}\n\n| Field | Type | Default | |\n|---|---|---|---|\n", record.name, record.doc);
    for (const Field& field : record.fields) {
        if (!is_public(field)) {
            continue;
        }
        std::string type = type_text(field.type);
        if (const Range range = field.type.range; range != Range() && range != Codec<int>::type().range) {
            type += fmt(", {} to {}", range.min, range.max);
        }
        type += field.unit.empty() ? "" : fmt(" ({})", field.unit);
        type += field.role == Role::derived ? ", read-only" : "";
        text += fmt("| `{}` | {} | {} | {} |\n", field.name, type, default_text(field.initial), field.doc);
    }
    return text;
}

} // namespace

std::string markdown_reference(const World& world) {
    std::string text = "# Reference\n\n"
                       "Generated by `cairn api --markdown`. It lists every name that Cairn adds to Lua, and "
                       "[Scripting](scripting.md) explains how they work together. Any name that this page does not "
                       "give, such as a field with an underscore in front, is internal to the engine and may change.\n";
    const Annotations annotations = runtime_annotations();
    text += "\n## cairn\n" + members_table(cairn_rows(world, annotations));
    text += "\n## Entity\n\nAn entity also has each of its parts, by the part's name: `entity.Body`.\n";
    text += members_table(function_rows(entity_members(), "") +
                          annotated_rows(annotations.members_of("Entity.LuaMembers")));
    text += "\n## Lua types\n" + annotated_class_sections(annotations);
    text += "\n## Parts\n";
    const Annotations lua_parts = built_in_part_annotations();
    std::vector stores = *world.parts.ordered();
    std::ranges::sort(stores, {}, &PartStore::name);
    for (const PartStore* store : stores) {
        const std::string rows = store->traits().scripted ? annotated_rows(lua_parts.members_of(store->name()))
                                                          : function_rows(store->methods(), "");
        text += record_section(store->schema()) + members_table(rows);
    }
    text += "\n## Tables\n";
    const std::array roots{&FieldDeclaration::schema(), &PartOptions::schema(),       &TweenOptions::schema(),
                           &Contact::schema(),          &HeightmapSettings::schema(), &Settings::schema()};
    for (const Record* record : records_in_use(world, roots)) {
        text += record_section(*record);
    }
    return text;
}

} // namespace cairn
