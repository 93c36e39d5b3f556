#include "engine.hpp"
#include "jolt_bytes.hpp"
#include "terrain_shape.hpp"

namespace cairn {
namespace {

/// Jolt would know constraints by their places in a list whose order we do not keep, so joints save their own. It
/// trusts what it reads of bodies, so they go one by one, to be checked.
constexpr JPH::EStateRecorderState shared_state = JPH::EStateRecorderState::Global | JPH::EStateRecorderState::Contacts;

bool restore_body(JPH::PhysicsSystem& system, JPH::Body& body, std::string_view state) {
    // The first byte is whether it is awake.
    if (state.empty() || (state[0] != 0 && (state[0] != 1 || body.IsStatic()))) {
        return false;
    }
    ByteReader in(state);
    JoltBytes bytes(in);
    system.RestoreBodyState(body, bytes);
    const auto is_bounded = [](JPH::Vec3Arg vector) { return vector.Length() < 1e15F; };
    return in.ok() && is_bounded(body.GetPosition()) && body.GetRotation().IsNormalized(1e-2F) &&
           is_bounded(body.GetLinearVelocity()) && is_bounded(body.GetAngularVelocity()) &&
           (!body.IsDynamic() || (is_bounded(body.GetAccumulatedForce()) && is_bounded(body.GetAccumulatedTorque())));
}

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
    ByteWriter state;
    for (const JPH::BodyID id : ids) {
        JoltBytes bytes(state);
        system_.SaveBodyState(body(id), bytes);
        out.put_all(state.bytes);
        state.bytes.clear();
    }
    JoltBytes bytes(out);
    system_.SaveState(bytes, shared_state);
}

bool Engine::prepare(ByteReader& in) {
    ids_made_ = in.get<std::uint32_t>();
    free_ids_ = in.get_all<JPH::BodyID>();
    const auto was_made = [&](JPH::BodyID id) {
        return (id.GetIndexAndSequenceNumber() & JPH::BodyID::cBroadPhaseBit) == 0 && id.GetIndex() < ids_made_;
    };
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

Result<bool> Engine::restore(ByteReader& in) {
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
    JPH::BodyIDVector ids;
    system_.GetBodies(ids);
    const auto is_restored = [&](JPH::BodyID id) { return restore_body(system_, body(id), in.get_text()); };
    if (!std::ranges::all_of(ids, is_restored) || ByteReader(in).get<JPH::EStateRecorderState>() != shared_state) {
        return fail("the bodies are damaged");
    }
    JoltBytes bytes(in);
    return system_.RestoreState(bytes);
}

} // namespace cairn
