// The sizes of widgets and the rectangles of their pieces, shared by painting and by pointer input.
#pragma once

#include "ui_system.hpp"

namespace cairn::ui {

/// Shapes the widget's texts and builds its layout item. The item's size excludes the control's label, whose width is
/// stored in `node`.
LayoutItem measure(const World& world, UiSystem& ui, WidgetTree::Node& node, int parent, const Style& style);

/// An Image's `region`, or else the whole image, in the image's pixels.
Rect region_of(const ImageWidget& image);
/// An Image's `fit`, or else the default that its other fields imply.
Fit fit_of(const ImageWidget& image, const LayoutItem& item);

Vec2 icon_size(const Button& button, const Style& style);

/// A control's rectangle without its label.
Rect field_rect(const WidgetRef& widget);
/// A CheckBox's square.
Rect check_box_rect(const WidgetRef& widget);
/// The line that the centre of a Slider's handle moves along.
Rect slider_track_rect(const WidgetRef& widget);
/// Where a TextField shows its text.
Rect text_area_rect(const WidgetRef& widget);
/// How far a TextField's text must be scrolled left to show the caret: the value that is nearest to `shift`.
double text_shift(const WidgetRef& widget, int caret, double shift);

/// For a container that overflows: the area of its scroll bar that takes clicks, and the handle within that area.
Rect scroll_bar_rect(const WidgetRef& widget);
Rect scroll_handle_rect(const WidgetRef& widget);

} // namespace cairn::ui
