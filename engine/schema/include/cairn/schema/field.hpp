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
    /// See `Field` for these too.
    std::string_view renamed_from;
    std::string_view resets;
    bool is_patched_after_load = false;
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

/// Out of line, so that the program has this code once for each type, and not for each field.
template <class Member>
struct MemberAccess {
    [[gnu::noinline]] static void set(Member& member, const Value& value) { member = Codec<Member>::decode(value); }
    [[gnu::noinline]] static void write(const Member& member, ByteWriter& out) {
        BinaryCodec<Member>::put(out, member);
    }
    [[gnu::noinline]] static void read(Member& member, ByteReader& in) { member = BinaryCodec<Member>::get(in); }
    [[gnu::noinline]] static std::function<void()> make_undo(Member& member) {
        return [&member, old = member] { member = old; };
    }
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
    using Shared = detail::MemberAccess<Member>;
    detail::FieldAccessors accessors{
        .member = &detail::member_tag<Pointer>,
        .get = [](const void* object) { return Codec<Member>::encode(static_cast<const Owner*>(object)->*Pointer); },
        .set = [](void* object, const Value& value) { Shared::set(static_cast<Owner*>(object)->*Pointer, value); },
        .write = [](const void* object,
                    ByteWriter& out) { Shared::write(static_cast<const Owner*>(object)->*Pointer, out); },
        .read = [](void* object, ByteReader& in) { Shared::read(static_cast<Owner*>(object)->*Pointer, in); },
    };
    if constexpr (MayReferToAssets<Member>) {
        accessors.load_assets = [](void* object, AssetLibrary& library) {
            return Codec<Member>::load_assets(static_cast<Owner*>(object)->*Pointer, library);
        };
        accessors.make_undo = [](void* object) { return Shared::make_undo(static_cast<Owner*>(object)->*Pointer); };
    }
    const Owner defaults;
    return detail::make_field(name, doc, options, Codec<Member>::type(), &defaults, accessors);
}

} // namespace cairn
