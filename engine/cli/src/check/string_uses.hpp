#pragma once

#include "lua_values.hpp"

#include <cairn/world/world.hpp>

#include <map>
#include <set>

namespace cairn {

enum class StringUse { asset, text, unknown };

/// Distinguishes an asset ID from plain text that looks like one, such as `game:over`, by how the string is used.
class StringUses {
public:
    using Scripts = std::map<std::string, std::vector<LuaValue>>;

    /// Call this before any script has run, so that it records only the engine's own fields and functions.
    explicit StringUses(const World& world);

    /// Adds the scripts' parts, and finds which of their variables, fields and parameters end up used as asset IDs.
    void add_scripts(const World& world, const Scripts& scripts);

    StringUse of_field(const std::string& name) const;
    StringUse of_target(const LuaTarget& target, const std::string& file) const;

private:
    void add_type(const std::string& name, const Type& type);
    void add_record(const Record& record);
    void add_function(const std::string& path, const Function& function);

    std::set<const Record*> records_;
    /// True in the constructor. Only the engine's string fields are known to be plain text; a script's may hold
    /// anything.
    bool is_adding_engine_types_ = true;
    std::set<std::string> asset_fields_{"prefab"};
    std::set<std::string> text_fields_{"name", "tags"};
    /// By file.
    std::map<std::string, std::set<std::string>> asset_variables_;
    /// By a function's dotted path or only its last name, and an argument's index.
    std::map<std::pair<std::string, int>, StringUse> arguments_;
};

} // namespace cairn
