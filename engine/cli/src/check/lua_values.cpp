#include "lua_values.hpp"

#include <algorithm>

namespace cairn {
namespace {

using TokenKind = LuaToken::Kind;

class LuaValueFinder {
public:
    explicit LuaValueFinder(std::string_view source)
        : tokens_(lua_tokens(source)), expression_starts_(tokens_.size()), argument_indices_(tokens_.size()) {
        for (int index = 0; index < std::ssize(tokens_); ++index) {
            // The previous token in the same brackets, or the token that opens them.
            const int before = at(index - 1).opener == at(index).opener || index - 1 == at(index).opener
                                   ? index - 1
                                   : at(index - 1).opener;
            const bool is_first = before == at(index).opener;
            expression_starts_[index] =
                is_first || separates_expressions(at(before)) ? index : expression_starts_[before];
            argument_indices_[index] = is_first ? 0 : argument_indices_[before] + (at(before).is(",") ? 1 : 0);
        }
    }

    std::vector<LuaValue> values() const {
        std::vector<LuaValue> found;
        for (int index = 0; index < std::ssize(tokens_); ++index) {
            const LuaToken& token = at(index);
            if ((token.kind == TokenKind::quoted || token.kind == TokenKind::name) && is_passed_on(index)) {
                const bool is_field = at(index - 1).is(".");
                found.push_back({token.kind == TokenKind::quoted, token.text, is_field, token.line, target_of(index),
                                 token.kind == TokenKind::name && !is_field ? parameter_of(index) : std::nullopt});
            }
        }
        return found;
    }

private:
    const LuaToken& at(int index) const {
        static const LuaToken none;
        return index >= 0 && index < std::ssize(tokens_) ? tokens_[index] : none;
    }

    static bool is_any(const LuaToken& token, std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
    }

    static bool separates_expressions(const LuaToken& token) {
        return is_any(token, {"=", ",", ";"}) ||
               (token.kind == TokenKind::keyword && !is_any(token, {"and", "or", "not"}));
    }

    /// Whether a token's value is passed on unchanged. An indexed list counts too, since its items are passed on.
    bool is_passed_on(int index) const {
        const bool is_grouped = at(index - 1).is("(") && at(index + 1).is(")") && at(index - 2).kind != TokenKind::name;
        const int offset = is_grouped ? 2 : 1;
        const LuaToken& after = at(index + offset);
        return !is_any(at(index - offset), {"..", "==", "~=", "[", "#"}) &&
               !is_any(after, {"..", "==", "~=", "=", ":", ".", "(", "and"}) &&
               (at(index).kind == TokenKind::quoted || (after.kind != TokenKind::quoted && !after.is("{")));
    }

    /// The dotted path, such as `cairn.sound.play`, whose last name is at `index`.
    std::string path_ending_at(int index) const {
        std::string path = at(index).text;
        for (; is_any(at(index - 1), {".", ":"}) && at(index - 2).kind == TokenKind::name; index -= 2) {
            path.insert(0, at(index - 2).text + ".");
        }
        return path;
    }

    /// The name that is assigned to by an `=` after `index`. For `list[index]`, that is the list.
    std::string name_ending_at(int index) const {
        const LuaToken& token = at(at(index).is("]") ? at(index).opener - 1 : index);
        return token.kind == TokenKind::name ? token.text : "";
    }

    LuaTarget target_of(int index, int depth = 0) const {
        constexpr int max_depth = 8;
        const int opener = at(index).opener;
        const bool is_bare_argument = at(index).kind == TokenKind::quoted || at(index).is("{");
        if (is_bare_argument && at(index - 1).kind == TokenKind::name) {
            return {.function = path_ending_at(index - 1)};
        }
        const auto outer = [&] { return depth < max_depth ? target_of(opener, depth + 1) : LuaTarget(); };
        if (const int before = expression_starts_[index] - 1; at(before).is("=")) {
            return {name_ending_at(before - 1), at(opener).is("{") ? outer().name : ""};
        }
        if (at(opener).is("(") && at(opener - 1).kind == TokenKind::name) {
            return {.function = path_ending_at(opener - 1), .argument = argument_indices_[index]};
        }
        return is_any(at(opener), {"(", "{"}) ? outer() : LuaTarget();
    }

    std::optional<LuaTarget> parameter_of(int index) const {
        for (int opener = at(index).opener; opener >= 0; opener = at(opener).opener) {
            if (!at(opener).is("function")) {
                continue;
            }
            int list = opener + 1;
            while (at(list).kind == TokenKind::name || is_any(at(list), {".", ":"})) {
                ++list;
            }
            for (int item = list + 1; at(item).opener == list; ++item) {
                if (at(item).is(at(index).text)) {
                    const bool is_assigned = list == opener + 1 && at(opener - 1).is("=");
                    return LuaTarget{.function = name_ending_at(is_assigned ? opener - 2 : list - 1),
                                     .argument = argument_indices_[item]};
                }
            }
        }
        return std::nullopt;
    }

    std::vector<LuaToken> tokens_;
    /// For each token: the first token of its expression, and how many commas come before it in its brackets.
    std::vector<int> expression_starts_;
    std::vector<int> argument_indices_;
};

} // namespace

std::vector<LuaValue> lua_values(std::string_view source) {
    return LuaValueFinder(source).values();
}

} // namespace cairn
