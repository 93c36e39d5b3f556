// How each kind of widget looks.
#include "painter.hpp"

#include "measure.hpp"

namespace cairn::ui {
namespace {

constexpr double disabled_opacity = 0.4;
/// In seconds, for the caret to go on and off.
constexpr double blink_period = 1;

Color faded(Color color, double opacity) {
    color.a *= opacity;
    return color;
}

/// Squares stand in for sRGB, so that a share looks the same towards light and towards dark.
Color mixed(const Color& from, const Color& to, double share) {
    const auto mix = [&](double a, double b) { return std::pow(std::lerp(std::sqrt(a), std::sqrt(b), share), 2); };
    return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), std::lerp(from.a, to.a, share)};
}

/// White or nearly black, whichever shows on it.
Color legible_on(const Color& ground) {
    const double luminance = 0.2126 * ground.r + 0.7152 * ground.g + 0.0722 * ground.b;
    return luminance > 0.3 ? Color{0.005, 0.005, 0.008} : Color();
}

struct Painter {
    const World& world;
    const Spot& spot;
    Attention attention;
    std::vector<Mark>& marks;
    const Style& style = spot.style();
    const WidgetEntry& entry = spot.entry();
    Rect clip = spot.clip();
    double opacity = spot.node().opacity;
    double radius = style.radius * style.scale;

    void add(decltype(Mark::shape) shape, const Color& color) const {
        if (color.a > 0) {
            marks.push_back({std::move(shape), faded(color, opacity), clip});
        }
    }

    /// One row high, in the middle of `rect`, and `alignment` of the way across it.
    void write(const Paragraph& text, const Rect& rect, double alignment, const Color& color) const {
        const Vec2 spare = rect.size() - text.natural_size();
        add(text.letters(rect.from + glm::round(spare * Vec2(alignment, 0.5))), color);
    }

    /// Stretches the middle of an image over `rect`, and keeps its border's thickness.
    void add_sliced(const Asset<Image>& image, const Rect& rect, const Color& tint) const {
        const Vec2 border = glm::min(Vec2(style.pixels(style.slice)), glm::floor(rect.size() / 2.0));
        const Vec2 share = glm::min(style.slice / Vec2(image->width, image->height), 0.5);
        const std::array places{rect.from, rect.from + border, rect.to - border, rect.to};
        const std::array shares{Vec2(0), share, 1.0 - share, Vec2(1)};
        for (int cell = 0; cell < 9; ++cell) {
            const auto cut = [x = cell % 3, y = cell / 3](const std::array<Vec2, 4>& lines) {
                return Rect{{lines[x].x, lines[y].y}, {lines[x + 1].x, lines[y + 1].y}};
            };
            add(Sprite{cut(places), image, cut(shares)}, tint);
        }
    }

    /// As it is when the pointer is on it, or holds it down.
    Color lit(const Color& color) const {
        if (attention.is_pressed) {
            return mixed(color, {0, 0, 0, color.a}, 0.18);
        }
        return attention.is_hovered ? mixed(color, style.color, 0.1) : color;
    }

    void add_focus_ring(const Rect& rect) const {
        if (attention.has_focus) {
            add(Box{rect, radius, style.thickness(2)}, mixed(style.accent, style.color, 0.25));
        }
    }

    /// Of a control that has a label before it.
    void add_label() const {
        write(entry.caption, spot.rect(), 0, attention.has_focus ? style.color : faded(style.color, 0.78));
    }

    void operator()(const Container* /*row_or_column*/) const {}

    void operator()(const Panel* panel) const {
        const Rect rect = spot.rect();
        if (panel->background) {
            add(Box{rect, 2 * radius}, *panel->background);
        } else if (style.panel_image) {
            add_sliced(style.panel_image, rect, {});
        } else {
            if (spot.index == 0) {
                add(Box{rect.moved({0, style.pixels(6)}), 2 * radius, 0, style.pixels(18)},
                    {0, 0, 0, 0.4 * style.panel.a * style.panel.a});
            }
            add(Box{rect, 2 * radius}, style.panel);
            add(Box{rect, 2 * radius, style.thickness(1)}, faded(style.color, 0.09 * style.panel.a));
        }
    }

    void operator()(const Label* text) const {
        add(Box{spot.rect(), radius}, text->background);
        const Letters letters = letters_of(spot.item(), spot.placed(), spot.rect());
        Letters under = letters;
        under.origin += std::max(std::round(letters.font_size / 16), 1.0);
        add(under, text->shadow);
        add(letters, text->color.value_or(style.color));
    }

    void operator()(const Illustration* picture) const {
        Rect region = region_of(*picture);
        const Rect rect = spot.rect();
        if (region.is_empty() || rect.is_empty()) {
            return;
        }
        if (fit_of(*picture, spot.item()) == Fit::cover) {
            const Vec2 scales = rect.size() / region.size();
            region = region.grown((rect.size() / std::max(scales.x, scales.y) - region.size()) / 2.0);
        }
        const Vec2 whole(picture->asset->width, picture->asset->height);
        add(
            Sprite{
                rect, picture->asset.handle, {region.from / whole, region.to / whole}, picture->radius * style.scale},
            picture->tint);
    }

    void operator()(const Button* button) const {
        Rect rect = spot.rect();
        Color ink = style.color;
        if (style.button_image) {
            add_sliced(style.button_image, rect, lit(attention.has_focus ? Color() : Color{0.75, 0.75, 0.75}));
            add_focus_ring(rect);
        } else {
            add(Box{rect, radius}, lit(attention.has_focus ? style.accent : style.control));
            ink = attention.has_focus ? legible_on(style.accent) : ink;
        }
        if (button->icon) {
            const Vec2 icon = icon_size(*button, style);
            const double text = entry.caption.natural_size().x;
            const double taken = icon.x + (text > 0 ? style.ems(0.5) : 0);
            const Vec2 corner = glm::round(rect.centre() - Vec2(taken + text, icon.y) / 2.0);
            add(Sprite{{corner, corner + icon}, button->icon.handle}, {});
            rect.from.x += taken;
        }
        write(entry.caption, rect, 0.5, ink);
    }

    void operator()(const CheckBox* box) const {
        add_label();
        const Rect square = check_of(spot);
        add(Box{square, radius}, lit(box->value ? style.accent : style.control));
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
        const Rect track = track_of(spot);
        const double share = std::clamp((slider->value - slider->min) / (slider->max - slider->min), 0.0, 1.0);
        const Vec2 handle = glm::round(glm::mix(track.from, track.to, share));
        const double half = style.thickness(3);
        add(Box{track.grown(half), half}, lit(style.control));
        add(Box{Rect{track.from, handle}.grown(half), half}, lit(style.accent));

        const double reach = style.ems(0.5);
        const Rect disc = Rect{handle, handle}.grown(reach);
        if (attention.has_focus) {
            add(Box{disc.grown(style.pixels(4)), reach + style.pixels(4)}, faded(style.accent, 0.7));
        }
        add(Box{disc, reach}, style.color);
        write(entry.content, field_of(spot), 1, faded(style.color, 0.78));
    }

    void operator()(const TextField* field) {
        add_label();
        const Rect box = field_of(spot);
        add(Box{box, radius}, mixed(style.control, style.panel, attention.is_hovered ? 0.3 : 0.55));
        add(Box{box, radius, style.thickness(1)}, faded(style.color, 0.18));
        add_focus_ring(box);

        const Interaction& state = interface_of(world).state;
        Rect area = text_area_of(spot);
        clip = clip.within(area.grown(style.thickness(2)));
        area = area.moved({attention.has_focus ? -text_shift(spot, state.caret, state.text_shift) : 0, 0});
        const auto bar_at = [&](int byte) {
            const double x = field->value.empty() ? 0 : entry.content.caret_at(std::max(byte, 0));
            const Vec2 middle = glm::round(Vec2(area.from.x + x, area.centre().y));
            return Rect{middle, middle}.grown(Vec2(0, style.ems(0.62)));
        };
        const Rect caret = bar_at(state.caret);
        if (attention.has_focus) {
            const Rect tail = bar_at(state.tail);
            add(Box{{glm::min(caret.from, tail.from), glm::max(caret.to, tail.to)}}, faded(style.accent, 0.6));
        }
        write(entry.content, area, 0, faded(style.color, field->value.empty() ? 0.4 : 1));
        const double seconds = (static_cast<double>(world.tick) - state.caret_tick) * world.tick_length;
        if (attention.has_focus && std::fmod(seconds, blink_period) < 0.6 * blink_period) {
            add(Box{{caret.from, caret.to + Vec2(style.thickness(1), 0)}}, style.color);
        }
    }

    void operator()(const BindingField* /*field*/) {
        add_label();
        const Rect box = field_of(spot);
        const bool is_listening = interface_of(world).state.listening == spot.entity();
        add(Box{box, radius}, is_listening ? style.accent : lit(style.control));
        add_focus_ring(box);
        clip = clip.within(box);
        write(entry.content, box, 0.5, is_listening ? legible_on(style.accent) : style.color);
    }
};

} // namespace

void paint_widget(const World& world, const Spot& spot, Attention attention, std::vector<Mark>& marks) {
    Painter painter{world, spot, attention, marks};
    if (const Interactive* control = spot.as<Interactive>(); control != nullptr && !control->enabled) {
        painter.attention = {};
        painter.opacity *= disabled_opacity;
    }
    std::visit(painter, spot.entry().part());
}

void paint_scroll_bar(const Spot& spot, bool is_held, std::vector<Mark>& marks) {
    const Style& style = spot.style();
    const Rect handle = scroll_handle_of(spot).grown(-style.pixels(4));
    const Color color = faded(style.color, (is_held ? 0.6 : 0.3) * spot.node().opacity);
    marks.push_back({Box{handle, handle.size().x / 2}, color, spot.clip()});
}

} // namespace cairn::ui
