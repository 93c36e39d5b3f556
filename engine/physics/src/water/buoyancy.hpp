#pragma once

#include "jolt/jolt.hpp"

#include <cairn/terrain/water.hpp>

#include <Jolt/Physics/Body/Body.h>

namespace cairn {

/// The surface of a shape, on which water presses. It is relative to the shape's centre of mass.
struct Hull {
    /// With `is_watertight`, it is the convex hull round all of the shape.
    Hull(const JPH::Shape& shape, bool is_watertight);

    /// It must be convex.
    bool contains(const Vec3& point) const;

    std::vector<Vec3> vertices;
    /// Anticlockwise from outside.
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// The water round a body.
struct Surroundings {
    WaveSum waves;
    /// Its heights are from the body's centre of mass.
    WaterColumn column;
    double density = 0;
    double drag = 0;
    /// Downwards, on this body.
    double gravity = 0;
};

/// Gives a dynamic body one step's buoyancy and drag, and returns how far its lowest point is under the surface.
double float_body(JPH::Body& body, const Hull& hull, const Surroundings& water, double dt);

} // namespace cairn
