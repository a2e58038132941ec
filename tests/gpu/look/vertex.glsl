// Moves the instances whose user value is 1 by the first parameter.
void look_vertex(tuss_instance instance, inout tuss_vertex vertex, float ago) {
    if (instance.user_value == 1u)
        vertex.position += tuss_parameter(0u).xyz;
}
