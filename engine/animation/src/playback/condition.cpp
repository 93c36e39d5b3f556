#include "condition.hpp"

#include "motion.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace cairn {
namespace {

/// Takes the next word or comparison off the front. Empty at the end.
std::string take_word(std::string_view& rest) {
    constexpr std::string_view signs = "<>=~!";
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const bool is_sign = !rest.empty() && signs.contains(rest.front());
    const std::string word(rest.substr(0, is_sign ? rest.find_first_not_of(signs) : rest.find_first_of(" <>=~!")));
    rest.remove_prefix(word.size());
    return word;
}

} // namespace

Result<const Value*> find_parameter(const std::map<std::string, Value>& parameters, const std::string& name) {
    if (const auto found = parameters.find(name); found != parameters.end()) {
        return &found->second;
    }
    return fail("there is no '{}' in `parameters`{}", name,
                list_choices(name, std::views::keys(parameters) | std::ranges::to<std::vector>()));
}

Result<Condition> Condition::parse(std::string_view text, const std::map<std::string, Value>& parameters) {
    static const std::map<std::string, std::array<bool, 3>> comparisons{
        {"<", {true, false, false}}, {"<=", {true, true, false}}, {"==", {false, true, false}},
        {"~=", {true, false, true}}, {"!=", {true, false, true}}, {">=", {false, true, true}},
        {">", {false, false, true}}};
    Condition condition;
    std::string_view rest = text;
    for (std::string word = take_word(rest); !word.empty() || !condition.alternatives_.front().empty();
         word = take_word(rest)) {
        const bool negated = word == "not";
        const Result<const Value*> parameter = find_parameter(parameters, negated ? take_word(rest) : word);
        CAIRN_TRY(parameter);
        Test test{*parameter};
        if (word = take_word(rest); comparisons.contains(word)) {
            test.passes = comparisons.at(word);
            const std::string bound = take_word(rest);
            const char* end = bound.data() + bound.size();
            test.bound = bound == "true" ? 1 : 0;
            if (bound != "true" && bound != "false" &&
                (bound.empty() || std::from_chars(bound.data(), end, test.bound).ptr != end)) {
                return fail("expected a number after '{}', got '{}'", word, bound);
            }
            word = take_word(rest);
        }
        std::ranges::for_each(test.passes, [&](bool& passes) { passes = passes != negated; });
        condition.alternatives_.back().push_back(test);
        if (word.empty()) {
            break;
        }
        if (word != "and" && word != "or") {
            return fail("expected a comparison, 'and' or 'or', got '{}'", word);
        }
        condition.alternatives_.resize(condition.alternatives_.size() + (word == "or" ? 1 : 0));
    }
    return condition;
}

bool Condition::holds() const {
    return std::ranges::any_of(alternatives_, [](const std::vector<Test>& tests) {
        return std::ranges::all_of(tests, [](const Test& test) {
            const double value = number_of(*test.parameter);
            return test.passes[value < test.bound ? 0 : value == test.bound ? 1 : 2];
        });
    });
}

} // namespace cairn
