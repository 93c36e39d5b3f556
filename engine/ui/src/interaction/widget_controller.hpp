#pragma once

#include "commands.hpp"
#include "ui_system.hpp"

namespace cairn::ui {

/// A message from a control to the game's scripts.
struct Message {
    Entity widget;
    std::string name;
    /// Nil for a Button.
    Value value;
};

/// Applies one tick's input to one side's controls. No script runs meanwhile: messages are queued in `messages`.
class WidgetController {
public:
    WidgetController(World& world, Side side, const ButtonMask& held);

    // Input from the left mouse button.
    void press(const WidgetRef& widget, Vec2 pointer);
    void drag(const WidgetRef& widget, Vec2 pointer);
    /// The effect of a click or of Enter.
    void activate(Entity entity);

    /// Scrolls the nearest container that overflows, searching from `widget` towards the root.
    void scroll_by_wheel(WidgetRef widget, double notches);

    // Input for the control that has the focus.
    void run_command(Command command);
    void type(std::string_view text);

    /// Binds `control` to the action of the BindingField that is listening.
    Status bind(const std::string& control);

    std::vector<Message> messages;

private:
    void set_slider(Entity entity, Slider& slider, double value);
    /// Returns false if the command does not apply to text.
    bool edit(TextField& field, Command command);
    /// Every change to the caret or the text goes through this, which restarts the blink and queues the message.
    void with_editor(TextField& field, const auto& change);

    World& world_;
    Side side_;
    UiSystem& ui_;
    Interaction& state_;
    bool shift_ = false;
    bool ctrl_ = false;
};

} // namespace cairn::ui
