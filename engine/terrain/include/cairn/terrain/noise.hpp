#pragma once

#include <cairn/core/math.hpp>

#include <array>
#include <cstdint>

namespace cairn {

/// A hash of a lattice point.
inline std::uint32_t lattice_bits(std::uint32_t x, std::uint32_t z, std::uint32_t seed) {
    std::uint32_t bits = (x * 0x9E3779B1U) ^ (z * 0x85EBCA77U + seed * 0xC2B2AE3DU);
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 13U)) * 0x297A2D39U;
    return bits ^ (bits >> 16U);
}

struct NoiseSample {
    /// Within about -1 to 1.
    double value = 0;
    Vec2 slope{0};
};

/// Perlin's gradient noise (2002), with its derivative. With a `mask` of one less than a power of two, it repeats.
inline NoiseSample gradient_noise(const Vec2& place, std::uint32_t seed, std::uint32_t mask = ~0U) {
    const Vec2 cell = glm::floor(place);
    const Vec2 within = place - cell;
    std::array<Vec2, 4> gradients;
    std::array<double, 4> values{};
    for (unsigned corner = 0; corner < 4; ++corner) {
        const glm::uvec2 offset(corner & 1U, corner >> 1U);
        const std::uint32_t bits = lattice_bits((static_cast<std::int64_t>(cell.x) + offset.x) & mask,
                                                (static_cast<std::int64_t>(cell.y) + offset.y) & mask, seed);
        gradients[corner] = Vec2(bits & 0xFFFFU, bits >> 16U) * (3.4 / 65535) - 1.7;
        values[corner] = glm::dot(gradients[corner], within - Vec2(offset));
    }
    const Vec2 eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    const Vec2 easing = 30.0 * within * within * (within - 1.0) * (within - 1.0);
    const auto blend = [&](const auto& corners) {
        return glm::mix(glm::mix(corners[0], corners[1], eased.x), glm::mix(corners[2], corners[3], eased.x), eased.y);
    };
    const Vec2 across(glm::mix(values[1] - values[0], values[3] - values[2], eased.y),
                      glm::mix(values[2] - values[0], values[3] - values[1], eased.x));
    return {blend(values), blend(gradients) + easing * across};
}

} // namespace cairn
