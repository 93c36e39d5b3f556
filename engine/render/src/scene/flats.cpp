#include "flats.hpp"

#include <cairn/visuals/sprite.hpp>
#include <cairn/visuals/trail.hpp>

namespace cairn {
namespace {

class FlatGatherer {
public:
    FlatGatherer(World& world, const Scene& scene, double seconds) : world_(world), scene_(scene), seconds_(seconds) {}

    void add(Entity entity, const Sprite& sprite) {
        const glm::ivec2 cells(sprite.columns, sprite.rows);
        const Vec2 pixels = sprite.asset ? Vec2(sprite.asset->width, sprite.asset->height) : Vec2(cells);
        const Vec2 size = Vec2(pixels.x * cells.y / (pixels.y * cells.x), 1) * sprite.height;
        const Affine& transform = world_.transforms.world(entity);
        const auto [right, up] = facing_axes(sprite.facing, transform, scene_.view.rotation);
        Vec2 mirrors(sprite.flip ? -1 : 1, -1);
        // Only a fixed sprite has the entity's own axes.
        if (sprite.facing != Facing::fixed) {
            mirrors *= Vec2(world_.transforms.mirrors(entity));
        }
        const int cell = std::min(static_cast<int>(sprite.frame), cells.x * cells.y - 1);
        // In a sheet, its neighbours must not bleed into a cell.
        const Vec2 inset = cells.x * cells.y == 1 ? Vec2(0) : (sprite.pixelated ? 0.01 : 0.5) / pixels;
        const Vec2 from = Vec2(glm::ivec2(cell % cells.x, cell / cells.x)) / Vec2(cells) + inset;
        const Vec2 extent = 1.0 / Vec2(cells) - 2.0 * inset;
        for (const Vec2 corner : {Vec2(0, 0), Vec2(1, 0), Vec2(0, 1), Vec2(1, 1)}) {
            const Vec2 place = (corner - sprite.pivot) * size * mirrors;
            add_vertex(transform[3] + right * place.x + up * place.y, {2.0 * corner - 1.0, from + extent * corner},
                       rgba_of(sprite.tint));
        }
        finish({&sprite.asset.handle, sprite.lit, sprite.additive, sprite.pixelated});
    }

    void add(Entity entity, const Trail& trail) {
        const Vec3 own_side = world_.transforms.world_rotation(entity) * Vec3(1, 0, 0);
        std::vector<TrailPoint> piece;
        // A frame lies behind its tick, so the newest point may be still to come.
        std::size_t index = 0;
        for (; index < trail.point_count() && trail.time_of(index) < seconds_; ++index) {
            if (trail.starts_piece(index)) {
                add_ribbon(trail, std::exchange(piece, {}));
            }
            piece.push_back({trail.points[index], index < trail.sides.size() ? trail.sides[index] : own_side,
                             (seconds_ - trail.time_of(index)) / trail.lifetime});
        }
        if (index < trail.point_count() ? !trail.starts_piece(index) : trail.is_attached) {
            piece.push_back({world_.transforms.world_position(entity), own_side, 0});
        }
        add_ribbon(trail, std::move(piece));
        finish({&trail.texture.handle, trail.lit, trail.additive});
    }

    Flats sorted() {
        Flats result{std::move(flats_.items)};
        std::ranges::stable_sort(result.items, std::greater(), &Flats::Item::distance);
        for (Flats::Item& item : result.items) {
            const std::span own =
                std::span(flats_.vertices).subspan(item.first_vertex, item.end_vertex - item.first_vertex);
            item.first_vertex = result.vertices.size();
            result.vertices.append_range(own);
            item.end_vertex = result.vertices.size();
        }
        return result;
    }

private:
    struct TrailPoint {
        Vec3 position;
        Vec3 side;
        /// From 0 at the entity to 1 at the end of its lifetime.
        double life = 0;
    };

    void add_vertex(const Vec3& point, const glm::vec4& coords, const glm::vec4& color) {
        flats_.vertices.push_back({glm::vec4(point - scene_.view.position, 1), coords, color});
    }

    /// `points` are oldest first.
    void add_ribbon(const Trail& trail, std::vector<TrailPoint> points) {
        std::size_t first = 0;
        while (first + 1 < points.size() && points[first + 1].life >= 1) {
            ++first;
        }
        if (first + 1 >= points.size()) {
            return;
        }
        if (TrailPoint& tail = points[first]; tail.life > 1) {
            const TrailPoint& next = points[first + 1];
            tail = {glm::mix(tail.position, next.position, (tail.life - 1) / (tail.life - next.life)), tail.side, 1};
        }
        Vec3 last_side = scene_.frustum.axes[0];
        for (std::size_t index = first; index < points.size() && !trail.flat; ++index) {
            const Vec3 along = points[std::min(index + 1, points.size() - 1)].position -
                               points[std::max(index, first + 1) - 1].position;
            const Vec3 away = scene_.frustum.orthographic() ? Vec3(scene_.frustum.forward())
                                                            : points[index].position - scene_.view.position;
            const Vec3 side = glm::cross(along, away);
            points[index].side = last_side = glm::length(side) > 1e-9 ? glm::normalize(side) : last_side;
        }
        for (std::size_t index = first; index + 1 < points.size(); ++index) {
            for (const TrailPoint& point : std::span(points).subspan(index, 2)) {
                const double half_width = std::lerp(trail.width, trail.end_width, point.life) / 2;
                const glm::vec4 color =
                    glm::mix(rgba_of(trail.color), rgba_of(trail.end_color), static_cast<float>(point.life));
                for (const double edge : {-1, 1}) {
                    add_vertex(point.position + point.side * (edge * half_width), {0, edge, point.life, (1 + edge) / 2},
                               color);
                }
            }
        }
    }

    /// Makes an item of the vertices since the last, or drops them if they are out of view.
    void finish(const FlatLook& look) {
        const std::uint32_t first = flats_.items.empty() ? 0 : flats_.items.back().end_vertex;
        glm::vec3 low(INFINITY);
        glm::vec3 high = -low;
        for (const FlatVertex& vertex : std::span(flats_.vertices).subspan(first)) {
            low = glm::min(low, glm::vec3(vertex.point));
            high = glm::max(high, glm::vec3(vertex.point));
        }
        const Box box{(low + high) / 2.0F, (high - low) / 2.0F};
        const float distance = sort_distance(scene_.frustum, box.centre);
        if (std::isfinite(distance) && intersects(scene_.planes, box)) {
            flats_.items.emplace_back(distance, look, first, flats_.vertices.size());
        } else {
            flats_.vertices.resize(first);
        }
    }

    World& world_;
    const Scene& scene_;
    double seconds_;
    Flats flats_;
};

} // namespace

Flats gather_flats(World& world, const Scene& scene, double seconds) {
    FlatGatherer gatherer(world, scene, seconds);
    const auto add_shown = [&](Entity entity, const auto& part) {
        if (world.hierarchy.shown(entity)) {
            gatherer.add(entity, part);
        }
    };
    store_of<Sprite>(world).each(add_shown);
    store_of<Trail>(world).each(add_shown);
    return gatherer.sorted();
}

} // namespace cairn
