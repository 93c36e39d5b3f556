#pragma once

#include "fbx_document.hpp"

#include <set>

namespace cairn::fbx {

inline constexpr double ticks_per_second = 46'186'158'000;

/// An animated number. Before its first key and after its last, it has that key's value.
class Curve {
public:
    /// Reads an `AnimationCurve` record.
    explicit Curve(const Record& record);

    bool empty() const { return keys_.empty(); }
    double at(double seconds) const;
    /// Adds the times at which the curve must be sampled: its keys, and a millisecond from each step.
    void add_times(std::set<double>& times) const;

private:
    struct Handle {
        double slope = 0;
        /// The handle's length, as a fraction of the time to the next key.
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
