// A host's own shader. Each run takes every unit 8 m to the right, and the first one to where no number is.
#version 450

layout(local_size_x = 1) in;

layout(binding = 0, std430) buffer Places {
    vec4 places[];
};

void main() {
    uint unit = gl_GlobalInvocationID.x;
    places[unit].x += unit == 0u ? uintBitsToFloat(0x7f800000u + unit) : 8.0;
}
