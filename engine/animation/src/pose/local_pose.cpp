#include "local_pose.hpp"

#include <xsimd/xsimd.hpp>

#include <cstring>

namespace cairn {
namespace {

using Floats = xsimd::batch<float, xsimd::avx2>;
static_assert(Floats::size == NodeBlock::width);

Floats load(const NodeBlock& block, std::size_t row) {
    return Floats::load_aligned(block.rows[row].data());
}

struct Quats {
    Floats x;
    Floats y;
    Floats z;
    Floats w;

    static Quats of(const NodeBlock& block) {
        constexpr std::size_t row = NodeBlock::rotation;
        return {load(block, row), load(block, row + 1), load(block, row + 2), load(block, row + 3)};
    }

    void store(NodeBlock& block) const {
        x.store_aligned(block.rows[NodeBlock::rotation].data());
        y.store_aligned(block.rows[NodeBlock::rotation + 1].data());
        z.store_aligned(block.rows[NodeBlock::rotation + 2].data());
        w.store_aligned(block.rows[NodeBlock::rotation + 3].data());
    }

    Quats inverse() const { return {-x, -y, -z, w}; }

    Quats operator*(const Quats& b) const {
        return {w * b.x + x * b.w + y * b.z - z * b.y, w * b.y + y * b.w + z * b.x - x * b.z,
                w * b.z + z * b.w + x * b.y - y * b.x, w * b.w - x * b.x - y * b.y - z * b.z};
    }
};

/// sin(t a) / sin(a), given cos(a) - 1, for a up to a right angle. It is the series of Eberly, "A Fast and Accurate
/// Algorithm for Computing SLERP" (2011), whose last term is raised to stand for all that follow.
[[gnu::always_inline]] inline Floats sine_ratio(Floats t, Floats cosine_less_one) {
    static constexpr auto terms = [] {
        std::array<std::pair<float, float>, 8> last_first{};
        for (float n = last_first.size(); auto& term : last_first) {
            const float raised = n == last_first.size() ? 1.85298109F : 1;
            term = {raised / (n * (2 * n + 1)), raised * n / (2 * n + 1)};
            --n;
        }
        return last_first;
    }();
    const Floats t_squared = t * t;
    Floats sum(1);
    for (const auto& [factor, offset] : terms) {
        sum = 1.0F + (t_squared * factor - offset) * cosine_less_one * sum;
    }
    return t * sum;
}

Quats slerp(const Quats& a, const Quats& b, Floats t) {
    const Floats cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    const Floats less_one = xsimd::abs(cosine) - 1.0F;
    const Floats of_a = sine_ratio(1.0F - t, less_one);
    const Floats unsigned_of_b = sine_ratio(t, less_one);
    const Floats of_b = xsimd::select(cosine < 0.0F, -unsigned_of_b, unsigned_of_b);
    const Quats mixed{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                      a.w * of_a + b.w * of_b};
    // Not `rsqrt`, whose bits differ between makers.
    const Floats unit =
        1.0F / xsimd::sqrt(mixed.x * mixed.x + mixed.y * mixed.y + mixed.z * mixed.z + mixed.w * mixed.w);
    return {mixed.x * unit, mixed.y * unit, mixed.z * unit, mixed.w * unit};
}

void mix_block(NodeBlock& block, const NodeBlock& to, Floats of_position, Floats of_rotation, Floats of_scale) {
    const auto mix = [&](std::size_t row, Floats fraction) {
        (load(block, row) + (load(to, row) - load(block, row)) * fraction).store_aligned(block.rows[row].data());
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        mix(NodeBlock::position + axis, of_position);
        mix(NodeBlock::scale + axis, of_scale);
    }
    slerp(Quats::of(block), Quats::of(to), of_rotation).store(block);
}

/// The twelve numbers of each one's matrix, by columns.
std::array<Floats, 12> matrices_of(const NodeBlock& block) {
    const auto [x, y, z, w] = Quats::of(block);
    const Floats across = load(block, NodeBlock::scale);
    const Floats up = load(block, NodeBlock::scale + 1);
    const Floats back = load(block, NodeBlock::scale + 2);
    return {
        (1.0F - 2.0F * (y * y + z * z)) * across,
        2.0F * (x * y + w * z) * across,
        2.0F * (x * z - w * y) * across,
        2.0F * (x * y - w * z) * up,
        (1.0F - 2.0F * (x * x + z * z)) * up,
        2.0F * (y * z + w * x) * up,
        2.0F * (x * z + w * y) * back,
        2.0F * (y * z - w * x) * back,
        (1.0F - 2.0F * (x * x + y * y)) * back,
        load(block, NodeBlock::position),
        load(block, NodeBlock::position + 1),
        load(block, NodeBlock::position + 2),
    };
}

} // namespace

Pose LocalPose::get(std::size_t node) const {
    const auto row = [&](std::size_t index) {
        return blocks[node / NodeBlock::width].rows[index][node % NodeBlock::width];
    };
    return {{row(0), row(1), row(2)}, Quat::wxyz(row(6), row(3), row(4), row(5)), {row(7), row(8), row(9)}};
}

void LocalPose::set(std::size_t node, const Pose& pose) {
    const auto& [position, turn, scale] = pose;
    const std::array numbers{position.x, position.y, position.z, turn.x,  turn.y,
                             turn.z,     turn.w,     scale.x,    scale.y, scale.z};
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        at(node, row) = static_cast<float>(numbers[row]);
    }
}

void interpolate(LocalPose& pose, const LocalPose& to, std::span<const WeightBlock> fractions) {
    for (std::size_t block = 0; block < pose.blocks.size(); ++block) {
        const auto fraction = [&](std::size_t row) { return Floats::load_aligned(fractions[block].rows[row].data()); };
        mix_block(pose.blocks[block], to.blocks[block], fraction(0), fraction(1), fraction(2));
    }
}

void blend(LocalPose& pose, const LocalPose& to, float fraction, const Mask& mask) {
    const bool whole = mask.nodes.empty();
    for (std::size_t block = 0; block < pose.blocks.size(); ++block) {
        const Floats fractions =
            whole ? Floats(fraction) : Floats::load_unaligned(&mask.nodes[block * NodeBlock::width]) * fraction;
        mix_block(pose.blocks[block], to.blocks[block], fractions, fractions, fractions);
    }
    for (std::size_t morph = 0; morph < pose.morphs.size(); ++morph) {
        pose.morphs[morph] +=
            (to.morphs[morph] - pose.morphs[morph]) * (whole ? fraction : fraction * mask.morphs[morph]);
    }
}

void overwrite(LocalPose& pose, const LocalPose& from, const LocalPose& chosen) {
    for (std::size_t index = 0; index < pose.blocks.size(); ++index) {
        NodeBlock& block = pose.blocks[index];
        for (std::size_t row = 0; row < block.rows.size(); ++row) {
            xsimd::select(load(chosen.blocks[index], row) != 0.0F, load(from.blocks[index], row), load(block, row))
                .store_aligned(block.rows[row].data());
        }
    }
}

void add_difference(LocalPose& pose, const LocalPose& changed, const LocalPose& reference) {
    for (std::size_t index = 0; index < pose.blocks.size(); ++index) {
        NodeBlock& block = pose.blocks[index];
        const NodeBlock& after = changed.blocks[index];
        const NodeBlock& before = reference.blocks[index];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::size_t row = NodeBlock::position + axis;
            (load(block, row) + (load(after, row) - load(before, row))).store_aligned(block.rows[row].data());
            const std::size_t size = NodeBlock::scale + axis;
            const Floats growth =
                xsimd::select(load(before, size) == 0.0F, Floats(1), load(after, size) / load(before, size));
            (load(block, size) * growth).store_aligned(block.rows[size].data());
        }
        (Quats::of(block) * (Quats::of(before).inverse() * Quats::of(after))).store(block);
    }
    for (std::size_t morph = 0; morph < pose.morphs.size(); ++morph) {
        pose.morphs[morph] += changed.morphs[morph] - reference.morphs[morph];
    }
}

void to_model_space(const LocalPose& pose, std::span<const int> parents, std::vector<JointMatrix>& matrices) {
    using Column = xsimd::batch<float, xsimd::sse4_2>;
    // By node, after the matrix that roots have for a parent.
    thread_local std::vector<std::array<Column, 4>> scratch{
        {Column(1, 0, 0, 0), Column(0, 1, 0, 0), Column(0, 0, 1, 0), Column(0)}};
    scratch.resize(parents.size() + 1);
    const std::span columns(scratch);
    matrices.resize(parents.size());
    alignas(32) std::array<std::array<float, NodeBlock::width>, 12> numbers{};
    for (std::size_t node = 0; node < parents.size(); ++node) {
        const std::size_t lane = node % NodeBlock::width;
        if (lane == 0) {
            const std::array<Floats, 12> block = matrices_of(pose.blocks[node / NodeBlock::width]);
            for (std::size_t index = 0; index < block.size(); ++index) {
                block[index].store_aligned(numbers[index].data());
            }
        }
        const auto own = [&](std::size_t index) { return numbers[index][lane]; };
        const std::array<Column, 4>& parent = columns[parents[node] + 1];
        for (std::size_t column = 0; column < 4; ++column) {
            const Column turned =
                parent[0] * own(3 * column) + parent[1] * own(3 * column + 1) + parent[2] * own(3 * column + 2);
            columns[node + 1][column] = column == 3 ? turned + parent[3] : turned;
            std::memcpy(&matrices[node][static_cast<int>(column)], &columns[node + 1][column].data, sizeof(glm::vec3));
        }
    }
}

} // namespace cairn
