#include <cairn/world/transforms.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace cairn {
namespace {

/// `rotation` as it looks from outside a frame whose negative scales mirror it.
Quat mirrored(const Quat& rotation, const Vec3& scale) {
    const Vec3 sign(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1);
    return Quat::wxyz(rotation.w, rotation.x * sign.y * sign.z, rotation.y * sign.z * sign.x,
                      rotation.z * sign.x * sign.y);
}

Result<Mat3> inverse_axes(const Affine& parent) {
    if (!std::isnormal(glm::determinant(Mat3(parent)))) {
        return fail("no place in the world can be reached under a parent whose scale is zero");
    }
    return glm::inverse(Mat3(parent));
}

} // namespace

void Transforms::add(Entity entity) {
    local_.ensure(entity.index) = {};
    world_.ensure(entity.index);
    flags_.ensure(entity.index) = 0;
    ++teleport_counts_.ensure(entity.index);
    for (WatcherState& watcher : watchers_) {
        if (watcher.reports_new) {
            watcher.moved.push_back(entity);
        }
    }
}

void Transforms::touch(Entity entity) {
    if (in_frame_) {
        undo_.emplace_back(entity, local(entity));
        mark_stale(entity);
        return;
    }
    hierarchy_.walk(entity, [&](Entity below) {
        const unsigned flags = std::exchange(flags_[below.index], 0);
        for (unsigned bits = flags / first_watcher_bit; bits != 0; bits &= bits - 1) {
            watchers_[std::countr_zero(bits)].moved.push_back(below);
        }
        return flags != 0;
    });
}

void Transforms::mark_stale(Entity root) {
    hierarchy_.walk(root, [&](Entity entity) {
        std::uint8_t& flags = flags_[entity.index];
        const bool was_valid = (flags & world_valid) != 0;
        if (was_valid) {
            flags = (flags & ~world_valid) | descendant_flagged;
        }
        return was_valid;
    });
}

void Transforms::end_frame() {
    for (const auto& [entity, pose] : std::views::reverse(undo_)) {
        local_[entity.index] = pose;
        mark_stale(entity);
    }
    undo_.clear();
    in_frame_ = false;
}

void Transforms::compute_world(Entity entity) {
    const auto is_stale = [&](Entity at) { return at && (flags_[at.index] & world_valid) == 0; };
    const auto compute = [&] [[gnu::flatten]] (Entity at) {
        const Entity parent = hierarchy_.parent(at);
        const Affine own = to_affine(local(at));
        world_[at.index] = parent ? compose(world_[parent.index], own) : own;
        flags_[at.index] |= world_valid;
        ++computations_;
    };
    for (Entity above = hierarchy_.parent(entity); is_stale(above); above = hierarchy_.parent(above)) {
        stale_chain_.push_back(above);
    }
    for (; !stale_chain_.empty(); stale_chain_.pop_back()) {
        compute(stale_chain_.back());
    }
    compute(entity);
}

Quat Transforms::world_rotation(Entity entity) const {
    Quat rotation = local(entity).rotation;
    for (Entity above = hierarchy_.parent(entity); above; above = hierarchy_.parent(above)) {
        rotation = local(above).rotation * mirrored(rotation, local(above).scale);
    }
    return rotation;
}

Vec3 Transforms::mirrors(Entity entity) const {
    Vec3 signs(1);
    for (Entity each = entity; each; each = hierarchy_.parent(each)) {
        for (int axis = 0; axis < 3; ++axis) {
            signs[axis] *= local(each).scale[axis] < 0 ? -1 : 1;
        }
    }
    return signs;
}

Quat Transforms::world_rotation_within(Entity entity, const Quat& rotation) const {
    return world_rotation(entity) * mirrored(rotation, mirrors(entity));
}

Quat Transforms::local_rotation_for(Quat world_rotation, Entity parent) const {
    if (!parent) {
        return world_rotation;
    }
    return glm::normalize(mirrored(glm::conjugate(this->world_rotation(parent)) * world_rotation, mirrors(parent)));
}

Status Transforms::set_world_position(Entity entity, const Vec3& position) {
    Vec3 relative = position;
    if (const Entity parent = hierarchy_.parent(entity)) {
        Result<Mat3> inverse = inverse_axes(world(parent));
        CAIRN_TRY(inverse);
        relative = *inverse * (position - world(parent)[3]);
    }
    edit(entity).position = relative;
    return {};
}

void Transforms::set_world_rotation(Entity entity, const Quat& rotation) {
    const Quat relative = local_rotation_for(rotation, hierarchy_.parent(entity));
    edit(entity).rotation = relative;
}

Result<Pose> Transforms::pose_under(Entity entity, Entity parent) {
    const Affine frame = parent ? world(parent) : Affine(1);
    Result<Mat3> inverse = inverse_axes(frame);
    CAIRN_TRY(inverse);
    const Mat3 axes = *inverse * Mat3(world(entity));
    if (!has_orthogonal_axes(axes)) {
        return fail("the world pose cannot be kept: a parent's uneven scale would have to be undone by a shear");
    }
    Pose pose{
        .position = *inverse * (world(entity)[3] - frame[3]),
        .rotation = local_rotation_for(world_rotation(entity), parent),
    };
    // The rotation says which way each axis should point. Uneven scales above can bend the real axes away from that,
    // so the real axes are used, unless a zero scale leaves them no direction.
    Mat3 turned = glm::mat3_cast(pose.rotation);
    for (int axis = 0; axis < 3; ++axis) {
        pose.scale[axis] = std::copysign(glm::length(axes[axis]), glm::dot(axes[axis], turned[axis]));
        turned[axis] = axes[axis] / pose.scale[axis];
    }
    if (std::isnormal(glm::determinant(axes))) {
        if (glm::determinant(turned) < 0) {
            turned[0] = -turned[0];
            pose.scale.x = -pose.scale.x;
        }
        pose.rotation = glm::normalize(glm::quat_cast(turned));
    }
    return pose;
}

Status Transforms::set_parent(Entity entity, Entity parent, bool keep_world) {
    if (parent && hierarchy_.contains(entity, parent)) {
        return fail("an entity cannot be its own ancestor");
    }
    if (parent.is_local() && !entity.is_local()) {
        return fail("a shared entity cannot be put under a local_only one");
    }
    if (parent == hierarchy_.parent(entity)) {
        return {};
    }
    Result<Pose> pose = keep_world ? pose_under(entity, parent) : local(entity);
    CAIRN_TRY(pose);
    mark_teleported(entity);
    local_[entity.index] = *pose;
    hierarchy_.attach(entity, parent);
    return {};
}

void Transforms::mark_teleported(Entity entity) {
    touch(entity);
    ++teleport_counts_[entity.index];
}

std::uint32_t Transforms::teleport_stamp(Entity entity) const {
    std::uint32_t stamp = 0;
    for (; entity; entity = hierarchy_.parent(entity)) {
        // With a plain sum, a new parent's count could make up for the jump to it.
        stamp = stamp * 0x9E3779B1U + teleport_count(entity);
    }
    return stamp;
}

Transforms::Watcher Transforms::add_watcher(bool reports_new) {
    watchers_.at(watcher_count_).reports_new = reports_new;
    return {watcher_count_++};
}

void Transforms::watch(Watcher watcher, Entity entity) {
    flags_[entity.index] |= first_watcher_bit << watcher.id;
    for (Entity above = hierarchy_.parent(entity);
         above && (flags_[above.index] & (world_valid | descendant_flagged)) == 0; above = hierarchy_.parent(above)) {
        flags_[above.index] |= descendant_flagged;
    }
}

void Transforms::take_moved(Watcher watcher, std::vector<Entity>& moved) {
    moved.clear();
    moved.swap(watchers_[watcher.id].moved);
}

} // namespace cairn
