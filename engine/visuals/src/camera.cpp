#include <cairn/visuals/camera.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, -1};

    static const Record& schema() {
        static const Record record{
            "Ray",
            "A half-line in world space.",
            {field<&Ray::origin>("origin", "Where it starts."), field<&Ray::direction>("direction", "Of length 1.")},
        };
        return record;
    }
};

View view_of(const Self& self) {
    Transforms& transforms = self.world.transforms;
    return {part_of<Camera>(self), transforms.world_position(self.entity), transforms.world_rotation(self.entity)};
}

Ray ray(const Self& self, const Vec3& pixel) {
    const View view = view_of(self);
    const Vec2 viewport(self.world.input.records.current.viewport);
    // In half heights of the picture, from its centre.
    const Vec3 across((2 * pixel.x - viewport.x) / viewport.y, 1 - 2 * pixel.y / viewport.y, 0);
    const Vec3 ahead(0, 0, -1);
    if (view.camera.projection == Projection::orthographic) {
        return {view.position + view.rotation * (across * view.camera.height / 2.0), view.rotation * ahead};
    }
    const double spread = std::tan(glm::radians(view.camera.fov_degrees) / 2);
    return {view.position, view.rotation * glm::normalize(across * spread + ahead)};
}

void make_current(const Self& self) {
    store_of<Camera>(self.world).each([&](Entity entity, Camera& camera) {
        if (self.world.frame_undo && entity != self.entity && camera.current) {
            self.world.frame_undo->emplace_back([&camera] { camera.current = true; });
        }
        camera.current = entity == self.entity;
    });
}

Entity get_camera(const Self& self) {
    return current_camera(self.world);
}

Status set_camera(const Self& self, Entity entity) {
    if (entity && !store_of<Camera>(self.world).has(entity)) {
        return fail("entity {} has no Camera", self.world.entities.label(entity));
    }
    make_current({self.world, entity});
    return {};
}

} // namespace

const Record& Camera::schema() {
    static const Record record{
        "Camera",
        "A point of view, along the entity's -Z.",
        {
            field<&Camera::current>("current",
                                    "Whether the picture is taken through it. Setting one clears the others; "
                                    "with none set, the oldest camera is used.",
                                    {.role = Role::state}),
            field<&Camera::projection>("projection", "Whether far things look smaller."),
            field<&Camera::fov_degrees>("fov_degrees", "For `perspective`: the vertical field of view.",
                                        {.range = Range{0.1, 179}}),
            field<&Camera::height>("height", "For `orthographic`: how much the picture spans from top to bottom.",
                                   {.unit = "m", .range = Range{1e-3, 1e7}}),
            field<&Camera::near>("near", "Nothing nearer is drawn.", {.unit = "m", .range = Range{1e-4, 1e7}}),
            field<&Camera::far>("far", "Nothing farther is drawn.", {.unit = "m", .range = Range{1e-3, 1e9}}),
            field<&Camera::tonemap>("tonemap", "How light above 1 is fitted to the screen; `none` clips it."),
            field<&Camera::exposure>("exposure", "Multiplies all light before that.", {.range = Range{0, 1e6}}),
        },
    };
    return record;
}

std::vector<Function> Camera::methods() {
    return {function<ray>("ray", {"pixel"}, Effect::reads,
                          "The ray through a place in the picture, such as `cairn.input.mouse_position`.")};
}

Status Camera::init(const Self& self) {
    return changed(self, "current");
}

Status Camera::changed(const Self& self, std::string_view field) {
    if (near >= far) {
        return fail("near ({}) must be less than far ({})", near, far);
    }
    if (field == "current" && current) {
        make_current(self);
    }
    return {};
}

Entity current_camera(const World& world) {
    Entity chosen;
    store_of<Camera>(world).each([&](Entity entity, const Camera& camera) {
        if (!chosen || camera.current) {
            chosen = entity;
        }
    });
    return chosen;
}

View current_view(World& world) {
    if (const Entity camera = current_camera(world)) {
        return view_of({world, camera});
    }
    const Vec3 position(0, 2.5, 6);
    return {.position = position, .rotation = look_rotation(-position)};
}

std::vector<Function> camera_functions() {
    return {
        getter<get_camera>("camera", "The entity whose Camera the picture is taken through, or nil if there is none."),
        setter<set_camera>("camera", Effect::writes),
    };
}

} // namespace cairn
