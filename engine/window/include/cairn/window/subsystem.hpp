#pragma once

#include <cairn/core/error.hpp>

#include <cstdint>
#include <utility>

namespace cairn {

/// Holds an SDL subsystem initialised. SDL counts references, so several of these may exist for one subsystem.
class Subsystem {
public:
    /// Video on the player's display. With none, the error says how to run headless.
    static Result<Subsystem> display();
    /// Video that needs no display, which the GPU API needs even to draw into a texture.
    static Result<Subsystem> offscreen();
    static Result<Subsystem> gamepads();

    Subsystem() = default;
    Subsystem(Subsystem&& other) noexcept : flags_(std::exchange(other.flags_, 0)) {}
    Subsystem& operator=(Subsystem&& other) noexcept {
        std::swap(flags_, other.flags_);
        return *this;
    }
    ~Subsystem();

private:
    static Result<Subsystem> start(std::uint32_t flags, std::string_view name);

    std::uint32_t flags_ = 0;
};

} // namespace cairn
