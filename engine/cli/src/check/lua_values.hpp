#pragma once

#include "lua_tokens.hpp"

#include <optional>

namespace cairn {

/// Where a value is stored or passed, as far as the source shows.
struct LuaTarget {
    /// The variable or field that the value is assigned to, and the one that holds that field's table. Either may be
    /// empty.
    std::string name;
    std::string table;
    /// Or the dotted path of the function that the value is passed to, and the argument's index, from 0.
    std::string function;
    int argument = 0;
};

/// A quoted string or a variable that is passed on unchanged: not concatenated, compared, called or used as a key.
struct LuaValue {
    bool is_string = false;
    /// The string, or the last name in the variable's path.
    std::string text;
    bool is_field = false;
    int line = 1;
    LuaTarget target;
    /// If the variable is a parameter of a named function: that function, and the parameter's index.
    std::optional<LuaTarget> parameter;
};

std::vector<LuaValue> lua_values(std::string_view source);

} // namespace cairn
