// What the files that declare the interface's parts share.
#pragma once

#include "interface.hpp"

#include <cairn/schema/field.hpp>

namespace cairn::ui {

inline constexpr PartTraits widget_traits{.built_in = true, .cosmetic = true};

inline constexpr FieldOptions lengths{.unit = "px", .range = Range{0, 1e5}};
inline constexpr FieldOptions offsets{.unit = "px", .range = Range{-1e5, 1e5}};
inline constexpr FieldOptions font_sizes{.unit = "px", .range = Range{4, 512}};

/// A widget's own fields, and then those of `Widget`. Each part derives from one struct alone, which therefore lies at
/// its start, where the rows of that struct look for it.
Record widget_record(std::string name, std::string doc, std::vector<Field> own);

/// From a widget's `init`. Fails if the entity has another.
Status enlist(const Self& self, AnyWidget widget);

/// Makes `font` the opened form of a loaded file, or null for none. On failure it stays as it was.
Status open_font(World& world, const AssetRef<FontFile>& file, GameFont*& font);

/// Names the field in an error.
Status blame_field(Status status, std::string_view field);

/// Registers Row, Column, Panel, Text and Image.
Status add_plain_widgets(World& world);
/// Registers Button, CheckBox, Slider, TextField and BindingField.
Status add_controls(World& world);

} // namespace cairn::ui
