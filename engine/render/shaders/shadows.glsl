// Reads the shadow atlases, in which depth is 1 nearest the light. The sun's is two cascades by two.

layout(set = 2, binding = 11) uniform sampler2DShadow sun_atlas;
layout(set = 2, binding = 12) uniform sampler2DShadow lamp_atlas;

// For each tile of the lamps' atlas, from scene space to texels and depth.
layout(std430, set = 2, binding = 19) readonly buffer ShadowTiles {
    mat4 shadow_tiles[];
};

// In texels.
int filter_radius() {
    return has(with_wide_filter) ? 3 : 2;
}

// In texels. It lifts a point clear of the four texels around it, at any slant. Casters are drawn with no slope bias,
// which would make a wall thinner by the filter's radius.
const float normal_offset = 1.5;

// In texels towards the light, for a surface with this cosine to it: the point; the filter, which must clear that
// surface and the walls that stand on it; the end of the casters that touch the point; and that of the near ones.
vec4 shadow_biases(float cosine) {
    float tangent = sqrt(max(1 - cosine * cosine, 0)) / max(cosine, 0.05);
    float filter_bias = filter_radius() * max(1.42 * tangent, 2);
    return vec4(0.5, filter_bias, 3 * filter_bias, 3 * filter_bias + 100);
}

// A tent filter. A bilinear tap that is placed between two texels reads both in the right ratio, so each takes 2 x 2.
float filtered_shadow(sampler2DShadow atlas, float side, vec2 texel, float depth) {
    int radius = filter_radius();
    vec2 corner = floor(texel - 0.5) + 1.5 - radius;
    float lit = 0;
    for (int y = 0; y < radius; ++y) {
        for (int x = 0; x < radius; ++x) {
            vec2 first = corner + 2 * vec2(x, y);
            vec2 second_weight = radius - abs(first + 1 - texel);
            vec2 weight = radius - abs(first - texel) + second_weight;
            lit += weight.x * weight.y * textureLod(atlas, vec3((first + second_weight / weight) / side, depth), 0);
        }
    }
    return lit / (radius * radius * radius * radius);
}

// The nearer its caster, the less far light reaches into a shadow, so that none comes through a thin wall. `depths`
// have the four `shadow_biases`.
float shadow_at(sampler2DShadow atlas, float side, vec2 texel, vec4 depths) {
    float lit = filtered_shadow(atlas, side, texel, depths.y);
    if (lit <= 0) {
        return 0;
    }
    vec2 uv = texel / side;
    // The filter's tail is cut off: 1.3 texels into the shadow of a far caster, and half a texel into a near one's.
    float past_cut = 1 - mix(1.3, 0.5, textureLod(atlas, vec3(uv, depths.w), 0)) / filter_radius();
    float tail = past_cut * past_cut / 2;
    // The filter's bias steps over a caster that touches. At the foot of a lit wall, about half the texels are the
    // wall's.
    float hidden = max(1 - 3 * textureLod(atlas, vec3(uv, depths.x), 0), 0);
    return max(lit - tail, 0) / (1 - tail) * (1 - hidden * textureLod(atlas, vec3(uv, depths.z), 0));
}

// `place` and `facing` are along the sun's axes.
float cascade_shadow(int cascade, vec3 place, vec3 facing) {
    vec4 cube = frame.cascade_cubes[cascade];
    vec3 inside = (place - cube.xyz) * cube.w + facing * (normal_offset / frame.cascade_resolution);
    vec2 tile = vec2(cascade & 1, cascade >> 1);
    vec2 texel = (tile + 0.5 + vec2(inside.x, -inside.y)) * frame.cascade_resolution;
    vec4 biases = shadow_biases(facing.z) / frame.cascade_resolution;
    return shadow_at(sun_atlas, 2 * frame.cascade_resolution, texel, inside.z + 0.5 + biases);
}

// The share of the sun's light that reaches a point in scene space.
float sun_visibility(vec3 point, vec3 facing) {
    float depth = dot(point, frame.camera_forward);
    if (depth >= frame.cascade_ends.w) {
        return 1;
    }
    int cascade = int(dot(step(frame.cascade_ends, vec4(depth)), vec4(1)));
    vec3 sun_point = frame.scene_to_sun * point;
    vec3 sun_facing = frame.scene_to_sun * facing;
    float lit = cascade_shadow(cascade, sun_point, sun_facing);

    float fade_start = frame.cascade_fades[cascade];
    if (depth > fade_start) {
        float next = cascade + 1 < cascade_count ? cascade_shadow(cascade + 1, sun_point, sun_facing) : 1;
        lit = mix(lit, next, (depth - fade_start) / (frame.cascade_ends[cascade] - fade_start));
    }
    return lit;
}

// The face of a cube that a direction goes through, in the order +X, -X, +Y, -Y, +Z, -Z.
int cube_face(vec3 direction) {
    vec3 size = abs(direction);
    if (size.x >= max(size.y, size.z)) {
        return direction.x < 0 ? 1 : 0;
    }
    return size.y >= size.z ? (direction.y < 0 ? 3 : 2) : (direction.z < 0 ? 5 : 4);
}

// `to_lamp` leads from the point to the lamp, and `texel_slope` is the size of a texel a metre from the lamp.
float lamp_visibility(int tile, float texel_slope, vec3 point, vec3 facing, vec3 to_lamp) {
    float reach = max(length(to_lamp), 1e-6);
    vec4 place = shadow_tiles[tile] * vec4(point + facing * (normal_offset * texel_slope * reach), 1);
    vec4 way = shadow_tiles[tile] * vec4(to_lamp, 0);
    vec4 shares = min(shadow_biases(dot(facing, to_lamp) / reach) * texel_slope, 0.9);
    vec4 depths = (place.z + way.z * shares) / max(place.w + way.w * shares, 1e-9);
    return shadow_at(lamp_atlas, frame.lamp_atlas_side, place.xy / max(place.w, 1e-9), depths);
}
