#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

struct LuaToken {
    enum class Kind { name, keyword, quoted, other };

    Kind kind = Kind::other;
    /// Of a quoted string, as it is written between its quotes.
    std::string text;
    int line = 1;
    /// The index of the bracket, `function`, `if` or `do` that it is inside, or -1. What closes one is inside it.
    int opener = -1;

    /// Whether it is this keyword or symbol.
    bool is(std::string_view word) const { return kind != Kind::quoted && text == word; }
};

/// Without the comments. It takes any text, valid Lua or not.
std::vector<LuaToken> lua_tokens(std::string_view source);

} // namespace cairn
