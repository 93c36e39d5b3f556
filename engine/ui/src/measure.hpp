// The sizes of widgets, and where their pieces lie within them, which drawing and the pointer must agree on.
#pragma once

#include "interface.hpp"

namespace cairn::ui {

/// Shapes the widget's texts and says what room it needs, leaving out its label, whose width goes into the node.
Item measure(const World& world, Interface& ui, Tree::Node& node, int parent, const Style& style);

/// An Image's `region`, or else all of it, in the image's pixels.
Rect region_of(const Illustration& picture);
/// Its `fit`, or else what its other fields imply.
Fit fit_of(const Illustration& picture, const Item& item);

/// Of a Button's icon.
Vec2 icon_size(const Button& button, const Style& style);

/// A control without its label.
Rect field_of(const Spot& spot);
/// A CheckBox's square.
Rect check_of(const Spot& spot);
/// The line that the centre of a Slider's handle moves along.
Rect track_of(const Spot& spot);
/// Where a TextField shows its text.
Rect text_area_of(const Spot& spot);
/// How far its text is moved left to show the caret, changing as little as it can from `shift`.
double text_shift(const Spot& spot, int caret, double shift);

/// For a container that overflows: where its scroll bar can be held, and the handle within that.
Rect scroll_bar_of(const Spot& spot);
Rect scroll_handle_of(const Spot& spot);

} // namespace cairn::ui
