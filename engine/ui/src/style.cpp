#include "style.hpp"

#include "widget_fields.hpp"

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

const Record& Theme::schema() {
    static const Record record{
        "Theme",
        "How the widgets on its entity and under it look. What it leaves out comes from the Themes above it.",
        {
            field<&Theme::global>("global", "Whether it lies under every widget's Themes, and styles `cairn.draw`."),
            field<&Theme::font>("font", "A font's ID. Characters that it lacks come from the built-in font."),
            field<&Theme::size>("size", "Of letters, which sets that of controls too. 18 by default.", font_sizes),
            field<&Theme::color>("color", "Of letters."),
            field<&Theme::accent>("accent", "Of the focus, and of what is switched on."),
            field<&Theme::panel>("panel", "Of a Panel."),
            field<&Theme::control>("control", "Of buttons, tracks and fields."),
            field<&Theme::radius>("radius", "Of corners; a Panel's is twice it. 5 by default.", lengths),
            field<&Theme::padding>("padding", "Inside a Panel. 24 by default.", lengths),
            field<&Theme::gap>("gap", "Between widgets. 10 by default.", lengths),
            field<&Theme::panel_image>("panel_image", "An image to draw Panels with, in place of `panel`."),
            field<&Theme::button_image>("button_image", "The same for Buttons."),
            field<&Theme::slice>("slice", "The border of those images that is not stretched. 8 by default.", lengths),
        },
    };
    return record;
}

Status Theme::init(const Self& self) {
    return blame_field(open_font(self.world, font, loaded_font), "font");
}

Status Theme::changed(const Self& self, FieldId field) {
    return field.is<&Theme::font>() ? open_font(self.world, font, loaded_font) : Status();
}

const Record& Modal::schema() {
    static const Record record{
        "Modal",
        "Makes its entity's widget a menu: while shown, it has the focus and the pointer, and lies over the others.",
        {field<&Modal::backdrop>("backdrop", "Spread over all that lies under it.")},
    };
    return record;
}

const Record& WorldAnchor::schema() {
    static const Record record{
        "WorldAnchor",
        "Keeps its entity's widget over the entity's place in the world, in every viewport that sees it.",
        {
            field<&WorldAnchor::pivot>("pivot", "The point of the widget that lies there."),
            field<&WorldAnchor::offset>("offset", "Rightwards and down from there.", offsets),
            field<&WorldAnchor::max_distance>("max_distance", "If given, it is hidden when the camera is farther.",
                                              {.unit = "m", .range = Range{0, 1e9}}),
            field<&WorldAnchor::camera>("camera", "If given, it shows only in the view of that entity's Camera.",
                                        {.is_late = true}),
        },
    };
    return record;
}

Status add_widget_modifiers(World& world) {
    CAIRN_TRY(register_part<Theme>(world, widget_traits));
    CAIRN_TRY(register_part<Modal>(world, widget_traits));
    return register_part<WorldAnchor>(world, widget_traits);
}

} // namespace cairn::ui
