#include "convert.hpp"
#include "model_tools.hpp"

#include <cairn/assets/posing.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using Channel = ModelData::Channel;

constexpr std::string_view helper_mark = "_$AssimpFbx$_";

bool is_helper(const ModelData::Node& node) {
    return node.name.contains(helper_mark);
}

/// A node of the file, as Assimp gives it.
struct Chain {
    /// From the node itself upwards, without the geometric helpers.
    std::vector<int> links;
    Affine geometric{1};
    int parent = -1;
    /// Whether turning it also moves it.
    bool pivots = false;

    Pose pose(const ModelPose& all) const {
        Affine transform(1);
        for (const int link : links) {
            transform = compose(to_affine(all.locals[link]), transform);
        }
        return links.size() == 1 ? all.locals[links.front()] : to_pose(transform);
    }
};

Chain chain_of(const ModelData& model, int node) {
    Chain chain{.links = {node}, .parent = model.nodes[node].parent};
    for (; chain.parent >= 0 && is_helper(model.nodes[chain.parent]); chain.parent = model.nodes[chain.parent].parent) {
        const ModelData::Node& helper = model.nodes[chain.parent];
        const std::string kind = helper.name.substr(helper.name.find(helper_mark) + helper_mark.size());
        if (!kind.starts_with("Geometric")) {
            chain.links.push_back(chain.parent);
            chain.pivots |= kind.contains("Pivot") || kind.contains("Offset");
        } else if (!kind.ends_with("Inverse")) {
            chain.geometric = compose(to_affine(helper.pose), chain.geometric);
        }
    }
    return chain;
}

std::vector<float> key_times(const Chain& chain, std::span<const Channel> channels) {
    std::set<float> times;
    for (const Channel& channel : channels) {
        times.insert_range(channel.times);
    }
    // The node swings on an arc, which straight lines between its keys would cut.
    constexpr float rate = 30;
    constexpr float longest = 3600;
    const float first = *times.begin();
    const float length = chain.pivots ? std::min(*times.rbegin() - first, longest) : 0;
    for (int step = 1; static_cast<float>(step) / rate < length; ++step) {
        const float time = first + static_cast<float>(step) / rate;
        if (*times.lower_bound(time - 1e-3F) > time + 1e-3F) {
            times.insert(time);
        }
    }
    return {times.begin(), times.end()};
}

/// `pose` is the rest pose, and is left changed in the chain's links.
std::vector<Channel> merge_channels(const Chain& chain, std::span<const Channel> channels, ModelPose& pose) {
    const std::vector<float> times = key_times(chain, channels);
    std::vector<Channel> merged;
    for (const auto target : {Channel::Target::position, Channel::Target::rotation, Channel::Target::scale}) {
        merged.push_back({.node = chain.links.front(), .target = target, .times = times});
    }
    for (const float time : times) {
        for (const Channel& channel : channels) {
            apply_channel(pose, channel, time);
        }
        const auto [position, turn, scale] = chain.pose(pose);
        merged[0].values.append_range(std::array{position.x, position.y, position.z});
        merged[1].values.append_range(std::array{turn.x, turn.y, turn.z, turn.w});
        merged[2].values.append_range(std::array{scale.x, scale.y, scale.z});
    }
    return merged;
}

} // namespace

void merge_pivots(ModelData& model) {
    const ModelPose rest = rest_pose(model);
    std::map<int, Chain> chains;
    std::vector<int> owners(model.nodes.size(), -1);
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (!is_helper(model.nodes[node])) {
            for (const int link : (chains[node] = chain_of(model, node)).links) {
                owners[link] = node;
            }
        }
    }
    for (ModelData::Clip& clip : model.clips) {
        std::map<int, std::vector<Channel>> by_owner;
        for (Channel& channel : std::exchange(clip.channels, {})) {
            const int owner = owners[channel.node];
            if (owner >= 0) {
                const bool as_it_is =
                    channel.target == Channel::Target::morph_weights || chains[owner].links.size() == 1;
                (as_it_is ? clip.channels : by_owner[owner]).push_back(std::move(channel));
            }
        }
        ModelPose pose = rest;
        for (const auto& [owner, channels] : by_owner) {
            clip.channels.append_range(merge_channels(chains[owner], channels, pose));
        }
    }
    for (const auto& [index, chain] : chains) {
        ModelData::Node& node = model.nodes[index];
        node.pose = chain.pose(rest);
        node.parent = chain.parent;
        // A skin's bind matrices already hold it.
        if (node.group >= 0 && node.skin < 0 && chain.geometric != Affine(1)) {
            node.instances = {to_pose(chain.geometric)};
        }
    }
    select_nodes(model, std::views::keys(chains) | std::ranges::to<std::vector>());
}

} // namespace cairn
