#pragma once

#include <cairn/input/input_queue.hpp>
#include <cairn/render/renderer.hpp>

namespace cairn {

/// What a tool shows over a game in a window. It reads the world, and changes it only by requesting edits.
class ToolOverlay {
public:
    virtual ~ToolOverlay() = default;

    /// Sees each device event before the game does. Returning false hides it from the game.
    virtual bool passes_on(const InputEvent& event) = 0;

    /// Receives a line that the game has printed, or the result of an edit.
    virtual void hear(std::string_view line, bool is_error) = 0;

    struct Sight {
        World& world;
        glm::ivec2 size{0};
        double scale = 1;
        /// The time since the last frame.
        double seconds = 0;
        FrameCounts last_frame;
    };

    struct Wishes {
        /// Valid until the next `look`.
        std::span<const OverlayMesh> meshes;
        /// See edits.hpp.
        List edits;
        /// How fast ticks run, as a multiple of real time. The game cannot detect it.
        double pace = 1;
        /// Ticks to run at once.
        int steps = 0;
        bool needs_pointer = false;
        bool needs_text = false;
    };

    /// Called once a frame, between ticks.
    virtual Wishes look(const Sight& sight) = 0;
};

} // namespace cairn
