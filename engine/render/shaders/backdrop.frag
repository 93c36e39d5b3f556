#version 450

// What is seen where no model is: the sky, and the fog before it or before the background.

#include "daylight.glsl"
#include "frame.glsl"
#include "tonemap.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

layout(set = 2, binding = 0) uniform samplerCube sky_map;

// In the order of `Backdrop` in src/sky.cpp.
const int show_background = 0;
const int show_daylight = 1;

layout(set = 3, binding = 1) uniform Backdrop {
    Daylight sky;
    int shown;
    float level;
    bool finish;
};

// Twice the real sun's width, which looks too small on a screen.
vec3 sun_disc(vec3 direction) {
    return sky.disc * (1 - smoothstep(0.008, 0.011, distance(direction, sky.to_sun))) *
           smoothstep(-0.005, 0.005, direction.y);
}

vec3 sky_light(vec3 direction) {
    if (shown != show_daylight) {
        return textureLod(sky_map, sky_direction(direction), level).rgb;
    }
    // Interleaved gradient noise (Jimenez 2014) of about one step of the screen, against banding.
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    return daylight(sky, direction) * (0.995 + 0.01 * noise);
}

void main() {
    vec3 across = frame.camera_right * (uv.x * 2 - 1) + frame.camera_up * (1 - uv.y * 2);
    vec3 direction = normalize(frame.camera_forward + across);
    vec4 light = shown == show_background ? vec4(0) : vec4(sky_light(direction) * frame.sky_intensity, 1);
    if (shown == show_daylight) {
        light.rgb += sun_disc(direction) * frame.sky_intensity;
    }
    vec3 haze = haze_direction(direction);
    if (frame.fog_density > 0 && (!frame.fog_is_sky || haze.y > direction.y + 1e-4)) {
        vec3 color = frame.fog_is_sky ? sky_light(haze) * frame.sky_intensity : frame.fog_color;
        light = mix(light, vec4(color, 1), fog_amount(0, direction, frame.far));
    }
    out_color = vec4(exposed(light.rgb, frame.exposure), light.a);
    if (finish) {
        vec3 mapped = map_tones(out_color.rgb / max(light.a, 1e-4), frame.tonemap);
        out_color = vec4(encode_srgb(mix(frame.background, mapped, light.a)), 1);
    }
}
