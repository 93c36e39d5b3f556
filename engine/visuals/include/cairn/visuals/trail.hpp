#pragma once

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

/// A ribbon along the way that its entity has come.
struct Trail {
    static constexpr std::size_t max_points = 1024;

    bool emitting = true;
    double lifetime = 0.5;
    double width = 0.2;
    double end_width = 0;
    Color color;
    Color end_color{1, 1, 1, 0};
    DrawnAssetRef<Image> texture;
    bool flat = false;
    bool lit = false;
    bool additive = false;
    double spacing = 0.1;

    // One item for each point, oldest first.

    std::vector<Vec3> points;
    /// The game's seconds when it was laid. Negative, less one, for a point that starts a new piece of ribbon.
    std::vector<double> times;
    /// The entity's +X. Empty unless the trail is `flat`.
    std::vector<Vec3> sides;
    /// Whether the entity is joined to the last point.
    bool is_attached = false;

    static const Record& schema();
    static std::vector<Function> methods();
    void init(const Self& self);
    /// All of its state is in its fields.
    void rewound(const Self& /*self*/, const ChangedFields& /*fields*/) {}
    void late_update(const Self& self, double dt);

    /// A list that a script has written may be shorter than the others.
    std::size_t point_count() const { return std::min(points.size(), times.size()); }
    bool starts_piece(std::size_t point) const { return times[point] < 0; }
    double time_of(std::size_t point) const { return starts_piece(point) ? -times[point] - 1 : times[point]; }
};

} // namespace cairn
