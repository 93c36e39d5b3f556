#version 450

layout(set = 1, binding = 0) uniform Camera {
    mat4 to_picture;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 color;

void main() {
    vec3 centre = vec3(gl_InstanceIndex % 100 - 49.5, 0, gl_InstanceIndex / 100 - 49.5) * 1.5;
    gl_Position = to_picture * vec4(centre + 0.8 * position, 1);
    color = vec3(0.9, 0.58, 0.35) * (0.2 + max(dot(normal, normalize(vec3(1, 3, 2))), 0));
}
