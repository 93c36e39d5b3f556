// The decals and lamps that reach a pixel. `Clusters` in src/clusters.hpp explains the list, and src/lights.hpp the
// two structs.

struct Lamp {
    vec4 position_and_inverse_range;
    vec4 color_and_cone_offset;
    vec4 backward_and_cone_scale;
    vec4 attenuation;
    vec4 specular;
    vec4 ambient;
    int first_tile;
    int tile_count;
    float texel_slope;
    float shadow_strength;
};

struct PlacedDecal {
    vec4 rows[3];
    vec4 color;
    vec4 emissive_and_roughness;
    vec4 backward_and_layer;
};

layout(set = 2, binding = 15) uniform sampler2DArray decal_images;

layout(std430, set = 2, binding = 16) readonly buffer Clusters {
    uint cluster_list[];
};
layout(std430, set = 2, binding = 17) readonly buffer Lamps {
    Lamp all_lamps[];
};
layout(std430, set = 2, binding = 18) readonly buffer Decals {
    PlacedDecal all_decals[];
};

// Where in the list the pixel's items start, and end.
uvec2 cluster_items() {
    float depth = dot(this_pixel.position, frame.camera_forward);
    int slice = int(floor(log2(max(depth, 1e-6)) * frame.cluster_slicing.x + frame.cluster_slicing.y));
    if (slice < 0 || slice >= frame.cluster_counts.z) {
        return uvec2(0);
    }
    ivec2 tile = ivec2(gl_FragCoord.xy) >> frame.cluster_shift;
    int cluster = (slice * frame.cluster_counts.y + tile.y) * frame.cluster_counts.x + tile.x;
    return uvec2(cluster_list[cluster], cluster_list[cluster + 1]);
}

// Paints the decals, which come first, and leaves the lamps in `items`.
void apply_decals(inout Surface s, inout uvec2 items) {
    vec3 step_across = has(with_decals) ? dFdx(this_pixel.position) : vec3(0);
    vec3 step_down = has(with_decals) ? dFdy(this_pixel.position) : vec3(0);
    for (; items.x < items.y && cluster_list[items.x] < frame.decal_count; ++items.x) {
        if (!has(with_decals)) {
            continue;
        }
        PlacedDecal decal = all_decals[cluster_list[items.x]];
        mat3x4 rows = mat3x4(decal.rows[0], decal.rows[1], decal.rows[2]);
        vec3 inside = vec4(this_pixel.position, 1) * rows;
        // It fades where it would smear along a surface, and towards the box's two ends.
        float cover = smoothstep(0.1, 0.35, dot(this_pixel.normal, decal.backward_and_layer.xyz)) *
                      smoothstep(0, 0.1, 0.5 - abs(inside.z)) * decal.color.a;
        if (cover <= 0 || max(abs(inside.x), abs(inside.y)) > 0.5) {
            continue;
        }
        // With its colour already multiplied by its alpha.
        vec4 texel = vec4(cover);
        if (decal.backward_and_layer.w >= 0) {
            texel *= textureGrad(decal_images, vec3(inside.xy + 0.5, decal.backward_and_layer.w),
                                 (vec4(step_across, 0) * rows).xy, (vec4(step_down, 0) * rows).xy);
        }
        s.color = s.color * (1 - texel.a) + texel.rgb * decal.color.rgb;
        s.emissive = s.emissive * (1 - texel.a) + texel.rgb * decal.emissive_and_roughness.rgb;
        if (decal.emissive_and_roughness.w >= 0) {
            s.roughness = mix(s.roughness, decal.emissive_and_roughness.w, texel.a);
            s.metallic *= 1 - texel.a;
        }
    }
}

float lamp_shadow(uint lamp, vec3 to_lamp) {
    int tile_count = all_lamps[lamp].tile_count;
    if (tile_count == 0) {
        return 1;
    }
    int tile = all_lamps[lamp].first_tile + (tile_count > 1 ? cube_face(-to_lamp) : 0);
    float lit = lamp_visibility(tile, all_lamps[lamp].texel_slope, this_pixel.position, this_pixel.normal, to_lamp);
    return mix(1, lit, all_lamps[lamp].shadow_strength);
}

vec3 reflect_distant_lamp(Surface s, uint lamp) {
    vec3 to_light = all_lamps[lamp].backward_and_cone_scale.xyz;
    Reflectance response = reflect_light(s, to_light);
    vec3 light =
        response.diffuse * all_lamps[lamp].color_and_cone_offset.rgb + response.specular * all_lamps[lamp].specular.rgb;
    return has(with_parallax) ? light * relief_visibility(to_light) : light;
}

// Adds what the surface shows of the lamp to `light`, and the lamp's ambient light to `ambient`.
void add_lamp(Surface s, uint lamp, inout vec3 light, inout vec3 ambient) {
    vec4 bulb = all_lamps[lamp].position_and_inverse_range;
    vec3 offset = bulb.xyz - this_pixel.position;
    // A centimetre stands in for the size of the bulb.
    float distance2 = max(dot(offset, offset), 1e-4);
    float reach2 = distance2 * bulb.w * bulb.w;
    if (reach2 >= 1) {
        return;
    }
    float inverse_distance = inversesqrt(distance2);
    vec3 to_light = offset * inverse_distance;
    // The range's window is from Karis, "Real Shading in Unreal Engine 4" (2013); the cone is KHR_lights_punctual's.
    float window = 1 - reach2 * reach2;
    float share = window * window;
    vec3 color = all_lamps[lamp].color_and_cone_offset.rgb;
    vec3 specular = color;
    if (has(with_lamp_options)) {
        vec4 beam = all_lamps[lamp].backward_and_cone_scale;
        float cone = clamp(dot(to_light, beam.xyz) * beam.w + all_lamps[lamp].color_and_cone_offset.w, 0, 1);
        float fading = dot(all_lamps[lamp].attenuation.xyz, vec3(1, distance2 * inverse_distance, distance2));
        share *= cone * cone / max(fading, 1e-12);
        specular = all_lamps[lamp].specular.rgb;
        ambient += all_lamps[lamp].ambient.rgb * share;
    } else {
        share *= inverse_distance * inverse_distance;
    }
    if (has(with_lamp_shadows | with_parallax) && share > 0 && dot(s.normal, to_light) > 0) {
        share *= has(with_lamp_shadows) ? lamp_shadow(lamp, offset) : 1;
        share *= has(with_parallax) ? relief_visibility(to_light) : 1;
    }
    Reflectance response = reflect_light(s, to_light);
    light += (response.diffuse * color + response.specular * specular) * share;
}
