#include "octree.hpp"

#include <utility>

namespace cairn {
namespace {

constexpr std::size_t max_leaf_items = 32;
/// In metres. A cell this small is not split, however many items it holds.
constexpr double min_half_side = 1.0 / 64;
constexpr double initial_half_side = 64;

double max_component(const Vec3& vector) {
    return std::max({vector.x, vector.y, vector.z});
}

Vec3 direction_of(int octant) {
    return Vec3(octant & 1, (octant >> 1) & 1, octant >> 2) * 2.0 - 1.0;
}

} // namespace

bool Octree::Node::can_contain(const Item& item) const {
    return max_component(glm::abs(item.centre - centre)) <= half_side && max_component(item.half_size) <= half_side;
}

bool Octree::Node::enclose(const Item& item) {
    const Vec3 old_low = std::exchange(low, glm::min(low, item.centre - Vec3(item.half_size)));
    const Vec3 old_high = std::exchange(high, glm::max(high, item.centre + Vec3(item.half_size)));
    return low != old_low || high != old_high;
}

Box Octree::Node::bounds_relative_to(const Vec3& origin) const {
    const Vec3 middle = (low + high) / 2.0 - origin;
    const Vec3 half_size = (high - low) / 2.0;
    // The margin covers rounding to floats.
    return {middle, half_size + 1e-6 * max_component(half_size + glm::abs(middle))};
}

void Octree::set(const Item& item) {
    locations_.resize(std::max<std::size_t>(locations_.size(), item.id + 1));
    if (const Location location = locations_[item.id]; location.node != nullptr && location.node->can_contain(item)) {
        location.node->items[location.index] = item;
        for (Node* node = location.node; node != nullptr && node->enclose(item);) {
            node = node->parent;
        }
        return;
    }
    erase(item.id);
    grow_to_contain(item);
    insert(root_.get(), item);
}

void Octree::erase(std::uint32_t id) {
    if (id >= locations_.size() || locations_[id].node == nullptr) {
        return;
    }
    auto [node, index] = locations_[id];
    node->items[index] = node->items.back();
    locations_[node->items[index].id].index = index;
    node->items.pop_back();
    locations_[id] = {};

    const auto is_null = [](const std::unique_ptr<Node>& child) { return !child; };
    while (node != nullptr && node->items.empty() && std::ranges::all_of(node->children, is_null)) {
        const Node* empty = std::exchange(node, node->parent);
        (node != nullptr ? *std::ranges::find(node->children, empty, &std::unique_ptr<Node>::get) : root_).reset();
    }
}

void Octree::grow_to_contain(const Item& item) {
    if (!root_) {
        root_ =
            std::make_unique<Node>(nullptr, item.centre, std::max(initial_half_side, max_component(item.half_size)));
    }
    while (!root_->can_contain(item)) {
        const int towards = root_->octant_of(item.centre);
        auto above = std::make_unique<Node>(nullptr, root_->centre + direction_of(towards) * root_->half_side,
                                            2 * root_->half_side, root_->low, root_->high, /*split=*/true);
        root_->parent = above.get();
        above->children[towards ^ 7] = std::move(root_);
        root_ = std::move(above);
    }
}

void Octree::insert(Node* node, const Item& item) {
    node->enclose(item);
    while (node->split && max_component(item.half_size) <= node->half_side / 2) {
        const int octant = node->octant_of(item.centre);
        std::unique_ptr<Node>& child = node->children[octant];
        if (!child) {
            const double half_side = node->half_side / 2;
            child = std::make_unique<Node>(node, node->centre + direction_of(octant) * half_side, half_side);
        }
        node = child.get();
        node->enclose(item);
    }
    locations_[item.id] = {node, static_cast<std::uint32_t>(node->items.size())};
    node->items.push_back(item);

    if (!node->split && node->items.size() > max_leaf_items && node->half_side > min_half_side) {
        node->split = true;
        for (const Item& moved : std::exchange(node->items, {})) {
            insert(node, moved);
        }
    }
}

} // namespace cairn
