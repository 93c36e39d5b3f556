#include "batches.hpp"

#include "lights.hpp"

#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

Box bounds_of(const Mesh& mesh, const glm::mat3& axes, const glm::vec3& origin) {
    const glm::mat3 reach(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2]));
    return {axes * ((mesh.max + mesh.min) * 0.5F) + origin, reach * ((mesh.max - mesh.min) * 0.5F)};
}

bool is_finite(const Box& box) {
    return std::isfinite(glm::dot(glm::abs(box.centre) + box.half_size, glm::vec3(1)));
}

float normal_scale_of(const glm::mat3& axes, double determinant) {
    const glm::vec3 squares(glm::dot(axes[0], axes[0]), glm::dot(axes[1], axes[1]), glm::dot(axes[2], axes[2]));
    // The longest column of the cofactors is about as long as the determinant over the shortest axis.
    return static_cast<float>(std::sqrt(std::min({squares.x, squares.y, squares.z})) / determinant);
}

bool is_matte(const Material& material) {
    const bool no_highlight = material.shading == Shading::classic ? rgb_of(material.specular) == glm::vec3(0)
                                                                   : material.roughness == 1 && material.metallic == 0;
    return material.shading != Shading::unlit && no_highlight && rgb_of(material.emissive) == glm::vec3(0);
}

glm::vec4 finish_of(const Material& material) {
    return material.shading == Shading::classic ? glm::vec4(rgb_of(material.specular), material.specular_power)
                                                : glm::vec4(material.metallic, material.roughness, 0, 0);
}

} // namespace

std::span<const Batch* const> Batcher::gather(World& world, const Vec3& camera_position) {
    std::erase_if(batches_, [](const auto& entry) { return entry.second.members.empty(); });
    for (auto& [key, batch] : batches_) {
        batch.members.clear();
        batch.look = {};
    }
    in_use_.clear();
    last_found_ = nullptr;

    store_of<Model>(world).each([&](Entity entity, const Model& model) {
        if (!model.loaded.model || !world.hierarchy.shown(entity)) {
            return;
        }
        for (const LoadedModel::Piece& piece : model.loaded.model->pieces) {
            const Mesh* mesh = piece.mesh.get();
            if (mesh->indices.empty() || mesh->topology != Topology::triangles) {
                continue;
            }
            const Affine transform = compose(world.transforms.world(entity), piece.transform);
            const glm::mat3 axes(transform[0], transform[1], transform[2]);
            const glm::vec3 origin(transform[3] - camera_position);
            const Box bounds = bounds_of(*mesh, axes, origin);
            const float normal_scale = normal_scale_of(axes, glm::determinant(Mat3(transform)));
            if (!std::isnormal(normal_scale) || !is_finite(bounds)) {
                continue;
            }
            const LoadedMaterial& loaded = *model.loaded.material_of(piece);
            const Material& material = loaded.material;
            const Instance instance{
                .rows = glm::transpose(glm::mat4x3(axes[0], axes[1], axes[2], origin)),
                .color = rgb_of(material.color),
                .normal_scale = normal_scale,
                .uv_scale = material.uv_scale,
                .emissive = rgb_of(material.emissive),
                .finish = finish_of(material),
            };
            Batch& batch =
                batch_for({piece.mesh, loaded.maps.front(), material.shading}, /*mirrored=*/normal_scale < 0);
            batch.members.emplace_back(bounds, model.cast_shadows, is_matte(material), instance);
        }
    });
    return in_use_;
}

Batch& Batcher::batch_for(const Batch::Look& model, bool mirrored) {
    const Key key{model.mesh.get(), model.texture.get(), model.shading, mirrored};
    if (last_found_ == nullptr || last_found_->first != key) {
        last_found_ = &*batches_.try_emplace(key).first;
    }
    Batch& batch = last_found_->second;
    if (batch.members.empty()) {
        batch.look = model;
        batch.mirrored = mirrored;
        in_use_.push_back(&batch);
    }
    return batch;
}

} // namespace cairn
