#include <cairn/terrain/terrain.hpp>

#include "edits_field.hpp"
#include "heightmap_api.hpp"
#include "strokes.hpp"

#include <cairn/assets/types/heightmap.hpp>
#include <cairn/assets/types/image.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/terrain/busy.hpp>
#include <cairn/terrain/scatter.hpp>
#include <cairn/terrain/water.hpp>
#include <cairn/world/native_part.hpp>

#include <atomic>

namespace cairn {
namespace {

struct TerrainService {
    JobPool& jobs;
    std::vector<std::function<Status(Entity)>> shutdown_listeners;
    std::shared_ptr<std::atomic<int>> busy = std::make_shared<std::atomic<int>>(0);
};

Result<TerrainPlacement> placement_of(World& world, Entity entity, const Heightmap& map) {
    const Affine& transform = world.transforms.world(entity);
    const Vec3 scale(glm::length(transform[0]), transform[1].y, glm::length(transform[2]));
    if (!glm::all(glm::greaterThanEqual(glm::abs(scale), Vec3(1e-4)) && glm::lessThanEqual(scale, Vec3(1e5))) &&
        glm::length(transform[1]) - std::abs(scale.y) < 1e-9) {
        return fail("a terrain's scale must be from 0.0001 to 100000, got {}", describe(scale));
    }
    const TerrainPlacement placement{
        .centre = transform[3],
        .heading = glm::normalize(Vec2(transform[0].x, transform[0].z)),
        .step = scale * Vec3(map.cell_size.x, 1, map.cell_size.y),
        .middle = Vec3(map.width - 1, 0, map.height - 1) / 2.0,
    };
    for (int axis = 0; axis < 3; ++axis) {
        if (!(glm::distance(placement.rotate_to_world(Mat3(1)[axis]), transform[axis] / std::abs(scale[axis])) <
              1e-6)) {
            return fail("a terrain can be moved, scaled and turned about Y, but not tilted, mirrored or sheared");
        }
    }
    if (!(glm::length(placement.centre) <= 1e9)) {
        return fail("a terrain cannot be as far away as {}", describe(placement.centre));
    }
    return placement;
}

Status check_order(const std::optional<Vec2>& range, std::string_view name) {
    if (range && range->x > range->y) {
        return in_field(fail("the lower comes first, got {} and {}", range->x, range->y).error(), name);
    }
    return {};
}

Status check(const TerrainLayer& layer) {
    CAIRN_TRY(check_order(layer.heights, "heights"));
    return check_order(layer.slopes_degrees, "slopes_degrees");
}

Status check(const Scatter& rule) {
    CAIRN_TRY(check_order(rule.heights, "heights"));
    CAIRN_TRY(check_order(rule.slopes_degrees, "slopes_degrees"));
    CAIRN_TRY(check_order(rule.scale, "scale"));
    if (rule.distance > Scatter::max_spacings * rule.spacing) {
        return in_field(fail("it is at most {} spacings, which is {} m, got {}", Scatter::max_spacings,
                             Scatter::max_spacings * rule.spacing, rule.distance)
                            .error(),
                        "distance");
    }
    if (rule.mask && rule.mask->format != PixelFormat::rgba8) {
        return in_field(fail("'{}' is compressed or HDR: save it as a PNG", rule.mask.id).error(), "mask");
    }
    if (rule.collider && rule.spacing < 1) {
        return in_field(fail("it needs a spacing of at least 1 m, got {}", rule.spacing).error(), "collider");
    }
    if (rule.collider && rule.collider->radius * rule.scale.y > 4 * rule.spacing) {
        return in_field(fail("its radius is at most 4 spacings, at the largest scale").error(), "collider");
    }
    return rule.model ? Status() : in_field(fail("it needs the ID of a model").error(), "model");
}

template <class Item>
Status check_all(const std::vector<Item>& items) {
    if (items.size() > Item::max_count) {
        return fail("there can be {} at most, got {}", Item::max_count, items.size());
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (Status checked = check(items[index]); !checked) {
            return in_field(std::move(checked.error()), fmt("[{}]", index + 1));
        }
    }
    return {};
}

/// Follows a reloaded heightmap, and the fields that add to it.
void refresh_height_field(const World& world, Terrain& terrain) {
    if (terrain.height_field->is_stale() || terrain.height_field->options() != terrain.ground_options()) {
        TerrainService& service = *world.service<TerrainService>();
        const BusyScope busy(world);
        terrain.height_field = terrain.height_field->rebuilt(service.jobs, terrain.ground_options());
    }
}

void refresh_scatter(Terrain& terrain) {
    ++terrain.scatter_revision;
    std::vector<Scatterer> solids;
    for (std::size_t index = 0; index < terrain.scatter.size(); ++index) {
        if (terrain.scatter[index].collider) {
            solids.emplace_back(terrain, index);
        }
    }
    terrain.solids = solids.empty() ? nullptr : std::make_shared<const std::vector<Scatterer>>(std::move(solids));
}

} // namespace

Status add_terrain(World& world, JobPool& jobs) {
    world.add_service<TerrainService>(jobs);
    add_terrain_save_hooks(world);
    world.functions.append_range(heightmap_functions());
    CAIRN_TRY(add_water(world));
    return register_part<Terrain>(world, {.built_in = true, .must_be_shared = true, .marks_changes = true});
}

Result<TerrainSurface> terrain_surface(World& world, Entity entity) {
    Terrain& terrain = part_of<Terrain>({world, entity});
    if (!terrain.height_field) {
        return fail("the terrain has not been started");
    }
    refresh_height_field(world, terrain);
    return placement_of(world, entity, terrain.height_field->map()).transform([&](const TerrainPlacement& placement) {
        return TerrainSurface{terrain.height_field, placement, terrain.solids};
    });
}

Status each_terrain(World& world, const std::function<Status(Entity, const Terrain&, const TerrainSurface&)>& visit) {
    if (world.service<TerrainService>() == nullptr) {
        return {};
    }
    NativeStore<Terrain>& store = store_of<Terrain>(world);
    for (const PartStore::Slot slot : store.order(Side::shared)) {
        if (slot == PartStore::no_slot || !store.at(slot).height_field) {
            continue;
        }
        const Entity entity = store.owner(slot);
        Status visited = terrain_surface(world, entity).and_then([&](const TerrainSurface& surface) {
            return visit(entity, store.at(slot), surface);
        });
        if (!visited) {
            return in_part(world, entity, "Terrain", std::move(visited.error()));
        }
    }
    return {};
}

void on_terrain_shutdown(World& world, std::function<Status(Entity)> listener) {
    if (auto* service = world.service<TerrainService>()) {
        service->shutdown_listeners.push_back(std::move(listener));
    }
}

BusyScope::BusyScope(const World& world) {
    if (const auto* service = world.service<TerrainService>()) {
        count_ = service->busy.get();
        ++*count_;
    }
}

BusyScope::~BusyScope() {
    if (count_ != nullptr) {
        --*count_;
    }
}

std::function<bool()> terrain_busy_check(const World& world) {
    const auto* service = world.service<TerrainService>();
    return [busy = service != nullptr ? service->busy : nullptr] { return busy && *busy > 0; };
}

Status Terrain::init(const Self& self) {
    for (const FieldId field : {FieldId::of<&Terrain::layers>(), FieldId::of<&Terrain::scatter>(),
                                FieldId::of<&Terrain::heightmap>(), FieldId::of<&Terrain::requested_edits>()}) {
        if (Status found = changed(self, field); !found) {
            return in_field(std::move(found.error()), field.name());
        }
    }
    CAIRN_TRY(check_scale(self));
    // A load, or a clone's original, gives it edits that include them.
    if (self.world.loading || !requested_edits.empty()) {
        drawn_strokes = strokes;
    }
    Status drawn = draw_strokes(self, *this);
    return drawn ? drawn : in_field(std::move(drawn.error()), "strokes");
}

Status Terrain::shutdown(const Self& self) const {
    cache_height_field(self.world, height_field);
    for (const auto& listener : self.world.service<TerrainService>()->shutdown_listeners) {
        CAIRN_TRY(listener(self.entity));
    }
    return {};
}

Status Terrain::changed(const Self& self, FieldId field) {
    if (field.is<&Terrain::heightmap>()) {
        if (!heightmap) {
            return fail("a terrain needs one: the ID of an elevation file, or of `cairn.heightmap.new`");
        }
        if (is_local_asset(heightmap.id)) {
            return fail("a terrain is shared, so it cannot use '{}', which local code made", heightmap.id);
        }
        TerrainService& service = *self.world.service<TerrainService>();
        const BusyScope busy(self.world);
        const std::shared_ptr<HeightField> cached = take_cached_height_field(self.world, *heightmap);
        height_field =
            cached ? cached : std::make_shared<HeightField>(heightmap.handle, service.jobs, ground_options());
    } else if (field.is<&Terrain::requested_edits>()) {
        refresh_height_field(self.world, *this);
        return apply_requested_edits(self, *this);
    } else if (field.is<&Terrain::strokes>()) {
        return draw_strokes(self, *this);
    } else if (field.is<&Terrain::layers>()) {
        return check_all(layers);
    } else if (field.is<&Terrain::scatter, &Terrain::sea_level>()) {
        CAIRN_TRY(check_all(scatter));
        refresh_scatter(*this);
    }
    if (height_field) {
        refresh_height_field(self.world, *this);
    }
    return {};
}

Status Terrain::rewound(const Self& self, const ChangedFields& fields) {
    if (fields.has<&Terrain::strokes>()) {
        drawn_strokes = strokes;
    }
    if (fields.has<&Terrain::scatter, &Terrain::sea_level>()) {
        refresh_scatter(*this);
    }
    if (fields.has<&Terrain::heightmap>()) {
        CAIRN_TRY(changed(self, FieldId::of<&Terrain::heightmap>()));
    }
    return changed(self, FieldId::of<&Terrain::requested_edits>());
}

Status Terrain::check_scale(const Self& self) const {
    if (height_field) {
        CAIRN_TRY(terrain_surface(self.world, self.entity));
    }
    return {};
}

} // namespace cairn
