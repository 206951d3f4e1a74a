package io.warmsort.ffi.opencl;

import io.warmsort.ffi.DriverException;
import java.util.List;

/** Turns status codes into exceptions. */
final class ClStatus {
    static final int SUCCESS = 0;
    static final int DEVICE_NOT_FOUND = -1;
    static final int PLATFORM_NOT_FOUND = -1001;
    private static final int MEM_OBJECT_ALLOCATION_FAILURE = -4;
    private static final int OUT_OF_HOST_MEMORY = -6;

    /** Codes 0 to -19. */
    private static final List<String> FAILURES = names("""
            SUCCESS DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE
            OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
            IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET
            EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE
            LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE""");

    private static final int FIRST_INVALID = -30;

    /** Codes -30 to -68. */
    private static final List<String> INVALID = names("""
            VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
            IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME
            KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE
            WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL
            GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT""");

    private ClStatus() {}

    static void check(String call, int status) {
        if (status != SUCCESS) {
            throw failure(call, status, "");
        }
    }

    static DriverException failure(String call, int status, String detail) {
        return new DriverException(
                "%s failed with %s (%d)%s".formatted(call, name(status), status, detail),
                status == MEM_OBJECT_ALLOCATION_FAILURE || status == OUT_OF_HOST_MEMORY);
    }

    private static String name(int status) {
        if (status <= 0 && -status < FAILURES.size()) {
            return "CL_" + FAILURES.get(-status);
        }
        int invalid = FIRST_INVALID - status;
        return invalid >= 0 && invalid < INVALID.size() ? "CL_INVALID_" + INVALID.get(invalid) : "a vendor's own code";
    }

    private static List<String> names(String text) {
        return List.of(text.split("\\s"));
    }
}
