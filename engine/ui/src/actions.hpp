#pragma once

#include "commands.hpp"
#include "interface.hpp"

namespace cairn::ui {

/// What a control has to tell the game.
struct Message {
    Entity widget;
    std::string name;
    /// Nil for a Button.
    Value value;
};

/// Works the controls as the player asks. No script runs meanwhile: messages are kept for afterwards.
class Actions {
public:
    Actions(World& world, const Switches& held);

    // With the left button.
    void press(const Spot& spot, Vec2 pointer);
    void drag(const Spot& spot, Vec2 pointer);
    /// What a click and Enter both do.
    void activate(Entity entity);

    /// Scrolls the nearest container that overflows, from `spot` outwards.
    void turn_wheel(Spot spot, double notches);

    // On the control that has the focus.
    void obey(Command command);
    void type(std::string_view text);

    /// For the BindingField that waits.
    Status bind(const std::string& control);

    std::vector<Message> messages;

private:
    void slide(Entity entity, Slider& slider, double value);
    /// False if the command is not one for text.
    bool edit(TextField& field, Command command);
    /// Around every change to the caret or the text.
    void with_editor(TextField& field, const auto& change);

    World& world_;
    Interface& ui_;
    Interaction& state_;
    bool shift_ = false;
    bool ctrl_ = false;
};

} // namespace cairn::ui
