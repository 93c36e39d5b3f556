#include <cairn/world/queries.hpp>

#include <cairn/schema/field.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// Entities sorted into columns of the ground plane. It is made by the first query, and each later one re-sorts only
/// those that have moved, so a game that never queries pays nothing.
class ColumnGrid {
public:
    explicit ColumnGrid(World& world) : world_(world), watcher_(world.transforms.add_watcher(/*reports_new=*/true)) {
        for (const Entity entity : world.entities.all()) {
            place(entity);
        }
    }

    static double columns_within(double radius) { return std::pow(2 * radius / column_width + 2, 2); }
    std::size_t reports_waiting() const { return world_.transforms.moved_count(watcher_); }

    void refresh() {
        world_.transforms.take_moved(watcher_, moved_);
        for (const Entity entity : moved_) {
            if (world_.entities.exists(entity)) {
                place(entity);
            } else if (places_.contains(entity.index) && places_[entity.index].entity == entity) {
                remove(places_[entity.index]);
            }
        }
    }

    /// Every entity that may be within the radius, and some more.
    std::vector<Entity> around(const Vec3& point, double radius) const {
        std::vector<Entity> found;
        for (std::int64_t x = column_of(point.x - radius); x <= column_of(point.x + radius); ++x) {
            for (std::int64_t z = column_of(point.z - radius); z <= column_of(point.z + radius); ++z) {
                if (const auto column = columns_.find(key_of(x, z)); column != columns_.end()) {
                    found.append_range(column->second);
                }
            }
        }
        return found;
    }

private:
    static constexpr double column_width = 8;

    struct Place {
        Entity entity;
        std::uint64_t key = 0;
        std::size_t index = 0;
    };

    static std::int64_t column_of(double coordinate) {
        return static_cast<std::int64_t>(std::fmax(-1e9, std::fmin(std::floor(coordinate / column_width), 1e9)));
    }

    static std::uint64_t key_of(std::int64_t x, std::int64_t z) {
        return static_cast<std::uint64_t>(x) << 32U | static_cast<std::uint32_t>(z);
    }

    void place(Entity entity) {
        world_.transforms.watch(watcher_, entity);
        places_.ensure(entity.index);
        const Vec3 position = world_.transforms.world_position(entity);
        const std::uint64_t key = key_of(column_of(position.x), column_of(position.z));
        Place& held = places_[entity.index];
        if (held.entity != entity || held.key != key) {
            remove(held);
            std::vector<Entity>& column = columns_[key];
            held = {entity, key, column.size()};
            column.push_back(entity);
        }
    }

    void remove(Place& place) {
        if (!std::exchange(place.entity, {})) {
            return;
        }
        std::vector<Entity>& column = columns_[place.key];
        column[place.index] = column.back();
        places_[column.back().index].index = place.index;
        column.pop_back();
        if (column.empty()) {
            columns_.erase(place.key);
        }
    }

    World& world_;
    Transforms::Watcher watcher_;
    std::unordered_map<std::uint64_t, std::vector<Entity>> columns_;
    /// By entity index.
    SignedArray<Place> places_;
    std::vector<Entity> moved_;
};

std::vector<Entity> candidates_near(World& world, const Vec3& point, double radius, const PartStore* part) {
    constexpr double few = 32;
    const auto all = static_cast<double>(part != nullptr ? part->count() : world.entities.count());
    // A frame's poses are not the simulation's, so they must not get into the grid.
    if (all <= std::max(few, ColumnGrid::columns_within(radius)) || world.frame_undo) {
        return part != nullptr ? owners_of(*part) : world.entities.all();
    }
    auto& grid = world.ensure_service<ColumnGrid>(world);
    grid.refresh();
    return grid.around(point, radius);
}

} // namespace

const Record& NearFilter::schema() {
    static const Record record{
        "NearFilter",
        "Which entities `cairn.find_near` counts.",
        {
            field<&NearFilter::part>("part", "Only those with this part."),
            field<&NearFilter::tag>("tag", "Only those with this tag."),
            field<&NearFilter::ignore>("ignore", "Not this entity, or these."),
        },
    };
    return record;
}

std::vector<Entity> owners_of(const PartStore& store) {
    std::vector<Entity> owners;
    owners.reserve(store.count());
    store.each_slot([&](PartStore::Slot slot) { owners.push_back(store.owner(slot)); });
    return owners;
}

Result<std::vector<Entity>> find_near(World& world, const Vec3& point, double radius, const NearFilter& filter) {
    Result<PartStore*> part = filter.part ? world.parts.find(*filter.part) : nullptr;
    CAIRN_TRY(part);

    struct Hit {
        std::pair<double, std::uint64_t> rank;
        Entity entity;
    };
    std::vector<Hit> hits;
    for (const Entity entity : candidates_near(world, point, radius, *part)) {
        if (!world.entities.alive(entity) || !can_read(world, entity) || std::ranges::contains(filter.ignore, entity) ||
            (*part != nullptr && !(*part)->has(entity))) {
            continue;
        }
        const double distance = glm::distance(world.transforms.world_position(entity), point);
        if (distance <= radius && (!filter.tag || world.entities.has_tag(entity, *filter.tag))) {
            hits.push_back({{distance, world.entities.serial(entity)}, entity});
        }
    }
    std::ranges::sort(hits, {}, &Hit::rank);
    std::vector<Entity> found(hits.size());
    std::ranges::transform(hits, found.begin(), &Hit::entity);
    return found;
}

void trim_query_index(World& world) {
    if (auto* grid = world.service<ColumnGrid>();
        grid != nullptr && grid->reports_waiting() > 2 * world.entities.count()) {
        grid->refresh();
    }
}

} // namespace cairn
