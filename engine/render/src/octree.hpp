#pragma once

#include "frustum.hpp"

#include <memory>
#include <vector>

namespace cairn {

/// Finds boxes by place, in a world of any extent. A box is filed under the cell that holds its centre and is no
/// smaller than it, so a move is usually one write (Ulrich, "Loose Octrees", Game Programming Gems, 2000).
class Octree {
public:
    struct Item {
        /// Finite, in the world.
        Vec3 centre{0};
        glm::vec3 half_size{0};
        /// Small, since an array is indexed by it.
        std::uint32_t id = 0;
    };

    /// Adds it, or moves the one with its ID.
    void put(const Item& item);
    /// Does nothing if it is not there.
    void erase(std::uint32_t id);

    /// Calls `visit(id, box)` for each box that `wanted` accepts, roughly nearest first. Boxes are relative to
    /// `origin`, and `wanted` must accept any box around one that it accepts. Returns how many it was asked about.
    std::int64_t find(const Vec3& origin, const auto& wanted, const auto& visit) const {
        return root_ ? find_under(*root_, origin, wanted, visit) : 0;
    }

private:
    struct Node {
        Node* parent = nullptr;
        /// The cell.
        Vec3 centre{0};
        double half_side = 0;
        /// Around all that has been in or under it.
        Vec3 low{std::numeric_limits<double>::infinity()};
        Vec3 high{-std::numeric_limits<double>::infinity()};
        /// Whether items that are small enough go to its children.
        bool split = false;
        std::vector<Item> items;
        std::array<std::unique_ptr<Node>, 8> children;

        int octant_of(const Vec3& point) const {
            return (point.x > centre.x ? 1 : 0) | (point.y > centre.y ? 2 : 0) | (point.z > centre.z ? 4 : 0);
        }
        bool can_hold(const Item& item) const;
        /// Returns whether it had to grow.
        bool enclose(const Item& item);
        Box box_from(const Vec3& origin) const;
    };

    struct Place {
        Node* node = nullptr;
        std::uint32_t index = 0;
    };

    static std::int64_t find_under(const Node& node, const Vec3& origin, const auto& wanted, const auto& visit) {
        if (!wanted(node.box_from(origin))) {
            return 1;
        }
        std::int64_t asked = 1 + std::ssize(node.items);
        const int nearest = node.octant_of(origin);
        for (int step = 0; step < 8; ++step) {
            if (const std::unique_ptr<Node>& child = node.children[nearest ^ step]) {
                asked += find_under(*child, origin, wanted, visit);
            }
        }
        // After the children, since large things such as floors tend to lie behind small ones.
        for (const Item& item : node.items) {
            if (const Box box{item.centre - origin, item.half_size}; wanted(box)) {
                visit(item.id, box);
            }
        }
        return asked;
    }

    void grow_to_hold(const Item& item);
    void insert(Node* node, const Item& item);

    std::unique_ptr<Node> root_;
    /// By ID.
    std::vector<Place> places_;
};

} // namespace cairn
