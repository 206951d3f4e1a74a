// For kernels whose pipelines require full subgroups of one size.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require

// An invocation's place in its work-group. Unlike gl_LocalInvocationIndex, it is sure to run along subgroups.
uint myPlace() {
  return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
}
