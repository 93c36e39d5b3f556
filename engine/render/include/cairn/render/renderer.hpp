#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/render/shader_compiler.hpp>
#include <cairn/ui/text.hpp>
#include <cairn/visuals/quality.hpp>

namespace cairn {

class Window;

struct RendererOptions {
    /// Null to draw with no window and no display.
    Window* window = nullptr;
    /// 4x multisampling. If not given, the quality decides.
    std::optional<bool> antialiasing;
    /// `CAIRN_QUALITY` overrides it.
    Quality quality = Quality::automatic;
    /// Whether to create generic pipelines, which can draw any material, at start-up, so that no later frame waits for
    /// one. If not given, it is on with a GPU. The software driver compiles at the first draw, so it would gain
    /// nothing.
    std::optional<bool> compile_ahead;
    /// Turns a game's shader into SPIR-V.
    ShaderCompiler compile_shader = [](const Shader&) { return fail("this program has no shader compiler"); };
};

/// Has the layout of Dear ImGui's `ImDrawVert`.
struct OverlayVertex {
    /// In pixels from the top left.
    float x = 0;
    float y = 0;
    float u = 0;
    float v = 0;
    /// sRGB with straight alpha, red in the lowest byte.
    std::uint32_t color = 0xffffffff;
};

/// Triangles over the finished picture.
struct OverlayMesh {
    /// Consecutive meshes with the same span share one copy on the GPU.
    std::span<const OverlayVertex> vertices;
    std::span<const std::uint16_t> indices;
    /// The scissor rectangle, in pixels. `clip_to` is exclusive.
    glm::ivec2 clip_from{0};
    glm::ivec2 clip_to{Image::longest_side};
    /// Multiplies the vertex colours, with no sRGB decoding. It is uploaded again when its revision rises. Null for
    /// white.
    Asset<Image> image;
};

/// What to draw in one frame.
struct FrameRequest {
    /// Null to draw only `overlay`. The renderer reads the world and never writes it.
    World* world = nullptr;
    /// In pixels.
    glm::ivec2 size{1280, 720};
    /// The scale of `overlay`. The world's interface uses the scale in the world's input.
    double text_scale = 1;
    /// Drawn over the world's interface.
    std::span<const Text> overlay;
    /// Drawn last, in order.
    std::span<const OverlayMesh> meshes;
    /// Whether to return only when the GPU has finished, so that the frame can be timed.
    bool wait = false;
    /// The interpolation from the previous tick (0) to the last one (1), for particles and the `time` that shaders see.
    double blend = 1;
};

struct FrameCounts {
    int draw_calls = 0;
    std::int64_t triangles = 0;
    /// Instance data of the models that were added, changed or moved.
    std::int64_t instance_bytes_uploaded = 0;
    /// Bounding boxes, of models and of groups of them, that were tested against a camera's or a shadow map's frustum.
    std::int64_t bounds_tested = 0;
    /// Pipelines that the frame had to wait for.
    int pipelines_made = 0;
    /// The meshes and textures that the GPU holds copies of.
    int assets_on_gpu = 0;
};

/// Draws worlds through SDL's GPU API.
class Renderer {
public:
    /// Uses a GPU if there is one. Otherwise it uses the software driver, and logs that.
    static Result<std::unique_ptr<Renderer>> create(const RendererOptions& options);
    ~Renderer();

    /// Draws a frame, and shows it if there is a window that is not minimised.
    Result<FrameCounts> draw(const FrameRequest& request);

    /// The last frame drawn, opaque and in sRGB.
    Result<Image> read_back();

    /// The compile error of each broken shader in use. Meanwhile its last good version is drawn, or if there is none,
    /// the material is drawn without it.
    std::vector<Error> problems() const;

    const std::string& device_name() const;

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn
