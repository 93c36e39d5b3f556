#include <cairn/world/frame.hpp>

#include <ranges>

namespace cairn {

Interpolator::Interpolator(World& world) : world_(world), watcher_(world.transforms.add_watcher(/*reports_new=*/true)) {
    for (const Entity entity : world.entities.all()) {
        last_poses_.ensure(entity.index) = {world.transforms.local(entity), world.transforms.teleport_count(entity)};
        world.transforms.watch(watcher_, entity);
    }
}

void Interpolator::capture() {
    Transforms& transforms = world_.transforms;
    transforms.take_moved(watcher_, reported_);
    moving_.clear();
    const bool is_cut = std::exchange(cuts_, world_.cuts) != world_.cuts;
    for (const Entity entity : reported_) {
        if (!world_.entities.exists(entity)) {
            continue;
        }
        LastPose& last = last_poses_.ensure(entity.index);
        const LastPose now{transforms.local(entity), transforms.teleport_count(entity)};
        if (!is_cut && now.teleport_count == last.teleport_count && now.pose != last.pose) {
            moving_.emplace_back(entity, last.pose);
        }
        last = now;
        transforms.watch(watcher_, entity);
    }
}

void Interpolator::apply(double blend) {
    for (const auto& [entity, before] : moving_) {
        Pose& pose = world_.transforms.edit(entity);
        pose.position = glm::mix(before.position, pose.position, blend);
        pose.rotation = glm::normalize(glm::slerp(before.rotation, pose.rotation, blend));
        // Passing through zero on the way to a mirror would flatten the entity for a frame.
        if (glm::sign(before.scale) == glm::sign(pose.scale)) {
            pose.scale = glm::mix(before.scale, pose.scale, blend);
        }
    }
}

Frame::Frame(World& world, const InputRecord& pending) : world_(world), tick_input_(world.input.records) {
    world.input.records = {.previous = pending, .current = pending};
    world.frame_undo.emplace();
    world.transforms.begin_frame();
}

Frame::~Frame() {
    const auto undo = *std::exchange(world_.frame_undo, std::nullopt);
    for (const auto& step : std::views::reverse(undo)) {
        step();
    }
    world_.transforms.end_frame();
    world_.input.records = tick_input_;
}

} // namespace cairn
