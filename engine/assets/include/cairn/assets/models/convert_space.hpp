#pragma once

#include <cairn/assets/models/model_data.hpp>

namespace cairn {

/// Rotates and scales a whole model about its origin, by rewriting its vertices, poses, skins and clips, not by adding
/// a transform. `axes` is a rotation by multiples of 90 degrees.
void convert_space(ModelData& model, const Mat3& axes, double scale);

/// What that makes of a node's pose, at a scale of 1.
Pose converted(Pose pose, const Mat3& axes);

} // namespace cairn
