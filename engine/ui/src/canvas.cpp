#include "canvas.hpp"

#include "widget_fields.hpp"

namespace cairn::ui {
namespace {

/// More are dropped, so that a loop which has run away cannot fill the memory.
constexpr std::size_t most_drawings = 200'000;
/// Enough for what only frames draw to outlast the ticks between two slow frames.
constexpr std::uint64_t rounds_kept = 30;

struct DrawStyle {
    std::optional<Color> color;
    std::optional<double> width;
    double radius = 0;
    std::optional<double> size;
    AssetRef<FontFile> font;
    Anchor pivot = Anchor::top_left;
    Entity widget;

    static const Record& schema() {
        static const Record record{
            "DrawStyle",
            "How `cairn.draw` draws. Its lengths grow with the display's scale, as a widget's do.",
            {
                field<&DrawStyle::color>("color", "If nil, white, or for text the theme's. It tints an image."),
                field<&DrawStyle::width>("width", "Of a line, or of an outline in place of a filled shape.", lengths),
                field<&DrawStyle::radius>("radius", "Of the corners of a rectangle or an image.", lengths),
                field<&DrawStyle::size>("size", "Of text. The theme's if nil.", font_sizes),
                field<&DrawStyle::font>("font", "Likewise."),
                field<&DrawStyle::pivot>("pivot", "The point of a rectangle, image or text that lies at `position`."),
                field<&DrawStyle::widget>("widget", "If given, it is drawn on that widget: from its top left, and cut "
                                                    "off at its edges."),
            },
        };
        return record;
    }
};

/// One call's drawing.
class Pen {
public:
    Pen(const Self& self, const std::optional<DrawStyle>& given)
        : world(self.world), style(given.value_or(DrawStyle())) {}

    double outline() const { return style.width && *style.width > 0 ? theme.thickness(*style.width) : 0; }

    /// On whole pixels, so that its edges are sharp. A size may be negative, as that of a drag is.
    Rect rect(const Vec3& position, Vec2 size) const {
        const Vec2 corner = glm::round(Vec2(position) - size * share_of(style.pivot));
        const Vec2 opposite = corner + glm::round(size);
        return {glm::min(corner, opposite), glm::max(corner, opposite)};
    }

    Status add(decltype(Mark::shape) shape, const Color& color = {}) const {
        if (style.widget && world.entities.alive(style.widget) && ui.entry_of(world, style.widget) == nullptr) {
            return fail("entity {} has no widget to draw on", world.entities.label(style.widget));
        }
        std::vector<Canvas::Drawing>& drawings = ui.canvas.drawings;
        if (drawings.size() < most_drawings) {
            drawings.push_back({{std::move(shape), style.color.value_or(color)}, style.widget});
            if (world.frame_undo) {
                world.frame_undo->emplace_back([&drawings] { drawings.pop_back(); });
            }
        }
        return {};
    }

    World& world;
    const DrawStyle style;
    Interface& ui = interface_of(world);
    const Style theme = base_style(world);
};

using Given = std::optional<DrawStyle>;

Status rect(const Self& self, const Vec3& position, const Vec3& size, const Given& style) {
    const Pen pen(self, style);
    return pen.add(Box{pen.rect(position, Vec2(size)), pen.style.radius * pen.theme.scale, pen.outline()});
}

Status circle(const Self& self, const Vec3& centre, double radius, const Given& style) {
    if (radius < 0) {
        return fail("a radius cannot be negative, got {}", radius);
    }
    const Pen pen(self, style);
    return pen.add(Box{Rect{Vec2(centre), Vec2(centre)}.grown(radius), radius, pen.outline()});
}

Status line(const Self& self, const Vec3& from, const Vec3& to, const Given& style) {
    const Pen pen(self, style);
    // Through the middles of pixels, so that a thin upright line fills one column and not halves of two.
    const double width = pen.theme.thickness(pen.style.width.value_or(1));
    const double nudge = std::fmod(width, 2) / 2;
    return pen.add(Stroke{Vec2(from) + nudge, Vec2(to) + nudge, width});
}

Status image(const Self& self, const AssetId& id, const Vec3& position, const Vec3& size, const Given& style) {
    const Pen pen(self, style);
    Result<Asset<Image>> loaded = self.world.assets.load<Image>(id.text);
    CAIRN_TRY(loaded);
    // One that the game made is in memory already, and the game could tell if a frame kept it there.
    if (!id.text.starts_with("made:")) {
        pen.ui.canvas.images[id.text] = {*loaded, pen.ui.canvas.round};
    }
    return pen.add(
        Sprite{.rect = pen.rect(position, Vec2(size)), .image = *loaded, .radius = pen.style.radius * pen.theme.scale});
}

Status text(const Self& self, const std::string& words, const Vec3& position, const Given& style) {
    const Pen pen(self, style);
    GameFont* font = pen.theme.font;
    if (AssetRef<FontFile> file = pen.style.font; !file.id.empty()) {
        CAIRN_TRY(file.load(self.world.assets));
        CAIRN_TRY(open_font(self.world, file, font));
    }
    const Typeface face = pen.ui.fonts.typeface(font);
    const double size = pen.style.size.value_or(pen.theme.size) * pen.theme.scale;
    const double alignment = share_of(pen.style.pivot).x;
    auto& [paragraph, last_round] = pen.ui.canvas.texts[{words, face.font, size, alignment}];
    last_round = pen.ui.canvas.round;
    pen.ui.counts.texts_shaped += paragraph.set(words, face, size) ? 1 : 0;
    const Vec2 extent = paragraph.wrap(endless_room, alignment);
    return pen.add(paragraph.letters(pen.rect(position, extent).from), pen.theme.color);
}

} // namespace

void Canvas::begin_tick() {
    drawings.clear();
    if (++round % rounds_kept == 0) {
        const auto is_stale = [&](const auto& kept) { return kept.second.last_round + rounds_kept < round; };
        std::erase_if(texts, is_stale);
        std::erase_if(images, is_stale);
    }
}

std::vector<Function> draw_functions() {
    using enum Effect;
    return {
        function<rect>("draw.rect", {"position", "size", "style"}, poses,
                       "Shows a rectangle, in pixels of the picture, until the next tick; from `frame_update`, for "
                       "that frame."),
        function<circle>("draw.circle", {"center", "radius", "style"}, poses, "Shows a disc or a ring."),
        function<line>("draw.line", {"from", "to", "style"}, poses, "Shows a line."),
        function<image>("draw.image", {"image", "position", "size", "style"}, poses, "Shows an image, by its ID."),
        function<text>("draw.text", {"text", "position", "style"}, poses, "Shows words, which do not wrap."),
    };
}

} // namespace cairn::ui
