#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/ui/font.hpp>
#include <cairn/ui/rect.hpp>
#include <cairn/ui/text.hpp>

/// The interface as plain shapes, in pixels of the picture, for a renderer to draw.
namespace cairn::ui {

struct Box {
    Rect rect;
    /// Of its corners.
    double radius = 0;
    /// If above zero, only a band of this width inside the edge is drawn.
    double outline = 0;
    /// How far the edge fades to either side, for a shadow.
    double blur = 0;
};

/// With round ends.
struct Stroke {
    Vec2 from{0};
    Vec2 to{0};
    double width = 1;
};

struct Sprite {
    Rect rect;
    Asset<Image> image;
    /// What is shown of the image, in shares of its size.
    Rect region{{0, 0}, {1, 1}};
    double radius = 0;
};

struct PlacedGlyph {
    Font* font = nullptr;
    std::uint32_t id = 0;
    /// The pen, on the baseline.
    Vec2 position{0};
};

struct Letters {
    std::span<const PlacedGlyph> glyphs;
    /// Added to each glyph's position.
    Vec2 origin{0};
    double font_size = 0;
};

struct Mark {
    std::variant<Box, Stroke, Sprite, Letters> shape;
    Color color;
    /// Nothing outside it is drawn.
    Rect clip = everywhere;
};

/// Adds the world's widgets and drawings to `marks`, the lowest first. Their glyphs last until the world is next used.
/// It changes nothing that a game can tell.
void paint(World& world, glm::ivec2 picture_size, std::vector<Mark>& marks);

/// Paints texts that belong to no world.
class OverlayPainter {
public:
    OverlayPainter();
    ~OverlayPainter();

    /// `scale` is the pixels in one of the texts' own units. The glyphs last until the next call.
    void paint(std::span<const Text> texts, glm::ivec2 picture_size, double scale, std::vector<Mark>& marks);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cairn::ui
