#version 150

// As Cairn's side is shaded: a normal for each pixel, Lambert's law with an ambient light, and sRGB.

uniform sampler2D normals;
in vec2 uv;
out vec4 color;

void main() {
    vec2 across = texture(normals, uv).xy * 2 - 1;
    vec3 normal = vec3(across.x, sqrt(max(1 - dot(across, across), 0)), across.y);
    vec3 light = vec3(0.3, 0.4, 0.2) * (0.2 + max(dot(normal, normalize(vec3(1, 1, 0.5))), 0));
    color = vec4(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, 1);
}
