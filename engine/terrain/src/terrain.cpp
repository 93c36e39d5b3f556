#include <cairn/terrain/terrain.hpp>

#include "edits_field.hpp"
#include "heightmap_api.hpp"

#include <cairn/assets/types/heightmap.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/terrain/busy.hpp>
#include <cairn/world/native_part.hpp>

#include <atomic>

namespace cairn {
namespace {

constexpr FieldOptions altitude_options{.unit = "m", .range = Range{-1e9, 1e9}};
constexpr FieldOptions slope_options{.range = Range{0, 90}};

struct TerrainService {
    JobPool& jobs;
    std::vector<std::function<Status(Entity)>> shutdown_listeners;
    std::shared_ptr<std::atomic<bool>> busy = std::make_shared<std::atomic<bool>>(false);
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

} // namespace

Status add_terrain(World& world, JobPool& jobs) {
    world.add_service<TerrainService>(jobs);
    add_terrain_save_hooks(world);
    world.functions.append_range(heightmap_functions());
    return register_part<Terrain>(world, {.built_in = true, .must_be_shared = true, .marks_changes = true});
}

Result<TerrainSurface> terrain_surface(World& world, Entity entity) {
    std::shared_ptr<HeightField>& height_field = part_of<Terrain>({world, entity}).height_field;
    if (!height_field) {
        return fail("the terrain has not been started");
    }
    if (height_field->is_stale()) {
        height_field = height_field->rebuilt(world.service<TerrainService>()->jobs);
    }
    return placement_of(world, entity, height_field->map()).transform([&](const TerrainPlacement& placement) {
        return TerrainSurface{height_field, placement};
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

std::function<bool()> terrain_busy_check(const World& world) {
    const auto* service = world.service<TerrainService>();
    return [busy = service != nullptr ? service->busy : nullptr] { return busy && *busy; };
}

Status Terrain::init(const Self& self) {
    for (const FieldId field : {FieldId::of<&Terrain::layers>(), FieldId::of<&Terrain::scatter>(),
                                FieldId::of<&Terrain::heightmap>(), FieldId::of<&Terrain::requested_edits>()}) {
        if (Status found = changed(self, field); !found) {
            return in_field(std::move(found.error()), field.name());
        }
    }
    return check_scale(self);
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
        *service.busy = true;
        const std::shared_ptr<HeightField> cached = take_cached_height_field(self.world, *heightmap);
        height_field = cached ? cached : std::make_shared<HeightField>(heightmap.handle, service.jobs);
        *service.busy = false;
    } else if (field.is<&Terrain::requested_edits>()) {
        if (height_field->is_stale()) {
            height_field = height_field->rebuilt(self.world.service<TerrainService>()->jobs);
        }
        return apply_requested_edits(self, *this);
    } else if (field.is<&Terrain::layers>()) {
        return check_all(layers);
    } else if (field.is<&Terrain::scatter, &Terrain::sea_level>()) {
        ++scatter_revision;
        return check_all(scatter);
    }
    return {};
}

Status Terrain::rewound(const Self& self, const ChangedFields& fields) {
    if (fields.has<&Terrain::scatter, &Terrain::sea_level>()) {
        ++scatter_revision;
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

const Record& TerrainLayer::schema() {
    using Layer = TerrainLayer;
    static const Record record{
        "TerrainLayer",
        "One surface material of a terrain, drawn over earlier layers wherever height, slope and splat map all allow.",
        {
            field<&Layer::color>("color", "Multiplies the texture."),
            field<&Layer::texture>("texture", "Tiled, and projected from the side on cliffs."),
            field<&Layer::normal_map>("normal_map", "Tiled and projected like `texture`. Green is up."),
            field<&Layer::size>("size", "The size of one tile of the texture.",
                                {.unit = "m", .range = Range{0.01, 1e5}}),
            field<&Layer::roughness>("roughness", "As a material's.", zero_to_one),
            field<&Layer::variation>("variation", "How much noise mottles it and frays its edges.", zero_to_one),
            field<&Layer::heights>("heights", "The range of heights that it covers, above the entity. Any if nil.",
                                   altitude_options),
            field<&Layer::height_blend>(
                "height_blend",
                "The width of the blend at each end of `heights`. A twentieth of the height range if nil.",
                {.unit = "m", .range = Range{1e-3, 1e6}}),
            field<&Layer::slopes_degrees>("slopes_degrees", "The gentlest and the steepest slope.", slope_options),
            field<&Layer::slope_blend_degrees>("slope_blend_degrees",
                                               "The width of the blend at each end of `slopes_degrees`.",
                                               {.range = Range{0.1, 90}}),
            field<&Layer::splat>("splat",
                                 "The channel of the terrain's `splat_map` that says how much of it there is."),
        },
    };
    return record;
}

const Record& Scatter::schema() {
    static const Record record{
        "Scatter",
        "Copies of a model scattered over a terrain. They are only drawn: `scattered` returns their positions.",
        {
            field<&Scatter::model>("model", "Its origin is put on the ground."),
            field<&Scatter::material>("material", "A table or an ID, in place of all of the model's own."),
            field<&Scatter::spacing>("spacing", "The average distance between copies.",
                                     {.unit = "m", .range = Range{0.05, 1e5}}),
            field<&Scatter::coverage>("coverage", "The approximate fraction of the terrain that they cover, in clumps.",
                                      zero_to_one),
            field<&Scatter::clump_size>("clump_size", "The distance between clumps.",
                                        {.unit = "m", .range = Range{0.1, 1e6}}),
            field<&Scatter::heights>("heights", "The lowest and the highest, above the entity. All dry land if nil.",
                                     altitude_options),
            field<&Scatter::slopes_degrees>("slopes_degrees", "The gentlest and the steepest slope.", slope_options),
            field<&Scatter::scale>("scale", "The smallest and the largest scale.", {.range = Range{1e-3, 1e4}}),
            field<&Scatter::lean>("lean", "0 stands them upright, and 1 square to the ground.", zero_to_one),
            field<&Scatter::distance>("distance", "They shrink away before they are this far from the camera.",
                                      {.unit = "m", .range = Range{0, 1e7}}),
            field<&Scatter::cast_shadows>("cast_shadows", "Whether they block a light that has `shadows`."),
            field<&Scatter::seed>("seed", "A different seed gives different positions."),
        },
    };
    return record;
}

const Record& TerrainDebug::schema() {
    static const Record record{
        "TerrainDebug",
        "Ways to see how a terrain is drawn.",
        {
            field<&TerrainDebug::wireframe>("wireframe", "Shows its triangles."),
            field<&TerrainDebug::levels>("levels", "Gives each level of detail a colour."),
            field<&TerrainDebug::freeze>("freeze",
                                         "Keeps the culling and the levels as they are while the camera moves."),
            field<&TerrainDebug::stitch>("stitch", "If false, the cracks that stitching closes are shown."),
        },
    };
    return record;
}

const Record& Terrain::schema() {
    static const Record record{
        "Terrain",
        "A landscape, centred on its entity, which may be moved, scaled and turned about Y.",
        {
            field<&Terrain::heightmap>(
                "heightmap",
                "An elevation file, a PNG or an ID from `cairn.heightmap.new`. Setting it undoes all edits."),
            field<&Terrain::texture>("texture", "One image draped over all of it. It multiplies any layers."),
            field<&Terrain::layers>("layers", "Up to 8. With none and no texture, it gets plants, rock and snow."),
            field<&Terrain::splat_map>("splat_map", "An image over all of it, whose channels place layers."),
            field<&Terrain::sea_level>("sea_level", "Above the entity. The sea is only drawn, out to the horizon.",
                                       altitude_options),
            field<&Terrain::sea_color>("sea_color", "The colour of deep water."),
            field<&Terrain::scatter>("scatter", "Up to 16 kinds of tree, rock or the like."),
            field<&Terrain::pixel_error>("pixel_error", "At most how far the drawn surface is from the true one.",
                                         {.unit = "px", .range = Range{0.5, 100}}),
            field<&Terrain::cast_shadows>("cast_shadows", "Whether it blocks a light that has `shadows`."),
            field<&Terrain::collide>("collide", "Whether bodies and `cairn.physics.raycast` hit it."),
            field<&Terrain::friction>("friction", "As a Body's.", {.range = Range{0, 100}}),
            field<&Terrain::restitution>("restitution", "As a Body's.", zero_to_one),
            edits_field(),
            field<&Terrain::debug>("debug", "Wireframe, levels and frozen culling.", {.role = Role::scratch}),
        },
    };
    return record;
}

} // namespace cairn
