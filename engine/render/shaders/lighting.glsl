// Lights a surface. It follows material.glsl.

#include "shading.glsl"
#include "shadows.glsl"
#include "tonemap.glsl"

#include "clusters.glsl"

layout(set = 2, binding = 13) uniform samplerCube filtered_sky;
// At half the size: how much of the surroundings is seen, and the depth at which that holds.
layout(set = 2, binding = 14) uniform sampler2D screen_occlusion;

// Between the four nearest texels, trusting those at the pixel's own depth.
float read_screen_occlusion() {
    vec2 size = textureSize(screen_occlusion, 0);
    vec2 place = gl_FragCoord.xy * frame.pixel_size * size - 0.5;
    vec2 f = fract(place);
    vec2 corner = (floor(place) + 1) / size;
    float depth = dot(this_pixel.position, frame.camera_forward);
    vec4 weights = vec4(1 - f.x, f.x, f.x, 1 - f.x) * vec4(f.y, f.y, 1 - f.y, 1 - f.y) + 1e-3;
    weights /= abs(textureGather(screen_occlusion, corner, 1) - depth) + 0.005 * abs(depth) + 1e-6;
    return dot(textureGather(screen_occlusion, corner, 0), weights) / dot(weights, vec4(1));
}

vec3 sky_light(vec3 direction, float level) {
    return textureLod(filtered_sky, sky_direction(direction), level).rgb;
}

// `even` is the light that comes equally from everywhere.
vec3 reflect_ambient(Surface s, vec3 even) {
    Reflectance response = reflect_surroundings(s);
    vec3 about_normal = even;
    vec3 over_lobe = even;
    if (has(with_sky)) {
        about_normal += sky_light(s.normal, frame.last_sky_level) * frame.sky_lighting;
        if (has(with_gloss) && !has(with_classic)) {
            // A rough lobe leans towards the normal (Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014).
            vec3 peak = mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness);
            over_lobe += sky_light(peak, sky_level(s.roughness)) * frame.sky_lighting;
        }
    }
    float open = s.occlusion * (has(with_screen_occlusion) ? read_screen_occlusion() : 1);
    return (response.diffuse * about_normal + response.specular * over_lobe) * open;
}

vec3 reflect_sun(Surface s) {
    Reflectance response = reflect_light(s, frame.to_sun);
    vec3 light = response.diffuse * frame.sun_color + response.specular * frame.sun_specular;
    if (has(with_sun_shadows | with_parallax) && light != vec3(0)) {
        light *= has(with_sun_shadows) ? sun_visibility(this_pixel.position, this_pixel.normal) : 1;
        light *= has(with_parallax) ? relief_visibility(frame.to_sun) : 1;
    }
    return light;
}

vec3 reflect_all(Surface s, uvec2 lamps) {
    vec3 light = reflect_sun(s);
    vec3 even = frame.ambient;
    if (has(with_lamps)) {
        for (uint lamp = 0; lamp < frame.distant_lamp_count; ++lamp) {
            light += reflect_distant_lamp(s, lamp);
        }
        for (uint item = lamps.x; item < lamps.y; ++item) {
            add_lamp(s, cluster_list[item] - frame.decal_count + frame.distant_lamp_count, light, even);
        }
    }
    return light + reflect_ambient(s, even);
}

vec3 through_fog(vec3 light, vec3 direction) {
    float reach = dot(this_pixel.position, direction);
    float amount = fog_amount(this_pixel.position.y - direction.y * reach, direction, reach);
    // A little blurred nearby, so that what is behind does not seem to show through.
    float level = sky_level(max(frame.sky_blur, 0.4 * (1 - amount)));
    vec3 color = frame.fog_color;
    if (frame.fog_is_sky) {
        color = sky_light(haze_direction(direction), level) * frame.sky_intensity;
    }
    return mix(light, color, amount);
}

// The pixel's colour, as its pass wants it.
vec4 shade(Surface s) {
    if (has(with_gloss) && !has(with_classic)) {
        s.roughness = filtered_roughness(s.roughness, s.normal);
    }
    uvec2 items = uvec2(0);
    if (has(with_lamps | with_decals)) {
        items = cluster_items();
        if (frame.decal_count > 0) {
            apply_decals(s, items);
        }
    }
    if (is_discarded || (has(with_mask) && s.alpha < look.alpha_cutoff)) {
        discard;
    }

    vec3 light = s.emissive + (has(with_unlit) ? s.color : reflect_all(s, items));
    if (has(with_fog)) {
        light = through_fog(light, -s.to_eye);
    }
    light = exposed(light, frame.exposure);
    float alpha = has(with_blend) ? clamp(s.alpha, 0, 1) : 1;
    return vec4(has(with_finish) ? encode_srgb(map_tones(light, frame.tonemap)) : light * alpha, alpha);
}
