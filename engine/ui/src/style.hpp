#pragma once

#include "fonts.hpp"

#include <cairn/ui/widgets.hpp>

#include <cmath>

namespace cairn::ui {

/// A Theme with nothing left out, at one scale. It starts as the default theme.
struct Style {
    /// Pixels of the picture in one of a widget's own.
    double scale = 1;

    GameFont* font = nullptr;
    double size = 18;
    Color color;
    Color accent{0.028, 0.159, 0.831};
    Color panel{0.0075, 0.0103, 0.0176, 0.96};
    Color control{0.0252, 0.0356, 0.0595};
    double radius = 5;
    double padding = 24;
    double gap = 10;
    Asset<Image> panel_image;
    Asset<Image> button_image;
    double slice = 8;

    /// Takes on what the theme gives.
    void apply(const Theme& theme);

    // In whole pixels of the picture.

    double pixels(double length) const { return std::round(length * scale); }
    /// A length that goes with the size of the letters.
    double ems(double count) const { return pixels(count * size); }
    double control_height() const { return ems(2.2); }
    /// Of a line that must not vanish.
    double thickness(double length) const { return std::max(pixels(length), 1.0); }
};

/// Registers Theme, Modal and WorldAnchor.
Status add_widget_modifiers(World& world);

} // namespace cairn::ui
