// Reads a material's maps, and runs the game's `surface`.

#define UNIFORM_SET 3
#define VARYING in
#include "glsl/frame.glsl"
#include "glsl/game.glsl"
#include "glsl/material_uniforms.glsl"
#include "glsl/normalize.glsl"
#include "glsl/varyings.glsl"

layout(set = 2, binding = 0) uniform sampler2D base_image;
layout(set = 2, binding = 1) uniform sampler2D specular_metallic_image;
layout(set = 2, binding = 2) uniform sampler2D roughness_image;
layout(set = 2, binding = 3) uniform sampler2D emissive_image;
layout(set = 2, binding = 4) uniform sampler2D normal_image;
layout(set = 2, binding = 5) uniform sampler2D occlusion_image;
layout(set = 2, binding = 6) uniform sampler2D height_image;
#define CAIRN_IMAGE(slot) layout(set = 2, binding = 7 + slot) uniform sampler2D

// The pixel's inputs that are not part of its `Surface`.
struct Fragment {
    vec3 position;
    // The interpolated normal, flipped to the visible side.
    vec3 normal;
    // After parallax.
    vec4 uvs;
    vec3 base_texel;
};
Fragment this_pixel;
// A pixel is discarded only at the end, because its neighbours' derivatives are undefined from then on.
bool is_discarded = false;

// Selects and transforms a map's UVs. `uvs` holds both sets, and `w` is 1 for a position and 0 for a derivative.
vec2 map_uv(uint map, vec4 uvs, float w) {
    if (!has(with_map_options)) {
        return uvs.xy;
    }
    vec4 row_u = material.map_rows[2 * map];
    vec4 row_v = material.map_rows[2 * map + 1];
    vec3 uv = vec3(row_u.w == 0 ? uvs.xy : uvs.zw, w);
    return vec2(dot(row_u.xyz, uv), dot(row_v.xyz, uv));
}

bool map_has_channels(uint map, float count) {
    return has(with_map_options) && material.map_rows[2 * map + 1].w == count;
}

vec4 read_map(sampler2D image, uint map) {
    vec2 uv = map_uv(map, this_pixel.uvs, 1);
    // Parallax makes the UVs jump, so the mip level comes from the original UVs.
    vec4 texel = has(with_parallax) ? textureGrad(image, uv, map_uv(map, dFdx(v_uvs), 0), map_uv(map, dFdy(v_uvs), 0))
                                    : texture(image, uv);
    return map_has_channels(map, 1) ? texel.rrra : texel;
}

// Converts screen-space derivatives into gradients along the surface, per metre in scene space. It needs no tangents
// (Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010).
struct Gradients {
    vec3 across;
    vec3 down;
};

Gradients screen_gradients() {
    vec3 across = cross(dFdy(v_position), this_pixel.normal);
    vec3 down = cross(this_pixel.normal, dFdx(v_position));
    float area = dot(dFdx(v_position), across);
    float scale = area == 0 ? 0 : 1 / area;
    return Gradients(across * scale, down * scale);
}

// The gradients of a map's u and v, as columns.
mat2x3 map_gradients(uint map, Gradients screen) {
    return outerProduct(screen.across, map_uv(map, dFdx(v_uvs), 0)) +
           outerProduct(screen.down, map_uv(map, dFdy(v_uvs), 0));
}

#include "glsl/alpha_mask.glsl"
#include "glsl/relief.glsl"

vec3 mapped_normal(float side) {
    vec3 tangent_normal = read_map(normal_image, normal_map).xyz * 2 - 1;
    if (map_has_channels(normal_map, 2)) {
        tangent_normal.z = sqrt(max(1 - dot(tangent_normal.xy, tangent_normal.xy), 0));
    }
    vec3 outward = this_pixel.normal * side;
    vec3 right;
    vec3 up;
    if (has(with_tangents)) {
        right = normalize_or_zero(v_tangent.xyz - outward * dot(outward, v_tangent.xyz));
        up = cross(outward, right) * sign(v_tangent.w);
    } else {
        mat2x3 gradients = map_gradients(normal_map, screen_gradients());
        right = normalize_or_zero(gradients[0]);
        up = -normalize_or_zero(gradients[1]);
    }
    return side * normalize_or_zero((right * tangent_normal.x + up * tangent_normal.y) * material.normal_strength +
                                    outward * max(tangent_normal.z, 1e-3));
}

void read_reflectance(inout Surface s) {
    s.emissive = v_emissive * (has_map(emissive_map) ? read_map(emissive_image, emissive_map).rgb : vec3(1));
    vec3 specular_metallic =
        has_map(specular_metallic_map) ? read_map(specular_metallic_image, specular_metallic_map).rgb : vec3(1);
    if (has(with_classic)) {
        s.specular = v_reflectance.rgb * specular_metallic;
        s.specular_power = v_reflectance.w;
    } else {
        s.metallic = v_reflectance.x * specular_metallic.b;
        s.roughness = v_reflectance.y * (has_map(roughness_map) ? read_map(roughness_image, roughness_map).g : 1);
    }
}

Surface read_material() {
    float side = has(with_double_sided) && !gl_FrontFacing ? -1 : 1;
    this_pixel = Fragment(vec3(0), vec3(0, 1, 0), vec4(0), vec3(1));
    Surface s =
        Surface(v_color.rgb, v_color.a, vec3(0), 0, 1, vec3(0), 32, vec3(0), 1, vec3(0), vec3(0), vec2(0), vec4(0));
    if (needs_normal()) {
        this_pixel.normal = normalize_or_zero(v_normal) * side;
    }
    if (needs_position()) {
        this_pixel.position = v_position;
        s.to_eye = frame.orthographic ? -frame.camera_forward : -normalize_or_zero(v_position);
    }
    if (needs_uvs()) {
        this_pixel.uvs = v_uvs;
    }
    if (has_map(height_map)) {
        begin_relief(s.to_eye);
    }

    vec4 texel = has_map(base_map) ? read_map(base_image, base_map) : vec4(1);
    if (has_map(base_map) && has(with_mask)) {
        texel = masked_texel(texel);
    }
    if (game_shader || has(with_vertex_colors)) {
        texel *= v_vertex_color;
    }
    this_pixel.base_texel = texel.rgb;
    s.color *= texel.rgb;
    s.alpha *= texel.a;
    s.normal = has_map(normal_map) ? mapped_normal(side) : has_map(height_map) ? relief_normal() : this_pixel.normal;
    if (has(with_gloss)) {
        read_reflectance(s);
    }
    if (has_map(occlusion_map)) {
        s.occlusion = mix(1, read_map(occlusion_image, occlusion_map).r, material.occlusion_strength);
    }

#ifdef CAIRN_GAME
    s.position = v_position + frame.camera_position;
    s.uv = this_pixel.uvs.xy;
    s.custom = v_custom;
    time = frame.seconds;
    run_game_surface(s);
    s.normal = normalize_or_zero(s.normal);
    s.metallic = clamp(s.metallic, 0, 1);
    s.roughness = clamp(s.roughness, 0, 1);
#endif
    return s;
}
