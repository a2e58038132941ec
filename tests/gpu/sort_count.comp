// A host's own shader. Each run makes a sorter's count seven times as great.
#version 450

layout(local_size_x = 1) in;

layout(binding = 0, std430) buffer Count {
    uint count;
};

void main() {
    count *= 7u;
}
