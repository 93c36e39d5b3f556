#pragma once

#include <cairn/schema/binary_codec.hpp>
#include <cairn/schema/field_id.hpp>

namespace cairn {

struct FieldOptions {
    std::string_view unit;
    std::optional<Range> range;
    Role role = Role::authored;
    /// See `Field::added_after_release`.
    bool added_after_release = false;
};

inline constexpr FieldOptions zero_to_one{.range = Range{0, 1}};

namespace detail {

/// The members of `Field` that depend on the C++ member.
struct FieldAccessors {
    const void* member = nullptr;
    decltype(Field::get) get = nullptr;
    decltype(Field::set) set = nullptr;
    decltype(Field::write) write = nullptr;
    decltype(Field::read) read = nullptr;
    decltype(Field::load_assets) load_assets = nullptr;
    decltype(Field::make_undo) make_undo = nullptr;
};

Field make_field(std::string_view name, std::string_view doc, const FieldOptions& options, Type type,
                 const void* default_object, const FieldAccessors& accessors);

} // namespace detail

/// One row of a record: `field<&Light::range>("range", "How far it reaches.", {.unit = "m", .range = Range{0, 1e4}})`.
/// The type and the default come from the member itself. It is marked cold so that the tables, which are built once,
/// are compiled for size.
template <auto Pointer>
[[gnu::cold]] Field field(std::string_view name, std::string_view doc, const FieldOptions& options = {}) {
    using Owner = detail::MemberTraits<decltype(Pointer)>::Owner;
    using Member = detail::MemberTraits<decltype(Pointer)>::Member;
    detail::FieldAccessors accessors{
        .member = &detail::member_tag<Pointer>,
        .get = [](const void* object) { return Codec<Member>::encode(static_cast<const Owner*>(object)->*Pointer); },
        .set = [](void* object,
                  const Value& value) { static_cast<Owner*>(object)->*Pointer = Codec<Member>::decode(value); },
        .write = [](const void* object,
                    ByteWriter& out) { BinaryCodec<Member>::put(out, static_cast<const Owner*>(object)->*Pointer); },
        .read = [](void* object,
                   ByteReader& in) { static_cast<Owner*>(object)->*Pointer = BinaryCodec<Member>::get(in); },
    };
    if constexpr (MayReferToAssets<Member>) {
        accessors.load_assets = [](void* object, AssetLibrary& library) {
            return Codec<Member>::load_assets(static_cast<Owner*>(object)->*Pointer, library);
        };
        accessors.make_undo = [](void* object) -> std::function<void()> {
            Member& member = static_cast<Owner*>(object)->*Pointer;
            return [&member, old = member] { member = old; };
        };
    }
    const Owner defaults;
    return detail::make_field(name, doc, options, Codec<Member>::type(), &defaults, accessors);
}

} // namespace cairn
