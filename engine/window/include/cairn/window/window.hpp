#pragma once

#include <cairn/core/error.hpp>
#include <cairn/input/input_queue.hpp>

#include <memory>

struct SDL_Window;

namespace cairn {

struct World;

struct WindowOptions {
    std::string title;
    glm::ivec2 size{1280, 720};
    /// Whether `size` is in pixels of an ordinary display, and so grows on a dense one.
    bool scales = true;
};

/// A resizable window, and the keyboard, mouse and gamepads that go with it.
class Window {
public:
    /// With no display, the error says how to run headless.
    static Result<std::unique_ptr<Window>> open(const WindowOptions& options);
    ~Window();

    /// Moves every waiting device event into `input`. False once the player has asked to close the window.
    bool poll(InputQueue& input);

    void set_title(const std::string& title);
    /// Once a frame: does what the game has asked of its window, the pointer and the clipboard.
    void follow(const World& world);
    /// Text is typed and pasted only while a TextField has the focus, so that no input method gets in the game's way.
    /// This asks for it meanwhile too, from the next `follow`.
    void want_text(bool wanted);
    /// Keeps the pointer free even if the game holds it, from the next `follow`.
    void want_pointer(bool wanted);
    /// For when no game is running.
    void release_pointer();

    /// In pixels; never zero.
    glm::ivec2 size() const;
    /// How much larger than on an ordinary display text should be drawn.
    double scale() const;

    /// Its size and scale and the keyboard's layout, with nothing held.
    InputRecord first_input() const;

    SDL_Window* handle() const;

private:
    struct State;
    explicit Window(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn
