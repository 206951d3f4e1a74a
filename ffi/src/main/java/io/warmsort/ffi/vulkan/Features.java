package io.warmsort.ffi.vulkan;

import static org.lwjgl.vulkan.VK13.*;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceCooperativeMatrixFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;

/** The features that the kernels use, of those that Vulkan 1.3 leaves optional. */
record Features(boolean int64, boolean float64, boolean matrices) {
    static final Features NONE = new Features(false, false, false);

    static Features of(VkPhysicalDevice device, boolean hasMatrixExtension) {
        try (var stack = MemoryStack.stackPush()) {
            var vulkan12 = VkPhysicalDeviceVulkan12Features.calloc(stack).sType$Default();
            var matrix =
                    VkPhysicalDeviceCooperativeMatrixFeaturesKHR.calloc(stack).sType$Default();
            var all = VkPhysicalDeviceFeatures2.calloc(stack).sType$Default().pNext(vulkan12);
            vkGetPhysicalDeviceFeatures2(device, hasMatrixExtension ? all.pNext(matrix) : all);
            return new Features(
                    all.features().shaderInt64(),
                    all.features().shaderFloat64(),
                    matrix.cooperativeMatrix() && vulkan12.shaderInt8() && vulkan12.shaderFloat16());
        }
    }

    VkPhysicalDeviceFeatures2 request(MemoryStack stack) {
        var all = VkPhysicalDeviceFeatures2.calloc(stack)
                .sType$Default()
                .features(core -> core.shaderInt64(int64).shaderFloat64(float64))
                .pNext(VkPhysicalDeviceVulkan12Features.calloc(stack)
                        .sType$Default()
                        .bufferDeviceAddress(true)
                        .shaderSubgroupExtendedTypes(true)
                        .vulkanMemoryModel(matrices)
                        .vulkanMemoryModelDeviceScope(matrices)
                        .shaderInt8(matrices)
                        .shaderFloat16(matrices))
                .pNext(VkPhysicalDeviceVulkan13Features.calloc(stack)
                        .sType$Default()
                        .shaderIntegerDotProduct(true)
                        .subgroupSizeControl(true)
                        .computeFullSubgroups(true));
        return matrices
                ? all.pNext(VkPhysicalDeviceCooperativeMatrixFeaturesKHR.calloc(stack)
                        .sType$Default()
                        .cooperativeMatrix(true))
                : all;
    }
}
