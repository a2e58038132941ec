// Writes one word, for the test of the validation layers.
#version 450

layout(local_size_x = 1) in;

layout(binding = 0, std430) writeonly buffer Words {
    uint words[];
};

void main() {
    words[0] = 1u;
}
