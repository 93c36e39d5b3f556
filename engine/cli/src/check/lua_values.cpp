#include "lua_values.hpp"

#include <algorithm>

namespace cairn {
namespace {

using Kind = LuaToken::Kind;

class Reader {
public:
    explicit Reader(std::string_view source)
        : tokens_(lua_tokens(source)), starts_(tokens_.size()), places_(tokens_.size()) {
        for (int index = 0; index < std::ssize(tokens_); ++index) {
            // The token before it in the same brackets, or the one that opens them.
            const int before = at(index - 1).opener == at(index).opener || index - 1 == at(index).opener
                                   ? index - 1
                                   : at(index - 1).opener;
            const bool is_first = before == at(index).opener;
            starts_[index] = is_first || parts_expressions(at(before)) ? index : starts_[before];
            places_[index] = is_first ? 0 : places_[before] + (at(before).is(",") ? 1 : 0);
        }
    }

    std::vector<LuaValue> values() const {
        std::vector<LuaValue> found;
        for (int index = 0; index < std::ssize(tokens_); ++index) {
            const LuaToken& token = at(index);
            if ((token.kind == Kind::quoted || token.kind == Kind::name) && is_passed_on(index)) {
                const bool is_field = at(index - 1).is(".");
                found.push_back({token.kind == Kind::quoted, token.text, is_field, token.line, target_of(index),
                                 token.kind == Kind::name && !is_field ? parameter_of(index) : std::nullopt});
            }
        }
        return found;
    }

private:
    const LuaToken& at(int index) const {
        static const LuaToken nothing;
        return index >= 0 && index < std::ssize(tokens_) ? tokens_[index] : nothing;
    }

    static bool is_any(const LuaToken& token, std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
    }

    static bool parts_expressions(const LuaToken& token) {
        return is_any(token, {"=", ",", ";"}) || (token.kind == Kind::keyword && !is_any(token, {"and", "or", "not"}));
    }

    /// A list that is indexed counts too, since its items are.
    bool is_passed_on(int index) const {
        const bool is_grouped = at(index - 1).is("(") && at(index + 1).is(")") && at(index - 2).kind != Kind::name;
        const int reach = is_grouped ? 2 : 1;
        const LuaToken& after = at(index + reach);
        return !is_any(at(index - reach), {"..", "==", "~=", "[", "#"}) &&
               !is_any(after, {"..", "==", "~=", "=", ":", ".", "(", "and"}) &&
               (at(index).kind == Kind::quoted || (after.kind != Kind::quoted && !after.is("{")));
    }

    /// Such as `cairn.sound.play`, from its last name.
    std::string path_ending_at(int index) const {
        std::string path = at(index).text;
        for (; is_any(at(index - 1), {".", ":"}) && at(index - 2).kind == Kind::name; index -= 2) {
            path.insert(0, at(index - 2).text + ".");
        }
        return path;
    }

    /// Before an `=`. For `list[index]`, that is the list.
    std::string name_ending_at(int index) const {
        const LuaToken& token = at(at(index).is("]") ? at(index).opener - 1 : index);
        return token.kind == Kind::name ? token.text : "";
    }

    LuaTarget target_of(int index, int depth = 0) const {
        constexpr int deepest = 8;
        const int opener = at(index).opener;
        const bool is_bare_argument = at(index).kind == Kind::quoted || at(index).is("{");
        if (is_bare_argument && at(index - 1).kind == Kind::name) {
            return {.function = path_ending_at(index - 1)};
        }
        const auto outer = [&] { return depth < deepest ? target_of(opener, depth + 1) : LuaTarget(); };
        if (const int before = starts_[index] - 1; at(before).is("=")) {
            return {name_ending_at(before - 1), at(opener).is("{") ? outer().name : ""};
        }
        if (at(opener).is("(") && at(opener - 1).kind == Kind::name) {
            return {.function = path_ending_at(opener - 1), .argument = places_[index]};
        }
        return is_any(at(opener), {"(", "{"}) ? outer() : LuaTarget();
    }

    std::optional<LuaTarget> parameter_of(int index) const {
        for (int opener = at(index).opener; opener >= 0; opener = at(opener).opener) {
            if (!at(opener).is("function")) {
                continue;
            }
            int list = opener + 1;
            while (at(list).kind == Kind::name || is_any(at(list), {".", ":"})) {
                ++list;
            }
            for (int item = list + 1; at(item).opener == list; ++item) {
                if (at(item).is(at(index).text)) {
                    const bool is_assigned = list == opener + 1 && at(opener - 1).is("=");
                    return LuaTarget{.function = name_ending_at(is_assigned ? opener - 2 : list - 1),
                                     .argument = places_[item]};
                }
            }
        }
        return std::nullopt;
    }

    std::vector<LuaToken> tokens_;
    /// For each token: the first of the expression that it is in, and how many commas come before it in its brackets.
    std::vector<int> starts_;
    std::vector<int> places_;
};

} // namespace

std::vector<LuaValue> lua_values(std::string_view source) {
    return Reader(source).values();
}

} // namespace cairn
