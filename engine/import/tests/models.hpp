#pragma once

#include "support.hpp"

#include <cairn/assets/models/posing.hpp>
#include <cairn/import/model.hpp>

#include <algorithm>
#include <set>

namespace cairn {

using Files = std::map<std::string, std::string>;

inline Result<ModelData> import_bytes(const std::string& extension, const std::string& bytes, const Files& files = {},
                                      const ModelSettings& settings = {}) {
    const auto read = [&](const std::string& name) -> Result<std::string> {
        return files.contains(name) ? Result<std::string>(files.at(name)) : fail("there is no file '{}'", name);
    };
    return import_model({extension, bytes, read}, settings);
}

inline Result<ModelData> import_file(const std::filesystem::path& path, const ModelSettings& settings = {}) {
    const auto read = [&](const std::string& name) { return read_file(path.parent_path() / name); };
    return import_model({lower_case(path.extension().string()), ok(read_file(path)), read}, settings);
}

/// Each corner of each triangle, in the model's space.
inline std::vector<Vertex> corners_of(const ModelData& model, const ModelPose& pose) {
    std::vector<Vertex> corners;
    for (const PosedPrimitive& posed : pose_model(model, pose)) {
        const Mat3 normal_axes = glm::transpose(glm::inverse(Mat3(posed.transform)));
        for (const std::uint32_t index : posed.mesh().indices) {
            const Vertex& vertex = posed.mesh().vertices[index];
            corners.push_back({transform_point(posed.transform, vertex.position),
                               glm::normalize(normal_axes * Vec3(vertex.normal)), vertex.uv});
        }
    }
    return corners;
}

inline std::vector<Vertex> corners_of(const ModelData& model) {
    return corners_of(model, rest_pose(model));
}

/// The farthest that a position of either list is from every one of the other.
inline double hausdorff_distance(std::span<const Vertex> first, std::span<const Vertex> second) {
    const auto places = [](std::span<const Vertex> vertices) {
        std::set<std::array<float, 3>> unique;
        for (const Vertex& vertex : vertices) {
            unique.insert({vertex.position.x, vertex.position.y, vertex.position.z});
        }
        return std::vector(unique.begin(), unique.end());
    };
    const std::array lists{places(first), places(second)};
    float worst = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const auto [x, y, z] : lists[side]) {
            float nearest = 1e30F;
            for (const auto [u, v, w] : lists[1 - side]) {
                nearest = std::min(nearest, (x - u) * (x - u) + (y - v) * (y - v) + (z - w) * (z - w));
            }
            worst = std::max(worst, nearest);
        }
    }
    return std::sqrt(worst);
}

inline double area_of(std::span<const Vertex> corners) {
    double area = 0;
    for (std::size_t at = 0; at < corners.size(); at += 3) {
        const glm::vec3 first = corners[at].position;
        area += glm::length(glm::cross(corners[at + 1].position - first, corners[at + 2].position - first)) / 2;
    }
    return area;
}

template <class Named>
const Named& named(const std::vector<Named>& list, std::string_view name) {
    return list.at(std::ranges::find(list, name, &Named::name) - list.begin());
}

} // namespace cairn
