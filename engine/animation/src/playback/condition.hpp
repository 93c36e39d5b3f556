#pragma once

#include <cairn/schema/value.hpp>

#include <map>

namespace cairn {

/// A transition's `when`: tests such as `speed > 0.1`, `grounded` and `not aiming`, joined by `and` and `or`.
class Condition {
public:
    /// It stores pointers into `parameters`.
    static Result<Condition> parse(std::string_view text, const std::map<std::string, Value>& parameters);

    /// An empty condition holds.
    bool holds() const;

private:
    struct Test {
        const Value* parameter = nullptr;
        double bound = 0;
        /// Whether it passes when the parameter is under, at and over the bound.
        std::array<bool, 3> passes{true, false, true};
    };

    /// The condition holds if all the tests of any one alternative pass.
    std::vector<std::vector<Test>> alternatives_{{}};
};

/// Fails with an error that lists the parameters.
Result<const Value*> find_parameter(const std::map<std::string, Value>& parameters, const std::string& name);

} // namespace cairn
