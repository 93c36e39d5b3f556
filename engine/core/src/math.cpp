#include <cairn/core/math.hpp>

#include <cmath>

namespace cairn {

bool has_orthogonal_axes(const Mat3& axes) {
    const auto orthogonal = [](const Vec3& a, const Vec3& b) {
        return std::abs(glm::dot(a, b)) <= 1e-4 * glm::length(a) * glm::length(b);
    };
    return orthogonal(axes[0], axes[1]) && orthogonal(axes[1], axes[2]) && orthogonal(axes[2], axes[0]);
}

Quat look_rotation(const Vec3& direction, const Vec3& up) {
    const Vec3 back = -glm::normalize(direction);
    Vec3 right = glm::cross(glm::normalize(up), back);
    if (glm::length(right) < 1e-9) {
        // Looking along `up` leaves the roll undefined: keep +X to the right if that is possible.
        const Vec3 wanted = std::abs(back.x) < 0.9 ? Vec3(1, 0, 0) : Vec3(0, 0, 1);
        right = wanted - back * glm::dot(wanted, back);
    }
    right = glm::normalize(right);
    return glm::normalize(glm::quat_cast(Mat3(right, glm::cross(back, right), back)));
}

Quat euler_rotation(const Vec3& angles) {
    return glm::angleAxis(angles.y, Vec3(0, 1, 0)) * glm::angleAxis(angles.x, Vec3(1, 0, 0)) *
           glm::angleAxis(angles.z, Vec3(0, 0, 1));
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

} // namespace cairn
