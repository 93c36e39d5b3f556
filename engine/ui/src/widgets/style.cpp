#include "style.hpp"

#include "widget_schema.hpp"

namespace cairn::ui {

void Style::apply(const Theme& theme) {
    font = theme.loaded_font != nullptr ? theme.loaded_font : font;
    size = theme.size.value_or(size);
    color = theme.color.value_or(color);
    accent = theme.accent.value_or(accent);
    panel = theme.panel.value_or(panel);
    control = theme.control.value_or(control);
    radius = theme.radius.value_or(radius);
    padding = theme.padding.value_or(padding);
    gap = theme.gap.value_or(gap);
    panel_image = theme.panel_image ? theme.panel_image.handle : panel_image;
    button_image = theme.button_image ? theme.button_image.handle : button_image;
    slice = theme.slice.value_or(slice);
}

Style base_style(const World& world, Side side) {
    const UiSystem& ui = ui_system_of(world);
    const double display_scale = world.input.records.current.display_scale;
    Style style{.scale = ui.scale.get() * (display_scale > 0 ? std::clamp(display_scale, 0.25, 8.0) : 1)};
    ui.themes->each([&](Entity entity, const Theme& theme) {
        if (theme.global && entity.side() <= side) {
            style.apply(theme);
        }
    });
    return style;
}

const Record& Theme::schema() {
    static const Record record{
        "Theme",
        "The look of the widgets on its entity and under it. A field that is not set is inherited from the "
        "Themes above.",
        {
            field<&Theme::global>(
                "global", "Whether every widget inherits from it, wherever it is. It also styles `cairn.draw`."),
            field<&Theme::font>("font", "A font's ID. Characters that it lacks come from the built-in font."),
            field<&Theme::size>("size", "The font size, which also sets the size of controls. 18 by default.",
                                font_size_options),
            field<&Theme::color>("color", "The colour of text."),
            field<&Theme::accent>("accent", "The colour of the focus, and of what is switched on."),
            field<&Theme::panel>("panel", "The colour of a Panel."),
            field<&Theme::control>("control", "The colour of buttons, tracks and fields."),
            field<&Theme::radius>("radius", "The corner radius; a Panel's is twice this. 5 by default.",
                                  length_options),
            field<&Theme::padding>("padding", "The padding inside a Panel. 24 by default.", length_options),
            field<&Theme::gap>("gap", "The space between widgets. 10 by default.", length_options),
            field<&Theme::panel_image>("panel_image", "An image to draw Panels with, in place of `panel`."),
            field<&Theme::button_image>("button_image", "An image to draw Buttons with."),
            field<&Theme::slice>("slice", "The border of those images that is not stretched. 8 by default.",
                                 length_options),
        },
    };
    return record;
}

Status Theme::init(const Self& self) {
    return with_field_name(open_font(self.world, font, loaded_font), "font");
}

Status Theme::changed(const Self& self, FieldId field) {
    return field.is<&Theme::font>() ? open_font(self.world, font, loaded_font) : Status();
}

Status Theme::rewound(const Self& self, const ChangedFields& fields) {
    return fields.has<&Theme::font>() ? open_font(self.world, font, loaded_font) : Status();
}

const Record& Modal::schema() {
    static const Record record{
        "Modal",
        "Makes its entity's widget a menu: while shown, it has the focus and the pointer, and lies over the others.",
        {field<&Modal::backdrop>("backdrop", "A colour that covers everything under the menu.")},
    };
    return record;
}

const Record& WorldAnchor::schema() {
    static const Record record{
        "WorldAnchor",
        "Keeps its entity's widget over the entity's place in the world, in every viewport that sees it.",
        {
            field<&WorldAnchor::pivot>("pivot", "The point of the widget that lies at the entity's place."),
            field<&WorldAnchor::offset>("offset", "Moves the widget rightwards and down.", offset_options),
            field<&WorldAnchor::max_distance>("max_distance",
                                              "If given, the widget is hidden when the camera is farther away.",
                                              {.unit = "m", .range = Range{0, 1e9}}),
            field<&WorldAnchor::camera>("camera",
                                        "If given, the widget shows only in the view of that entity's Camera.",
                                        {.added_after_release = true}),
        },
    };
    return record;
}

Status add_widget_modifiers(World& world) {
    CAIRN_TRY(register_part<Theme>(world, ui_part_traits));
    CAIRN_TRY(register_part<Modal>(world, ui_part_traits));
    return register_part<WorldAnchor>(world, ui_part_traits);
}

} // namespace cairn::ui
