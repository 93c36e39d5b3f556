#include <cairn/schema/function.hpp>

#include <algorithm>

namespace cairn {

Status conform_arguments(const Function& function, std::span<Value> arguments, const EntityLookup& lookup) {
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const Parameter& parameter = function.parameters[i];
        if (Status conformed = conform(parameter.type, arguments[i], lookup); !conformed) {
            const bool is_property = function.form == Form::setter;
            return in_field(std::move(conformed.error()),
                            is_property ? function.name : fmt("{}({})", function.name, parameter.name));
        }
    }
    return {};
}

bool is_writable(const Function& getter, std::span<const Function> functions) {
    return std::ranges::any_of(
        functions, [&](const Function& other) { return other.form == Form::setter && other.name == getter.name; });
}

Function detail::make_function(const FunctionText& text, Effect effect, Form form, std::vector<Type> parameter_types,
                               std::optional<Type> result, decltype(Function::invoke) invoke) {
    Function made{
        .name = std::string(text.name),
        .doc = std::string(text.doc),
        .effect = effect,
        .form = form,
        .result = std::move(result),
        .invoke = invoke,
    };
    const std::vector<std::string> names(text.parameters.begin(), text.parameters.end());
    for (std::size_t i = 0; i < parameter_types.size(); ++i) {
        made.parameters.push_back(
            {i < names.size() ? names[i] : fmt("argument{}", i + 1), std::move(parameter_types[i])});
    }
    return made;
}

} // namespace cairn
