#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

struct LuaToken {
    enum class Kind { name, keyword, quoted, other };

    Kind kind = Kind::other;
    /// For a quoted string, the source text between its quotes.
    std::string text;
    int line = 1;
    /// The index of the enclosing bracket, `function`, `if` or `do`, or -1. A closing token counts as inside what it
    /// closes.
    int opener = -1;

    /// Whether it is this keyword or symbol.
    bool is(std::string_view word) const { return kind != Kind::quoted && text == word; }
};

/// Splits source into tokens, without its comments. It accepts any text, valid Lua or not.
std::vector<LuaToken> lua_tokens(std::string_view source);

} // namespace cairn
