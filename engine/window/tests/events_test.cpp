#include "events.hpp"

#include <support.hpp>

namespace cairn {
namespace {

/// The input that the next tick gets after `events`, on a display with two pixels to a unit.
InputRecord after(std::initializer_list<SDL_Event> events) {
    InputQueue input;
    for (const SDL_Event& event : events) {
        translate_window_event(event, 2, input);
    }
    return input.pending();
}

SDL_Event key_down(SDL_Scancode scancode, bool repeat = false) {
    return {.key = {.type = SDL_EVENT_KEY_DOWN, .scancode = scancode, .down = true, .repeat = repeat}};
}

SDL_Event click(Uint8 button) {
    return {.button = {.type = SDL_EVENT_MOUSE_BUTTON_DOWN, .button = button, .down = true, .x = 30, .y = 40}};
}

SDL_Event resize(int width, int height) {
    return {.window = {.type = SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED, .data1 = width, .data2 = height}};
}

int code_of(const char* control) {
    return controls_by_name().at(control).code;
}

TEST(Events, KeysAreIdentifiedByTheirPosition) {
    const InputRecord record = after({key_down(SDL_SCANCODE_W), key_down(SDL_SCANCODE_LSHIFT)});
    EXPECT_TRUE(record.keys[code_of("w")]);
    EXPECT_TRUE(record.keys[code_of("left_shift")]);
    EXPECT_EQ(record.keys.count(), 2);

    const SDL_Event up{.key = {.type = SDL_EVENT_KEY_UP, .scancode = SDL_SCANCODE_W}};
    EXPECT_TRUE(after({key_down(SDL_SCANCODE_W), up}).keys.none());
}

TEST(Events, RepeatsAndKeysWithNoUsageAreDropped) {
    const InputRecord record = after(
        {key_down(SDL_SCANCODE_W, /*repeat=*/true), key_down(SDL_SCANCODE_UNKNOWN), key_down(SDL_SCANCODE_MEDIA_PLAY)});
    EXPECT_TRUE(record.keys.none());
    EXPECT_TRUE(record.mouse_buttons.none());
}

TEST(Events, AClickSetsTheMousePositionInPixels) {
    const InputRecord record = after({click(SDL_BUTTON_RIGHT)});
    EXPECT_EQ(record.mouse_buttons, 1 << code_of("mouse_right"));
    EXPECT_EQ(record.mouse_position, Vec2(60, 80));
    EXPECT_EQ(record.mouse_delta, Vec2(0));
}

TEST(Events, MouseButtonsPastTheFifthAreDropped) {
    EXPECT_TRUE(after({click(0), click(6), click(200)}).mouse_buttons.none());
}

TEST(Events, MotionAndTheWheelAddUp) {
    const SDL_Event motion{.motion = {.type = SDL_EVENT_MOUSE_MOTION, .x = 10, .y = 20, .xrel = 3, .yrel = -1}};
    const SDL_Event wheel{.wheel = {.type = SDL_EVENT_MOUSE_WHEEL, .y = -1.5}};
    const InputRecord record = after({motion, wheel, motion, wheel});
    EXPECT_EQ(record.mouse_position, Vec2(20, 40));
    EXPECT_EQ(record.mouse_delta, Vec2(12, -4));
    EXPECT_EQ(record.wheel, -3);
}

TEST(Events, TypedTextAddsUp) {
    const SDL_Event typed{.text = {.type = SDL_EVENT_TEXT_INPUT, .text = "\u00e9!"}};
    EXPECT_EQ(after({typed, typed}).text, "\u00e9!\u00e9!");
}

TEST(Events, PasteFollowsTheLayoutAndIgnoresAltGr) {
    const auto pastes = [](SDL_Keycode key, SDL_Keymod modifiers) {
        return is_paste({.key = {.type = SDL_EVENT_KEY_DOWN, .key = key, .mod = modifiers}});
    };
    EXPECT_TRUE(pastes(SDLK_V, SDL_KMOD_LCTRL));
    EXPECT_TRUE(pastes(SDLK_INSERT, SDL_KMOD_RSHIFT));
    EXPECT_FALSE(pastes(SDLK_V, SDL_KMOD_NONE));
    EXPECT_FALSE(pastes(SDLK_V, SDL_KMOD_LCTRL | SDL_KMOD_RALT));
}

TEST(Events, LosingFocusReleasesEverything) {
    const InputRecord record =
        after({key_down(SDL_SCANCODE_W), click(SDL_BUTTON_LEFT), {.type = SDL_EVENT_WINDOW_FOCUS_LOST}});
    EXPECT_TRUE(record.keys.none());
    EXPECT_TRUE(record.mouse_buttons.none());
}

TEST(Events, TheViewportFollowsTheWindowButIsNeverZero) {
    EXPECT_EQ(after({resize(800, 600)}).viewport, glm::ivec2(800, 600));
    EXPECT_EQ(after({resize(800, 0)}).viewport, glm::ivec2(800, 1));
}

} // namespace
} // namespace cairn
