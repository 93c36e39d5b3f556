#include "string_uses.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Functions of Lua and of the runtime whose string arguments are plain text, by the last name of their path.
constexpr auto text_functions = std::to_array<std::string_view>(
    {"assert", "error", "exists", "find", "format", "gmatch", "gsub", "match", "print", "send", "tostring", "write"});

Type innermost(const Type& type) {
    return type.element ? innermost(*type.element) : type;
}

StringUse use_of(const Type& type) {
    const Type item = innermost(type);
    if (item.kind == Kind::asset || item.or_asset) {
        return StringUse::asset;
    }
    return item.kind == Kind::string || item.kind == Kind::entity ? StringUse::text : StringUse::unknown;
}

} // namespace

StringUses::StringUses(const World& world) {
    for (const Function& function : world.functions) {
        add_function("cairn." + function.name, function);
    }
    for (const auto& store : world.parts.registered()) {
        add_record(store->schema());
    }
    // These take asset IDs, which their parameter types do not show.
    arguments_[{"cairn.assets.load", 0}] = StringUse::asset;
    arguments_[{"cairn.change_scene", 0}] = StringUse::asset;
    is_adding_engine_types_ = false;
}

void StringUses::add_type(const std::string& name, const Type& type) {
    if (use_of(type) == StringUse::asset) {
        asset_fields_.insert(name);
    } else if (use_of(type) == StringUse::text && is_adding_engine_types_) {
        text_fields_.insert(name);
    }
    if (const Record* record = innermost(type).record) {
        add_record(*record);
    }
}

void StringUses::add_record(const Record& record) {
    if (records_.insert(&record).second) {
        for (const Field& field : record.fields) {
            add_type(field.name, field.type);
        }
    }
}

void StringUses::add_function(const std::string& path, const Function& function) {
    for (const auto& [index, parameter] : std::views::enumerate(function.parameters)) {
        arguments_[{path, static_cast<int>(index)}] = use_of(parameter.type);
        if (const Record* record = innermost(parameter.type).record) {
            add_record(*record);
        }
    }
}

void StringUses::add_scripts(const World& world, const Scripts& scripts) {
    for (const auto& store : world.parts.registered()) {
        add_record(store->schema());
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (const auto& [file, values] : scripts) {
            for (const LuaValue& value : values) {
                if (value.is_string || of_target(value.target, file) != StringUse::asset) {
                    continue;
                }
                if (const std::optional<LuaTarget>& parameter = value.parameter) {
                    has_changed |=
                        !parameter->function.empty() &&
                        arguments_.emplace(std::pair(parameter->function, parameter->argument), StringUse::asset)
                            .second;
                } else {
                    has_changed |= (value.is_field ? asset_fields_ : asset_variables_[file]).insert(value.text).second;
                }
            }
        }
    }
}

StringUse StringUses::of_field(const std::string& name) const {
    if (asset_fields_.contains(name)) {
        return StringUse::asset;
    }
    return text_fields_.contains(name) ? StringUse::text : StringUse::unknown;
}

StringUse StringUses::of_target(const LuaTarget& target, const std::string& file) const {
    if (!target.function.empty()) {
        const std::string last_name = target.function.substr(target.function.rfind('.') + 1);
        if (std::ranges::contains(text_functions, last_name)) {
            return StringUse::text;
        }
        for (const std::string& name : {target.function, last_name}) {
            if (const auto found = arguments_.find({name, target.argument}); found != arguments_.end()) {
                return found->second;
            }
        }
        return StringUse::unknown;
    }
    const auto variables = asset_variables_.find(file);
    const auto holds_assets = [&](const std::string& name) {
        return asset_fields_.contains(name) ||
               (variables != asset_variables_.end() && variables->second.contains(name));
    };
    if (holds_assets(target.name)) {
        return StringUse::asset;
    }
    return !text_fields_.contains(target.name) && holds_assets(target.table) ? StringUse::asset : of_field(target.name);
}

} // namespace cairn
