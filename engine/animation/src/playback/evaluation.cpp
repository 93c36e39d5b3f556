#include "player.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {

/// `pose` comes in as a copy of `under`, which shows wherever the track's clips move nothing.
void AnimationPlayer::pose_track(const Track& track, LayerMode mode, const LocalPose& under, LocalPose& pose) const {
    thread_local LocalPose one;
    thread_local LocalPose changed;
    thread_local LocalPose reference;
    const BlendWeights blend_weights(*track.motion);
    double total = 0;
    for (const auto& [point, weight] : std::views::zip(track.motion->points, blend_weights.weights)) {
        if (weight == 0) {
            continue;
        }
        LocalPose& target = total == 0 ? pose : one = under;
        const double seconds = seconds_at(point, cycles_of(point, track), track.loop);
        if (mode == LayerMode::replace) {
            point.clip->sample(seconds, target);
            if (root_) {
                root_->hold_in_place(*point.clip, target);
            }
        } else {
            changed = reference = rig_->rest;
            point.clip->sample(seconds, changed);
            if (mode == LayerMode::add) {
                point.clip->sample(0, reference);
            }
            add_difference(target, changed, reference);
        }
        total += weight;
        if (&target != &pose) {
            blend(pose, target, static_cast<float>(weight / total));
        }
    }
}

/// `pose` comes in as what is under the layer.
void AnimationPlayer::pose_layer(std::size_t layer, LocalPose& pose) const {
    thread_local LocalPose unmasked;
    thread_local LocalPose one;
    const bool is_base = layer == 0;
    const LayerMode mode = is_base ? LayerMode::replace : animator_.layers[layer - 1].mode;
    const auto weight = static_cast<float>(is_base ? 1 : animator_.layers[layer - 1].weight);
    if (weight == 0 || !std::ranges::contains(animator_.tracks, layer, &Track::layer_index)) {
        return;
    }
    const LocalPose& under = is_base ? rig_->rest : pose;
    LocalPose& result = is_base ? pose : unmasked = pose;
    bool is_first = true;
    for (const Track& track : animator_.tracks) {
        if (track.layer_index != layer) {
            continue;
        }
        const auto presence = static_cast<float>(fade_weight(track));
        LocalPose& target = std::exchange(is_first, false) && presence == 1 ? result : one = under;
        if (track.motion != nullptr) {
            pose_track(track, mode, under, target);
        }
        if (&target != &result) {
            blend(result, target, presence);
        }
    }
    if (!is_base) {
        blend(pose, result, weight, masks_[layer]);
    }
}

void AnimationPlayer::evaluate() {
    pose_ = rig_->rest;
    for (std::size_t layer = 0; layer < masks_.size(); ++layer) {
        pose_layer(layer, pose_);
    }
    for (const auto& [place, weight] : morphs_) {
        pose_.morphs[place] = weight;
    }
    to_model_space(pose_, rig_->parents, matrices_);
    for (const PlacedGoal& placed : goals_) {
        if (std::isfinite(glm::length(placed.point))) {
            solve_goal(*rig_, placed, pose_, matrices_);
        }
    }
    if (!animator_.placed.empty()) {
        animated_matrices_ = matrices_;
        hold_placed_nodes();
    }
}

void AnimationPlayer::hold_placed_nodes() {
    thread_local LocalPose held;
    thread_local std::vector<Affine> transforms;
    held = pose_;
    transforms.clear();
    auto next = animator_.placed.begin();
    for (int node = 0; node < std::ssize(rig_->parents) && next != animator_.placed.end(); ++node) {
        const Affine parent = rig_->parents[node] < 0 ? Affine(1) : transforms[rig_->parents[node]];
        Pose local = held.get(node);
        if (const Mat3 axes(parent); next->node == node && std::isnormal(glm::determinant(axes))) {
            const Mat3 inverse = glm::inverse(axes);
            const Mat3 wanted = glm::mat3_cast(next->rotation);
            // A transform's rotation is decided by its Y and Z axes alone.
            const Vec3 up = inverse * wanted[1] * std::copysign(1.0, local.scale.y);
            const Vec3 back = inverse * wanted[2] * std::copysign(1.0, local.scale.z);
            local.position = inverse * (next->position - parent[3]);
            local.rotation = rotation_of(Affine(Vec3(0), up, back, Vec3(0)));
            held.set(node, local);
        }
        next += next->node <= node ? 1 : 0;
        transforms.push_back(compose(parent, to_affine(local)));
    }
    blend(pose_, held, static_cast<float>(glm::smoothstep(0.0, 1.0, animator_.placed_weight)));
    to_model_space(pose_, rig_->parents, matrices_);
}

const std::vector<JointMatrix>& AnimationPlayer::animated_matrices() {
    matrices();
    return animator_.placed.empty() ? matrices_ : animated_matrices_;
}

const std::vector<JointMatrix>& AnimationPlayer::matrices() {
    if (std::exchange(stale_, false)) {
        evaluate();
    }
    return matrices_;
}

float AnimationPlayer::morph_weight(std::size_t place) {
    matrices();
    return pose_.morphs[place];
}

void AnimationPlayer::place_goals(World& world, Entity entity) {
    for (PlacedGoal& placed : goals_) {
        const JointGoal& goal = *placed.goal;
        const Vec3 point = world.entities.alive(goal.target)
                               ? transform_point(world.transforms.world(goal.target), goal.point)
                               : goal.point;
        const Affine& model = world.transforms.world(entity);
        // A goal has no effect if its target is gone, or if the model has a scale of zero.
        const bool is_lost = goal.target && !world.entities.alive(goal.target);
        const Vec3 now =
            is_lost ? Vec3(std::numeric_limits<double>::infinity()) : glm::inverse(Mat3(model)) * (point - model[3]);
        stale_ |= std::exchange(placed.point, now) != now;
    }
}

void AnimationPlayer::interpolate_pose(float fraction) {
    has_interpolated_ = !previous_.blocks.empty() && !jumped_;
    if (has_interpolated_) {
        matrices();
        interpolated_ = previous_;
        blend(interpolated_, pose_, fraction);
        to_model_space(interpolated_, rig_->parents, interpolated_matrices_);
    }
}

ShownPose AnimationPlayer::shown(bool in_frame) {
    const bool between = in_frame && has_interpolated_;
    return {rig_->model.get(), between ? interpolated_matrices_ : matrices(), (between ? interpolated_ : pose_).morphs,
            rig_->first_morphs};
}

} // namespace cairn
