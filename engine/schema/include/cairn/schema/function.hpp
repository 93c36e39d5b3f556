#pragma once

#include <cairn/schema/codec.hpp>

#include <initializer_list>
#include <span>
#include <utility>

namespace cairn {

/// What a function is called on: a world, and for a method an entity. The world module defines it.
struct Self;

/// The most that a function can do, which decides when and how a script may call it.
enum class Effect {
    /// Changes nothing.
    reads,
    /// Changes only transforms, so it may be called in `frame_update`.
    poses,
    /// Changes the simulation.
    writes,
    /// Also runs parts' callbacks. Scripts reach these through a slower entry point, which may be re-entered.
    runs_parts,
};

/// A getter and a setter of one name make a property.
enum class Form { call, getter, setter };

struct Parameter {
    std::string name;
    Type type;
};

struct Function {
    std::string name;
    std::string doc;
    Effect effect = Effect::runs_parts;
    Form form = Form::call;
    std::vector<Parameter> parameters;
    /// Nothing for a function that gives nothing back.
    std::optional<Type> result;
    /// Takes one conformed argument for each parameter.
    Result<Value> (*invoke)(const Self& self, std::span<const Value> arguments) = nullptr;
    /// See `allow_local`.
    bool is_allowed_locally = false;
    /// See `player_option`.
    bool is_option = false;
    /// See `outside_query`.
    bool is_query = false;
};

/// Lets local parts call a function of the world that writes, because what it changes for them is local too.
inline Function allow_local(Function function) {
    function.is_allowed_locally = true;
    return function;
}

/// Marks a function or a setter that changes one of the player's options. Those are local: any code may change them,
/// and they are neither saved nor hashed.
inline Function player_option(Function function) {
    function.is_option = true;
    return allow_local(std::move(function));
}

/// Marks a function that only reads, from outside the game. Its effect is `writes`, because a recording holds its
/// answers, but any code may call it, and so may a debugger's watch.
inline Function outside_query(Function function) {
    function.is_query = true;
    return allow_local(std::move(function));
}

/// Conforms each argument to its parameter. An error names the parameter.
Status conform_arguments(const Function& function, std::span<Value> arguments, const EntityLookup& lookup);

/// Whether a property has a setter among its neighbours.
bool is_writable(const Function& getter, std::span<const Function> functions);

namespace detail {

/// How what a C++ function returns, which may be nothing or a `Result`, appears in the schema.
template <class T>
struct Returned {
    static std::optional<Type> type() { return Codec<T>::type(); }
    static Result<Value> run(const auto& call) { return Codec<T>::encode(call()); }
};

template <>
struct Returned<void> {
    static std::optional<Type> type() { return std::nullopt; }
    static Result<Value> run(const auto& call) {
        call();
        return Value();
    }
};

template <class T>
struct Returned<Result<T>> {
    static std::optional<Type> type() { return Returned<T>::type(); }
    static Result<Value> run(const auto& call) {
        Result<T> result = call();
        CAIRN_TRY(result);
        return Returned<T>::run([&] { return *std::move(result); });
    }
};

template <auto Target, class = decltype(Target)>
struct Binding;

template <auto Target, class Return, class... Arguments>
struct Binding<Target, Return (*)(const Self&, Arguments...)> {
    static std::vector<Type> parameter_types() { return {Codec<std::remove_cvref_t<Arguments>>::type()...}; }
    static std::optional<Type> result_type() { return Returned<Return>::type(); }

    static Result<Value> invoke(const Self& self, std::span<const Value> arguments) {
        const auto call = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return Target(self, Codec<std::remove_cvref_t<Arguments>>::decode(arguments[Index])...);
        };
        return Returned<Return>::run([&] { return call(std::index_sequence_for<Arguments...>()); });
    }
};

struct FunctionText {
    std::string_view name;
    std::string_view doc;
    std::initializer_list<std::string_view> parameters;
};

Function make_function(const FunctionText& text, Effect effect, Form form, std::vector<Type> parameter_types,
                       std::optional<Type> result, decltype(Function::invoke) invoke);

template <auto Target>
Function bind(const FunctionText& text, Effect effect, Form form) {
    using Bound = Binding<Target>;
    return make_function(text, effect, form, Bound::parameter_types(), Bound::result_type(), &Bound::invoke);
}

} // namespace detail

/// One row of a function table, for a `Target` such as `Status apply_impulse(const Self&, Vec3 impulse)`.
/// The types come from its signature; `parameters` gives their names.
template <auto Target>
[[gnu::cold]] Function function(std::string_view name, std::initializer_list<std::string_view> parameters,
                                Effect effect, std::string_view doc) {
    return detail::bind<Target>({name, doc, parameters}, effect, Form::call);
}

template <auto Target>
[[gnu::cold]] Function getter(std::string_view name, std::string_view doc) {
    return detail::bind<Target>({name, doc, {}}, Effect::reads, Form::getter);
}

template <auto Target>
[[gnu::cold]] Function setter(std::string_view name, Effect effect) {
    return detail::bind<Target>({name, "", {name}}, effect, Form::setter);
}

} // namespace cairn
