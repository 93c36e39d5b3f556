#pragma once

#include "lua_values.hpp"

#include <cairn/world/world.hpp>

#include <map>
#include <set>

namespace cairn {

enum class StringUse { asset, text, unknown };

/// Tells an ID from a text that is spelt like one, such as `game:over`, by where the string goes.
class StringUses {
public:
    using Scripts = std::map<std::string, std::vector<LuaValue>>;

    /// Before any script has run, so that it learns the engine's own fields and functions.
    explicit StringUses(const World& world);

    /// Learns the scripts' parts, and which of their variables, fields and parameters lead to an asset.
    void follow(const World& world, const Scripts& scripts);

    StringUse of_field(const std::string& name) const;
    StringUse of_target(const LuaTarget& target, const std::string& file) const;

private:
    void add_type(const std::string& name, const Type& type);
    void add_record(const Record& record);
    void add_function(const std::string& path, const Function& function);

    std::set<const Record*> records_;
    /// A script's own string field may hold anything.
    bool is_engines_ = true;
    std::set<std::string> asset_fields_{"prefab"};
    std::set<std::string> text_fields_{"name", "tags"};
    /// By file.
    std::map<std::string, std::set<std::string>> asset_variables_;
    /// By a function's whole path or only its last name, and an argument's place.
    std::map<std::pair<std::string, int>, StringUse> arguments_;
};

} // namespace cairn
