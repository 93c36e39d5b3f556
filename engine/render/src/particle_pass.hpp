#pragma once

#include "frame_uniforms.hpp"
#include "transfer.hpp"
#include "workshop.hpp"

#include <cairn/visuals/emitter.hpp>

namespace cairn {

/// Draws a scene's clouds, in one call each. The GPU gets the particles as they are simulated, and works out their
/// looks.
class ParticlePass {
public:
    explicit ParticlePass(Workshop& shop) : shop_(shop) {}

    Status create();

    /// Outside any pass. They are shown as they were `rewind` seconds before the last tick.
    Status upload(SDL_GPUCommandBuffer* commands, const Scene& scene, double rewind);
    /// The scene's cloud of that index. `sky` is null if there is none.
    void record(const gpu::Recording& recording, std::size_t index, const FrameUniforms& frame, SDL_GPUTexture* sky);

private:
    /// `Cloud` in shaders/particle.vert, by the rules of std140.
    struct Uniforms {
        glm::mat4 scene_to_clip;
        glm::mat3x4 axes;
        glm::vec3 origin;
        float rewind;
        glm::vec3 gravity;
        float drag;
        glm::vec3 right;
        float pixel_base;
        glm::vec3 up;
        float pixel_slope;
        glm::vec2 sheet;
        float size_variation;
        float brightness_variation;
        float spin;
        float stretch;
        float wander;
        std::uint32_t first;
        std::uint32_t additive;
        std::uint32_t lit;
        std::uint32_t has_sky;
        std::uint32_t has_fog;
        glm::ivec4 last_keys;
        std::array<glm::vec4, Particles::most_keys> colors;
        std::array<float, Particles::most_keys> sizes;
    };

    struct Call {
        Uniforms uniforms;
        std::uint32_t count = 0;
        /// Null for the soft dot.
        SDL_GPUTexture* texture = nullptr;
    };

    static Uniforms uniforms_of(const Cloud& cloud, const Scene& scene, double rewind);
    void add_farthest_first(const Swarm& swarm, const glm::vec3& away);

    Workshop& shop_;
    /// For the soft dot, and for a texture.
    std::array<gpu::Pipeline, 2> pipelines_;
    std::vector<Call> calls_;
    std::vector<Particle> particles_;
    gpu::Stream buffer_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    // Only memory, for sorting.
    std::vector<std::uint16_t> keys_;
    std::vector<std::uint32_t> half_sorted_;
};

} // namespace cairn
