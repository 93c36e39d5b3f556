// Blends and shakes move a camera's view and not its entity, so they work with whatever steers that.
#include <cairn/visuals/camera.hpp>

#include <cairn/schema/field.hpp>

#include <numbers>

namespace cairn {
namespace {

constexpr std::size_t max_shakes = 8;
constexpr FieldOptions duration_options{.unit = "s", .range = Range{1e-6, 1e6}};

/// A frame lies behind its tick.
double shown_age(const World& world, double age, double step) {
    return std::max(age - world.frame_lag * step, 0.0);
}

double step_of(const World& world, const CameraBlend& blend) {
    return blend.real_time ? world.tick_length : world.dt;
}

double strength_of(const CameraShake& shake, double age) {
    const double left = std::max(1 - age / shake.seconds, 0.0);
    return shake.degrees * left * left;
}

void mark_camera_changed(const Self& self) {
    NativeStore<Camera>& store = store_of<Camera>(self.world);
    store.mark_state_changed(store.slot_of(self.entity));
}

void follow_source(World& world, CameraBlend& blend) {
    if (const Camera* source = world.entities.alive(blend.from) ? store_of<Camera>(world).find(blend.from) : nullptr) {
        blend.position = world.transforms.world_position(blend.from);
        blend.rotation = world.transforms.world_rotation(blend.from);
        blend.fov_degrees = source->fov_degrees;
        blend.height = source->height;
    }
}

Status blend_in(const Self& self, double seconds, std::optional<Ease> ease) {
    if (!(seconds >= 0 && seconds <= duration_options.range->max)) {
        return fail("seconds: expected 0 to {}, got {}", duration_options.range->max, seconds);
    }
    // A shared camera must hold nothing that is local.
    const AccessScope scope(self.world, self.entity.is_local() ? Access::local : Access::shared);
    const View seen = current_view(self.world);
    if (seen.entity == self.entity) {
        return {};
    }
    Camera& camera = part_of<Camera>(self);
    camera.blend.reset();
    if (seconds >= duration_options.range->min) {
        // A blend that is cut short goes on from where it was.
        camera.blend = {seen.camera.blend ? Entity() : seen.entity,
                        seen.position,
                        seen.rotation,
                        seen.camera.fov_degrees,
                        seen.camera.height,
                        ease.value_or(Ease::in_out),
                        seconds};
    }
    camera.current = true;
    mark_camera_changed(self);
    return camera.changed(self, FieldId::of<&Camera::current>());
}

bool is_blending(const Self& self) {
    return part_of<Camera>(self).blend.has_value();
}

Status shake(const Self& self, double degrees, std::optional<double> seconds, std::optional<double> frequency) {
    const Result<CameraShake> added =
        decode<CameraShake>(Map{{"degrees", degrees},
                                {"seconds", seconds.value_or(0.5)},
                                {"frequency", frequency.value_or(CameraShake().frequency)}});
    CAIRN_TRY(added);
    std::vector<CameraShake>& shakes = part_of<Camera>(self).shakes;
    shakes.push_back(*added);
    if (shakes.size() > max_shakes) {
        shakes.erase(
            std::ranges::min_element(shakes, {}, [](const CameraShake& each) { return strength_of(each, each.age); }));
    }
    mark_camera_changed(self);
    return {};
}

} // namespace

const Record& CameraBlend::schema() {
    static const Record record{
        "CameraBlend",
        "A camera's way from another's view to its own.",
        {
            field<&CameraBlend::from>("from", ""),
            field<&CameraBlend::position>("position", ""),
            field<&CameraBlend::rotation>("rotation", ""),
            field<&CameraBlend::fov_degrees>("fov_degrees", "", {.range = Range{0.1, 179}}),
            field<&CameraBlend::height>("height", "", {.range = Range{1e-3, 1e7}}),
            field<&CameraBlend::ease>("ease", ""),
            field<&CameraBlend::seconds>("seconds", "", duration_options),
            field<&CameraBlend::age>("age", ""),
            field<&CameraBlend::real_time>("real_time", "", {.added_after_release = true}),
        },
    };
    return record;
}

const Record& CameraShake::schema() {
    static const Record record{
        "CameraShake",
        "A shake that is dying away.",
        {
            field<&CameraShake::degrees>("degrees", "", {.range = Range{0, 90}}),
            field<&CameraShake::frequency>("frequency", "", {.range = Range{0, 1000}}),
            field<&CameraShake::seconds>("seconds", "", duration_options),
            field<&CameraShake::age>("age", ""),
        },
    };
    return record;
}

void Camera::update(const Self& self, double /*real_dt*/) {
    const double dt = self.world.dt;
    if (blend && blend->age == 0) {
        blend->real_time = self.world.paused || dt == 0;
    }
    if ((!blend || step_of(self.world, *blend) == 0) && (shakes.empty() || dt == 0)) {
        return;
    }
    mark_camera_changed(self);
    // Each stays for a tick past its end, in which frames still show it.
    if (blend && blend->age >= blend->seconds) {
        blend.reset();
    } else if (blend) {
        blend->age += step_of(self.world, *blend);
        blend->from = self.world.entities.alive(blend->from) ? blend->from : Entity();
        follow_source(self.world, *blend);
    }
    std::erase_if(shakes, [](const CameraShake& each) { return each.age >= each.seconds; });
    for (CameraShake& each : shakes) {
        each.age += dt;
    }
}

void apply_blend(World& world, View& view) {
    if (!view.camera.blend) {
        return;
    }
    CameraBlend blend = *view.camera.blend;
    follow_source(world, blend);
    const double age = shown_age(world, blend.age, step_of(world, blend));
    const double share = eased(blend.ease, std::min(age / blend.seconds, 1.0));
    view.position = glm::mix(blend.position, view.position, share);
    view.rotation = glm::normalize(glm::slerp(blend.rotation, view.rotation, share));
    view.camera.fov_degrees = std::lerp(blend.fov_degrees, view.camera.fov_degrees, std::clamp(share, 0.0, 1.0));
    view.camera.height = std::lerp(blend.height, view.camera.height, std::clamp(share, 0.0, 1.0));
}

void apply_shakes(const World& world, View& view) {
    for (const CameraShake& each : view.camera.shakes) {
        const double age = shown_age(world, each.age, world.dt);
        // Two waves on each axis, at rates with no common period, which all start from rest.
        const Vec3 phases = 2 * std::numbers::pi * each.frequency * age * Vec3(1, 0.77, 0.61);
        const Vec3 waves = 0.65 * glm::sin(phases) + 0.35 * glm::sin(phases * std::numbers::phi);
        view.rotation *= euler_rotation(waves * Vec3(1, 1, 0.5) * glm::radians(strength_of(each, age)));
    }
}

std::vector<Function> camera_motion_methods() {
    return {
        function<blend_in>("blend_in", {"seconds", "ease"}, Effect::writes,
                           "Makes it current, and moves the view to it from that of the camera that was."),
        getter<is_blending>("blending", "Whether the view is still on its way from another camera."),
        function<shake>("shake", {"degrees", "seconds", "frequency"}, Effect::writes,
                        "Shakes the picture by up to that angle, dying away over 0.5 s at 12 Hz unless those are "
                        "given. `ray` is not shaken."),
    };
}

} // namespace cairn
