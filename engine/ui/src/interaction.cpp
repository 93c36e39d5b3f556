#include "interaction.hpp"

#include "interface.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {

/// As a list of those that are on.
template <>
struct Codec<ui::Switches> {
    static Type type() { return Codec<std::vector<int>>::type(); }

    static Value encode(const ui::Switches& switches) {
        List on;
        for (std::size_t index = 0; index < switches.size(); ++index) {
            if (switches[index]) {
                on.emplace_back(static_cast<int>(index));
            }
        }
        return on;
    }

    static ui::Switches decode(const Value& value) {
        ui::Switches switches;
        for (const int index : Codec<std::vector<int>>::decode(value)) {
            switches |= ui::Switches(1) << index;
        }
        return switches;
    }
};

namespace ui {
namespace {

/// A save holds no handle of an entity that is gone.
Interaction without_the_dead(const World& world) {
    Interaction state = interface_of(world).state;
    for (Entity* entity : {&state.focus, &state.dragged, &state.pressed_camera, &state.listening}) {
        *entity = world.entities.alive(*entity) ? *entity : Entity();
    }
    std::erase_if(state.earlier_focus, [&](Entity entity) { return !world.entities.alive(entity); });
    return state;
}

Result<Value> save(World& world) {
    return encode(without_the_dead(world));
}

Status restore(World& world, const SavedState& saved) {
    const bool is_readable = saved.exact && !saved.state.is_nil();
    Result<Interaction> state = is_readable ? decode<Interaction>(saved.state, entity_lookup(world))
                                            : Interaction{.focus = interface_of(world).state.focus};
    CAIRN_TRY(state);
    interface_of(world).state = std::move(*state);
    interface_of(world).canvas.begin_tick();
    return {};
}

void add_to_hash(World& world, Hasher& hasher) {
    Interaction state = without_the_dead(world);
    // These and `pressed_camera` are input, which counts only by what it does.
    state.held.reset();
    state.pressed_control.reset();
    Map fields = encode(state).as<Map>();
    std::erase_if(fields, [](const Entry& field) { return field.key == Value("pressed_camera"); });
    hash(hasher, fields);
}

} // namespace

const Record& Interaction::schema() {
    static const Record record{
        "Interaction",
        "What a save holds of it. The struct explains each field.",
        {
            field<&Interaction::held>("held", ""),
            field<&Interaction::taken>("taken", ""),
            field<&Interaction::pressed_control>("pressed_control", ""),
            field<&Interaction::focus>("focus", ""),
            field<&Interaction::earlier_focus>("earlier_focus", ""),
            field<&Interaction::dragged>("dragged", ""),
            field<&Interaction::pressed_camera>("pressed_camera", ""),
            field<&Interaction::grip>("grip", ""),
            field<&Interaction::listening>("listening", ""),
            field<&Interaction::repeating>("repeating", ""),
            field<&Interaction::ticks_to_repeat>("ticks_to_repeat", ""),
            field<&Interaction::caret>("caret", ""),
            field<&Interaction::tail>("tail", ""),
            field<&Interaction::text_shift>("text_shift", ""),
            field<&Interaction::caret_tick>("caret_tick", ""),
        },
    };
    return record;
}

SaveHooks interaction_save_hooks() {
    return {.name = "interface", .save = save, .restore = restore, .hash = add_to_hash};
}

} // namespace ui
} // namespace cairn
