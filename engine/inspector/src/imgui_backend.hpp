#pragma once

#include <cairn/input/keyboard.hpp>
#include <cairn/runner/tool_overlay.hpp>

#include <map>

struct ImGuiContext;

namespace cairn {

/// Dear ImGui's two back ends: the engine's events go in, and meshes for the renderer come out.
class Canvas {
public:
    Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    void feed(const InputEvent& event, const KeyboardLayout& layout = {});

    void begin(glm::ivec2 size, double scale, double seconds);
    /// Valid until the next `begin`.
    std::span<const OverlayMesh> end();

private:
    void update_textures();

    ImGuiContext* context_;
    double scale_ = 0;
    std::bitset<256> keys_;
    std::map<int, std::shared_ptr<Image>> textures_;
    std::vector<OverlayMesh> meshes_;
};

} // namespace cairn
