// Exposure, tone mapping and sRGB encoding.

// In the order of `Tonemap` in C++.
const int tonemap_neutral = 0;
const int tonemap_aces = 1;

// Khronos PBR Neutral, from the equations of its specification.
vec3 neutral_curve(vec3 light) {
    const float reflectance = 0.04;
    const float knee = 0.8 - reflectance;
    const float desaturation = 0.15;

    float toe = min(min(light.r, light.g), min(light.b, 2 * reflectance));
    light -= toe - toe * toe / (4 * reflectance);

    float peak = max(max(light.r, light.g), max(light.b, knee));
    float fitted_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    float saturation = 1 / (desaturation * (peak - fitted_peak) + 1);
    return fitted_peak * mix(vec3(1), light / peak, saturation);
}

// Narkowicz's fit, "ACES Filmic Tone Mapping Curve" (2016), at the exposure of the original curve.
vec3 aces_curve(vec3 light) {
    vec3 x = 0.6 * light;
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

vec3 encode_srgb(vec3 linear) {
    vec3 curved = 1.055 * pow(max(linear, 0.0031308), vec3(1 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// Clamps to the range of a half float, because either tone curve would turn infinity into NaN.
vec3 apply_exposure(vec3 light, float exposure) {
    return min(max(light * exposure, 0), 60000);
}

vec3 tone_map(vec3 light, int tonemap) {
    if (tonemap == tonemap_neutral) {
        return neutral_curve(light);
    }
    return min(tonemap == tonemap_aces ? aces_curve(light) : light, 1);
}
