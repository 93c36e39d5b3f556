// Helpers for the files that declare the interface's parts.
#pragma once

#include "ui_system.hpp"

#include <cairn/schema/field.hpp>

namespace cairn::ui {

inline constexpr PartTraits ui_part_traits{.built_in = true, .cosmetic = true, .marks_changes = true};

inline constexpr FieldOptions length_options{.unit = "px", .range = Range{0, 1e5}};
inline constexpr FieldOptions offset_options{.unit = "px", .range = Range{-1e5, 1e5}};
inline constexpr FieldOptions font_size_options{.unit = "px", .range = Range{4, 512}};

/// A record of a widget's own fields, followed by those of `Widget`. The rows of a base struct assume that it lies at
/// the start of the part, which holds because each part has a single base.
Record widget_record(std::string name, std::string doc, std::vector<Field> fields);

/// Called by a widget's `init`. Fails if the entity already has a widget.
Status register_widget(const Self& self, AnyWidget widget);

std::unexpected<Error> second_widget_error();

/// Sets `font` to the opened form of a loaded file, or to null for no file. On failure `font` is unchanged.
Status open_font(World& world, const AssetRef<FontFile>& file, ReloadableFont*& font);

/// Adds the field's name to an error.
Status with_field_name(Status status, std::string_view field);

/// Registers Row, Column, Panel, Text and Image.
Status add_basic_widgets(World& world);
/// Registers Button, CheckBox, Slider, TextField and BindingField.
Status add_controls(World& world);

} // namespace cairn::ui
