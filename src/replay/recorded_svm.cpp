#include "replay/recorded_svm.hpp"

#include <cstring>

#include "replay/status.hpp"

namespace clarion::replay {

class RecordedSvm::Memory final : public RecordedMemory {
public:
    Memory(std::shared_ptr<const RecordedSvm> all, void* start) : all_(std::move(all)), start_(start) {}

    void write(std::span<const std::byte> bytes) const override {
        std::vector<std::byte> moved(bytes.begin(), bytes.end());
        all_->relocate(moved);
        copy(start_, moved.data(), moved.size());
    }

    void read(std::span<std::byte> bytes) const override {
        copy(bytes.data(), start_, bytes.size());
        move_pointers(bytes, all_->from_device_);
    }

    cl_int set_as_argument(cl_kernel kernel, cl_uint index, const captured::Argument& argument) override {
        const std::size_t offset = std::get<captured::Pointer>(argument.given).offset;
        return clSetKernelArgSVMPointer(kernel, index, static_cast<std::byte*>(start_) + offset);
    }

private:
    void copy(void* to, const void* from, std::size_t size) const {
        require_success(
            clEnqueueSVMMemcpy(all_->context_.queue_handle(), CL_TRUE, to, from, size, 0, nullptr, nullptr),
            "clEnqueueSVMMemcpy", fmt::format("{} bytes", size));
    }

    std::shared_ptr<const RecordedSvm> all_;
    void* start_;
};

RecordedSvm::RecordedSvm(const Context& context, const captured::Launch& launch) : context_(context) {
    for (std::size_t index = 0; index < launch.storages.size(); ++index) {
        const captured::Storage& storage = launch.storages[index];
        if (storage.kind != captured::Storage::Kind::svm) continue;
        cl_device_svm_capabilities can = 0;
        clGetDeviceInfo(context.device().handle, CL_DEVICE_SVM_CAPABILITIES, sizeof can, &can, nullptr);
        if (can == 0) throw Error(fmt::format("{} has no shared virtual memory", context.device().label()));
        void* start = clSVMAlloc(context.handle(), CL_MEM_READ_WRITE, storage.size, 0);
        if (start == nullptr)
            throw Error(fmt::format("clSVMAlloc gave no memory for {} bytes", storage.size));
        allocations_[index].reset(start, [context](void* held) { clSVMFree(context.handle(), held); });
        if (storage.address == 0) continue;
        const auto address = reinterpret_cast<std::uintptr_t>(start);
        to_device_[storage.address] = {storage.size, address};
        from_device_[address] = {storage.size, storage.address};
    }
}

std::unique_ptr<RecordedMemory> RecordedSvm::memory(std::size_t storage) const {
    return std::make_unique<Memory>(shared_from_this(), allocations_.at(storage).get());
}

void RecordedSvm::declare_to(cl_kernel kernel) const {
    if (allocations_.empty()) return;
    std::vector<void*> starts;
    starts.reserve(allocations_.size());
    for (const auto& [storage, start] : allocations_) starts.push_back(start.get());
    require_success(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, starts.size() * sizeof(void*),
                                        starts.data()),
                    "clSetKernelExecInfo", "the launch's shared virtual memory");
}

void RecordedSvm::move_pointers(std::span<std::byte> bytes, const Moves& moves) {
    std::uint64_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
        std::memcpy(&word, &bytes[at], sizeof word);
        const auto next = moves.upper_bound(word);
        if (next == moves.begin()) continue;
        const auto& [from, move] = *std::prev(next);
        if (word - from > move.size) continue;
        word += move.to - from;
        std::memcpy(&bytes[at], &word, sizeof word);
    }
}

}  // namespace clarion::replay
