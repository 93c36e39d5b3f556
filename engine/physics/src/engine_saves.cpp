#include "engine.hpp"
#include "jolt_bytes.hpp"
#include "terrain_shape.hpp"

namespace cairn {
namespace {

/// Jolt would know constraints by their places in a list whose order we do not keep, so joints save their own.
constexpr JPH::EStateRecorderState all_but_constraints =
    JPH::EStateRecorderState::Global | JPH::EStateRecorderState::Bodies | JPH::EStateRecorderState::Contacts;

} // namespace

Engine::BodyRole Engine::role_of(JPH::ObjectLayer layer, const JPH::Shape& shape) {
    if (tree_of(layer) == BodyTree::triggers) {
        return BodyRole::trigger;
    }
    return shape.GetSubType() == terrain_type ? BodyRole::terrain : BodyRole::solid;
}

void Engine::save(ByteWriter& out) const {
    out.put(ids_made_);
    out.put_all(free_ids_);
    JPH::BodyIDVector ids;
    system_.GetBodies(ids);
    out.put_count(ids.size());
    for (const JPH::BodyID id : ids) {
        const JPH::Body& saved = body(id);
        const JPH::CollisionGroup& group = saved.GetCollisionGroup();
        out.put(saved.GetUserData(), role_of(saved.GetObjectLayer(), *saved.GetShape()), id, group.GetGroupID(),
                group.GetGroupFilter() != nullptr, saved.IsCollisionCacheInvalid());
    }

    out.put_count(to_wake_.size());
    for (const JPH::AABox& reach : to_wake_) {
        out.put(from_jolt(reach.mMin), from_jolt(reach.mMax));
    }
    JoltBytes bytes(out);
    system_.SaveState(bytes, all_but_constraints);
}

bool Engine::prepare(ByteReader& in) {
    ids_made_ = in.get<std::uint32_t>();
    free_ids_ = in.get_all<JPH::BodyID>();
    const auto was_made = [&](JPH::BodyID id) { return !id.IsInvalid() && id.GetIndex() < ids_made_; };
    bool fits = std::cmp_less_equal(ids_made_, settings_.max_bodies) && std::ranges::all_of(free_ids_, was_made);
    expected_.clear();
    for (std::size_t left = in.get_length(); left > 0; --left) {
        const auto owner = in.get<JPH::uint64>();
        const auto role = in.get<BodyRole>();
        const SavedBody saved{in.get<JPH::BodyID>(), in.get<std::uint32_t>(), in.get<bool>(), in.get<bool>()};
        expected_[{owner, role}] = saved;
        fits = fits && was_made(saved.id);
    }
    return fits && in.ok();
}

bool Engine::restore(ByteReader& in) {
    const auto expected = std::exchange(expected_, {});
    const auto is_back = [&](const auto& entry) { return bodies().IsAdded(entry.second.id); };
    if (expected.size() != system_.GetNumBodies() || !std::ranges::all_of(expected, is_back)) {
        return false;
    }
    for (const auto& [owner, saved] : expected) {
        JPH::Body& restored = body(saved.id);
        restored.SetCollisionGroup(
            {saved.choosy ? groups_.GetPtr() : nullptr, saved.carrier, entity_of(restored).index});
        if (saved.cache_is_stale) {
            bodies().InvalidateContactCache(saved.id);
        }
    }

    to_wake_.resize(in.get_length(2 * sizeof(Vec3)));
    for (JPH::AABox& reach : to_wake_) {
        reach.mMin = to_jolt(in.get<Vec3>());
        reach.mMax = to_jolt(in.get<Vec3>());
    }
    JoltBytes bytes(in);
    return system_.RestoreState(bytes);
}

} // namespace cairn
