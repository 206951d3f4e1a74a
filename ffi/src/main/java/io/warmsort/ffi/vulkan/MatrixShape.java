package io.warmsort.ffi.vulkan;

import static io.warmsort.ffi.vulkan.Results.check;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.*;

import java.util.List;
import java.util.Optional;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkCooperativeMatrixPropertiesKHR;
import org.lwjgl.vulkan.VkPhysicalDevice;

/** A product that one subgroup can take: {@code rows x depth} times {@code depth x columns}. */
public record MatrixShape(Types types, int rows, int columns, int depth) {
    /** Of the factors, and of the sums. */
    public enum Types {
        U8_TO_U32,
        F16_TO_F32
    }

    /** In the driver's order, which is from the most preferred to the least. */
    static List<MatrixShape> of(VkPhysicalDevice device) {
        String call = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
        try (var stack = MemoryStack.stackPush()) {
            var count = stack.mallocInt(1);
            check(call, vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, count, null));
            var all = VkCooperativeMatrixPropertiesKHR.calloc(count.get(0), stack);
            all.forEach(VkCooperativeMatrixPropertiesKHR::sType$Default);
            check(call, vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, count, all));
            return all.stream()
                    .filter(one -> one.scope() == VK_SCOPE_SUBGROUP_KHR && !one.saturatingAccumulation())
                    .filter(one -> one.AType() == one.BType() && one.CType() == one.ResultType())
                    .flatMap(one -> types(one.AType(), one.CType())
                            .map(types -> new MatrixShape(types, one.MSize(), one.NSize(), one.KSize()))
                            .stream())
                    .toList();
        }
    }

    private static Optional<Types> types(int factor, int sum) {
        if (factor == VK_COMPONENT_TYPE_UINT8_KHR && sum == VK_COMPONENT_TYPE_UINT32_KHR) {
            return Optional.of(Types.U8_TO_U32);
        }
        if (factor == VK_COMPONENT_TYPE_FLOAT16_KHR && sum == VK_COMPONENT_TYPE_FLOAT32_KHR) {
            return Optional.of(Types.F16_TO_F32);
        }
        return Optional.empty();
    }
}
