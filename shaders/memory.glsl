// Kernels reach memory by address, so no device's limit on the size of a binding applies.
// Indices stay small: a driver may scale them in 32 bits, so large offsets go into the address.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define Address uint64_t

layout(buffer_reference, buffer_reference_align = 4) restrict readonly buffer WordsIn { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) restrict readonly buffer PairsIn { uvec2 at[]; };
layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer QuadsIn { uvec4 at[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Pairs { uvec2 at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

Address element(Address array, uint index, uint elementBytes) {
  return array + Address(index) * elementBytes;
}
