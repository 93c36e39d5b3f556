#pragma once

#include <cairn/animation/shown_pose.hpp>
#include <cairn/assets/types/model.hpp>

#include <unordered_map>

namespace cairn {

/// Where a piece of a model is in one frame.
struct Placement {
    /// From the space that its vertices come out of the skin in, to the model's.
    Affine transform{1};
    /// Around those vertices.
    Vec3 low{0};
    Vec3 high{0};
    /// By how much the skin scales the mesh.
    float stretch = 1;
    /// Whether the skin mirrors most of the mesh.
    bool is_mirrored = false;
    /// Its place in `Deformations::words`. The first there deforms nothing.
    std::uint32_t record = 0;
};

/// One frame's joint matrices and morph weights, as shaders/deform.glsl reads them.
class Deformations {
public:
    void begin_frame();
    /// The pieces of one pose share their skins' matrices.
    void begin_pose() { palettes_.clear(); }
    Placement add(const ShownPose& pose, const LoadedModel::Piece& piece);

    std::span<const glm::vec4> words() const { return words_; }

private:
    /// How far a mesh's vertices can be taken.
    struct Reach {
        struct Joint {
            std::uint32_t index = 0;
            /// Of the box around the vertices that it has any weight in.
            glm::vec3 centre{0};
            glm::vec3 half_size{0};
            /// Over all vertices.
            float weight = 0;
        };

        std::weak_ptr<const Mesh> mesh;
        std::vector<Joint> joints;
        /// By morph, along each axis.
        std::vector<glm::vec3> morphs;
    };

    const Reach& reach_of(const Asset<Mesh>& mesh);
    std::uint32_t palette_of(const ShownPose& pose, int skin);

    std::vector<glm::vec4> words_{glm::vec4(0)};
    /// Each skin of the pose so far, and where its matrices start.
    std::vector<std::pair<int, std::uint32_t>> palettes_;
    std::unordered_map<const Mesh*, Reach> reaches_;
};

/// A mesh's own share of shaders/deform.glsl. Empty if it has neither weights nor morphs.
std::vector<glm::uvec4> deformation_words(const Mesh& mesh);

} // namespace cairn
