// Takes each unit one frame on around its small circle, as `march` in crowd.c does.
#version 450

layout(local_size_x = 64) in;

layout(binding = 0, std430) buffer Places {
    vec4 places[];
};

const float STEP = 0.01;
const float TURN = 0.05;

void main() {
    uint unit = gl_GlobalInvocationID.x;
    if (unit >= places.length())
        return;
    vec4 place = places[unit];
    places[unit] = vec4(place.xyz + STEP * vec3(sin(place.w), 0.0, cos(place.w)), mod(place.w + TURN, radians(360.0)));
}
