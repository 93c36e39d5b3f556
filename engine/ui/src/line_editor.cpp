#include "line_editor.hpp"

#include "unicode.hpp"

#include <algorithm>

namespace cairn::ui {
namespace {

constexpr char32_t replacement_character = 0xfffd;

/// Where a caret can stand, in order.
std::vector<int> places_in(std::string_view text) {
    std::vector<int> places;
    for (const Character& character : characters_of(text)) {
        if (character.boundary != Boundary::none) {
            places.push_back(static_cast<int>(character.first_byte));
        }
    }
    places.push_back(static_cast<int>(text.size()));
    return places;
}

bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

} // namespace

LineEditor::LineEditor(std::string& text, int& caret, int& tail) : text_(text), caret_(caret), tail_(tail) {
    caret_ = nearest_place(std::max(caret, 0));
    tail_ = nearest_place(std::max(tail, 0));
}

int LineEditor::nearest_place(std::size_t byte) const {
    const int wanted = static_cast<int>(std::min(byte, text_.size()));
    return std::ranges::min(places_in(text_), {}, [&](int place) { return std::abs(place - wanted); });
}

int LineEditor::place_after(int direction, Step step) const {
    const std::vector<int> places = places_in(text_);
    const int last = static_cast<int>(places.size()) - 1;
    const auto is_stop = [&](int index) {
        if (index <= 0 || index >= last || step == Step::letter) {
            return true;
        }
        return step == Step::word && text_[places[index] - 1] == ' ' && text_[places[index]] != ' ';
    };
    auto index = static_cast<int>(std::ranges::lower_bound(places, caret_) - places.begin());
    do {
        index += direction;
    } while (!is_stop(index));
    return places[std::clamp(index, 0, last)];
}

void LineEditor::move(int direction, Step step, bool extend) {
    if (!extend && step == Step::letter && caret_ != tail_) {
        move_to(direction < 0 ? std::min(caret_, tail_) : std::max(caret_, tail_), false);
    } else {
        move_to(place_after(direction, step), extend);
    }
}

void LineEditor::move_to(std::size_t byte, bool extend) {
    caret_ = nearest_place(byte);
    tail_ = extend ? tail_ : caret_;
}

void LineEditor::select_all() {
    tail_ = 0;
    caret_ = static_cast<int>(text_.size());
}

void LineEditor::erase(int direction, Step step) {
    if (caret_ == tail_) {
        caret_ = place_after(direction, step);
    }
    const int first = std::min(caret_, tail_);
    text_.erase(first, std::abs(caret_ - tail_));
    caret_ = tail_ = first;
}

void LineEditor::insert(std::string_view typed, int max_length) {
    if (caret_ != tail_) {
        erase(1, Step::letter);
    }
    std::string accepted;
    std::ptrdiff_t room = max_length - std::ssize(characters_of(text_));
    const std::vector<Character> characters = characters_of(typed);
    std::size_t whole_letters = 0;
    for (std::size_t index = 0; index < characters.size(); ++index) {
        const auto [code, first_byte, boundary, level] = characters[index];
        const std::size_t end_byte = index + 1 < characters.size() ? characters[index + 1].first_byte : typed.size();
        whole_letters = boundary == Boundary::none ? whole_letters : accepted.size();
        const bool becomes_space = std::u32string_view(U"\n\t\u2028\u2029").contains(code);
        if (becomes_space || (!is_control(code) && code != replacement_character)) {
            if (--room < 0) {
                accepted.resize(whole_letters);
                break;
            }
            accepted += becomes_space ? " " : typed.substr(first_byte, end_byte - first_byte);
        }
    }
    text_.insert(caret_, accepted);
    caret_ = tail_ = caret_ + static_cast<int>(accepted.size());
}

std::string LineEditor::selection() const {
    return text_.substr(std::min(caret_, tail_), std::abs(caret_ - tail_));
}

} // namespace cairn::ui
