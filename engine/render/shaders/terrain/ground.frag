#version 450

// Covers the ground with its layers, and lights it as any other surface.

#include "maps.glsl"

#define drape_image base_image
#define splat_image shine_image
layout(set = 2, binding = 9) uniform sampler2DArray layer_colors;
layout(set = 2, binding = 10) uniform sampler2DArray layer_normals;

layout(location = 0) in vec4 v_place;
#ifdef INSPECTED
layout(location = 1) in vec3 v_lattice;
#endif
layout(location = 0) out vec4 out_color;

// In own space.
struct Ground {
    Spot spot;
    vec3 normal;
    vec3 step_across;
    vec3 step_down;
    // How much is laid along each axis.
    vec3 sides;
    float height;
    float angle;
    float sunken;
    vec4 noise;
    vec4 splat;
};

// The sum of what the layers give, from the top one down.
struct Blend {
    vec3 color;
    float roughness;
    vec3 bend;
    float variation;
    float uncovered;
};

// Noise that is laid from above is stretched on a cliff, so there it is laid from the side.
vec4 noise_on(Ground ground) {
    vec4 sum = vec4(0);
    for (uint scale = 0; scale < noise_scales; ++scale) {
        vec4 given = cover.noises[scale];
        float footprint = ground.spot.footprint * given.z;
        if (footprint < 0.1 && given.w > 0) {
            vec2 place = ground.spot.own.xz * given.z + given.xy;
            vec4 noise = read_noise(place, footprint);
            if (scale > 0 && ground.sides.y < 1) {
                float up = (ground.spot.own.y + placement.eye_height) * given.z * 2;
                noise *= ground.sides.y;
                noise += ground.sides.x > 0 ? read_noise(vec2(place.y, up), footprint) * ground.sides.x : vec4(0);
                noise += ground.sides.z > 0 ? read_noise(vec2(place.x, up), footprint) * ground.sides.z : vec4(0);
            }
            // At the largest scale, the relief is the heightmap's to give.
            noise.xy *= scale == 0 ? 0.15 : 1;
            sum += noise * (given.w * min(2 - 20 * footprint, 1));
        }
    }
    return sum;
}

// Adds a layer's images as seen along one axis, on which `right` and `down` are the image's directions.
void lay_images(Layer layer, Ground ground, vec3 right, vec3 down, float share, inout vec3 color, inout vec3 bend) {
    if (share > 0) {
        mat3x2 project = transpose(mat2x3(right, down));
        vec3 place = vec3(project * (ground.spot.own * layer.edges.w + layer.offset.xyz), layer.offset.w);
        vec2 across = project * ground.step_across * layer.edges.w;
        vec2 along = project * ground.step_down * layer.edges.w;
        color +=
            (terrain_has(with_layer_textures) ? textureGrad(layer_colors, place, across, along).rgb : vec3(1)) * share;
        if (terrain_has(with_layer_normals)) {
            vec2 tilt = textureGrad(layer_normals, place, across, along).xy * (255.0 / 127) - 128.0 / 127;
            bend += (right * tilt.x - down * tilt.y) * (share * inversesqrt(max(1 - dot(tilt, tilt), 0.05)));
        }
    }
}

void add_layer(uint index, Ground ground, inout Blend blend) {
    if (index >= (compiled_terrain & layer_count_bits)) {
        return;
    }
    Layer layer = cover.layers[index];
    float variation = layer.edges.z;
    float share = blend.uncovered;
    if (index > 0) {
        vec2 place = vec2(ground.height, ground.angle);
        // What grows or lies high up reaches down the gullies.
        vec2 fray = 4 * variation * (ground.noise.zw + vec2(3 * ground.sunken, 0));
        vec4 inside = clamp(
            vec4((place - layer.limits.xz) * layer.edges.xy + fray, (layer.limits.yw - place) * layer.edges.xy - fray) +
                0.5,
            0, 1);
        share *= smoothstep(0, 1, inside.x * inside.y * inside.z * inside.w);
        if (terrain_has(with_splat) && layer.splat != vec4(0)) {
            share *= dot(ground.splat, layer.splat);
        }
    }
    vec3 color = vec3(1);
    if (terrain_has(with_layer_textures | with_layer_normals) && share > 0) {
        vec3 bend = vec3(0);
        color = vec3(0);
        vec2 facing = sign(ground.normal.xz);
        lay_images(layer, ground, vec3(1, 0, 0), vec3(0, 0, 1), ground.sides.y, color, bend);
        lay_images(layer, ground, vec3(0, 0, -facing.x), vec3(0, -1, 0), ground.sides.x, color, bend);
        lay_images(layer, ground, vec3(facing.y, 0, 0), vec3(0, -1, 0), ground.sides.z, color, bend);
        blend.bend += bend * share;
    }
    blend.color += color * layer.color_and_roughness.rgb * share;
    blend.roughness += layer.color_and_roughness.w * share;
    blend.variation += variation * share;
    blend.uncovered -= share;
}

void cover_ground(Ground ground, inout Surface s) {
    vec3 sides = max(abs(ground.normal) - 0.5, 0);
    ground.sides = sides / (sides.x + sides.y + sides.z);
    ground.angle = acos(clamp(ground.normal.y, -1, 1));
    ground.noise = terrain_has(with_noise) ? noise_on(ground) : vec4(0);
    vec2 uv = ground.spot.grid / placement.last_sample;
    mat2 uv_steps = mat2(ground.step_across.xz / placement.step.xz / placement.last_sample,
                         ground.step_down.xz / placement.step.xz / placement.last_sample);
    ground.splat = terrain_has(with_splat) ? textureGrad(splat_image, uv, uv_steps[0], uv_steps[1]) : vec4(0);

    // Written out, so that each reads its uniforms from a known place.
    Blend blend = Blend(vec3(0), 0, vec3(0), 0, 1);
    add_layer(7, ground, blend);
    add_layer(6, ground, blend);
    add_layer(5, ground, blend);
    add_layer(4, ground, blend);
    add_layer(3, ground, blend);
    add_layer(2, ground, blend);
    add_layer(1, ground, blend);
    add_layer(0, ground, blend);

    vec3 mottle = vec3(0.8, 0.55, 0.4) * ground.noise.w - vec3(0.2, 0.3, 0.25) * ground.noise.z;
    s.color = blend.color * max(1 + blend.variation * 1.6 * mottle, 0.2);
    s.color *= terrain_has(with_drape) ? textureGrad(drape_image, uv, uv_steps[0], uv_steps[1]).rgb : vec3(1);
    s.roughness = blend.roughness;
    vec3 bend = blend.bend + vec3(ground.noise.x, 0, ground.noise.y) * (blend.variation * (0.35 + ground.angle));
    s.normal = to_scene(normalize(ground.normal + bend - ground.normal * dot(ground.normal, bend)));
}

#ifdef INSPECTED
void inspect(inout Surface s) {
    if (terrain_has(with_level_colors)) {
        s.color = 0.35 + 0.25 * cos(v_lattice.z * 1.1 + vec3(0, 2.1, 4.2));
    }
    if (terrain_has(with_wireframe)) {
        vec3 lines = vec3(v_lattice.xy, v_lattice.x - v_lattice.y);
        vec3 pixels = abs(lines - round(lines)) / max(fwidth(lines), 1e-6);
        s.color *= 0.25 + 0.75 * smoothstep(0.1, 0.7, min(pixels.x, min(pixels.y, pixels.z)));
    }
}
#endif

void main() {
    Ground ground;
    ground.spot = spot_at(v_place.xyz);
    ground.step_across = dFdx(ground.spot.own);
    ground.step_down = dFdy(ground.spot.own);
    vec4 maps = read_maps(ground.spot);
    // Where the triangles are coarse the maps know the height better, and where they are fine the triangles do.
    float far = clamp(4 * ground.spot.footprint / placement.step.x - 0.5, 0, 1);
    ground.height = mix(ground.spot.own.y + placement.eye_height, maps.z + cover.datum, far);
    ground.sunken = maps.w;
    ground.normal = normalize(vec3(-maps.x, 1, -maps.y));

    bool is_wall = v_place.w > 0;
    if (is_wall) {
        ground.normal = unit_or_zero(cross(unit_or_zero(ground.step_down), unit_or_zero(ground.step_across)));
    }
    Surface s = plain_surface(v_place.xyz, to_scene(ground.normal));
    float depth = terrain_has(with_sea) ? placement.sea_level - maps.z - cover.datum : 0;
    if (is_wall) {
        s.color = vec3(0.26, 0.22, 0.18);
    } else if (depth < 25 || placement.eye_height < placement.sea_level) {
        cover_ground(ground, s);
        s.occlusion = clamp(1 - 2.5 * maps.w, 0.3, 1.15);
        s.color *= mix(1, s.occlusion, 0.5);
    }
    if (terrain_has(with_sea) && !is_wall && placement.eye_height > placement.sea_level) {
        // The sea's own surface hides most of this. It is for the bed that coarse triangles lift out of the water.
        float drowned = depth < 25 ? murk(max(placement.sea_level - ground.height, 0)) : 1;
        s.color = mix(s.color, cover.sea_color, drowned);
    }
#ifdef INSPECTED
    inspect(s);
#endif
    out_color = shade(s);
}
