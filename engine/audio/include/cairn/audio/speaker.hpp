#pragma once

namespace cairn {

struct World;

/// Plays what a world says is sounding.
class Speaker {
public:
    /// Once a frame.
    void follow(const World& world);
    /// For when no game is running.
    void silence();
};

} // namespace cairn
