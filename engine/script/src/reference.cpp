// docs/reference.md, from the schema.
#include "declaration.hpp"
#include "documentation.hpp"
#include "script_store.hpp"

#include <cairn/api/api.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/script/script.hpp>
#include <cairn/world/tweens.hpp>

#include <algorithm>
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

std::string functions_table(std::span<const Function> functions, std::string_view prefix) {
    std::string rows;
    for (const Function& function : functions) {
        const std::string gives = function.result ? type_text(*function.result) : "";
        if (function.form == Form::call) {
            rows += fmt("| `{}{}` | {} | {} |\n", prefix.empty() ? ":" : prefix, signature_of(function, true), gives,
                        function.doc);
        } else if (function.form == Form::getter) {
            rows += fmt("| `{}{}` | {}{} | {} |\n", prefix, function.name, gives,
                        is_writable(function, functions) ? ", writable" : "", function.doc);
        }
    }
    return rows.empty() ? "" : "\n| Name | Gives | |\n|---|---|---|\n" + rows;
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
                       "Written from the schema by `cairn api --markdown`. Declaring parts, messages, timers, "
                       "tweens, `vec3`, `quat` and `mat4` are in [Scripting](scripting.md); saving and snapshots in "
                       "[Saves](saves.md); and `test` in [Testing](testing.md). Any name that these pages do not give, "
                       "such as a field with an underscore in front, is the engine's own and may change.\n";
    std::vector functions = public_functions(world);
    std::ranges::stable_sort(functions, {}, [](const Function& function) {
        return function.name.contains('.') ? function.name.substr(0, function.name.find('.')) : "";
    });
    text += "\n## cairn\n" + functions_table(functions, "cairn.");
    text += "\n## Entity\n" + functions_table(entity_members(), "");
    text += "\n## Parts\n";
    std::vector stores = *world.parts.ordered();
    std::ranges::sort(stores, {}, &PartStore::name);
    for (const PartStore* store : stores) {
        text += record_section(store->schema()) + functions_table(store->methods(), "");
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
