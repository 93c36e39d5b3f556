#pragma once

#include <cairn/core/random.hpp>
#include <cairn/input/input.hpp>

namespace cairn {

/// Random input, for testing a game: any key but Escape, the bound ones most often, the mouse and one gamepad.
class RandomInput {
public:
    RandomInput(std::uint64_t seed, const InputSettings& settings, const InputRecord& picture);

    const InputRecord& next_tick();

private:
    double between(double least, double most);

    Random random_;
    /// With repeats, to weight them.
    std::vector<Control> controls_;
    /// Each with the ticks that it has left.
    std::vector<std::pair<Control, int>> held_;
    Vec2 pointer_velocity_{0};
    InputRecord record_;
};

} // namespace cairn
