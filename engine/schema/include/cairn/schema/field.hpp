#pragma once

#include <cairn/schema/codec.hpp>

namespace cairn {

struct FieldOptions {
    std::string_view unit;
    std::optional<Range> range;
    Role role = Role::authored;
    /// See `Field::is_late`.
    bool is_late = false;
};

namespace detail {

template <class>
struct MemberTraits;

template <class TheOwner, class TheMember>
struct MemberTraits<TheMember TheOwner::*> {
    using Owner = TheOwner;
    using Member = TheMember;
};

Field make_field(std::string_view name, std::string_view doc, const FieldOptions& options, Type type,
                 const void* default_object, Value (*get)(const void*), void (*set)(void*, const Value&));

} // namespace detail

/// One row of a record: `field<&Light::range>("range", "How far it reaches.", {.unit = "m", .range = Range{0, 1e4}})`.
/// The type and the default come from the member itself.
template <auto Pointer>
Field field(std::string_view name, std::string_view doc, const FieldOptions& options = {}) {
    using Owner = detail::MemberTraits<decltype(Pointer)>::Owner;
    using MemberCodec = Codec<typename detail::MemberTraits<decltype(Pointer)>::Member>;
    const Owner defaults;
    return detail::make_field(
        name, doc, options, MemberCodec::type(), &defaults,
        [](const void* object) { return MemberCodec::encode(static_cast<const Owner*>(object)->*Pointer); },
        [](void* object, const Value& value) { static_cast<Owner*>(object)->*Pointer = MemberCodec::decode(value); });
}

} // namespace cairn
