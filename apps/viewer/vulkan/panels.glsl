// What both stages see: the atlas, a word a texel, and then the vertices, five words each.
layout(push_constant) uniform Parameters {
    uvec2 size;
    uvec2 atlas_size;
};

layout(binding = 0, std430) readonly buffer Memory {
    uint words[];
};
