#include "panels.hpp"

#include <cairn/physics/physics.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/native_part.hpp>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

namespace cairn {
namespace {

constexpr double no_hit = std::numeric_limits<double>::infinity();

/// The direction is not normalised again, so that distances along the ray stay in world units.
Ray to_local_ray(const Affine& transform, const Ray& ray) {
    const Mat3 inverse = glm::inverse(Mat3(transform));
    return {inverse * (ray.origin - transform[3]), inverse * ray.direction};
}

bool intersects_box(const Ray& ray, const Vec3& min, const Vec3& max) {
    const Vec3 first = (min - ray.origin) / ray.direction;
    const Vec3 second = (max - ray.origin) / ray.direction;
    const Vec3 enters = glm::min(first, second);
    const Vec3 leaves = glm::max(first, second);
    return std::max({enters.x, enters.y, enters.z, 0.0}) <= std::min({leaves.x, leaves.y, leaves.z}) + 1e-9;
}

double distance_to(const Mesh& mesh, const Ray& ray) {
    double nearest = no_hit;
    for (std::size_t first = 0; mesh.topology == Topology::triangles && first < mesh.indices.size(); first += 3) {
        const auto corner = [&](int place) { return Vec3(mesh.vertices[mesh.indices[first + place]].position); };
        Vec2 barycentric;
        double distance = 0;
        if (glm::intersectRayTriangle(ray.origin, ray.direction, corner(0), corner(1), corner(2), barycentric,
                                      distance) &&
            distance > 0) {
            nearest = std::min(nearest, distance);
        }
    }
    return nearest;
}

} // namespace

Entity pick_entity(World& world, Vec2 pixel) {
    const Ray ray = ray_through(current_view(world), world.input.records.current.viewport, pixel);
    Entity picked;
    double nearest = no_hit;
    store_of<Model>(world).each([&](Entity entity, const Model& part) {
        const Ray local_ray = to_local_ray(world.transforms.world(entity), ray);
        const LoadedModel* model = part.asset.get();
        if (model == nullptr || !world.hierarchy.shown(entity) || !intersects_box(local_ray, model->min, model->max)) {
            return;
        }
        for (const LoadedModel::Piece& piece : model->pieces) {
            if (const double distance = distance_to(*piece.mesh, to_local_ray(piece.transform, local_ray));
                distance < nearest) {
                nearest = distance;
                picked = entity;
            }
        }
    });
    // A collider is often a little larger than its model, so it is picked only if it is clearly nearer.
    const auto hit = raycast(world, ray.origin, ray.direction, std::min(0.9 * nearest, 1e6)).value_or(std::nullopt);
    return hit ? hit->entity : picked;
}

} // namespace cairn
