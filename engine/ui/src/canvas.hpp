#pragma once

#include "paragraph.hpp"

#include <cairn/schema/function.hpp>

namespace cairn::ui {

/// What a game has drawn with `cairn.draw` in this tick, and in the frame being shown. It is no part of the game's
/// state.
struct Canvas {
    struct Drawing {
        /// From the top left of the picture, or of `widget` if there is one.
        Mark mark;
        Entity widget;
    };

    /// What is drawn again and again is shaped or loaded once.
    template <class T>
    struct Kept {
        T item;
        std::uint64_t last_round = 0;
    };

    struct TextKey {
        std::string text;
        Font* font = nullptr;
        double size = 0;
        double alignment = 0;

        auto operator<=>(const TextKey&) const = default;
    };

    /// Wipes the drawings, and forgets what none has used for a while.
    void begin_tick();

    std::vector<Drawing> drawings;
    std::map<TextKey, Kept<Paragraph>> texts;
    std::map<std::string, Kept<Asset<Image>>> images;
    /// Counts ticks, and unlike the world's count never goes back.
    std::uint64_t round = 0;
};

/// `cairn.draw`.
std::vector<Function> draw_functions();

} // namespace cairn::ui
