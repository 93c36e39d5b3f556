#pragma once

#include "line_breaker.hpp"

namespace cairn::ui {

/// A font, and a fallback for the characters that it lacks.
struct Typeface {
    Font* font = nullptr;
    Font* fallback = nullptr;

    Font* font_for(char32_t code) const {
        return fallback != font && !font->has(code) && fallback->has(code) ? fallback : font;
    }

    bool operator==(const Typeface&) const = default;
};

/// Shapes a line that has no tab, split into runs by script, direction and font.
Cell shape_cell(const Typeface& face, std::string_view text);

} // namespace cairn::ui
