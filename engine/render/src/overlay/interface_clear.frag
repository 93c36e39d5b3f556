#version 450

layout(location = 0) out vec4 screen_color;

void main() {
    screen_color = vec4(0);
}
