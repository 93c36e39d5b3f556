#pragma once

#include "frustum.hpp"

#include <memory>
#include <vector>

namespace cairn {

/// A loose octree of boxes, for a world of any extent. A box is stored in a cell that contains its centre and is no
/// smaller than it, so a move is usually one write (Ulrich, "Loose Octrees", Game Programming Gems, 2000).
class Octree {
public:
    struct Item {
        /// In world space. It must be finite.
        Vec3 centre{0};
        glm::vec3 half_size{0};
        /// It indexes an array, so IDs should be dense.
        std::uint32_t id = 0;
    };

    /// Adds the item, or moves the one with its ID.
    void set(const Item& item);
    /// Does nothing if there is no such item.
    void erase(std::uint32_t id);

    /// Calls `visit(id, box)` for each box that passes `accepts`, roughly nearest first. Boxes are relative to
    /// `origin`. If a box passes, so must every box that contains it. Returns the number of boxes tested.
    std::int64_t find(const Vec3& origin, const auto& accepts, const auto& visit) const {
        return root_ ? find_under(*root_, origin, accepts, visit) : 0;
    }

private:
    struct Node {
        Node* parent = nullptr;
        /// The cell.
        Vec3 centre{0};
        double half_side = 0;
        /// The bounds of every item that has been in this node or under it.
        Vec3 low{std::numeric_limits<double>::infinity()};
        Vec3 high{-std::numeric_limits<double>::infinity()};
        /// Whether items that are small enough go to its children.
        bool split = false;
        std::vector<Item> items;
        std::array<std::unique_ptr<Node>, 8> children;

        int octant_of(const Vec3& point) const {
            return (point.x > centre.x ? 1 : 0) | (point.y > centre.y ? 2 : 0) | (point.z > centre.z ? 4 : 0);
        }
        bool can_contain(const Item& item) const;
        /// Grows the bounds around the item, and returns whether they changed.
        bool enclose(const Item& item);
        Box bounds_relative_to(const Vec3& origin) const;
    };

    struct Location {
        Node* node = nullptr;
        std::uint32_t index = 0;
    };

    static std::int64_t find_under(const Node& node, const Vec3& origin, const auto& accepts, const auto& visit) {
        if (!accepts(node.bounds_relative_to(origin))) {
            return 1;
        }
        std::int64_t tested = 1 + std::ssize(node.items);
        const int nearest = node.octant_of(origin);
        for (int step = 0; step < 8; ++step) {
            if (const std::unique_ptr<Node>& child = node.children[nearest ^ step]) {
                tested += find_under(*child, origin, accepts, visit);
            }
        }
        // The node's items come after its children, because large things such as floors tend to lie behind small ones.
        for (const Item& item : node.items) {
            if (const Box box{item.centre - origin, item.half_size}; accepts(box)) {
                visit(item.id, box);
            }
        }
        return tested;
    }

    void grow_to_contain(const Item& item);
    void insert(Node* node, const Item& item);

    std::unique_ptr<Node> root_;
    /// By ID.
    std::vector<Location> locations_;
};

} // namespace cairn
