// Two rigs with the same joints and axes share rotations as they are, and only distances are scaled. Two humanoids that
// differ more share how far each bone has turned from rest in the model's space, after their rest poses are lined up.
#include "retarget.hpp"

#include "turned_rig.hpp"

#include <cairn/animation/humanoid.hpp>

#include <ranges>

namespace cairn {
namespace {

using Clip = ModelData::Clip;
using Target = ModelData::Channel::Target;

/// How the joints that a clip moves compare with those of the same names.
struct Likeness {
    bool has_same_axes = true;
    bool has_same_lengths = true;
    double size_ratio = 1;

    Likeness(const Rig& rig, const ModelData& owner, const Clip& clip) {
        Vec2 lengths(0);
        for (const ModelData::Channel& channel : clip.channels) {
            const ModelData::Node& theirs = owner.nodes[channel.node];
            const std::optional<std::size_t> node = rig.node_named(theirs.name);
            // A root's place is where the file happens to leave it, which is no measure of the rig.
            const auto is_moved = [&](const ModelData::Channel& other) { return other.node == theirs.parent; };
            if (!node || channel.target != Target::rotation || std::ranges::none_of(clip.channels, is_moved)) {
                continue;
            }
            const Vec3 own = rig.model->nodes[*node].pose.position;
            const Vec2 both(glm::length(own), glm::length(theirs.pose.position));
            has_same_axes = has_same_axes && glm::dot(own, theirs.pose.position) >= 0.7 * both.x * both.y;
            has_same_lengths = has_same_lengths && std::abs(both.x - both.y) <= 0.01 * (both.x + both.y) + 1e-6;
            lengths += both;
        }
        size_ratio = lengths.y > 0 ? lengths.x / lengths.y : 1;
    }
};

Clip with_scaled_distances(const Rig& rig, const ModelData& owner, const Clip& clip, double ratio) {
    Clip scaled{clip.name, clip.duration, {}, clip.events};
    for (ModelData::Channel channel : clip.channels) {
        const ModelData::Node& theirs = owner.nodes[channel.node];
        const std::optional<std::size_t> node = rig.node_named(theirs.name);
        if (!node) {
            continue;
        }
        channel.node = static_cast<int>(*node);
        const bool is_cubic = channel.interpolation == ModelData::Channel::Interpolation::cubic;
        for (std::size_t at = 0; channel.target == Target::position && at < channel.values.size(); ++at) {
            const auto axis = static_cast<int>(at % 3);
            const double shift = rig.model->nodes[*node].pose.position[axis] - theirs.pose.position[axis] * ratio;
            channel.values[at] =
                static_cast<float>(channel.values[at] * ratio + (!is_cubic || at / 3 % 3 == 1 ? shift : 0));
        }
        if (channel.target != Target::morph_weights ||
            rig.first_morphs[*node + 1] - rig.first_morphs[*node] ==
                channel.values.size() / channel.times.size() / (is_cubic ? 3 : 1)) {
            scaled.channels.push_back(std::move(channel));
        }
    }
    return scaled;
}

struct Figure {
    const ModelData& model;
    std::vector<Affine> rest = rest_transforms(model);
    std::optional<Humanoid> parts = Humanoid::of(model, rest);

    /// From the top down, without `top`.
    std::vector<int> chain(int top, int bottom) const {
        std::vector<int> nodes;
        for (int node = bottom; node > top; node = model.nodes[node].parent) {
            nodes.insert(nodes.begin(), node);
        }
        return nodes;
    }
    Vec3 direction(int from, int to) const { return glm::normalize(rest[to][3] - rest[from][3]); }
    double leg_length(const Humanoid::Limb& leg) const {
        const double thigh = glm::distance(rest[leg.upper][3], rest[leg.lower][3]);
        return thigh + (leg.end >= 0 ? glm::distance(rest[leg.lower][3], rest[leg.end][3]) : thigh);
    }
};

class HumanoidRetargeter {
public:
    HumanoidRetargeter(const Figure& own, const Humanoid& parts, const Figure& source, const Humanoid& theirs)
        : own_(own), source_(source), hips_(parts.hips),
          facing_(look_rotation(parts.forward) * glm::conjugate(look_rotation(theirs.forward))),
          ratio_(own.leg_length(parts.legs[0]) / source.leg_length(theirs.legs[0])) {
        links_[parts.hips] = {theirs.hips};
        link_chains(own.chain(parts.hips, parts.chest), source.chain(theirs.hips, theirs.chest));
        link_chains(own.chain(parts.chest, parts.head), source.chain(theirs.chest, theirs.head));
        for (const int side : {0, 1}) {
            link_chains(own.chain(parts.chest, own.model.nodes[parts.arms[side].upper].parent),
                        source.chain(theirs.chest, source.model.nodes[theirs.arms[side].upper].parent));
            link_limb(parts.arms[side], theirs.arms[side], /*is_arm=*/true);
            link_limb(parts.legs[side], theirs.legs[side], /*is_arm=*/false);
        }
    }

    /// Adds a key to each channel. `posed` has the source's nodes in its model's space.
    void add_keys(std::span<const JointMatrix> posed, float time,
                  std::map<std::pair<int, Target>, ModelData::Channel>& channels) const {
        const auto add = [&](int node, Target target, std::initializer_list<double> values) {
            ModelData::Channel& channel = channels.try_emplace({node, target}, node, target).first->second;
            channel.times.push_back(time);
            channel.values.append_range(values);
        };
        std::vector<Affine> transforms;
        const auto parent_of = [&](int node) {
            return own_.model.nodes[node].parent < 0 ? Affine(1) : transforms[own_.model.nodes[node].parent];
        };
        const auto place = [&](int node, const Vec3& position, const Quat& rotation, bool moves) {
            const Affine parent = parent_of(node);
            Pose local = own_.model.nodes[node].pose;
            local.rotation = glm::normalize(glm::conjugate(rotation_of(parent)) * rotation);
            add(node, Target::rotation, {local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w});
            if (moves) {
                local.position = glm::inverse(Mat3(parent)) * (position - parent[3]);
                add(node, Target::position, {local.position.x, local.position.y, local.position.z});
            }
            return compose(parent, to_affine(local));
        };
        for (int node = 0; node < std::ssize(own_.model.nodes); ++node) {
            const auto link = links_.find(node);
            if (link == links_.end()) {
                transforms.push_back(compose(parent_of(node), to_affine(own_.model.nodes[node].pose)));
                continue;
            }
            const Affine theirs(posed[link->second.source]);
            const Affine& their_rest = source_.rest[link->second.source];
            const Quat turn = facing_ * rotation_of(theirs) * glm::conjugate(facing_ * rotation_of(their_rest));
            transforms.push_back(place(node, own_.rest[node][3] + facing_ * (theirs[3] - their_rest[3]) * ratio_,
                                       turn * link->second.alignment * rotation_of(own_.rest[node]), node == hips_));
        }
        for (const auto& [foot, shin] : loose_feet_) {
            const Affine carried = compose(
                transforms[shin], Affine(glm::inverse(glm::dmat4(own_.rest[shin])) * glm::dmat4(own_.rest[foot])));
            place(foot, carried[3], rotation_of(carried), /*moves=*/true);
        }
    }

private:
    struct Link {
        int source = 0;
        /// Turns the bone at rest to point as the source's does, as from an A pose to a T pose.
        Quat alignment = no_rotation;
    };

    void link_chains(std::span<const int> own, std::span<const int> theirs) {
        for (std::size_t index = 0; index < own.size() && !theirs.empty(); ++index) {
            links_[own[index]] = {theirs[((index + 1) * theirs.size() - 1) / own.size()]};
        }
    }

    void link_limb(const Humanoid::Limb& own, const Humanoid::Limb& theirs, bool is_arm) {
        const auto alignment = [&](const Vec3& from, const Vec3& to) {
            return std::isfinite(from.x + to.x) ? Quat(from, facing_ * to) : no_rotation;
        };
        const bool has_ends = own.end >= 0 && theirs.end >= 0;
        const Quat upper =
            alignment(own_.direction(own.upper, own.lower), source_.direction(theirs.upper, theirs.lower));
        const Quat lower = has_ends ? alignment(upper * own_.direction(own.lower, own.end),
                                                source_.direction(theirs.lower, theirs.end)) *
                                          upper
                                    : upper;
        links_[own.upper] = {theirs.upper, upper};
        links_[own.lower] = {theirs.lower, lower};
        if (own.end >= 0 && !is_under(own_.model, own.end, own.lower)) {
            loose_feet_.emplace_back(own.end, own.lower);
        } else if (has_ends) {
            // Feet are flat on the ground in any rest pose.
            links_[own.end] = {theirs.end, is_arm ? lower : no_rotation};
        }
    }

    const Figure& own_;
    const Figure& source_;
    int hips_;
    /// From the source's space to this model's.
    Quat facing_;
    double ratio_;
    std::map<int, Link> links_;
    /// Each with the shin that it must follow.
    std::vector<std::pair<int, int>> loose_feet_;
};

Clip resampled(const HumanoidRetargeter& retargeter, const Asset<ModelData>& owner, const Clip& clip) {
    constexpr double keys_per_second = 30;
    constexpr double max_keys = 20000;
    const Rig source(owner);
    const BoundClip bound(source, owner, Asset<Clip>(owner, &clip));
    const auto count = static_cast<int>(std::clamp(std::round(clip.duration * keys_per_second), 1.0, max_keys));
    std::map<std::pair<int, Target>, ModelData::Channel> channels;
    std::vector<JointMatrix> posed;
    for (int key = 0; key <= count; ++key) {
        LocalPose pose = source.rest;
        bound.sample(clip.duration * key / count, pose);
        to_model_space(pose, source.parents, posed);
        retargeter.add_keys(posed, static_cast<float>(clip.duration * key / count), channels);
    }
    return {clip.name, clip.duration, {std::from_range, std::views::values(channels)}, clip.events};
}

} // namespace

Asset<ModelData::Clip> retarget(const Rig& rig, const Asset<ModelData>& owner, const ModelData::Clip& clip) {
    if (owner == rig.model) {
        return nullptr;
    }
    const std::optional<ModelData> turned = turned_to_match(rig, *owner, clip);
    const ModelData& matched = turned ? *turned : *owner;
    const Clip& matched_clip = turned ? turned->clips.front() : clip;
    const Likeness likeness(rig, matched, matched_clip);
    const Figure own{*rig.model};
    const Figure source{matched};
    double ratio = likeness.size_ratio;
    if (own.parts && source.parts) {
        const auto shares_name = [&](int node, int theirs) {
            return own.model.nodes[node].name == source.model.nodes[theirs].name;
        };
        const bool has_same_names = shares_name(own.parts->hips, source.parts->hips) &&
                                    shares_name(own.parts->arms[0].upper, source.parts->arms[0].upper) &&
                                    shares_name(own.parts->legs[0].lower, source.parts->legs[0].lower);
        if (!turned && (!has_same_names || !likeness.has_same_axes)) {
            return std::make_shared<Clip>(resampled({own, *own.parts, source, *source.parts}, owner, clip));
        }
        // The legs set the stride, in the units of the joints' parents.
        const auto legs_of = [](const Figure& figure, const Humanoid& parts) {
            return figure.leg_length(parts.legs[0]) / glm::length(figure.rest[parts.hips][0]);
        };
        ratio = legs_of(own, *own.parts) / legs_of(source, *source.parts);
    }
    const bool keeps_distances = likeness.has_same_lengths || !std::isnormal(ratio);
    return keeps_distances && !turned
               ? nullptr
               : std::make_shared<Clip>(with_scaled_distances(rig, matched, matched_clip, keeps_distances ? 1 : ratio));
}

} // namespace cairn
