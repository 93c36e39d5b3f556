#include <cairn/import/model.hpp>

#include "model_readers.hpp"
#include "model_tools.hpp"

#include <cairn/assets/models/convert_space.hpp>
#include <cairn/import/heightmap.hpp>
#include <cairn/import/image.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Makes the names unique. Names from the file are assigned first, so that a generated name never takes one of them.
void assign_names(auto& list, std::string_view item_type, const auto& fallback, const std::set<int>& preferred = {}) {
    UniqueNames names;
    for (const bool first : {true, false}) {
        for (auto&& [index, item] : std::views::enumerate(list)) {
            if (preferred.contains(static_cast<int>(index)) == first && !item.name.empty()) {
                item.name = names.take(item.name);
            }
        }
    }
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (list[index].name.empty()) {
            const std::string preferred_name = fallback(index);
            list[index].name = names.take(preferred_name.empty() ? fmt("{}{}", item_type, index) : preferred_name);
        }
    }
}

void assign_names(ModelData& model) {
    const auto no_fallback = [](std::size_t) { return std::string(); };
    std::vector<std::string> first_users(model.groups.size());
    for (const ModelData::Node& node : model.nodes) {
        if (node.group >= 0 && first_users[node.group].empty()) {
            first_users[node.group] = node.name;
        }
    }
    assign_names(model.groups, "mesh", [&](std::size_t group) { return first_users[group]; });
    // A bone and its mesh often share a name. The bone gets it, since masks, sockets and other files' clips refer to
    // bones.
    std::set<int> joints;
    for (const ModelData::Skin& skin : model.skins) {
        joints.insert_range(skin.joints);
    }
    for (const ModelData::Node& node : model.nodes) {
        if (node.parent >= 0 && model.nodes[node.parent].group < 0) {
            joints.insert(node.parent);
        }
    }
    assign_names(model.nodes, "node", no_fallback, joints);
    assign_names(model.materials, "material", no_fallback);
    assign_names(model.clips, "clip", no_fallback);
}

/// Returns how many vertices had no weight at all. Those are bound to the first joint.
std::size_t normalize_weights(Mesh& mesh) {
    std::size_t unweighted = 0;
    for (Influence& influence : mesh.influences) {
        const glm::vec4 weights = glm::max(influence.weights, 0.0F);
        const float sum = weights.x + weights.y + weights.z + weights.w;
        unweighted += std::isnormal(sum) ? 0 : 1;
        influence = std::isnormal(sum) ? Influence{influence.joints, weights / sum} : Influence{{}, {1, 0, 0, 0}};
    }
    return unweighted;
}

void finish_group(ModelData& model, ModelData::Group& group, const ModelSettings& settings) {
    std::erase_if(group.primitives, [](const ModelData::Primitive& each) { return each.mesh.indices.empty(); });
    std::size_t unweighted = 0;
    for (auto& [mesh, material, variant_materials] : group.primitives) {
        unweighted += normalize_weights(mesh);
        optimize_mesh(mesh, material < 0 ? 1 : model.materials[material].material.normal_map.uv_set);
        if (settings.lods) {
            generate_lods(mesh);
        }
    }
    if (unweighted > 0) {
        model.warnings.push_back(fmt("{} vertices of the mesh '{}' have no weights, so they follow its first joint",
                                     unweighted, group.name));
    }
}

/// Exporters write values such as 1e-22 for zero. Their squares are denormals, which are slow to compute with.
Quat flush_tiny_components(Quat rotation) {
    rotation = glm::normalize(rotation);
    for (int part = 0; part < 4; ++part) {
        rotation[part] = std::abs(rotation[part]) < 1e-9 ? 0 : rotation[part];
    }
    return rotation;
}

void finish_clip(ModelData::Clip& clip) {
    using Channel = ModelData::Channel;
    for (Channel& channel : clip.channels) {
        clip.duration = std::max<double>(clip.duration, channel.times.back());
        if (channel.target != Channel::Target::rotation || channel.interpolation == Channel::Interpolation::cubic) {
            continue;
        }
        for (const auto key : std::views::chunk(channel.values, 4)) {
            const Quat rotation = flush_tiny_components(Quat::wxyz(key[3], key[0], key[1], key[2]));
            std::ranges::copy(std::array{rotation.x, rotation.y, rotation.z, rotation.w}, key.begin());
        }
    }
}

template <class Named>
Result<Named*> find_named(std::vector<Named>& list, const std::string& name, std::string_view setting,
                          std::string_view item_type) {
    if (const auto found = std::ranges::find(list, name, &Named::name); found != list.end()) {
        return &*found;
    }
    const std::vector names(std::from_range, std::views::transform(list, &Named::name));
    return fail("import.{} in assets.json: it has no {} '{}'{}", setting, item_type, name, suggest(name, names));
}

Status cut_clips(ModelData& model, const std::map<std::string, ClipSettings>& all) {
    std::vector<ModelData::Clip> cut;
    for (const auto& [name, settings] : all) {
        const Result<ModelData::Clip*> source =
            find_named(model.clips, settings.from.empty() ? name : settings.from, "clips", "clip");
        CAIRN_TRY(source);
        const double end = settings.end.value_or((*source)->duration);
        ModelData::Clip& clip = cut.emplace_back(name, end - settings.start, (*source)->channels, settings.events);
        std::ranges::stable_sort(clip.events, {}, &ClipEvent::time);
        // `cairn info` prints a clip's length rounded, and users copy that into their settings.
        constexpr double tolerance = 1e-3;
        if (clip.duration < 0 || end > (*source)->duration + tolerance ||
            (!clip.events.empty() && clip.events.back().time > clip.duration + tolerance)) {
            return fail("import.clips.{} in assets.json: its start, end or an event lies outside the clip's {:.4g} s",
                        name, (*source)->duration);
        }
        for (ClipEvent& event : clip.events) {
            event.time = std::min(event.time, clip.duration);
        }
        for (ModelData::Channel& channel : clip.channels) {
            std::ranges::for_each(channel.times, [&](float& time) { time -= static_cast<float>(settings.start); });
        }
    }
    for (ModelData::Clip& clip : cut) {
        const auto old = std::ranges::find(model.clips, clip.name, &ModelData::Clip::name);
        (old != model.clips.end() ? *old : model.clips.emplace_back()) = std::move(clip);
    }
    return {};
}

Status hide_nodes(ModelData& model, std::span<const std::string> names) {
    for (const std::string& name : names) {
        const Result<ModelData::Node*> node = find_named(model.nodes, name, "hide", "node");
        CAIRN_TRY(node);
        (*node)->group = -1;
        (*node)->morph_weights.clear();
    }
    for (ModelData::Clip& clip : model.clips) {
        std::erase_if(clip.channels, [&](const ModelData::Channel& channel) {
            return channel.target == ModelData::Channel::Target::morph_weights && model.nodes[channel.node].group < 0;
        });
    }
    return {};
}

Mat3 axes_of(const ModelSettings& settings) {
    const Mat3 upright = settings.up == UpAxis::z ? Mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : Mat3(1);
    constexpr std::array<Vec3, 4> backs{{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}}};
    const Vec3 back = backs[static_cast<std::size_t>(settings.front)];
    const Vec3 up(0, 1, 0);
    return glm::transpose(Mat3(glm::cross(up, back), up, back)) * upright;
}

} // namespace

Result<ModelData> import_model(const ModelSource& source, const ModelSettings& settings) {
    if (source.bytes.empty()) {
        return fail("is empty");
    }
    const bool is_gltf = source.extension == ".gltf" || source.extension == ".glb";
    Result<ModelData> model = is_gltf ? read_gltf(source) : read_with_assimp(source, sandbox_for(source.bytes.size()));
    CAIRN_TRY(model);
    CAIRN_TRY(check_items(*model));
    CAIRN_TRY(check_hierarchy(*model));
    assign_names(*model);
    select_nodes(*model, nodes_from_roots(*model));
    convert_space(*model, axes_of(settings), settings.scale);
    for (ModelData::Group& group : model->groups) {
        finish_group(*model, group, settings);
    }
    for (ModelData::Node& node : model->nodes) {
        node.pose.rotation = flush_tiny_components(node.pose.rotation);
    }
    std::ranges::for_each(model->clips, finish_clip);
    CAIRN_TRY(cut_clips(*model, settings.clips));
    CAIRN_TRY(hide_nodes(*model, settings.hide));
    return model;
}

Importers all_importers() {
    return {import_image, import_model, import_heightmap, read_orientation};
}

} // namespace cairn
