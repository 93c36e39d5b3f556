#pragma once

#include <cairn/input/input_queue.hpp>
#include <cairn/render/renderer.hpp>

namespace cairn {

/// What a tool shows over a game in a window. It reads the world, and changes it only by asking for edits.
class ToolOverlay {
public:
    virtual ~ToolOverlay() = default;

    /// Sees each device event before the game does. False keeps it from the game.
    virtual bool passes_on(const InputEvent& event) = 0;

    /// What the game has printed, or what came of an edit.
    virtual void hear(std::string_view line, bool is_error) = 0;

    struct Sight {
        World& world;
        glm::ivec2 size{0};
        double scale = 1;
        /// Since the last frame.
        double seconds = 0;
        FrameCounts last_frame;
    };

    struct Wishes {
        /// Valid until the next look.
        std::span<const OverlayMesh> meshes;
        /// See edits.hpp.
        List edits;
        /// How fast ticks come, as a share of real time. The game cannot tell.
        double pace = 1;
        /// Ticks to run at once.
        int steps = 0;
        bool needs_pointer = false;
        bool needs_text = false;
    };

    /// Once a frame, between ticks.
    virtual Wishes look(const Sight& sight) = 0;
};

} // namespace cairn
