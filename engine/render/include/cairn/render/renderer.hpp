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
    /// Whether to make pipelines that can draw any material at the start, so that no later frame waits for one. If not
    /// given, it is on with a GPU. The software driver compiles when it first draws, so there it would gain nothing.
    std::optional<bool> compile_ahead;
    /// For a game's own shaders.
    ShaderCompiler compile_shader = [](const Shader&) { return fail("this program has no shader compiler"); };
};

/// As Dear ImGui lays its own out.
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
    /// Neighbours in a list that have the very same span share one copy on the GPU.
    std::span<const OverlayVertex> vertices;
    std::span<const std::uint16_t> indices;
    /// The pixels that may be drawn. `clip_to` is just past the last.
    glm::ivec2 clip_from{0};
    glm::ivec2 clip_to{Image::longest_side};
    /// Multiplies the colours as it is stored, and is copied again when its revision rises. Null for white.
    Asset<Image> image;
};

/// What one frame is of.
struct FrameRequest {
    /// Null to draw only `overlay`. The renderer reads the world and never writes it.
    World* world = nullptr;
    /// In pixels.
    glm::ivec2 size{1280, 720};
    /// Of `overlay`. The world's interface goes by the scale in its input.
    double text_scale = 1;
    /// Drawn over the world's interface.
    std::span<const Text> overlay;
    /// Drawn last, in order.
    std::span<const OverlayMesh> meshes;
    /// Whether to return only when the GPU has finished, so that the frame can be timed.
    bool wait = false;
    /// From the tick before (0) to the last one (1), for the `time` that shaders see.
    double blend = 1;
};

struct FrameCounts {
    int draw_calls = 0;
    std::int64_t triangles = 0;
    /// Those of models that were new, changed or moved.
    std::int64_t instance_bytes_uploaded = 0;
    /// Models' bounds and groups of them that were tested against a view, a shadow's included.
    std::int64_t bounds_tested = 0;
    /// Made while the frame waited.
    int pipelines_made = 0;
    /// The meshes and textures that the GPU holds copies of.
    int assets_on_gpu = 0;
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

    /// Why each shader in use does not compile. Its last good version is drawn meanwhile, or with none, the material
    /// without it.
    std::vector<Error> problems() const;

    const std::string& device_name() const;

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn
