// CUB as a peer. peer.py describes the protocol.
// Each sort takes seconds to compile, so only those are built that -D flags name:
//   AS_CUB[_MERGE|_SEGMENTED]         DeviceRadixSort, DeviceMergeSort or DeviceSegmentedSort
//   WITH_KEYS, WITH_PAIRS             keys alone, keys with 4-byte values
//   WITH_<type>                       a key type
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda/std/functional>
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

char* mapShared(const char* path) {
    int file = open(path, O_RDWR);
    off_t bytes = lseek(file, 0, SEEK_END);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) fail(std::string("cannot map ") + path);
    // Pinning only speeds up the copies, which are not timed, so a refusal is cleared and ignored.
    cudaHostRegister(memory, bytes, cudaHostRegisterDefault);
    cudaGetLastError();
    return static_cast<char*>(memory);
}

struct Arrays {
    uint32_t count, rows;
    void *keys, *sortedKeys;
    uint32_t *values, *sortedValues;
    int* offsets;
    // The radix sort picks its kernels by the type of the count, and either may be the faster.
    bool wideCount;
};

template <typename Key, typename Count>
cudaError_t radixSort(void* scratch, size_t& scratchBytes, const Arrays& a) {
    auto keys = static_cast<const Key*>(a.keys);
    auto sorted = static_cast<Key*>(a.sortedKeys);
    const uint32_t* values = a.values;
    Count count = a.count;
#ifdef WITH_PAIRS
    if (values) {
        return cub::DeviceRadixSort::SortPairs(scratch, scratchBytes, keys, sorted, values, a.sortedValues, count);
    }
#endif
#ifdef WITH_KEYS
    if (!values) return cub::DeviceRadixSort::SortKeys(scratch, scratchBytes, keys, sorted, count);
#endif
    return cudaErrorNotSupported;
}

template <typename Key>
cudaError_t sortAs(void* scratch, size_t& scratchBytes, const Arrays& a) {
    [[maybe_unused]] auto keys = static_cast<const Key*>(a.keys);
    [[maybe_unused]] auto sorted = static_cast<Key*>(a.sortedKeys);
    [[maybe_unused]] const uint32_t* values = a.values;
#if defined(AS_CUB_SEGMENTED)
    return cub::DeviceSegmentedSort::SortPairs(
        scratch, scratchBytes, keys, sorted, values, a.sortedValues, a.count, a.rows, a.offsets, a.offsets + 1);
#elif defined(AS_CUB_MERGE)
    return cub::DeviceMergeSort::SortKeysCopy(scratch, scratchBytes, keys, sorted, a.count, cuda::std::less<Key>());
#else
    return (a.wideCount ? radixSort<Key, uint64_t> : radixSort<Key, uint32_t>)(scratch, scratchBytes, a);
#endif
}

bool takes(const std::string& job) {
#if defined(AS_CUB_SEGMENTED)
    return job == "rows" || job == "segments";
#elif defined(AS_CUB_MERGE)
    return job == "sort";
#else
    return job == "sort" || job == "argsort" || job == "key-value";
#endif
}

struct KeyType {
    const char* name;
    size_t bytes;
    cudaError_t (*sort)(void* scratch, size_t& scratchBytes, const Arrays&);
};

template <typename Key>
KeyType keyType(const char* name) {
    return {name, sizeof(Key), sortAs<Key>};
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

// CUB has no argsort: it moves values, which are here each key's index within its row.
__global__ void numberRows(Arrays a) {
    uint32_t place = blockIdx.x * blockDim.x + threadIdx.x;
    if (place >= a.count) return;
    uint32_t row = 0;
    for (uint32_t end = a.rows; end - row > 1;) {
        uint32_t middle = row + (end - row) / 2;
        (uint32_t(a.offsets[middle]) <= place ? row : end) = middle;
    }
    a.values[place] = place - a.offsets[row];
}

class Trial {
public:
    Trial() {
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&stop));
    }

    // After the keys, the input holds the values of `key-value`, or the 64-bit offsets of `segments`.
    void load(const std::string& job, const KeyType& keyType, uint32_t count, uint32_t rows, const char* input) {
        type = &keyType;
        arrays = {count, rows};
        keyBytes = count * type->bytes;
        valueBytes = job == "sort" ? 0 : count * sizeof(uint32_t);
        returnsKeys = job != "argsort";
        arrays.keys = allocate<void>(keyBytes, input);
        arrays.sortedKeys = allocate<void>(keyBytes);
        if (valueBytes) {
            arrays.values = allocate<uint32_t>(valueBytes, job == "key-value" ? input + keyBytes : nullptr);
            arrays.sortedValues = allocate<uint32_t>(valueBytes);
        }
        if (valueBytes && job != "key-value") {
            std::vector<int> offsets(rows + size_t(1));
            for (size_t row = 0; row <= rows; row++) {
                int64_t offset = row * (count / rows);
                if (job == "segments") std::memcpy(&offset, input + keyBytes + row * sizeof offset, sizeof offset);
                offsets[row] = offset;
            }
            arrays.offsets = allocate<int>(offsets.size() * sizeof(int), offsets.data());
            numberRows<<<(count + 255) / 256, 256>>>(arrays);
            check(cudaGetLastError());
        }
        scratchBytes = std::max(scratchFor(false), scratchFor(true));
        scratch = allocate<void>(scratchBytes);
        float narrow = bestTime(false), wide = bestTime(true);
        arrays.wideCount = wide < narrow;
    }

    float run() {
        // An earlier run's result must not pass for this one's.
        check(cudaMemsetAsync(arrays.sortedKeys, 0, keyBytes));
        if (valueBytes) check(cudaMemsetAsync(arrays.sortedValues, 0, valueBytes));
        check(cudaEventRecord(start));
        check(type->sort(scratch, scratchBytes, arrays));
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        return milliseconds;
    }

    void fetch(char* output) {
        if (returnsKeys) {
            check(cudaMemcpy(output, arrays.sortedKeys, keyBytes, cudaMemcpyDeviceToHost));
            output += keyBytes;
        }
        if (valueBytes) check(cudaMemcpy(output, arrays.sortedValues, valueBytes, cudaMemcpyDeviceToHost));
    }

    void unload() {
        for (void* buffer : buffers) check(cudaFree(buffer));
        buffers.clear();
    }

private:
    size_t scratchFor(bool wideCount) {
        arrays.wideCount = wideCount;
        size_t bytes = 0;
        check(type->sort(nullptr, bytes, arrays));
        return bytes;
    }

    float bestTime(bool wideCount) {
        arrays.wideCount = wideCount;
        return std::min({run(), run(), run()});
    }

    template <typename T>
    T* allocate(size_t bytes, const void* contents = nullptr) {
        void* buffer;
        check(cudaMalloc(&buffer, bytes));
        buffers.push_back(buffer);
        if (contents) check(cudaMemcpy(buffer, contents, bytes, cudaMemcpyHostToDevice));
        return static_cast<T*>(buffer);
    }

    cudaEvent_t start, stop;
    const KeyType* type = nullptr;
    Arrays arrays = {};
    size_t keyBytes = 0, valueBytes = 0, scratchBytes = 0;
    bool returnsKeys = true;
    void* scratch = nullptr;
    std::vector<void*> buffers;
};

bool load(Trial& trial, const std::string& job, std::istream& words, const char* input) {
    std::string timing, name;
    uint64_t count = 0, rows = 0;
    words >> timing >> name >> count >> rows;
    for (const KeyType& type : KEY_TYPES) {
        if (takes(job) && name == type.name && timing == "device" && count <= INT32_MAX) {
            trial.load(job, type, count, rows, input);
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
    const char* input = mapShared(argv[1]);
    char* output = mapShared(argv[2]);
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
        } else if (!load(trial, command, words, input)) {
            reply = "skip";
        }
        std::cout << reply << std::endl;
    }
}
