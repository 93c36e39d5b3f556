#pragma once

#include "deformations.hpp"
#include "draw_material.hpp"
#include "octree.hpp"

#include <cairn/visuals/model_changes.hpp>
#include <cairn/visuals/visuals.hpp>

#include <glm/mat3x4.hpp>

#include <unordered_map>

namespace cairn {

/// One piece of a model as meshes/mesh.vert reads it. None of these values splits a batch, or depends on the camera.
struct Instance {
    /// The rows of the world transform. The last column is the origin, rounded to floats.
    glm::mat3x4 rows{1};
    /// The residual of that rounding.
    glm::vec3 origin_low{0};
    /// Scales a normal that was transformed by the cofactors of `rows`, so that it points outwards with a length near
    /// 1.
    float normal_scale = 1;
    glm::vec4 color{1};
    /// A scale and an offset.
    glm::vec4 uv_transform{0};
    glm::vec3 emissive{0};
    /// `PiecePlacement::record`.
    float deformation = 0;
    /// For pbr, metallic and roughness. For classic, the highlight's colour and power.
    glm::vec4 reflectance{0};
    /// For classic. `w` is 0 if it is the same as `color`.
    glm::vec4 ambient{0};
};

/// Fills in everything except the transform.
Instance instance_of(const Material& material, const Color& tint);
/// Returns false if the transform is singular or does not fit in floats.
bool set_instance_transform(const Affine& transform, Instance& instance);

/// The pieces that share a mesh and a `DrawMaterial`, and so can be one instanced draw.
struct Batch {
    std::weak_ptr<const Mesh> mesh;
    std::shared_ptr<const DrawMaterial> draw_material;
    /// Whether the pieces' transforms reverse the winding of triangles.
    bool mirrored = false;
    /// The scene features that the pieces opt out of: decals and shadows.
    Features excluded_features = 0;
    /// The features of the mesh and the material.
    Features base_features = 0;
    /// A dense index, which is reused after the batch is removed.
    std::uint32_t number = 0;
    std::uint32_t piece_count = 0;
    std::uint32_t glossy_count = 0;

    Features features() const { return base_features | only_if(glossy_count > 0, feature::with_gloss); }
};

/// Every piece of every Model in a world, grouped into batches and stored in an octree. It is updated incrementally, so
/// a model that is still and out of view costs nothing in a frame.
class ModelIndex {
public:
    /// Its pointers are valid from `update` until the world next changes.
    struct Piece {
        Entity entity;
        /// Null if the ID is free.
        Batch* batch = nullptr;
        const Mesh* mesh = nullptr;
        /// The largest scale from the mesh's units to metres.
        float scale = 1;
        bool casts_shadows = false;
        bool glossy = false;
        /// Whether an Animator poses it in every frame.
        bool posed = false;

        const LoadedModel* model = nullptr;
        const LoadedMaterial* material = nullptr;
        std::uint32_t model_revision = 0;
        std::uint32_t material_revision = 0;
        std::uint32_t index_in_model = 0;
        float cull_margin = 0;
        /// The ID of the entity's next piece.
        std::uint32_t next = 0;
    };

    /// A range of consecutive IDs.
    struct Run {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void update(World& world, const ModelChanges& changes);

    /// These two are indexed by the IDs that `octree` finds.
    std::span<const Piece> pieces() const { return pieces_; }
    std::span<const Instance> instances() const { return instances_; }
    const Deformations& deformations() const { return deformations_; }
    /// It omits pieces whose transform is singular or does not fit in floats.
    const Octree& octree() const { return octree_; }

    /// The ranges of `instances` that the last `update` wrote, in ascending order.
    std::vector<Run> changed_ranges() const;
    /// The batches that the last `update` created.
    std::span<const Batch* const> new_batches() const { return new_batches_; }
    /// Greater than every `Batch::number`.
    std::size_t batch_limit() const { return batches_.size() + free_batch_numbers_.size(); }
    bool has_blended() const { return blended_batches_ > 0; }

private:
    static constexpr std::uint32_t no_piece = ~0U;
    using Key = std::tuple<std::uint64_t, const Mesh*, bool, Features>;

    std::vector<Entity> reloaded_entities() const;
    void add(World& world, Entity entity);
    void remove(Entity entity);
    std::uint32_t first_piece(Entity entity) const {
        return first_pieces_.contains(entity.index) ? first_pieces_[entity.index] : no_piece;
    }
    void place_at_rest(World& world, std::uint32_t id);
    void place_posed(World& world);
    void place(World& world, std::uint32_t id, const PiecePlacement& placement);
    Batch& batch_for(const std::shared_ptr<const DrawMaterial>& draw_material, const Asset<Mesh>& mesh, bool mirrored,
                     Features excluded_features);
    void set_batch(Piece& piece, Batch* batch);
    void remove_empty_batches();

    std::uint64_t library_revision_ = 0;

    std::vector<Piece> pieces_;
    std::vector<Instance> instances_;
    std::vector<std::uint32_t> free_ids_;
    /// By entity index.
    SignedArray<std::uint32_t> first_pieces_;
    Octree octree_;
    Deformations deformations_;

    std::map<Key, Batch> batches_;
    std::vector<std::uint32_t> free_batch_numbers_;
    std::size_t blended_batches_ = 0;

    // These describe only the last `update`.
    std::unordered_map<const LoadedMaterial*, std::shared_ptr<const DrawMaterial>> draw_materials_;
    std::vector<const Batch*> new_batches_;
    std::vector<Key> emptied_;
    /// One bit for each ID.
    std::vector<std::uint64_t> changed_bits_;
};

} // namespace cairn
