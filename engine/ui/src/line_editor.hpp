#pragma once

#include <string>

namespace cairn::ui {

/// Edits one line of UTF-8. Places are in bytes, and lie between grapheme clusters.
class LineEditor {
public:
    /// What is selected lies between `caret` and `tail`. Each is first moved to a place that the text has.
    LineEditor(std::string& text, int& caret, int& tail);

    enum class Step { letter, word, line };

    /// With `extend`, the selection's other end stays. `direction` is -1 or 1.
    void move(int direction, Step step, bool extend);
    void move_to(std::size_t byte, bool extend);
    void select_all();

    /// The selection, or with none, one step from the caret.
    void erase(int direction, Step step);
    /// In place of the selection, as many whole letters as keep the text within `max_length` characters. Breaks and
    /// tabs become spaces, and other control characters and broken bytes are dropped.
    void insert(std::string_view typed, int max_length);

    std::string selection() const;

private:
    int nearest_place(std::size_t byte) const;
    int place_after(int direction, Step step) const;

    std::string& text_;
    int& caret_;
    int& tail_;
};

} // namespace cairn::ui
