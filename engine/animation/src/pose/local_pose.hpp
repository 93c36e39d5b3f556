#pragma once

#include <cairn/animation/shown_pose.hpp>

namespace cairn {

/// Eight nodes, with each number of theirs side by side, so that one instruction works on all of them.
struct alignas(32) NodeBlock {
    static constexpr std::size_t width = 8;
    /// Where the rows of each start.
    static constexpr std::size_t position = 0;
    static constexpr std::size_t rotation = 3;
    static constexpr std::size_t scale = 7;

    std::array<std::array<float, width>, 10> rows;
};

/// For the same eight: how far each one's position, rotation and scale move toward the other pose.
struct alignas(32) WeightBlock {
    std::array<std::array<float, NodeBlock::width>, 3> rows;
};

/// Every node's pose under its parent, and the weight of every morph of every node.
struct LocalPose {
    std::vector<NodeBlock> blocks;
    std::vector<float> morphs;

    float& at(std::size_t node, std::size_t row) {
        return blocks[node / NodeBlock::width].rows[row][node % NodeBlock::width];
    }
    Pose get(std::size_t node) const;
    void set(std::size_t node, const Pose& pose);
};

/// How much of each node and each morph a layer reaches, from 0 to 1. Empty means 1 everywhere.
struct Mask {
    /// Padded to whole blocks.
    std::vector<float> nodes;
    std::vector<float> morphs;
};

// The poses given to one call are of one rig. Rotations take the short way, at an even speed.

/// Moves the nodes toward `to`, each by its own weights.
void interpolate(LocalPose& pose, const LocalPose& to, std::span<const WeightBlock> fractions);

/// Moves all of `pose` toward `to` by `fraction`, times the mask.
void blend(LocalPose& pose, const LocalPose& to, float fraction, const Mask& mask = {});

/// Takes the numbers of `from` where `chosen` is not zero.
void overwrite(LocalPose& pose, const LocalPose& from, const LocalPose& chosen);

/// Adds the change from `reference` to `changed`, in each node's own space.
void add_difference(LocalPose& pose, const LocalPose& changed, const LocalPose& reference);

/// `parents` come before their children, and are -1 for a root.
void to_model_space(const LocalPose& pose, std::span<const int> parents, std::vector<JointMatrix>& matrices);

} // namespace cairn
