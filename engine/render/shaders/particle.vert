#version 450

// Makes a square that faces the camera of each particle, six vertices at a time. It is lit and fogged at its middle.

#define FRAME_SET 1
#include "frame.glsl"
#include "tonemap.glsl"
#include "unit.glsl"

// As in cairn/visuals/emitter.hpp. A vec3 would be padded.
struct Particle {
    float x, y, z, age;
    float vx, vy, vz, lifetime;
    uint seed;
};

layout(set = 0, binding = 0) uniform samplerCube filtered_sky;
layout(std430, set = 0, binding = 1) readonly buffer Particles {
    Particle particles[];
};

// `ParticlePass::Uniforms` in src/particle_pass.hpp has the same layout. What is not explained is the part's field.
layout(set = 1, binding = 1) uniform Cloud {
    mat4 scene_to_clip;
    // From the particles' space to scene space.
    mat3 axes;
    vec3 origin;
    // Seconds by which the frame is before the last tick.
    float rewind;
    vec3 gravity;
    float drag;
    // The camera's axes. A pixel is `pixel_base + pixel_slope * depth` wide.
    vec3 right;
    float pixel_base;
    vec3 up;
    float pixel_slope;
    vec2 sheet;
    float size_variation;
    float brightness_variation;
    float spin;
    float stretch;
    float wander;
    uint first;
    bool additive;
    bool lit;
    bool has_sky;
    bool has_fog;
    // The last index of the colours, and of the sizes.
    ivec4 last_keys;
    vec4 colors[16];
    vec4 sizes[4];
}
cloud;

// From -1 to 1 across the square, and then in the texture.
layout(location = 0) out vec4 v_place;
layout(location = 1) flat out vec4 v_color;
// The fog's light, and whether it covers what is behind.
layout(location = 2) flat out vec4 v_haze;

const float pi = 3.14159265;
const vec2 corners[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};

float size_key(int index) {
    return cloud.sizes[index >> 2][index & 3];
}

float size_at(float life) {
    float place = life * cloud.last_keys.y;
    return mix(size_key(int(place)), size_key(min(int(place) + 1, cloud.last_keys.y)), fract(place));
}

vec4 color_at(float life) {
    float place = life * cloud.last_keys.x;
    return mix(cloud.colors[int(place)], cloud.colors[min(int(place) + 1, cloud.last_keys.x)], fract(place));
}

// A slow loop of its own, of radius at most 1, which it takes half a second to get onto.
vec3 sway(vec4 dice, float age) {
    vec3 turns = (1.6 + 0.8 * dice.yzx) * age + 40 * dice.xyz;
    return sin(turns) * (0.577 * smoothstep(0, 0.5, age));
}

vec3 sky_light(vec3 direction, float level) {
    return textureLod(filtered_sky, sky_direction(direction), level).rgb;
}

// Light goes through a puff, so it takes half the sun's from any side.
vec3 light_around() {
    vec3 light = frame.ambient + frame.sun_color / 2;
    return cloud.has_sky ? light + sky_light(vec3(0, 1, 0), frame.last_sky_level) * frame.sky_lighting : light;
}

// The fog's colour, and its amount. It matches `through_fog` in lighting.glsl.
vec4 fog_before(vec3 point, vec3 direction) {
    float reach = dot(point, direction);
    float amount = fog_amount(point.y - direction.y * reach, direction, reach);
    float level = sky_level(max(frame.sky_blur, 0.4 * (1 - amount)));
    return vec4(frame.fog_is_sky ? sky_light(haze_direction(direction), level) * frame.sky_intensity : frame.fog_color,
                amount);
}

void main() {
    Particle particle = particles[cloud.first + gl_VertexIndex / 6];
    vec2 corner = corners[gl_VertexIndex % 6];
    // From -1 to 1.
    vec4 dice = unpackSnorm4x8(particle.seed);
    vec4 more_dice = unpackSnorm4x8(particle.seed * 2654435761u >> 7);

    float age = particle.age - cloud.rewind;
    float life = clamp(age / max(particle.lifetime, 1e-9), 0, 0.99999);
    vec3 last_velocity = cloud.axes * vec3(particle.vx, particle.vy, particle.vz);
    vec3 velocity = last_velocity - (cloud.gravity - cloud.drag * last_velocity) * cloud.rewind;
    vec3 centre = cloud.origin + cloud.axes * vec3(particle.x, particle.y, particle.z) -
                  (velocity + last_velocity) * (cloud.rewind / 2);
    if (cloud.wander > 0) {
        centre += sway(dice, age) * cloud.wander;
    }
    float depth = dot(centre, frame.camera_forward);
    vec3 away = frame.orthographic ? frame.camera_forward : unit_or_zero(centre);

    float true_size = size_at(life) * (1 + cloud.size_variation * dice.w);
    // One that is too small would twinkle between the pixels, so it is made larger and fainter.
    float size = max(true_size, 2 * (cloud.pixel_base + cloud.pixel_slope * depth));
    float faded = true_size / max(size, 1e-9);
    // One that the camera passes through fades out before it can fill the picture.
    float nearness = frame.orthographic ? 1 : clamp(2 * depth / max(size, 1e-9) - 0.5, 0, 1);

    vec3 right = cloud.right;
    vec3 up = cloud.up;
    vec3 sideways = cross(away, velocity);
    if (cloud.stretch > 0 && dot(sideways, sideways) > 1e-8) {
        right = normalize(sideways);
        up = cross(right, away);
        centre -= corner.y < 0 ? velocity * min(cloud.stretch, age) : vec3(0);
    } else if (cloud.spin > 0) {
        float angle = pi * more_dice.x + cloud.spin * more_dice.y * age;
        right = cloud.right * cos(angle) + cloud.up * sin(angle);
        up = cloud.up * cos(angle) - cloud.right * sin(angle);
    }
    // One that is not yet born has no area.
    vec3 point = age < -1e-6 ? vec3(0) : centre + (right * corner.x + up * corner.y) * (size / 2);
    gl_Position = cloud.scene_to_clip * vec4(point, 1);

    int columns = int(cloud.sheet.x);
    int cell = int(life * cloud.sheet.x * cloud.sheet.y);
    v_place = vec4(corner, (vec2(cell % columns, cell / columns) + vec2(corner.x, -corner.y) / 2 + 0.5) / cloud.sheet);

    vec4 color = color_at(life);
    color.rgb *= (1 + cloud.brightness_variation * more_dice.z) * (cloud.lit ? light_around() : vec3(1));
    vec4 fog = cloud.has_fog ? fog_before(centre, away) : vec4(0);
    v_color = vec4(exposed(color.rgb * (1 - fog.a), frame.exposure), color.a * faded * faded * nearness);
    v_haze = cloud.additive ? vec4(0) : vec4(exposed(fog.rgb * fog.a, frame.exposure), 1);
}
