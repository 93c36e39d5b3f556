#pragma once

#include "lights.hpp"
#include "screen_pass.hpp"
#include "workshop.hpp"

namespace cairn {

/// `Daylight` in shaders/daylight.glsl, by the rules of std140.
struct SkyColors {
    glm::vec4 zenith{0};
    glm::vec4 horizon{0};
    glm::vec4 ground{0};
    glm::vec4 glow{0};
    glm::vec4 to_sun{0};
    glm::vec4 disc{0};

    bool operator==(const SkyColors&) const = default;
};

/// Keeps the sky's cube maps, and draws what is behind every model.
class SkyPass {
public:
    explicit SkyPass(Workshop& shop) : shop_(shop) {}

    Status create();

    /// Outside any pass. Draws the maps again only if the sky has changed.
    Status update(SDL_GPUCommandBuffer* commands, const Lighting& lighting);

    /// Drops the maps.
    void forget();

    /// The sky as ever rougher surfaces reflect it, level by level. Null with no sky.
    SDL_GPUTexture* filtered() const { return filtered_.texture.get(); }
    /// The level for roughness 1, which is also diffuse light.
    int last_level() const { return filtered_.levels - 1; }

    /// After the opaque models. `finish` is whether the pass draws straight into the picture.
    void draw_backdrop(const gpu::Recording& recording, const Lighting& lighting, bool finish) const;

private:
    struct Cube {
        gpu::Texture texture;
        int side = 0;
        int levels = 0;
    };

    /// What the maps are of.
    struct Subject {
        SkyColors colors;
        std::uint64_t image_version = 0;

        bool operator==(const Subject&) const = default;
    };

    Status resize(Cube& cube, int side, int smallest_side) const;
    void capture(SDL_GPUCommandBuffer* commands, const Image* image, SDL_GPUTexture* copy) const;
    void filter(SDL_GPUCommandBuffer* commands, bool is_smooth) const;

    Workshop& shop_;
    ScreenPass capture_;
    ScreenPass filter_;
    /// Into light, and into the picture.
    std::array<ScreenPass, 2> backdrops_;
    Cube sharp_;
    Cube filtered_;
    Subject subject_;
};

} // namespace cairn
