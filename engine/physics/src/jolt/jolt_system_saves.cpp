#include "archive_recorder.hpp"
#include "jolt_system.hpp"
#include "shapes/terrain_shape.hpp"

namespace cairn {
namespace {

/// Jolt identifies constraints by their index in a list whose order is not saved, so `JointSystem` saves them. Jolt
/// does not validate body state, so bodies are saved one by one and checked when they are read.
constexpr JPH::EStateRecorderState shared_state = JPH::EStateRecorderState::Global | JPH::EStateRecorderState::Contacts;

bool restore_body(JPH::PhysicsSystem& system, JPH::Body& body, std::string_view state) {
    // The first byte says whether the body is awake.
    if (state.empty() || (state[0] != 0 && (state[0] != 1 || body.IsStatic()))) {
        return false;
    }
    Archive archive(state);
    ArchiveRecorder recorder(archive);
    system.RestoreBodyState(body, recorder);
    const auto is_bounded = [](JPH::Vec3Arg vector) { return vector.Length() < 1e15F; };
    return archive.ok() && is_bounded(body.GetPosition()) && body.GetRotation().IsNormalized(1e-2F) &&
           is_bounded(body.GetLinearVelocity()) && is_bounded(body.GetAngularVelocity()) &&
           (!body.IsDynamic() || (is_bounded(body.GetAccumulatedForce()) && is_bounded(body.GetAccumulatedTorque())));
}

} // namespace

/// Outside the anonymous namespace, so that argument-dependent lookup finds it.
void serialize(Archive& archive, JPH::AABox& box) {
    std::array corners{from_jolt(box.mMin), from_jolt(box.mMax)};
    archive(corners);
    if (archive.is_reading()) {
        box = {to_jolt(corners[0]), to_jolt(corners[1])};
    }
}

JoltSystem::BodyRole JoltSystem::role_of(JPH::ObjectLayer layer, const JPH::Shape& shape) {
    if (tree_of(layer) == BroadPhaseTree::triggers) {
        return BodyRole::trigger;
    }
    return shape.GetSubType() == terrain_shape_type ? BodyRole::terrain : BodyRole::solid;
}

void JoltSystem::serialize_ids(Archive& archive, std::vector<SavedBody>& bodies) {
    archive(ids_allocated_, free_ids_, bodies);
}

void JoltSystem::serialize_body_states(Archive& archive) {
    archive(to_wake_);
    JPH::BodyIDVector ids;
    system_.GetBodies(ids);
    Archive one_body;
    ArchiveRecorder recorder(one_body);
    std::string& state = one_body.writer().bytes;
    for (const JPH::BodyID id : ids) {
        if (!archive.is_reading()) {
            state.clear();
            system_.SaveBodyState(body(id), recorder);
        }
        archive(state);
        if (archive.is_reading() && !archive.expect(restore_body(system_, body(id), state))) {
            return;
        }
    }
}

void JoltSystem::save(Archive& archive) {
    JPH::BodyIDVector ids;
    system_.GetBodies(ids);
    std::vector<SavedBody> bodies;
    bodies.reserve(ids.size());
    for (const JPH::BodyID id : ids) {
        const JPH::Body& saved = body(id);
        const JPH::CollisionGroup& group = saved.GetCollisionGroup();
        bodies.push_back({saved.GetUserData(), role_of(saved.GetObjectLayer(), *saved.GetShape()), id,
                          group.GetGroupID(), group.GetGroupFilter() != nullptr, saved.IsCollisionCacheInvalid()});
    }
    serialize_ids(archive, bodies);
    serialize_body_states(archive);
    ArchiveRecorder recorder(archive);
    system_.SaveState(recorder, shared_state);
}

bool JoltSystem::prepare(Archive& archive) {
    std::vector<SavedBody> bodies;
    serialize_ids(archive, bodies);
    saved_bodies_.clear();
    for (const SavedBody& saved : bodies) {
        saved_bodies_[{saved.user_data, saved.role}] = saved;
    }
    const auto is_allocated = [&](JPH::BodyID id) {
        return (id.GetIndexAndSequenceNumber() & JPH::BodyID::cBroadPhaseBit) == 0 && id.GetIndex() < ids_allocated_;
    };
    return archive.ok() && std::cmp_less_equal(ids_allocated_, settings_.max_bodies) &&
           std::ranges::all_of(free_ids_, is_allocated) && std::ranges::all_of(bodies, is_allocated, &SavedBody::id);
}

Result<bool> JoltSystem::restore(Archive& archive) {
    const auto expected = std::exchange(saved_bodies_, {});
    const auto was_added = [&](const auto& entry) { return body_interface().IsAdded(entry.second.id); };
    if (expected.size() != system_.GetNumBodies() || !std::ranges::all_of(expected, was_added)) {
        return false;
    }
    for (const auto& [owner, saved] : expected) {
        JPH::Body& restored = body(saved.id);
        restored.SetCollisionGroup(
            {saved.uses_filter ? group_filter_.GetPtr() : nullptr, saved.carrier, static_cast<JPH::uint32>(entity_of(restored).index)});
        if (saved.cache_is_stale) {
            body_interface().InvalidateContactCache(saved.id);
        }
    }

    serialize_body_states(archive);
    // Jolt's bytes start by saying what they hold. It would read bodies or constraints from them unchecked.
    JPH::EStateRecorderState contents{};
    Archive ahead = archive;
    ahead(contents);
    if (!ahead.ok() || contents != shared_state) {
        return fail("the bodies are damaged");
    }
    ArchiveRecorder recorder(archive);
    return system_.RestoreState(recorder);
}

} // namespace cairn
