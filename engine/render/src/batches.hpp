#pragma once

#include "frustum.hpp"

#include <cairn/visuals/visuals.hpp>

#include <glm/mat3x4.hpp>

#include <map>

namespace cairn {

/// One model as shaders/surface.vert reads it. All of a material's numbers are here, so none of them splits a batch.
struct Instance {
    /// The rows of its transform into scene space.
    glm::mat3x4 rows;
    glm::vec3 color;
    /// Brings a normal that went through the cofactors of `rows` back to the outside, and to a length near 1.
    float normal_scale;
    glm::vec2 uv_scale;
    glm::vec3 emissive;
    /// For pbr, metallic and roughness. For classic, the highlight's colour and power.
    glm::vec4 finish;
};

/// The models that one call can draw.
struct Batch {
    struct Member {
        Box bounds;
        bool casts_shadows = false;
        /// Whether Lambert's law is all that there is to its material.
        bool matte = false;
        Instance instance;
    };

    struct Look {
        Asset<Mesh> mesh;
        Asset<Image> texture;
        Shading shading = Shading::pbr;
    };

    Look look;
    /// Whether its transforms turn triangles inside out.
    bool mirrored = false;
    std::vector<Member> members;
};

/// Sorts a world's models into batches. It keeps its memory from frame to frame.
class Batcher {
public:
    /// Every model that is shown and has a size, batches in the order of their oldest. Valid until the world changes.
    std::span<const Batch* const> gather(World& world, const Vec3& camera_position);

private:
    using Key = std::tuple<const Mesh*, const Image*, Shading, bool>;

    Batch& batch_for(const Batch::Look& model, bool mirrored);

    std::map<Key, Batch> batches_;
    std::vector<const Batch*> in_use_;
    /// Neighbours in a world are usually alike, so this saves most searches.
    std::pair<const Key, Batch>* last_found_ = nullptr;
};

} // namespace cairn
