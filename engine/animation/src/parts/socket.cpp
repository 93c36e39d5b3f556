#include "system.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {

const Record& Socket::schema() {
    static const Record record{
        "Socket",
        "Moves and turns its entity with a joint of its parent's model, in the same tick. Its scale stays its own.",
        {
            field<&Socket::joint>("joint", "Any node of the model's file."),
            field<&Socket::position>("position", "From the joint, along its axes.",
                                     {.unit = "m", .range = Range{-1e6, 1e6}}),
            field<&Socket::rotation>("rotation", "From the joint's."),
        },
    };
    return record;
}

Status Socket::init(const Self& self) {
    if (self.world.loading) {
        return {};
    }
    const AnimationSystem& animation = AnimationSystem::of(self.world);
    const Entity parent = self.world.hierarchy.parent(self.entity);
    if (!animation.source_of(parent) && !animation.has_placeholder(parent)) {
        return fail("it needs a parent whose Model is a model file");
    }
    Status placed = place_socket(self.world, self.entity, *this);
    return placed ? placed : in_field(std::move(placed.error()), "joint");
}

Status Socket::changed(const Self& self, FieldId /*field*/) {
    return place_socket(self.world, self.entity, *this);
}

Status place_socket(World& world, Entity entity, Socket& socket) {
    AnimationSystem& animation = AnimationSystem::of(world);
    const Entity parent = world.hierarchy.parent(entity);
    const Asset<ModelData>& model = animation.source_of(parent);
    // A Socket that is detached from its parent, such as a dropped sword, stays where it is.
    if (!model) {
        return {};
    }
    const std::vector<ModelData::Node>& nodes = model->nodes;
    if (socket.node < 0 || socket.node >= std::ssize(nodes) || nodes[socket.node].name != socket.joint) {
        const Result<std::size_t> found = animation.rig_of(model)->find_joint(socket.joint);
        CAIRN_TRY(found);
        socket.node = static_cast<int>(*found);
    }
    Affine joint(1);
    if (AnimationPlayer* player = animation.ready_player(parent)) {
        joint = player->shown(world.frame_undo.has_value()).nodes[socket.node];
    } else {
        for (int node = socket.node; node >= 0; node = nodes[node].parent) {
            joint = compose(to_affine(nodes[node].pose), joint);
        }
    }
    const Quat turn = rotation_of(joint);
    const Pose& old = world.transforms.local(entity);
    const Pose pose{joint[3] + turn * socket.position, turn * socket.rotation, old.scale};
    if (pose != old && glm::length(pose.position) < 1e12) {
        world.transforms.edit(entity) = pose;
    }
    return {};
}

} // namespace cairn
