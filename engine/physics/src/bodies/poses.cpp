#include "poses.hpp"

namespace cairn {

Result<Pose> collider_pose(World& world, Entity entity) {
    if (!world.hierarchy.parent(entity)) {
        return world.transforms.local(entity);
    }
    const Affine& transform = world.transforms.world(entity);
    if (!has_orthogonal_axes(Mat3(transform))) {
        return fail("a body cannot be sheared, and this one is: it is turned under entity {}, whose scale in the world "
                    "is uneven",
                    world.entities.label(world.hierarchy.parent(entity)));
    }
    if (!(glm::length(transform[3]) < 1e13)) {
        return fail("a body cannot be as far away as {}", describe(transform[3]));
    }
    Pose pose{.position = transform[3], .rotation = world.transforms.world_rotation(entity)};
    const Mat3 turned = glm::mat3_cast(pose.rotation);
    pose.scale = {glm::dot(turned[0], transform[0]), glm::dot(turned[1], transform[1]),
                  glm::dot(turned[2], transform[2])};
    return pose;
}

Pose saved_pose_if_near(const Pose& saved, const Pose& of_entity) {
    const bool is_near = glm::distance(saved.position, of_entity.position) < 1e-3 &&
                         glm::length(saved.rotation - of_entity.rotation) < 1e-6 &&
                         same_scale(of_entity.scale, saved.scale);
    return is_near ? saved : of_entity;
}

} // namespace cairn
