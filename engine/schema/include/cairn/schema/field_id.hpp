#pragma once

#include <cairn/schema/type.hpp>

namespace cairn {

namespace detail {

/// Its address stands for one member of one struct. It is not const, so that the linker cannot merge two of them.
template <auto Pointer>
inline char member_tag = 0;

template <class>
struct MemberTraits;

template <class TheOwner, class TheMember>
struct MemberTraits<TheMember TheOwner::*> {
    using Owner = TheOwner;
    using Member = TheMember;
};

} // namespace detail

/// Which field of a part was set, as passed to its `changed`: `if (field.is<&Body::mass, &Body::shapes>())`.
class FieldId {
public:
    explicit FieldId(const Field& field) : field_(&field) {}

    /// For a member that has a row in its struct's `schema()`.
    template <auto Pointer>
    static FieldId of() {
        return find(detail::MemberTraits<decltype(Pointer)>::Owner::schema(), &detail::member_tag<Pointer>);
    }

    /// Whether it is one of these members.
    template <auto... Pointers>
    bool is() const {
        return ((field_->member == &detail::member_tag<Pointers>) || ...);
    }

    std::string_view name() const { return field_->name; }
    /// A game's `changed` may take the name instead.
    operator std::string_view() const { return name(); }

private:
    static FieldId find(const Record& record, const void* member);

    const Field* field_;
};

} // namespace cairn
