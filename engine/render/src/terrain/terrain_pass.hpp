#pragma once

#include "meshes/mesh_pass.hpp"
#include "scatter_cache.hpp"
#include "terrain_layers.hpp"
#include "terrain_maps.hpp"
#include "terrain_patches.hpp"

namespace cairn {

/// Draws a world's terrains, with their seas and scattered models. It costs nothing in a world with no terrain.
class TerrainPass {
public:
    TerrainPass(RenderContext& context, MeshPass& meshes) : context_(context), meshes_(meshes) {}

    /// Picks up new terrains, height edits and changed images. Call it once a frame, outside any pass.
    Status update(SDL_GPUCommandBuffer* commands, World& world);
    /// Call it after a frame that was not submitted.
    void reset() { terrains_.clear(); }

    /// The bounds of everything that the pass could draw, in the scene space of a camera at `eye`.
    std::optional<Box> bounds_relative_to(const Vec3& eye) const;

    /// Selects and uploads everything that `record` and `record_seas` need, so that they cannot fail. Call it once a
    /// scene, outside any pass.
    Status upload(SDL_GPUCommandBuffer* commands, const Scene& scene, Features scene_features);

    /// `map` indexes the scene's shadow maps of that kind. For colour, the scene's textures and buffers must be bound.
    void record(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip, MeshPassKind kind,
                std::size_t map = 0);
    /// Call it after everything opaque.
    void record_seas(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip);

private:
    /// The view that culling and LOD use, which `debug.freeze` holds still.
    struct Culling {
        LodView lod;
        std::array<Plane, 6> planes;
    };

    /// The data that is cached for one terrain between frames.
    struct TerrainState {
        std::weak_ptr<HeightField> height_field;
        std::uint64_t revision = 0;
        PatchHeights heights;
        TerrainMaps maps;
        LayerTextures colors;
        LayerTextures normals;
        ScatterCache scatter;
        /// By view.
        std::map<std::size_t, Culling> frozen;

        // Valid for this frame.
        const Terrain* terrain = nullptr;
        TerrainPlacement placement;

        // Valid for the scene that is being drawn.
        PlacementUniforms placement_uniforms;
        SurfaceUniforms surface;
        Features terrain_features = 0;
        Features shading = 0;
        std::array<SDL_GPUTextureSamplerBinding, material_texture_count> textures{};
        SDL_GPUGraphicsPipeline* sea = nullptr;

        TerrainSurface ground() const { return {height_field.lock(), placement}; }
    };

    /// One draw call: a range of patch instances, and a range of their indices.
    struct Call {
        TerrainState* state = nullptr;
        SDL_GPUGraphicsPipeline* pipeline = nullptr;
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
        std::uint32_t first_instance = 0;
        std::uint32_t instance_count = 0;
    };

    struct Calls {
        std::vector<Call> patches;
        std::vector<MeshCall> scatter;
    };

    Status create();
    Status prepare_uniforms(const Scene& scene, TerrainState& state);
    Status select_draws(const Scene& scene, TerrainState& state);
    Status add_patches(TerrainState& state, std::span<const SelectedPatch> selected, MeshPassKind kind, Calls& calls);
    Result<SDL_GPUGraphicsPipeline*> pipeline_for(MeshPassKind kind, Features features, Features terrain_features);
    Features sea_features() const;
    static void bind(const gpu::PassEncoder& encoder, const TerrainState& state, Features features);

    RenderContext& context_;
    MeshPass& meshes_;
    gpu::Buffer indices_;
    gpu::Texture noise_;
    FullscreenPass copy_colors_;
    FullscreenPass copy_normals_;
    std::map<std::tuple<MeshPassKind, Features, Features>, gpu::Pipeline> pipelines_;
    std::vector<std::unique_ptr<TerrainState>> terrains_;

    /// The index of the current view: the number of scenes uploaded so far in this frame.
    std::size_t view_ = 0;
    Features scene_features_ = 0;
    std::map<std::pair<MeshPassKind, std::size_t>, Calls> calls_;
    std::vector<PatchInstance> patches_;
    ScatterCache::Output scatter_output_;
    gpu::StreamBuffer patch_stream_{SDL_GPU_BUFFERUSAGE_VERTEX};
    gpu::StreamBuffer scatter_stream_{SDL_GPU_BUFFERUSAGE_VERTEX};
};

} // namespace cairn
