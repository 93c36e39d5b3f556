#include "octree.hpp"

#include <utility>

namespace cairn {
namespace {

constexpr std::size_t most_in_leaf = 32;
/// In metres. Things that are piled closer than this stay together.
constexpr double least_half_side = 1.0 / 64;
constexpr double first_half_side = 64;

double largest(const Vec3& vector) {
    return std::max({vector.x, vector.y, vector.z});
}

Vec3 direction_of(int octant) {
    return Vec3(octant & 1, (octant >> 1) & 1, octant >> 2) * 2.0 - 1.0;
}

} // namespace

bool Octree::Node::can_hold(const Item& item) const {
    return largest(glm::abs(item.centre - centre)) <= half_side && largest(item.half_size) <= half_side;
}

bool Octree::Node::enclose(const Item& item) {
    const Vec3 old_low = std::exchange(low, glm::min(low, item.centre - Vec3(item.half_size)));
    const Vec3 old_high = std::exchange(high, glm::max(high, item.centre + Vec3(item.half_size)));
    return low != old_low || high != old_high;
}

Box Octree::Node::box_from(const Vec3& origin) const {
    const Vec3 middle = (low + high) / 2.0 - origin;
    const Vec3 half_size = (high - low) / 2.0;
    // Rounding to floats must not leave anything outside.
    return {middle, half_size + 1e-6 * largest(half_size + glm::abs(middle))};
}

void Octree::put(const Item& item) {
    places_.resize(std::max<std::size_t>(places_.size(), item.id + 1));
    if (const Place place = places_[item.id]; place.node != nullptr && place.node->can_hold(item)) {
        place.node->items[place.index] = item;
        for (Node* node = place.node; node != nullptr && node->enclose(item);) {
            node = node->parent;
        }
        return;
    }
    erase(item.id);
    grow_to_hold(item);
    insert(root_.get(), item);
}

void Octree::erase(std::uint32_t id) {
    if (id >= places_.size() || places_[id].node == nullptr) {
        return;
    }
    auto [node, index] = places_[id];
    node->items[index] = node->items.back();
    places_[node->items[index].id].index = index;
    node->items.pop_back();
    places_[id] = {};

    const auto is_null = [](const std::unique_ptr<Node>& child) { return !child; };
    while (node != nullptr && node->items.empty() && std::ranges::all_of(node->children, is_null)) {
        const Node* empty = std::exchange(node, node->parent);
        (node != nullptr ? *std::ranges::find(node->children, empty, &std::unique_ptr<Node>::get) : root_).reset();
    }
}

void Octree::grow_to_hold(const Item& item) {
    if (!root_) {
        root_ = std::make_unique<Node>(nullptr, item.centre, std::max(first_half_side, largest(item.half_size)));
    }
    while (!root_->can_hold(item)) {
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
    while (node->split && largest(item.half_size) <= node->half_side / 2) {
        const int octant = node->octant_of(item.centre);
        std::unique_ptr<Node>& child = node->children[octant];
        if (!child) {
            const double half_side = node->half_side / 2;
            child = std::make_unique<Node>(node, node->centre + direction_of(octant) * half_side, half_side);
        }
        node = child.get();
        node->enclose(item);
    }
    places_[item.id] = {node, static_cast<std::uint32_t>(node->items.size())};
    node->items.push_back(item);

    if (!node->split && node->items.size() > most_in_leaf && node->half_side > least_half_side) {
        node->split = true;
        for (const Item& held : std::exchange(node->items, {})) {
            insert(node, held);
        }
    }
}

} // namespace cairn
