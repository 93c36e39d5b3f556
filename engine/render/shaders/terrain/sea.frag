#version 450

// Water, as clear as the maps say that it is shallow.

#include "maps.glsl"

layout(location = 0) in vec3 v_place;
layout(location = 0) out vec4 out_color;

void main() {
    Spot spot = spot_at(v_place);
    float depth = 1000;
    vec2 outside = max(-spot.grid, spot.grid - placement.last_sample) * placement.step.xz;
    if (max(outside.x, outside.y) < 0) {
        depth = placement.sea_level - read_maps(spot).z - cover.datum;
    }
    is_discarded = depth <= 0;
    depth = max(depth, 0);

    vec4 given = cover.noises[1];
    // A whole number of them in a repeat of the ground's noise, so that the camera's offset serves both.
    float repeats = max(round(1 / (90 * given.z)), 1);
    vec2 place = (spot.own.xz * given.z + given.xy) * repeats;
    float footprint = spot.footprint * given.z * repeats;
    vec4 waves = vec4(0);
    if (footprint < 0.1) {
        waves = read_noise(place + fract(frame.seconds * vec2(0.011, 0.004)), footprint) +
                read_noise(place.yx * 3 - fract(frame.seconds * vec2(0.013, 0.021)), footprint * 3);
        waves *= min(2 - 20 * footprint, 1);
    }
    float upward = placement.eye_height < placement.sea_level ? -1 : 1;
    Surface s = plain_surface(v_place, vec3(0, upward, 0));
    s.normal = to_scene(normalize(vec3(0.1 * waves.x, upward, 0.1 * waves.y)));
    // Waves too small to see still spread the reflections.
    s.roughness = mix(0.12, 0.3, clamp(footprint * 30, 0, 1));

    float deep = murk(depth);
    float foam = (1 - smoothstep(0.1, 0.5, depth + 0.35 * waves.z)) * 0.6;
    s.color = mix(mix(cover.sea_color * vec3(3, 6, 3.2), cover.sea_color, deep * deep), vec3(0.8), foam);
    float mirrored = mix(0.02, 0.8, schlick_rise(abs(dot(s.to_eye, s.normal))));
    // The light from all around is its own, since water never mirrors what is below the horizon.
    vec3 above = frame.ambient;
    vec3 reflected = frame.ambient;
    if (has(with_sky)) {
        above += sky_light(vec3(0, 1, 0), frame.last_sky_level) * frame.sky_lighting;
        vec3 bounce = reflect(-s.to_eye, s.normal);
        reflected = sky_light(vec3(bounce.x, abs(bounce.y) + 0.15, bounce.z), 1) * frame.sky_intensity;
    }
    s.emissive = mix(s.color * above, reflected, mirrored);
    s.occlusion = 0;
    float alpha = upward < 0 ? 0.7 : mix(max(murk(2 * depth), foam), 1, mirrored) * min(depth * 10, 1);
    out_color = vec4(shade(s).rgb, 1) * alpha;
}
