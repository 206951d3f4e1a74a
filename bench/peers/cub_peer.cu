// CUB's DeviceRadixSort as a peer. peer.py describes the protocol.
// Each key type takes seconds to compile, so only those named by -DWITH_<type> are built.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cuda_fp16.h>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

[[noreturn]] void fail(const std::string& reason) {
    std::cerr << reason << std::endl;
    std::exit(1);
}

void check(cudaError_t status) {
    if (status != cudaSuccess) fail(cudaGetErrorString(status));
}

void* mapShared(const char* path) {
    int file = open(path, O_RDWR);
    off_t bytes = lseek(file, 0, SEEK_END);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) fail(std::string("cannot map ") + path);
    // Pinning only speeds up the copies, which are not timed, so a refusal is cleared and ignored.
    cudaHostRegister(memory, bytes, cudaHostRegisterDefault);
    cudaGetLastError();
    return memory;
}

// The count is 32 bits wide, which selects CUB's faster kernels.
using Sort = cudaError_t (*)(void* scratch, size_t& scratchBytes, const void* in, void* out, uint32_t count);

struct KeyType {
    const char* name;
    size_t bytes;
    Sort sort;
};

template <typename Key>
cudaError_t sortKeys(void* scratch, size_t& scratchBytes, const void* in, void* out, uint32_t count) {
    return cub::DeviceRadixSort::SortKeys(
        scratch, scratchBytes, static_cast<const Key*>(in), static_cast<Key*>(out), count);
}

template <typename Key>
KeyType keyType(const char* name) {
    return {name, sizeof(Key), sortKeys<Key>};
}

const std::vector<KeyType> KEY_TYPES = {
#ifdef WITH_I8
    keyType<int8_t>("i8"),
#endif
#ifdef WITH_I16
    keyType<int16_t>("i16"),
#endif
#ifdef WITH_I32
    keyType<int32_t>("i32"),
#endif
#ifdef WITH_I64
    keyType<int64_t>("i64"),
#endif
#ifdef WITH_U8
    keyType<uint8_t>("u8"),
#endif
#ifdef WITH_U16
    keyType<uint16_t>("u16"),
#endif
#ifdef WITH_U32
    keyType<uint32_t>("u32"),
#endif
#ifdef WITH_U64
    keyType<uint64_t>("u64"),
#endif
#ifdef WITH_F16
    keyType<__half>("f16"),
#endif
#ifdef WITH_F32
    keyType<float>("f32"),
#endif
#ifdef WITH_F64
    keyType<double>("f64"),
#endif
};

class Trial {
public:
    Trial() {
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&stop));
    }

    void load(const KeyType& type, uint32_t keys, const void* input) {
        sort = type.sort;
        count = keys;
        bytes = keys * type.bytes;
        check(cudaMalloc(&in, bytes));
        check(cudaMalloc(&out, bytes));
        check(sort(nullptr, scratchBytes, in, out, count));
        check(cudaMalloc(&scratch, scratchBytes));
        check(cudaMemcpy(in, input, bytes, cudaMemcpyHostToDevice));
    }

    float run() {
        // An earlier run's result must not pass for this one's.
        check(cudaMemsetAsync(out, 0, bytes));
        check(cudaEventRecord(start));
        check(sort(scratch, scratchBytes, in, out, count));
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        return milliseconds;
    }

    void fetch(void* output) { check(cudaMemcpy(output, out, bytes, cudaMemcpyDeviceToHost)); }

    void unload() {
        for (void* buffer : {in, out, scratch}) check(cudaFree(buffer));
    }

private:
    cudaEvent_t start, stop;
    Sort sort = nullptr;
    uint32_t count = 0;
    size_t bytes = 0, scratchBytes = 0;
    void *in = nullptr, *out = nullptr, *scratch = nullptr;
};

bool load(Trial& trial, std::istream& words, const void* input) {
    std::string timing, name;
    uint64_t count;
    words >> timing >> name >> count;
    for (const KeyType& type : KEY_TYPES) {
        if (name == type.name && timing == "device" && count <= UINT32_MAX) {
            trial.load(type, count, input);
            return true;
        }
    }
    return false;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) fail("usage: cub_peer INPUT OUTPUT");
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    const void* input = mapShared(argv[1]);
    void* output = mapShared(argv[2]);
    Trial trial;
    std::cout << "ok CUB " << CUB_MAJOR_VERSION << '.' << CUB_MINOR_VERSION << " on " << device.name << std::endl;

    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::string command, reply = "ok";
        words >> command;
        if (command == "run") {
            reply += " " + std::to_string(trial.run());
        } else if (command == "fetch") {
            trial.fetch(output);
        } else if (command == "unload") {
            trial.unload();
        } else if (command != "sort" || !load(trial, words, input)) {
            reply = "skip";
        }
        std::cout << reply << std::endl;
    }
}
