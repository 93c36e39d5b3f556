#include "wheel_layout.hpp"

#include <cairn/animation/humanoid.hpp>
#include <cairn/animation/placed_nodes.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/native_part.hpp>

#include <ranges>

namespace cairn {
namespace {

/// In the model's space. For a node with no mesh under it, it is the node's own place.
WorldBox box_of_node(const LoadedModel& model, int node) {
    Vec3 low(INFINITY);
    Vec3 high(-INFINITY);
    for (const LoadedModel::Piece& piece : model.pieces) {
        if (is_under(*model.source, piece.node, node)) {
            for (const Vertex& vertex : piece.mesh->vertices) {
                const Vec3 point = transform_point(piece.transform, Vec3(vertex.position));
                low = glm::min(low, point);
                high = glm::max(high, point);
            }
        }
    }
    return low.x <= high.x ? WorldBox{(low + high) / 2.0, (high - low) / 2.0}
                           : WorldBox{rest_transforms(*model.source)[node][3]};
}

std::vector<Wheel> wheels_of_model(const LoadedModel& model, const Vehicle& vehicle) {
    std::vector<Wheel> wheels;
    for (const int node : wheel_nodes(*model.source, vehicle)) {
        const WorldBox box = box_of_node(model, node);
        const Wheel wheel{.node = model.source->nodes[node].name};
        // One node may be a whole axle.
        if (vehicle.type == VehicleType::motorcycle || box.half_size.x < 1.3 * box.half_size.y ||
            box.half_size.y == 0) {
            wheels.push_back(wheel);
            continue;
        }
        for (const double side : {-1, 1}) {
            wheels.push_back(wheel);
            wheels.back().position = box.centre + Vec3(side * (box.half_size.x - box.half_size.y / 3), 0, 0);
            wheels.back().width = 2 * box.half_size.y / 3;
        }
    }
    return wheels;
}

std::vector<Wheel> wheels_under(const WorldBox& chassis, const Vec3& scale, VehicleType type) {
    const bool is_motorcycle = type == VehicleType::motorcycle;
    const double metres = chassis.half_size.z * scale.z * (is_motorcycle ? 0.32 : 0.18);
    const int axles = type == VehicleType::tracked ? 5 : 2;
    std::vector<Wheel> wheels;
    for (int axle = 0; axle < axles; ++axle) {
        for (const double side : is_motorcycle ? std::vector{0.0} : std::vector{-1.0, 1.0}) {
            const Vec3 offset(0.92 * side, -1, 1.5 * axle / (axles - 1) - 0.75);
            wheels.push_back({.position = chassis.centre + chassis.half_size * offset,
                              .radius = metres / scale.y,
                              .width = metres / scale.x * (is_motorcycle ? 0.3 : 0.65)});
        }
    }
    return wheels;
}

Status complete_wheel(const Self& self, const LoadedModel* model, Wheel& wheel) {
    if (!wheel.node.empty()) {
        if (model == nullptr) {
            return in_field(fail("the entity needs a Model from a file").error(), "node");
        }
        const std::vector names(std::from_range, std::views::transform(model->source->nodes, &ModelData::Node::name));
        const auto found = std::ranges::find(names, wheel.node);
        if (found == names.end()) {
            return in_field(fail("the model has no node '{}'{}", wheel.node, suggest(wheel.node, names)).error(),
                            "node");
        }
        const WorldBox box = box_of_node(*model, static_cast<int>(found - names.begin()));
        wheel.position = wheel.position.value_or(box.centre);
        if (box.half_size.y > 0.005) {
            wheel.radius = wheel.radius.value_or(box.half_size.y);
            wheel.width = wheel.width.value_or(std::max(2 * box.half_size.x, 0.01));
        }
    }
    // One that has its rest rotation was found before, and its entity may have come off since.
    if (wheel.entity && !(wheel.position && wheel.rest_rotation)) {
        if (!self.world.entities.alive(wheel.entity) || self.world.hierarchy.parent(wheel.entity) != self.entity) {
            return in_field(fail("it must be a child of the vehicle's").error(), "entity");
        }
        const Pose& pose = self.world.transforms.local(wheel.entity);
        wheel.position = wheel.position.value_or(pose.position);
        wheel.rest_rotation = wheel.rest_rotation.value_or(pose.rotation);
    }
    wheel.radius = wheel.radius.value_or(0.35);
    wheel.width = wheel.width.value_or(0.65 * *wheel.radius);
    return wheel.position ? Status() : fail("it needs a position, a node or an entity");
}

} // namespace

Status check_layout(std::span<const Wheel> wheels, VehicleType type) {
    const auto range_of = [&](int axis) {
        const auto [low, high] = std::ranges::minmax(
            std::views::transform(wheels, [&](const Wheel& wheel) { return wheel.position.value_or(Vec3(0))[axis]; }));
        return high - low;
    };
    if (wheels.size() < 2 || wheels.size() > Vehicle::max_wheels) {
        return fail("it needs from 2 to {}, got {}", Vehicle::max_wheels, wheels.size());
    }
    if (type == VehicleType::motorcycle && wheels.size() != 2) {
        return fail("a motorcycle has 2, got {}", wheels.size());
    }
    if (range_of(2) == 0 || (type != VehicleType::motorcycle && range_of(0) == 0)) {
        return fail("they are all in one line: a vehicle faces -Z, and only a motorcycle stands on a line");
    }
    return std::ranges::any_of(wheels, &Wheel::driven) ? Status()
                                                       : fail("none is driven: for a trailer, set `power` to 0");
}

std::vector<int> wheel_nodes(const ModelData& model, const Vehicle& vehicle) {
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const std::string& name = model.nodes[node].name;
        const auto looks_like_one = [&] {
            return name_has(name, {"wheel", "tire", "tyre"}) && !name_has(name, {"steer", "spare", "arch"});
        };
        if (vehicle.wheels.empty() ? looks_like_one() : std::ranges::contains(vehicle.wheels, name, &Wheel::node)) {
            nodes.push_back(node);
        }
    }
    // A wheel's own parts turn with it, and a node over several wheels only groups them.
    const std::vector<int> named = nodes;
    const auto is_group = [&](int node) {
        return std::ranges::count(named, node, [&](int other) { return model.nodes[other].parent; }) > 1 &&
               model.nodes[node].group < 0 && name_has(model.nodes[node].name, {"wheels"});
    };
    std::erase_if(nodes, [&](int node) {
        return vehicle.wheels.empty() && (is_group(node) || std::ranges::any_of(named, [&](int other) {
                                              return other != node && !is_group(other) && is_under(model, node, other);
                                          }));
    });
    return nodes;
}

Result<std::vector<Wheel>> complete_wheels(const Self& self, const Vehicle& vehicle, const WorldBox& chassis,
                                           const Vec3& scale) {
    const LoadedModel* model = model_data_of(self.world, self.entity) ? &*part_of<Model>(self).asset : nullptr;
    std::vector<Wheel> wheels =
        vehicle.wheels.empty() && model != nullptr ? wheels_of_model(*model, vehicle) : vehicle.wheels;
    if (wheels.empty()) {
        wheels = wheels_under(chassis, scale, vehicle.type);
    }
    double middle = 0;
    for (Wheel& wheel : wheels) {
        if (Status completed = complete_wheel(self, model, wheel); !completed) {
            return in_field(std::move(completed.error()), fmt("[{}]", &wheel - wheels.data() + 1));
        }
        middle += wheel.position.value_or(Vec3(0)).z / static_cast<double>(wheels.size());
    }
    for (Wheel& wheel : wheels) {
        const bool is_front = wheel.position.value_or(Vec3(0)).z < middle - 0.01;
        wheel.steering = wheel.steering.value_or(is_front && vehicle.type != VehicleType::tracked ? 1 : 0);
    }
    return check_layout(wheels, vehicle.type).transform([&] { return wheels; });
}

} // namespace cairn
