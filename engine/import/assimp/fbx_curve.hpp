#pragma once

#include "fbx_document.hpp"

#include <set>

namespace cairn::fbx {

inline constexpr double ticks_per_second = 46'186'158'000;

/// One number over time. It holds its ends outside its keys.
class Curve {
public:
    /// From an `AnimationCurve`.
    explicit Curve(const Record& record);

    bool empty() const { return keys_.empty(); }
    double at(double seconds) const;
    /// Those at which it must be sampled: its keys, and a moment before each jump.
    void add_times(std::set<double>& times) const;

private:
    struct Handle {
        double slope = 0;
        /// How far it reaches, as a share of the way to the next key.
        double weight = 1.0 / 3;
    };

    struct Key {
        double time = 0;
        double value = 0;
        std::uint32_t flags = 0;
        Handle in;
        Handle out;
    };

    double automatic_slope(std::size_t index) const;

    std::vector<Key> keys_;
};

} // namespace cairn::fbx
