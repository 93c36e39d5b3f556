#include "measure.hpp"

#include "interaction/rebinding.hpp"

namespace cairn::ui {
namespace {

// In ems.
constexpr double check_side = 1.35;
constexpr double handle_radius = 0.5;
constexpr double min_readout_width = 4.2;
constexpr double digit_width = 0.6;
constexpr double field_width = 11;
constexpr double field_padding = 0.6;

/// Formats the value with enough decimals to distinguish the slider's steps.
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
    return std::max(min_readout_width, digit_width * longest);
}

std::string binding_label(const World& world, const BindingField& field, const Typeface& face) {
    const Result<std::span<const std::string>> controls = bound_controls(world, field.action, field.player);
    if (!controls || field.slot > std::ssize(*controls)) {
        return "\u2014";
    }
    const std::string& control = (*controls)[field.slot - 1];
    return control_label(field.negative ? negated_control(control) : control, world.input.records.current.layout, face);
}

/// A visitor that fills in the parts of a layout item that depend on the widget's type.
struct Measurer {
    const World& world;
    UiSystem& ui;
    WidgetTree::Node& node;
    const Style& style;
    LayoutItem& item;

    void shape(Paragraph& paragraph, std::string_view text, ReloadableFont* font) const {
        if (paragraph.set(text, ui.fonts.typeface(font), item.font_size)) {
            node.entry->caption_version = ++ui.counts.texts_shaped;
        }
    }

    Vec2 shape_unwrapped(Paragraph& paragraph, std::string_view text, double alignment = 0) const {
        shape(paragraph, text, style.font);
        return paragraph.wrap(unlimited_width, alignment);
    }

    void measure_container(const Container& container, Flow flow, double padding, Align align) const {
        item.flow = flow;
        item.gap = style.pixels(container.gap.value_or(style.gap));
        item.padding = style.pixels(container.padding.value_or(padding));
        item.align = container.align.value_or(align);
        item.justify = container.justify;
        item.scroll = style.pixels(container.scroll);
    }

    void measure_labelled(const Interactive& control, double width) const {
        const Vec2 size = shape_unwrapped(node.entry->caption, control.text);
        node.label_width = control.text.empty() ? 0 : size.x + style.ems(1.2);
        item.natural = {width, std::max(style.control_height(), size.y)};
    }

    void operator()(const Row* row) const { measure_container(*row, Flow::horizontal, 0, Align::center); }
    void operator()(const Column* column) const { measure_container(*column, Flow::vertical, 0, Align::stretch); }
    void operator()(const Panel* panel) const {
        measure_container(*panel, Flow::vertical, style.padding, Align::stretch);
    }

    void operator()(const Label* text) const {
        item.font_size = text->size.value_or(style.size) * style.scale;
        shape(node.entry->caption, truncate_text(text->text, text->anchor),
              text->loaded_font != nullptr ? text->loaded_font : style.font);
        item.padding = text->text.empty() ? 0 : style.pixels(text->padding);
        item.natural = node.entry->caption.natural_size();
        item.wrapped = &node.entry->caption;
        item.text_version = node.entry->caption_version;
    }

    void operator()(const ImageWidget* image) const {
        const Vec2 size = region_of(*image).size();
        double scale = style.scale;
        for (const int axis : {0, 1}) {
            scale = item.fixed[axis] && size[axis] > 0 ? *item.fixed[axis] / size[axis] : scale;
        }
        item.natural = glm::round(glm::min(size * scale, unbounded_rect.to));
        if (fit_of(*image, item) == Fit::contain && !region_of(*image).is_empty()) {
            item.proportions = size;
        }
    }

    void operator()(const Button* button) const {
        const Vec2 text = shape_unwrapped(node.entry->caption, button->text, 0.5);
        const double icon = icon_size(*button, style).x;
        // The margins do not depend on the icon, and are wider if the button has text.
        const double width = button->text.empty() ? icon + style.ems(1) : text.x + style.ems(2);
        item.natural = {width + (icon > 0 && text.x > 0 ? icon + style.ems(0.5) : 0),
                        std::max(style.control_height(), text.y + style.ems(0.9))};
    }

    void operator()(const CheckBox* box) const { measure_labelled(*box, style.ems(check_side)); }

    void operator()(const Slider* slider) const {
        measure_labelled(*slider, style.ems(field_width + readout_width(*slider)));
        shape_unwrapped(node.entry->content, slider->unit ? readout_of(*slider, slider->value) : "");
    }

    void operator()(const TextField* field) const {
        measure_labelled(*field, style.ems(field_width));
        shape_unwrapped(node.entry->content, field->value.empty() ? field->placeholder : field->value);
    }

    void operator()(const BindingField* field) const {
        measure_labelled(*field, style.ems(field_width));
        if (ui.state(node.entity.side()).listening == node.entity) {
            shape_unwrapped(node.entry->content, field->prompt);
        } else {
            shape_unwrapped(node.entry->content, binding_label(world, *field, ui.fonts.typeface(style.font)));
        }
    }
};

} // namespace

LayoutItem measure(const World& world, UiSystem& ui, WidgetTree::Node& node, int parent, const Style& style) {
    const Widget& widget = *widget_cast<Widget>(node.entry->part());
    const auto in_pixels = [&](double length) { return style.pixels(length); };
    LayoutItem item{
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

Rect region_of(const ImageWidget& image) {
    if (!image.asset) {
        return {};
    }
    if (image.region) {
        return {Vec2(image.region->position), Vec2(image.region->position + image.region->size)};
    }
    return {Vec2(0), Vec2(image.asset->width, image.asset->height)};
}

Fit fit_of(const ImageWidget& image, const LayoutItem& item) {
    if (image.width && image.height) {
        return image.fit.value_or(Fit::stretch);
    }
    const bool fills = item.grow > 0 && (item.parent < 0 || item.floating);
    return image.fit.value_or(fills ? Fit::cover : Fit::contain);
}

Vec2 icon_size(const Button& button, const Style& style) {
    constexpr double height = 1.2;
    const Image* icon = button.icon.get();
    return icon == nullptr ? Vec2(0) : Vec2(style.ems(height * icon->width / icon->height), style.ems(height));
}

Rect field_rect(const WidgetRef& widget) {
    Rect field = widget.rect();
    field.from.x = std::min(field.from.x + widget.node().label_width, field.to.x);
    return field;
}

Rect check_box_rect(const WidgetRef& widget) {
    const Rect field = field_rect(widget);
    const double side = widget.style().ems(check_side);
    const Vec2 corner(field.from.x, std::round(field.centre().y - side / 2));
    return {corner, corner + side};
}

Rect slider_track_rect(const WidgetRef& widget) {
    const Rect field = field_rect(widget);
    const Style& style = widget.style();
    const double left = field.from.x + style.ems(handle_radius);
    const double right = field.to.x - style.ems(handle_radius + readout_width(*widget.as<Slider>()));
    const double middle = std::round(field.centre().y);
    return {{left, middle}, {std::max(right, left + 1), middle}};
}

Rect text_area_rect(const WidgetRef& widget) {
    return field_rect(widget).grown(Vec2(-widget.style().ems(field_padding), 0));
}

double text_shift(const WidgetRef& widget, int caret, double shift) {
    if (widget.as<TextField>()->value.empty()) {
        return 0;
    }
    const Paragraph& content = widget.entry().content;
    const double available = std::max(text_area_rect(widget).size().x, 0.0);
    const double x = content.caret_at(std::max(caret, 0));
    const double max_shift = std::max(std::max(content.natural_size().x, x) - available, 0.0);
    // After spaces that end a leftward text, the caret is left of the text.
    return std::round(std::clamp(std::clamp(shift, x - available, x), std::min(x, 0.0), max_shift));
}

Rect scroll_bar_rect(const WidgetRef& widget) {
    const Rect rect = widget.rect();
    return {{rect.to.x - widget.style().pixels(12), rect.from.y}, rect.to};
}

Rect scroll_handle_rect(const WidgetRef& widget) {
    const Rect bar = scroll_bar_rect(widget);
    const double height = bar.size().y;
    const LayoutResult& layout = widget.layout();
    const double length =
        std::max(height * height / (height + layout.overflow), std::min(widget.style().ems(2), height / 2));
    const double top = bar.from.y + (height - length) * layout.scroll / layout.overflow;
    return {{bar.from.x, std::round(top)}, {bar.to.x, std::round(top + length)}};
}

} // namespace cairn::ui
