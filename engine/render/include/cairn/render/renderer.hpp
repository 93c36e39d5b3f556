#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/ui/text.hpp>

namespace cairn {

class Window;

struct RendererOptions {
    /// Null to draw with no window and no display.
    Window* window = nullptr;
    /// 4x multisampling. If not given, it is on with a GPU and off with the software driver.
    std::optional<bool> antialiasing;
};

/// What one frame is of.
struct FrameRequest {
    /// Null to draw only `overlay`. The renderer reads the world and never writes it.
    World* world = nullptr;
    /// In pixels.
    glm::ivec2 size{1280, 720};
    double text_scale = 1;
    /// Drawn over the world's own text.
    std::span<const Text> overlay;
    /// Whether to return only when the GPU has finished, so that the frame can be timed.
    bool wait = false;
};

struct FrameCounts {
    int draw_calls = 0;
    std::int64_t triangles = 0;
};

/// Draws worlds through SDL's GPU API.
class Renderer {
public:
    /// Takes a GPU if there is one, else the software driver, and then says so in the log.
    static Result<std::unique_ptr<Renderer>> create(const RendererOptions& options);
    ~Renderer();

    /// Draws a frame, and shows it if there is a window that is not minimised.
    Result<FrameCounts> draw(const FrameRequest& request);

    /// The last frame drawn, opaque and in sRGB.
    Result<Image> read_back();

    const std::string& device_name() const;

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn
