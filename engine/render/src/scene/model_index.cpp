#include "model_index.hpp"

#include <cairn/world/native_part.hpp>

#include <bit>
#include <cmath>

namespace cairn {
namespace {

/// In metres. The square of anything farther would not fit in a float.
constexpr double max_coordinate = 1e18;

bool is_blended(const Batch& batch) {
    return (batch.base_features & feature::with_blend) != 0;
}

} // namespace

Instance instance_of(const Material& material, const Color& tint) {
    const bool classic = material.shading == Shading::classic;
    return {
        .color = rgba_of(material.color) * rgba_of(tint),
        .uv_transform = glm::vec4(material.uv_scale, material.uv_offset),
        .emissive = rgb_of(material.emissive),
        .reflectance = classic ? glm::vec4(rgb_of(material.specular), material.specular_power)
                               : glm::vec4(material.metallic, material.roughness, 0, 0),
        .ambient = material.ambient ? glm::vec4(rgb_of(*material.ambient) * rgb_of(tint), 1) : glm::vec4(0),
    };
}

bool set_instance_transform(const Affine& transform, Instance& instance) {
    const Mat3 axes(transform);
    const double min_length2 =
        std::min({glm::dot(axes[0], axes[0]), glm::dot(axes[1], axes[1]), glm::dot(axes[2], axes[2])});
    instance.rows = glm::transpose(glm::mat4x3(transform));
    instance.origin_low = float_residual(transform[3]);
    // The longest column of the cofactors is about as long as the determinant over the shortest axis.
    instance.normal_scale = static_cast<float>(std::sqrt(min_length2) / glm::determinant(axes));
    return std::isnormal(instance.normal_scale);
}

void ModelIndex::update(World& world, const ModelChanges& changes) {
    if (changes.restarted) {
        *this = {};
    }
    new_batches_.clear();
    std::ranges::fill(changed_bits_, 0);

    // All removals come first: until then, a piece may point at an asset that has been freed.
    const auto remove_each = [&](std::span<const Entity> entities) {
        std::ranges::for_each(entities, [&](Entity entity) { remove(entity); });
    };
    const auto add_each = [&](std::span<const Entity> entities) {
        std::ranges::for_each(entities, [&](Entity entity) { add(world, entity); });
    };
    remove_each(changes.changed);
    if (std::exchange(library_revision_, world.assets.revision()) != world.assets.revision()) {
        const std::vector<Entity> reloaded = reloaded_entities();
        remove_each(reloaded);
        add_each(reloaded);
    }
    add_each(changes.changed);

    for (const Entity entity : changes.moved) {
        for (std::uint32_t id = first_piece(entity); id != no_piece; id = pieces_[id].next) {
            place_at_rest(world, id);
        }
    }
    place_posed(world);
    remove_empty_batches();
    draw_materials_ = {};
}

std::vector<ModelIndex::Run> ModelIndex::changed_ranges() const {
    // One upload that includes a few unchanged instances is cheaper than two uploads around them.
    constexpr std::uint32_t max_merged_gap = 16;
    std::vector<Run> runs;
    for (std::uint32_t word = 0; word < changed_bits_.size(); ++word) {
        for (std::uint64_t bits = changed_bits_[word]; bits != 0; bits &= bits - 1) {
            const std::uint32_t id = 64 * word + std::countr_zero(bits);
            if (runs.empty() || id > runs.back().first + runs.back().count + max_merged_gap) {
                runs.push_back({id});
            }
            runs.back().count = id + 1 - runs.back().first;
        }
    }
    return runs;
}

std::vector<Entity> ModelIndex::reloaded_entities() const {
    std::vector<Entity> entities;
    for (const Piece& piece : pieces_) {
        // A model that has changed may have freed its material, so the model is checked first.
        if (piece.model != nullptr &&
            (piece.model->revision != piece.model_revision ||
             (piece.batch != nullptr && piece.material->revision != piece.material_revision))) {
            entities.push_back(piece.entity);
        }
    }
    return entities;
}

void ModelIndex::add(World& world, Entity entity) {
    const Model* model = world.entities.exists(entity) ? store_of<Model>(world).find(entity) : nullptr;
    first_pieces_.ensure(entity.index, no_piece);
    if (model == nullptr || !model->asset || first_pieces_[entity.index] != no_piece) {
        return;
    }
    const LoadedModel& loaded = *model->asset;
    const Features excluded_features =
        only_if(!model->receive_decals, feature::with_decals) |
        only_if(!model->receive_shadows, feature::with_sun_shadows | feature::with_local_shadows);
    // A model with no pieces still takes an ID, since a reload may give it some.
    for (std::uint32_t index = 0; index < std::max<std::size_t>(loaded.pieces.size(), 1); ++index) {
        if (free_ids_.empty()) {
            free_ids_.push_back(pieces_.size());
            pieces_.emplace_back();
            instances_.emplace_back();
            changed_bits_.resize(pieces_.size() / 64 + 1);
        }
        const std::uint32_t id = free_ids_.back();
        free_ids_.pop_back();
        Piece& piece = pieces_[id];
        piece = {.entity = entity,
                 .model = &loaded,
                 .model_revision = loaded.revision,
                 .index_in_model = index,
                 .cull_margin = static_cast<float>(model->cull_margin),
                 .next = std::exchange(first_pieces_[entity.index], id)};
        if (loaded.pieces.empty() || loaded.pieces[index].mesh->indices.empty()) {
            continue;
        }
        const LoadedModel::Piece& source = loaded.pieces[index];
        piece.posed = source.node >= 0 && shown_pose(world, entity);
        const Asset<Mesh>& mesh = piece.posed ? source.undeformed : source.mesh;
        piece.mesh = mesh.get();
        piece.material = model->material_of(source).get();
        piece.material_revision = piece.material->revision;
        piece.casts_shadows = model->cast_shadows && piece.mesh->topology == Topology::triangles;
        piece.glossy = is_glossy(piece.material->material);
        instances_[id] = instance_of(piece.material->material, model->tint);

        std::shared_ptr<const DrawMaterial>& draw_material = draw_materials_[piece.material];
        if (!draw_material) {
            draw_material = std::make_shared<DrawMaterial>(make_draw_material(*piece.material));
        }
        set_batch(piece, &batch_for(draw_material, mesh, /*mirrored=*/false, excluded_features));
        place_at_rest(world, id);
    }
}

void ModelIndex::remove(Entity entity) {
    std::uint32_t id =
        first_pieces_.contains(entity.index) ? std::exchange(first_pieces_[entity.index], no_piece) : no_piece;
    while (id != no_piece) {
        set_batch(pieces_[id], nullptr);
        octree_.erase(id);
        free_ids_.push_back(id);
        id = std::exchange(pieces_[id], {}).next;
    }
}

void ModelIndex::place_at_rest(World& world, std::uint32_t id) {
    if (const Piece& piece = pieces_[id]; piece.batch != nullptr && !piece.posed) {
        place(world, id, {piece.model->pieces[piece.index_in_model].transform, piece.mesh->min, piece.mesh->max});
    }
}

void ModelIndex::place_posed(World& world) {
    deformations_.begin_frame();
    for (const Entity entity : animated_entities(world)) {
        const std::optional<ShownPose> pose = shown_pose(world, entity);
        deformations_.begin_pose();
        for (std::uint32_t id = first_piece(entity); id != no_piece; id = pieces_[id].next) {
            if (const Piece& piece = pieces_[id]; piece.posed && pose) {
                place(world, id, deformations_.add(*pose, piece.model->pieces[piece.index_in_model]));
            } else if (piece.posed) {
                octree_.erase(id);
            }
        }
    }
}

void ModelIndex::place(World& world, std::uint32_t id, const PiecePlacement& placement) {
    Piece& piece = pieces_[id];
    const Affine transform = compose(world.transforms.world(piece.entity), placement.transform);
    const Mat3 axes(transform);
    const Vec3& low = placement.low;
    const Vec3& high = placement.high;
    const Vec3 centre = transform_point(transform, (low + high) / 2.0);
    const Vec3 half_size = Mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * ((high - low) / 2.0);
    const bool in_world = glm::dot(glm::abs(centre) + half_size, Vec3(1)) < max_coordinate;
    if (!in_world || !set_instance_transform(transform, instances_[id])) {
        octree_.erase(id);
        return;
    }
    octree_.set({centre, glm::vec3(half_size) + piece.cull_margin, id});
    const double max_length2 =
        std::max({glm::dot(axes[0], axes[0]), glm::dot(axes[1], axes[1]), glm::dot(axes[2], axes[2])});
    piece.scale = static_cast<float>(std::sqrt(max_length2)) * placement.skin_scale;
    const bool mirrored = (instances_[id].normal_scale < 0) != placement.is_mirrored;
    if (mirrored != piece.batch->mirrored) {
        set_batch(piece, &batch_for(piece.batch->draw_material, piece.batch->mesh.lock(), mirrored,
                                    piece.batch->excluded_features));
    }

    instances_[id].deformation = static_cast<float>(placement.record);
    changed_bits_[id / 64] |= std::uint64_t{1} << (id % 64);
}

Batch& ModelIndex::batch_for(const std::shared_ptr<const DrawMaterial>& draw_material, const Asset<Mesh>& mesh,
                             bool mirrored, Features excluded_features) {
    const std::size_t limit = batch_limit();
    const auto [entry, is_new] = batches_.try_emplace({draw_material->hash, mesh.get(), mirrored, excluded_features});
    Batch& batch = entry->second;
    // An empty batch may refer to freed assets, whose addresses other assets have taken.
    if (batch.piece_count == 0) {
        batch = {mesh,
                 draw_material,
                 mirrored,
                 excluded_features,
                 draw_material->uniforms.features | features_of(*mesh),
                 batch.number};
    }
    if (is_new) {
        if (free_batch_numbers_.empty()) {
            free_batch_numbers_.push_back(limit);
        }
        batch.number = free_batch_numbers_.back();
        free_batch_numbers_.pop_back();
        blended_batches_ += is_blended(batch) ? 1 : 0;
        new_batches_.push_back(&batch);
    }
    return batch;
}

void ModelIndex::set_batch(Piece& piece, Batch* batch) {
    if (Batch* old = std::exchange(piece.batch, batch)) {
        old->glossy_count -= piece.glossy ? 1 : 0;
        if (--old->piece_count == 0) {
            emptied_.emplace_back(old->draw_material->hash, piece.mesh, old->mirrored, old->excluded_features);
        }
    }
    if (batch != nullptr) {
        ++batch->piece_count;
        batch->glossy_count += piece.glossy ? 1 : 0;
    }
}

void ModelIndex::remove_empty_batches() {
    std::erase_if(new_batches_, [](const Batch* batch) { return batch->piece_count == 0; });
    for (const Key& key : std::exchange(emptied_, {})) {
        if (const auto entry = batches_.find(key); entry != batches_.end() && entry->second.piece_count == 0) {
            free_batch_numbers_.push_back(entry->second.number);
            blended_batches_ -= is_blended(entry->second) ? 1 : 0;
            batches_.erase(entry);
        }
    }
}

} // namespace cairn
