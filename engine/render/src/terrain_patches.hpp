#pragma once

#include "transfer.hpp"

#include <cairn/terrain/lod.hpp>

#include <unordered_map>

namespace cairn {

/// A chosen patch as shaders/terrain/ground.vert reads it.
struct PatchInstance {
    glm::vec2 corner{0};
    float stride = 1;
    float morph = 1;
    glm::vec4 edges{1};
    /// Where its vertices start in the heights.
    std::uint32_t first_height = 0;
};

/// The indices that every patch is drawn with: its surface, and then a wall under each edge.
struct PatchIndices {
    static constexpr std::uint32_t surface_count = 6 * Patch::side * Patch::side;
    static constexpr std::uint32_t wall_count = 6 * Patch::side;

    /// The walls are in the order of `ChosenPatch::edges`.
    static std::vector<std::uint16_t> make();
};

/// The heights of the patches that were drawn lately. The GPU never holds the rest.
class PatchHeights {
public:
    /// Before each view. Those that it asks for are kept until the next.
    void begin_view() { ++view_; }
    PatchInstance instance_of(const Relief& relief, const ChosenPatch& chosen);
    void forget(const Relief& relief, const GridRect& samples);

    /// Outside any pass.
    Status upload(SDL_GPUDevice* device, SDL_GPUCommandBuffer* commands);
    SDL_GPUBuffer* buffer() const { return buffer_.buffer(); }

private:
    struct Slot {
        std::optional<Patch> patch;
        std::uint64_t last_view = 0;
    };

    std::uint32_t free_slot();
    void fill(std::uint32_t slot, const Relief& relief, const Patch& patch);

    std::vector<Slot> slots_;
    std::unordered_map<std::uint64_t, std::uint32_t> slots_by_patch_;
    /// Where the search for an old slot goes on from.
    std::uint32_t hand_ = 0;
    std::uint64_t view_ = 0;
    std::vector<glm::vec2> heights_;
    std::vector<gpu::ByteRange> changed_;
    gpu::Mirror buffer_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
};

} // namespace cairn
