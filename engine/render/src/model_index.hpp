#pragma once

#include "deformations.hpp"
#include "look.hpp"
#include "octree.hpp"

#include <cairn/visuals/model_changes.hpp>
#include <cairn/visuals/visuals.hpp>

#include <glm/mat3x4.hpp>

#include <unordered_map>

namespace cairn {

/// One piece of a model as shaders/mesh.vert reads it. None of these numbers splits a batch, or depends on the camera.
struct Instance {
    /// Of its transform into the world. The last column is the origin, rounded to floats.
    glm::mat3x4 rows{1};
    /// What that rounding left out.
    glm::vec3 origin_low{0};
    /// Brings a normal that went through the cofactors of `rows` back to the outside, and to a length near 1.
    float normal_scale = 1;
    glm::vec4 color{1};
    /// A scale and an offset.
    glm::vec4 uv_transform{0};
    glm::vec3 emissive{0};
    /// `Placement::record`.
    float deformation = 0;
    /// For pbr, metallic and roughness. For classic, the highlight's colour and power.
    glm::vec4 finish{0};
    /// For classic. `w` is 0 if it is the same as `color`.
    glm::vec4 ambient{0};
};

/// With no place yet.
Instance instance_of(const Material& material, const Color& tint);
/// False if the transform is flat or does not fit in floats.
bool place_instance(const Affine& transform, Instance& instance);

/// The pieces that one call can draw.
struct Batch {
    std::weak_ptr<const Mesh> mesh;
    std::shared_ptr<const Look> look;
    /// Whether their transforms turn triangles inside out.
    bool mirrored = false;
    /// What the scene may offer and they do not take.
    Features declined = 0;
    /// Of the mesh and the look.
    Features own_features = 0;
    /// Small, and used again after the batch is gone.
    std::uint32_t number = 0;
    std::uint32_t members = 0;
    std::uint32_t glossy_members = 0;

    Features features() const { return own_features | only_if(glossy_members > 0, feature::with_gloss); }
};

/// Every piece of every Model in a world, sorted into batches and by place. It follows the world's changes, so a frame
/// costs nothing for a model that is still and out of view.
class ModelIndex {
public:
    /// Its pointers are good from `catch_up` until the world next changes.
    struct Piece {
        Entity entity;
        /// Null if the ID is free.
        Batch* batch = nullptr;
        const Mesh* mesh = nullptr;
        /// Metres for each of the mesh's units, at most.
        float scale = 1;
        bool casts_shadows = false;
        bool glossy = false;
        /// Whether an Animator places it, anew in each frame.
        bool posed = false;

        const LoadedModel* model = nullptr;
        const LoadedMaterial* material = nullptr;
        std::uint32_t model_revision = 0;
        std::uint32_t material_revision = 0;
        std::uint32_t place_in_model = 0;
        float cull_margin = 0;
        /// The entity's next.
        std::uint32_t next = 0;
    };

    /// A run of IDs.
    struct Run {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void catch_up(World& world, const ModelChanges& changes);

    /// These two are by ID, which is what `places` finds.
    std::span<const Piece> pieces() const { return pieces_; }
    std::span<const Instance> instances() const { return instances_; }
    const Deformations& deformations() const { return deformations_; }
    /// Without those whose transform is flat or does not fit in floats.
    const Octree& places() const { return places_; }

    /// What the last `catch_up` wrote of `instances`, in rising order.
    std::vector<Run> rewritten() const;
    /// Those that it made.
    std::span<const Batch* const> new_batches() const { return new_batches_; }
    /// Above the number of every batch.
    std::size_t batch_limit() const { return batches_.size() + free_batch_numbers_.size(); }
    bool has_blended() const { return blended_batches_ > 0; }

private:
    static constexpr std::uint32_t no_piece = ~0U;
    using Key = std::tuple<std::uint64_t, const Mesh*, bool, Features>;

    std::vector<Entity> reloaded_entities() const;
    void add(World& world, Entity entity);
    void remove(Entity entity);
    std::uint32_t first_piece(Entity entity) const {
        return entity.index < first_pieces_.size() ? first_pieces_[entity.index] : no_piece;
    }
    void place_at_rest(World& world, std::uint32_t id);
    void place_posed(World& world);
    void place(World& world, std::uint32_t id, const Placement& placement);
    Batch& batch_for(const std::shared_ptr<const Look>& look, const Asset<Mesh>& mesh, bool mirrored,
                     Features declined);
    void set_batch(Piece& piece, Batch* batch);
    void drop_empty_batches();

    std::uint64_t library_revision_ = 0;

    std::vector<Piece> pieces_;
    std::vector<Instance> instances_;
    std::vector<std::uint32_t> free_ids_;
    /// By entity index.
    std::vector<std::uint32_t> first_pieces_;
    Octree places_;
    Deformations deformations_;

    std::map<Key, Batch> batches_;
    std::vector<std::uint32_t> free_batch_numbers_;
    std::size_t blended_batches_ = 0;

    // Of the last `catch_up` alone.
    std::unordered_map<const LoadedMaterial*, std::shared_ptr<const Look>> looks_;
    std::vector<const Batch*> new_batches_;
    std::vector<Key> emptied_;
    /// A bit for each ID.
    std::vector<std::uint64_t> rewritten_;
};

} // namespace cairn
