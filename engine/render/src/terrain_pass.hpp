#pragma once

#include "mesh_pass.hpp"
#include "terrain_look.hpp"
#include "terrain_maps.hpp"
#include "terrain_patches.hpp"
#include "terrain_props.hpp"

namespace cairn {

/// Draws a world's terrains, with their seas and what is scattered on them. A world with none costs it nothing.
class TerrainPass {
public:
    TerrainPass(Workshop& shop, MeshPass& meshes) : shop_(shop), meshes_(meshes) {}

    /// Once a frame, outside any pass: follows new terrains, edits and images.
    Status update(SDL_GPUCommandBuffer* commands, World& world);
    /// After a frame that was not submitted.
    void forget() { lands_.clear(); }

    /// Around all that it could draw, for a camera at `eye`.
    std::optional<Box> bounds_from(const Vec3& eye) const;

    /// Once a scene, outside any pass: chooses and copies all that the calls below need, so that they cannot fail.
    Status upload(SDL_GPUCommandBuffer* commands, const Scene& scene, Features offered);

    /// `map` is a place in the scene's maps of that kind. For colour, the scene's textures and buffers must be bound.
    void record(const gpu::Recording& recording, const glm::mat4& scene_to_clip, MeshPassKind kind,
                std::size_t map = 0);
    /// After all that is opaque.
    void record_seas(const gpu::Recording& recording, const glm::mat4& scene_to_clip);

private:
    /// A view that `debug.freeze` keeps.
    struct Culling {
        LodView lod;
        std::array<Plane, 6> planes;
    };

    /// What is kept of one terrain from frame to frame.
    struct Land {
        std::weak_ptr<Relief> relief;
        std::uint64_t revision = 0;
        PatchHeights heights;
        TerrainMaps maps;
        LayerImages colors;
        LayerImages normals;
        TerrainProps props;
        /// By view.
        std::map<std::size_t, Culling> frozen;

        // Good for this frame.
        const Terrain* terrain = nullptr;
        TerrainPlacement placement;

        // Of the scene that is being drawn.
        PlacementUniforms placed;
        SurfaceUniforms surface;
        Features own_features = 0;
        Features shading = 0;
        std::array<SDL_GPUTextureSamplerBinding, material_texture_count> textures{};
        SDL_GPUGraphicsPipeline* sea = nullptr;

        Ground ground() const { return {relief.lock(), placement}; }
    };

    /// A run of patches, drawn with a run of their indices.
    struct Call {
        Land* land = nullptr;
        SDL_GPUGraphicsPipeline* pipeline = nullptr;
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
        std::uint32_t first_instance = 0;
        std::uint32_t instance_count = 0;
    };

    struct Calls {
        std::vector<Call> patches;
        std::vector<MeshCall> props;
    };

    Status create();
    Status describe(const Scene& scene, Land& land);
    Status choose_all(const Scene& scene, Land& land);
    Status add_patches(Land& land, std::span<const ChosenPatch> chosen, MeshPassKind kind, Calls& calls);
    Result<SDL_GPUGraphicsPipeline*> pipeline_for(MeshPassKind kind, Features features, Features own);
    Features sea_features() const;
    static void bind(const gpu::Recording& recording, const Land& land, Features features);

    Workshop& shop_;
    MeshPass& meshes_;
    gpu::Buffer indices_;
    gpu::Texture noise_;
    ScreenPass copy_colors_;
    ScreenPass copy_normals_;
    std::map<std::tuple<MeshPassKind, Features, Features>, gpu::Pipeline> pipelines_;
    std::vector<std::unique_ptr<Land>> lands_;

    /// How many scenes this frame has had.
    std::size_t view_ = 0;
    Features offered_ = 0;
    std::map<std::pair<MeshPassKind, std::size_t>, Calls> calls_;
    std::vector<PatchInstance> patches_;
    TerrainProps::Output props_;
    gpu::Stream patch_stream_{SDL_GPU_BUFFERUSAGE_VERTEX};
    gpu::Stream prop_stream_{SDL_GPU_BUFFERUSAGE_VERTEX};
};

} // namespace cairn
