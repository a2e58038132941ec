// Adds one to a byte. With no alpha, blending only adds.
#version 450

layout(location = 0) out vec4 color;

void main() {
    color = vec4(1.0 / 255.0, 0.0, 0.0, 0.0);
}
