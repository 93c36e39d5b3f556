#include "measure.hpp"

#include "rebinding.hpp"

namespace cairn::ui {
namespace {

// In ems.
constexpr double check_side = 1.35;
constexpr double handle_radius = 0.5;
constexpr double least_readout_width = 4.2;
constexpr double digit_width = 0.6;
constexpr double field_width = 11;
constexpr double field_padding = 0.6;

/// With as many decimals as tell its steps apart.
std::string readout_of(const Slider& slider, double value) {
    const double step =
        slider.step > 0 ? slider.step : std::pow(10, std::floor(std::log10(slider.max - slider.min)) - 2);
    int decimals = 0;
    double scaled = step;
    while (decimals < 6 && std::abs(scaled - std::round(scaled)) > 1e-6 * scaled) {
        scaled *= 10;
        ++decimals;
    }
    return fmt("{:.{}f}{}", std::clamp(value, slider.min, slider.max), decimals, *slider.unit);
}

/// In ems. It is the same for every value, so that the track keeps its length during a drag.
double readout_width(const Slider& slider) {
    if (!slider.unit) {
        return 0;
    }
    const std::size_t longest = std::max(readout_of(slider, slider.min).size(), readout_of(slider, slider.max).size());
    return std::max(least_readout_width, digit_width * longest);
}

std::string title_of_binding(const World& world, const BindingField& field, const Typeface& face) {
    const Result<std::span<const std::string>> controls = bound_controls(world, field.action, field.player);
    if (!controls || field.slot > std::ssize(*controls)) {
        return "\u2014";
    }
    const std::string& control = (*controls)[field.slot - 1];
    return title_of_control(field.negative ? turned_round(control) : control, world.input.records.current.layout, face);
}

/// Fills in what is particular to each kind of widget.
struct Measurer {
    const World& world;
    Interface& ui;
    Tree::Node& node;
    const Style& style;
    Item& item;

    void shape(Paragraph& paragraph, std::string_view text, GameFont* font) const {
        if (paragraph.set(text, ui.fonts.typeface(font), item.font_size)) {
            node.entry->caption_version = ++ui.counts.texts_shaped;
        }
    }

    Vec2 shape_whole(Paragraph& paragraph, std::string_view text, double alignment = 0) const {
        shape(paragraph, text, style.font);
        return paragraph.wrap(endless_room, alignment);
    }

    void contain(const Container& container, Flow flow, double padding, Align align) const {
        item.flow = flow;
        item.gap = style.pixels(container.gap.value_or(style.gap));
        item.padding = style.pixels(container.padding.value_or(padding));
        item.align = container.align.value_or(align);
        item.justify = container.justify;
        item.scroll = style.pixels(container.scroll);
    }

    void label(const Interactive& control, double width) const {
        const Vec2 size = shape_whole(node.entry->caption, control.text);
        node.label_width = control.text.empty() ? 0 : size.x + style.ems(1.2);
        item.natural = {width, std::max(style.control_height(), size.y)};
    }

    void operator()(const Row* row) const { contain(*row, Flow::across, 0, Align::center); }
    void operator()(const Column* column) const { contain(*column, Flow::down, 0, Align::stretch); }
    void operator()(const Panel* panel) const { contain(*panel, Flow::down, style.padding, Align::stretch); }

    void operator()(const Label* text) const {
        item.font_size = text->size.value_or(style.size) * style.scale;
        shape(node.entry->caption, legible_part(text->text, text->anchor),
              text->loaded_font != nullptr ? text->loaded_font : style.font);
        item.padding = text->text.empty() ? 0 : style.pixels(text->padding);
        item.natural = node.entry->caption.natural_size();
        item.wrapped = &node.entry->caption;
        item.text_version = node.entry->caption_version;
    }

    void operator()(const Illustration* picture) const {
        const Vec2 size = region_of(*picture).size();
        double scale = style.scale;
        for (const int axis : {0, 1}) {
            scale = item.fixed[axis] && size[axis] > 0 ? *item.fixed[axis] / size[axis] : scale;
        }
        item.natural = glm::round(glm::min(size * scale, everywhere.to));
        if (fit_of(*picture, item) == Fit::contain && !region_of(*picture).is_empty()) {
            item.proportions = size;
        }
    }

    void operator()(const Button* button) const {
        const Vec2 text = shape_whole(node.entry->caption, button->text, 0.5);
        const double icon = icon_size(*button, style).x;
        // The margins are the same with an icon and without, and that at the text's side is wider.
        const double width = button->text.empty() ? icon + style.ems(1) : text.x + style.ems(2);
        item.natural = {width + (icon > 0 && text.x > 0 ? icon + style.ems(0.5) : 0),
                        std::max(style.control_height(), text.y + style.ems(0.9))};
    }

    void operator()(const CheckBox* box) const { label(*box, style.ems(check_side)); }

    void operator()(const Slider* slider) const {
        label(*slider, style.ems(field_width + readout_width(*slider)));
        shape_whole(node.entry->content, slider->unit ? readout_of(*slider, slider->value) : "");
    }

    void operator()(const TextField* field) const {
        label(*field, style.ems(field_width));
        shape_whole(node.entry->content, field->value.empty() ? field->placeholder : field->value);
    }

    void operator()(const BindingField* field) const {
        label(*field, style.ems(field_width));
        if (ui.state.listening == node.entity) {
            shape_whole(node.entry->content, field->prompt);
        } else {
            shape_whole(node.entry->content, title_of_binding(world, *field, ui.fonts.typeface(style.font)));
        }
    }
};

} // namespace

Item measure(const World& world, Interface& ui, Tree::Node& node, int parent, const Style& style) {
    const Widget& widget = *base_of<Widget>(node.entry->part());
    const auto in_pixels = [&](double length) { return style.pixels(length); };
    Item item{
        .parent = parent,
        .floating = widget.floating,
        .anchor = widget.anchor,
        .offset = widget.offset * style.scale,
        .fixed = {widget.width.transform(in_pixels), widget.height.transform(in_pixels)},
        .grow = widget.grow,
        .font_size = style.size * style.scale,
    };
    std::visit(Measurer{world, ui, node, style, item}, node.entry->part());
    return item;
}

Rect region_of(const Illustration& picture) {
    if (!picture.asset) {
        return {};
    }
    if (picture.region) {
        return {Vec2(picture.region->position), Vec2(picture.region->position + picture.region->size)};
    }
    return {Vec2(0), Vec2(picture.asset->width, picture.asset->height)};
}

Fit fit_of(const Illustration& picture, const Item& item) {
    if (picture.width && picture.height) {
        return picture.fit.value_or(Fit::stretch);
    }
    const bool fills = item.grow > 0 && (item.parent < 0 || item.floating);
    return picture.fit.value_or(fills ? Fit::cover : Fit::contain);
}

Vec2 icon_size(const Button& button, const Style& style) {
    constexpr double height = 1.2;
    const Image* icon = button.icon.get();
    return icon == nullptr ? Vec2(0) : Vec2(style.ems(height * icon->width / icon->height), style.ems(height));
}

Rect field_of(const Spot& spot) {
    Rect field = spot.rect();
    field.from.x = std::min(field.from.x + spot.node().label_width, field.to.x);
    return field;
}

Rect check_of(const Spot& spot) {
    const Rect field = field_of(spot);
    const double side = spot.style().ems(check_side);
    const Vec2 corner(field.from.x, std::round(field.centre().y - side / 2));
    return {corner, corner + side};
}

Rect track_of(const Spot& spot) {
    const Rect field = field_of(spot);
    const Style& style = spot.style();
    const double left = field.from.x + style.ems(handle_radius);
    const double right = field.to.x - style.ems(handle_radius + readout_width(*spot.as<Slider>()));
    const double middle = std::round(field.centre().y);
    return {{left, middle}, {std::max(right, left + 1), middle}};
}

Rect text_area_of(const Spot& spot) {
    return field_of(spot).grown(Vec2(-spot.style().ems(field_padding), 0));
}

double text_shift(const Spot& spot, int caret, double shift) {
    if (spot.as<TextField>()->value.empty()) {
        return 0;
    }
    const Paragraph& content = spot.entry().content;
    const double room = std::max(text_area_of(spot).size().x, 0.0);
    const double x = content.caret_at(std::max(caret, 0));
    const double most = std::max(std::max(content.natural_size().x, x) - room, 0.0);
    // After spaces that end a leftward text, the caret is left of the text.
    return std::round(std::clamp(std::clamp(shift, x - room, x), std::min(x, 0.0), most));
}

Rect scroll_bar_of(const Spot& spot) {
    const Rect rect = spot.rect();
    return {{rect.to.x - spot.style().pixels(12), rect.from.y}, rect.to};
}

Rect scroll_handle_of(const Spot& spot) {
    const Rect bar = scroll_bar_of(spot);
    const double height = bar.size().y;
    const Placed& placed = spot.placed();
    const double length =
        std::max(height * height / (height + placed.overflow), std::min(spot.style().ems(2), height / 2));
    const double top = bar.from.y + (height - length) * placed.scroll / placed.overflow;
    return {{bar.from.x, std::round(top)}, {bar.to.x, std::round(top + length)}};
}

} // namespace cairn::ui
