#include <cairn/sim/random_input.hpp>

#include <cairn/input/input_state.hpp>

#include <ranges>

namespace cairn {

RandomInput::RandomInput(std::uint64_t seed, const InputSettings& settings, const InputRecord& picture)
    : random_{~seed}, record_(picture) {
    constexpr int favour = 6;
    std::vector<std::string> names(std::from_range, std::views::keys(controls_by_name()));
    std::vector<std::string> favourites{"mouse_left", "mouse_left", "mouse_right", "w", "a", "s", "d", "space"};
    for (const NamedBindings* bindings : {&settings.actions, &settings.axes}) {
        favourites.append_range(*bindings | std::views::values | std::views::join);
    }
    for (const std::string& name : favourites) {
        names.insert(names.end(), favour, name.substr(name.starts_with('-') ? 1 : 0));
    }
    for (const std::string& name : names) {
        const auto found = controls_by_name().find(name);
        // Games quit on Escape, and the pointer's motion is made below.
        if (found != controls_by_name().end() && name != "escape" &&
            found->second.kind != Control::Kind::mouse_motion) {
            controls_.push_back(found->second);
        }
    }
    record_.mouse_position = Vec2(record_.viewport / 2);
}

double RandomInput::between(double least, double most) {
    return least + (most - least) * random_.next();
}

const InputRecord& RandomInput::next_tick() {
    record_ = without_deltas(record_);
    for (auto& [control, ticks] : held_) {
        if (--ticks == 0) {
            set_control(record_, control, 0, 0);
        }
    }
    std::erase_if(held_, [](const auto& held) { return held.second == 0; });

    if (random_.next() < 0.1) {
        const Control control = controls_[random_.next_bits() % controls_.size()];
        const bool is_analogue = control.kind == Control::Kind::gamepad_axis || control.kind == Control::Kind::wheel;
        const bool is_trigger = control.code >= static_cast<int>(GamepadAxis::left_trigger);
        set_control(record_, control, 0, is_analogue ? between(is_trigger ? 0 : -1, 1) : 1);
        held_.emplace_back(control, static_cast<int>(between(1, random_.next() < 0.7 ? 8 : 90)));
        if (control.kind == Control::Kind::key && control.code < 4 + 26) {
            record_.text = std::string(1, static_cast<char>('a' + control.code - 4));
        }
    }
    if (random_.next() < 0.05) {
        pointer_velocity_ = random_.next() < 0.4 ? Vec2(0) : glm::round(Vec2{between(-20, 20), between(-20, 20)});
    }
    record_.mouse_delta = pointer_velocity_;
    record_.mouse_position = glm::mod(record_.mouse_position + pointer_velocity_, Vec2(record_.viewport));
    return record_;
}

} // namespace cairn
