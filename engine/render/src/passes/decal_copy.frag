#version 450

// Stretches an image over a layer of the decal texture array. Premultiplying keeps dark fringes out of the mipmaps.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

layout(set = 2, binding = 0) uniform sampler2D image;

void main() {
    vec4 texel = texture(image, uv);
    out_color = vec4(texel.rgb * texel.a, texel.a);
}
