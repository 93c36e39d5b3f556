// Each triangle of a hull is clipped at the surface, and displaces the column of water above it. That is exact for
// still water, and follows waves along a hull of any length (after Kerner, "Water interaction model for boats", 2015).
#include "buoyancy.hpp"

#include "shapes/colliders.hpp"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <ranges>

namespace cairn {
namespace {

using Corners = std::array<Vec3, 3>;

/// Jolt's triangles lie inside a round solid, so they are scaled to its true volume.
void add_solid_triangles(const JPH::TransformedShape& solid, std::vector<Corners>& triangles) {
    constexpr int batch = JPH::Shape::cGetTrianglesMinTrianglesRequested;
    JPH::Shape::GetTrianglesContext context;
    std::array<JPH::Float3, 3 * std::size_t{batch}> corners{};
    solid.GetTrianglesStart(context, JPH::AABox::sBiggest(), solid.mShapePositionCOM);
    const std::size_t first = triangles.size();
    double volume = 0;
    while (const int count = solid.GetTrianglesNext(context, batch, corners.data())) {
        for (std::size_t at = 0; std::cmp_less(at, 3 * count); at += 3) {
            const auto corner = [&](std::size_t which) { return from_jolt(JPH::Vec3(corners[at + which])); };
            triangles.push_back({corner(0), corner(1), corner(2)});
            volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
        }
    }
    const double scale = volume > 0 ? std::pow(solid.mShape->GetVolume() / volume, 1.0 / 3) : 1;
    for (Corners& triangle : std::span(triangles).subspan(first)) {
        for (Vec3& corner : triangle) {
            corner = corner * scale + from_jolt(solid.mShapePositionCOM);
        }
    }
}

std::vector<Corners> triangles_of(const JPH::Shape& shape, JPH::Vec3Arg position) {
    JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> solids;
    JPH::TransformedShape(position, JPH::Quat::sIdentity(), &shape, {})
        .CollectTransformedShapes(JPH::AABox(JPH::Vec3::sReplicate(-1e9F), JPH::Vec3::sReplicate(1e9F)), solids);
    std::vector<Corners> triangles;
    for (const JPH::TransformedShape& solid : solids.mHits) {
        add_solid_triangles(solid, triangles);
    }
    return triangles;
}

/// Halves the longest side of each triangle until the hull can feel waves along its length.
void subdivide(std::vector<Corners>& triangles, double longest) {
    for (std::size_t index = 0; index < triangles.size();) {
        Corners& corners = triangles[index];
        const auto side = [&](int which) { return glm::distance(corners[which], corners[(which + 1) % 3]); };
        std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, side));
        if (side(0) <= longest) {
            ++index;
            continue;
        }
        const Vec3 middle = (corners[0] + corners[1]) / 2.0;
        const Corners other{middle, std::exchange(corners[1], middle), corners[2]};
        triangles.push_back(other);
    }
}

struct HullPoint {
    Vec3 arm{0};
    double depth = 0;
};

/// The sums over the wet triangles.
struct Wetting {
    /// The body's, relative to the water.
    Vec3 velocity{0};
    Vec3 spin{0};

    double volume = 0;
    /// The volume times its centre.
    Vec3 moment{0};
    /// The area that the surface cuts.
    double waterplane = 0;
    // For each unit of density.
    Vec3 drag{0};
    Vec3 drag_torque{0};
    /// The drag that makes waves, for each unit of density and of their speed.
    Vec3 damping{0};
    Vec3 damping_torque{0};

    void add(const HullPoint& a, const HullPoint& b, const HullPoint& c) {
        // Pressure on the leading faces and suction on the trailing ones together give a cube a coefficient of 1.
        constexpr double form_drag = 0.25;
        constexpr double skin_drag = 0.004;
        /// In m/s. It stops a slow drift that drag by the square of the speed never would.
        constexpr double creep_drag = 0.01;
        const Vec3 outward = glm::cross(b.arm - a.arm, c.arm - a.arm) / 2.0;
        const double area = glm::length(outward);
        if (!(area > 0)) {
            return;
        }
        const double depths = a.depth + b.depth + c.depth;
        const Vec3 corners = a.arm + b.arm + c.arm;
        volume -= outward.y * depths / 3;
        moment -= outward.y * (corners * depths + a.arm * a.depth + b.arm * b.depth + c.arm * c.depth) / 12.0;
        waterplane -= outward.y;
        for (const Vec3& arm :
             {(corners + 3.0 * a.arm) / 6.0, (corners + 3.0 * b.arm) / 6.0, (corners + 3.0 * c.arm) / 6.0}) {
            const Vec3 flow = velocity + glm::cross(spin, arm);
            const double head_on = glm::dot(flow, outward) / area;
            const Vec3 force = -(outward * (form_drag * std::abs(head_on) * head_on) +
                                 flow * (area * (skin_drag * glm::length(flow) + creep_drag))) /
                               3.0;
            drag += force;
            drag_torque += glm::cross(arm, force);
            const Vec3 heave(0, outward.y * flow.y / 3, 0);
            damping += heave;
            damping_torque += glm::cross(arm, heave);
        }
    }

    void add_clipped(const std::array<HullPoint, 3>& corners) {
        std::array<HullPoint, 4> wet;
        std::size_t count = 0;
        for (std::size_t index = 0; index < 3; ++index) {
            const HullPoint& from = corners[index];
            const HullPoint& to = corners[(index + 1) % 3];
            if (from.depth > 0) {
                wet[count++] = from;
            }
            if ((from.depth > 0) != (to.depth > 0)) {
                wet[count++] = {glm::mix(from.arm, to.arm, from.depth / (from.depth - to.depth))};
            }
        }
        for (std::size_t last = 2; last < count; ++last) {
            add(wet[0], wet[last - 1], wet[last]);
        }
    }
};

} // namespace

Hull::Hull(const JPH::Shape& shape, bool is_watertight) {
    std::vector<Corners> all = triangles_of(shape, JPH::Vec3::sZero());
    if (is_watertight) {
        JPH::ConvexHullShapeSettings settings;
        settings.mMaxConvexRadius = 0;
        for (const Vec3& corner : std::views::join(all)) {
            settings.mPoints.push_back(to_jolt(corner));
        }
        if (const Result<Collider> wrapped = create_collider(settings)) {
            all = triangles_of(**wrapped, (*wrapped)->GetCenterOfMass());
        }
    }
    subdivide(all, std::max(2.0, shape.GetLocalBounds().GetSize().Length() / 8.0));
    std::map<std::array<double, 3>, std::uint32_t> indices;
    for (const Corners& corners : all) {
        for (const auto& [index, corner] : std::views::zip(triangles.emplace_back(), corners)) {
            const auto [known, is_new] = indices.try_emplace({corner.x, corner.y, corner.z}, vertices.size());
            index = known->second;
            if (is_new) {
                vertices.push_back(corner);
            }
        }
    }
}

bool Hull::contains(const Vec3& point) const {
    return std::ranges::all_of(triangles, [&](const std::array<std::uint32_t, 3>& corners) {
        const Vec3& first = vertices[corners[0]];
        return glm::dot(glm::cross(vertices[corners[1]] - first, vertices[corners[2]] - first), point - first) <= 1e-9;
    });
}

double float_body(JPH::Body& body, const Hull& hull, const Surroundings& water, double dt) {
    thread_local std::vector<HullPoint> points;
    const Mat3 axes = glm::mat3_cast(from_jolt(body.GetRotation()));
    double deepest = -INFINITY;
    points.clear();
    for (const Vec3& vertex : hull.vertices) {
        const Vec3 arm = axes * vertex;
        const double surface = water.column.level + glm::dot(water.column.slope, Vec2(arm.x, arm.z)) +
                               water.waves.height_at({arm.x, arm.z});
        deepest = std::max(deepest, points.emplace_back(arm, surface - arm.y).depth);
    }
    if (deepest <= 0) {
        return deepest;
    }
    // A large hull averages the motion of short waves out, as depth does.
    const double size = body.GetShape()->GetLocalBounds().GetExtent().Length();
    const Vec3 flow = water.column.current + water.waves.velocity_at(std::max(water.column.level, 0.0) + size / 2);
    Wetting wet{from_jolt(body.GetLinearVelocity()) - flow, from_jolt(body.GetAngularVelocity())};
    for (const auto& [a, b, c] : hull.triangles) {
        wet.add_clipped({points[a], points[b], points[c]});
    }
    if (!(wet.volume > 0)) {
        return deepest;
    }
    const double mass = 1 / body.GetMotionProperties()->GetInverseMass();
    const Mat3 inverse_inertia = inverse_inertia_of(body);

    // A wave's speed in water as deep as the draught, times twice the damping ratio.
    const double wave_speed =
        0.6 * std::sqrt(std::abs(water.gravity) * std::min(wet.volume / std::max(wet.waterplane, 1e-9), 2 * size));
    const Vec3 drag = (wet.drag + wet.damping * wave_speed) * water.density * water.drag * dt;
    const Vec3 drag_turn = (wet.drag_torque + wet.damping_torque * wave_speed) * water.density * water.drag * dt;
    // Drag must never reverse the motion, however light the body.
    const double work = -glm::dot(drag, wet.velocity) - glm::dot(drag_turn, wet.spin);
    const double excess = glm::dot(drag, drag) / mass + glm::dot(drag_turn, inverse_inertia * drag_turn);
    const double share = work > 0 ? work / (work + excess) : 0;

    // A body far lighter than water would bounce faster than a step can follow. These leave it at most 1 cm deeper.
    constexpr double max_stiffness = 0.3;
    constexpr double max_weights = 30;
    const double density =
        std::min({water.density, max_weights * mass / wet.volume,
                  max_stiffness * mass / std::max(std::abs(water.gravity) * wet.waterplane * dt * dt, 1e-30)});
    const Vec3 lift = Vec3(0, density * water.gravity * dt, 0);
    const Vec3 velocity = from_jolt(body.GetLinearVelocity()) + (lift * wet.volume + drag * share) / mass;
    body.SetLinearVelocityClamped(to_jolt(velocity));
    body.SetAngularVelocityClamped(
        to_jolt(wet.spin + inverse_inertia * (glm::cross(wet.moment, lift) + drag_turn * share)));
    // Jolt would take the turn of a wave or of a bob, or a slow drift, for rest.
    const double support = density * wet.volume / mass;
    const bool is_bobbing = std::abs(support - 1) > 0.002 && std::abs(wet.velocity.y) > 1e-5;
    if (support > 0.9 && (flow != Vec3(0) || is_bobbing)) {
        body.ResetSleepTimer();
    }
    return deepest;
}

} // namespace cairn
