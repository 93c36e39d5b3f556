// The appearance of each widget type.
#include "widget_painter.hpp"

#include "layout/measure.hpp"

namespace cairn::ui {
namespace {

constexpr double disabled_opacity = 0.4;
/// The length of one on-and-off cycle of the caret, in seconds.
constexpr double blink_period = 1;

Color faded(Color color, double opacity) {
    color.a *= opacity;
    return color;
}

/// Mixes in gamma 2, an approximation of sRGB, so that a fraction looks the same towards light and towards dark.
Color mixed(const Color& from, const Color& to, double fraction) {
    const auto mix = [&](double a, double b) { return std::pow(std::lerp(std::sqrt(a), std::sqrt(b), fraction), 2); };
    return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), std::lerp(from.a, to.a, fraction)};
}

/// White or near black, whichever is more legible on the background.
Color legible_on(const Color& background) {
    const double luminance = 0.2126 * background.r + 0.7152 * background.g + 0.0722 * background.b;
    return luminance > 0.3 ? Color{0.005, 0.005, 0.008} : Color();
}

struct WidgetPainter {
    const World& world;
    const WidgetRef& widget;
    VisualState visual_state;
    std::vector<DrawItem>& draw_list;
    const Style& style = widget.style();
    const WidgetEntry& entry = widget.entry();
    Rect clip = widget.clip();
    double opacity = widget.node().opacity;
    double radius = style.radius * style.scale;

    void add(decltype(DrawItem::shape) shape, const Color& color) const {
        if (color.a > 0) {
            draw_list.push_back({std::move(shape), faded(color, opacity), clip});
        }
    }

    /// Adds one row of text, centred vertically in `rect`. `alignment` is 0 for the left and 1 for the right.
    void add_text(const Paragraph& text, const Rect& rect, double alignment, const Color& color) const {
        const Vec2 free_space = rect.size() - text.natural_size();
        add(text.glyph_run(rect.from + glm::round(free_space * Vec2(alignment, 0.5))), color);
    }

    /// Nine-slice scaling: stretches the middle of an image over `rect`, and leaves its border's thickness unchanged.
    void add_nine_slice(const Asset<Image>& image, const Rect& rect, const Color& tint) const {
        const Vec2 border = glm::min(Vec2(style.pixels(style.slice)), glm::floor(rect.size() / 2.0));
        const Vec2 fraction = glm::min(style.slice / Vec2(image->width, image->height), 0.5);
        const std::array positions{rect.from, rect.from + border, rect.to - border, rect.to};
        const std::array fractions{Vec2(0), fraction, 1.0 - fraction, Vec2(1)};
        for (int cell = 0; cell < 9; ++cell) {
            const auto cut = [x = cell % 3, y = cell / 3](const std::array<Vec2, 4>& lines) {
                return Rect{{lines[x].x, lines[y].y}, {lines[x + 1].x, lines[y + 1].y}};
            };
            add(Sprite{cut(positions), image, cut(fractions)}, tint);
        }
    }

    /// Lightens the colour while the widget is hovered, and darkens it while the widget is pressed.
    Color highlighted(const Color& color) const {
        if (visual_state.is_pressed) {
            return mixed(color, {0, 0, 0, color.a}, 0.18);
        }
        return visual_state.is_hovered ? mixed(color, style.color, 0.1) : color;
    }

    void add_focus_ring(const Rect& rect) const {
        if (visual_state.has_focus) {
            add(Box{rect, radius, style.thickness(2)}, mixed(style.accent, style.color, 0.25));
        }
    }

    /// Adds the label that comes before a control.
    void add_label() const {
        add_text(entry.caption, widget.rect(), 0, visual_state.has_focus ? style.color : faded(style.color, 0.78));
    }

    void operator()(const Container* /*row_or_column*/) const {}

    void operator()(const Panel* panel) const {
        const Rect rect = widget.rect();
        if (panel->background) {
            add(Box{rect, 2 * radius}, *panel->background);
        } else if (style.panel_image) {
            add_nine_slice(style.panel_image, rect, {});
        } else {
            if (widget.index == 0) {
                add(Box{rect.moved({0, style.pixels(6)}), 2 * radius, 0, style.pixels(18)},
                    {0, 0, 0, 0.4 * style.panel.a * style.panel.a});
            }
            add(Box{rect, 2 * radius}, style.panel);
            add(Box{rect, 2 * radius, style.thickness(1)}, faded(style.color, 0.09 * style.panel.a));
        }
    }

    void operator()(const Label* text) const {
        add(Box{widget.rect(), radius}, text->background);
        const GlyphRun run = glyph_run_of(widget.item(), widget.layout(), widget.rect());
        GlyphRun shadow = run;
        shadow.origin += std::max(std::round(run.font_size / 16), 1.0);
        add(shadow, text->shadow);
        add(run, text->color.value_or(style.color));
    }

    void operator()(const ImageWidget* image) const {
        Rect region = region_of(*image);
        const Rect rect = widget.rect();
        if (region.is_empty() || rect.is_empty()) {
            return;
        }
        if (fit_of(*image, widget.item()) == Fit::cover) {
            const Vec2 scales = rect.size() / region.size();
            region = region.grown((rect.size() / std::max(scales.x, scales.y) - region.size()) / 2.0);
        }
        const Vec2 image_size(image->asset->width, image->asset->height);
        add(Sprite{rect,
                   image->asset.handle,
                   {region.from / image_size, region.to / image_size},
                   image->radius * style.scale},
            image->tint);
    }

    void operator()(const Button* button) const {
        Rect rect = widget.rect();
        Color text_color = style.color;
        if (style.button_image) {
            add_nine_slice(style.button_image, rect,
                           highlighted(visual_state.has_focus ? Color() : Color{0.75, 0.75, 0.75}));
            add_focus_ring(rect);
        } else {
            add(Box{rect, radius}, highlighted(visual_state.has_focus ? style.accent : style.control));
            text_color = visual_state.has_focus ? legible_on(style.accent) : text_color;
        }
        if (button->icon) {
            const Vec2 icon = icon_size(*button, style);
            const double text = entry.caption.natural_size().x;
            const double icon_width = icon.x + (text > 0 ? style.ems(0.5) : 0);
            const Vec2 corner = glm::round(rect.centre() - Vec2(icon_width + text, icon.y) / 2.0);
            add(Sprite{{corner, corner + icon}, button->icon.handle}, {});
            rect.from.x += icon_width;
        }
        add_text(entry.caption, rect, 0.5, text_color);
    }

    void operator()(const CheckBox* box) const {
        add_label();
        const Rect square = check_box_rect(widget);
        add(Box{square, radius}, highlighted(box->value ? style.accent : style.control));
        if (box->value) {
            const auto at = [&](double x, double y) { return square.from + square.size() * Vec2(x, y); };
            const double width = square.size().x / 9;
            add(Stroke{at(0.26, 0.52), at(0.43, 0.69), width}, legible_on(style.accent));
            add(Stroke{at(0.43, 0.69), at(0.75, 0.33), width}, legible_on(style.accent));
        } else {
            add(Box{square, radius, style.thickness(1)}, faded(style.color, 0.18));
        }
        add_focus_ring(square.grown(style.pixels(3)));
    }

    void operator()(const Slider* slider) const {
        add_label();
        const Rect track = slider_track_rect(widget);
        const double fraction = std::clamp((slider->value - slider->min) / (slider->max - slider->min), 0.0, 1.0);
        const Vec2 handle = glm::round(glm::mix(track.from, track.to, fraction));
        const double half = style.thickness(3);
        add(Box{track.grown(half), half}, highlighted(style.control));
        add(Box{Rect{track.from, handle}.grown(half), half}, highlighted(style.accent));

        const double handle_radius = style.ems(0.5);
        const Rect disc = Rect{handle, handle}.grown(handle_radius);
        if (visual_state.has_focus) {
            add(Box{disc.grown(style.pixels(4)), handle_radius + style.pixels(4)}, faded(style.accent, 0.7));
        }
        add(Box{disc, handle_radius}, style.color);
        add_text(entry.content, field_rect(widget), 1, faded(style.color, 0.78));
    }

    void operator()(const TextField* field) {
        add_label();
        const Rect box = field_rect(widget);
        add(Box{box, radius}, mixed(style.control, style.panel, visual_state.is_hovered ? 0.3 : 0.55));
        add(Box{box, radius, style.thickness(1)}, faded(style.color, 0.18));
        add_focus_ring(box);

        const Side side = widget.entity().side();
        const Interaction& state = ui_system_of(world).state(side);
        Rect area = text_area_rect(widget);
        clip = clip.intersection(area.grown(style.thickness(2)));
        area = area.moved({visual_state.has_focus ? -text_shift(widget, state.caret, state.text_shift) : 0, 0});
        const auto bar_at = [&](int byte) {
            const double x = field->value.empty() ? 0 : entry.content.caret_at(std::max(byte, 0));
            const Vec2 middle = glm::round(Vec2(area.from.x + x, area.centre().y));
            return Rect{middle, middle}.grown(Vec2(0, style.ems(0.62)));
        };
        const Rect caret = bar_at(state.caret);
        if (visual_state.has_focus) {
            const Rect selection_anchor = bar_at(state.selection_anchor);
            add(Box{{glm::min(caret.from, selection_anchor.from), glm::max(caret.to, selection_anchor.to)}},
                faded(style.accent, 0.6));
        }
        add_text(entry.content, area, 0, faded(style.color, field->value.empty() ? 0.4 : 1));
        const double seconds = (caret_clock(world, side) - state.caret_tick) * world.tick_length;
        if (visual_state.has_focus && std::fmod(seconds, blink_period) < 0.6 * blink_period) {
            add(Box{{caret.from, caret.to + Vec2(style.thickness(1), 0)}}, style.color);
        }
    }

    void operator()(const BindingField* /*field*/) {
        add_label();
        const Rect box = field_rect(widget);
        const bool is_listening = ui_system_of(world).state(widget.entity().side()).listening == widget.entity();
        add(Box{box, radius}, is_listening ? style.accent : highlighted(style.control));
        add_focus_ring(box);
        clip = clip.intersection(box);
        add_text(entry.content, box, 0.5, is_listening ? legible_on(style.accent) : style.color);
    }
};

} // namespace

void paint_widget(const World& world, const WidgetRef& widget, VisualState visual_state,
                  std::vector<DrawItem>& draw_list) {
    WidgetPainter painter{world, widget, visual_state, draw_list};
    if (const Interactive* control = widget.as<Interactive>(); control != nullptr && !control->enabled) {
        painter.visual_state = {};
        painter.opacity *= disabled_opacity;
    }
    std::visit(painter, widget.entry().part());
}

void paint_scroll_bar(const WidgetRef& widget, bool is_held, std::vector<DrawItem>& draw_list) {
    const Style& style = widget.style();
    const Rect handle = scroll_handle_rect(widget).grown(-style.pixels(4));
    const Color color = faded(style.color, (is_held ? 0.6 : 0.3) * widget.node().opacity);
    draw_list.push_back({Box{handle, handle.size().x / 2}, color, widget.clip()});
}

} // namespace cairn::ui
