#include "checks/order/zeroed_words.hpp"

#include "intercept/mirror/mirror.hpp"

namespace clarion::checks::order {

namespace {

constexpr std::size_t most_small_words = std::size_t{1} << 15U;
constexpr std::size_t most_in_use = 32;
constexpr std::size_t most_words_in_use = std::size_t{1} << 25U;
/// Where the host cannot be made to wait, as behind a user event or in a callback.
constexpr std::size_t most_words_piled_up = 8 * most_words_in_use;

std::atomic<std::size_t> in_use = 0;
std::atomic<std::size_t> words_in_use = 0;

}  // namespace

/// A context's. One that is too small is dropped, so they are never more than have been in use at once.
struct ZeroedWords::Spares {
    std::mutex mutex;
    std::vector<instrumented::SizedBuffer> buffers;

    instrumented::SizedBuffer take(std::size_t size) {
        const std::lock_guard lock(mutex);
        if (buffers.empty()) return {};
        instrumented::SizedBuffer last = std::move(buffers.back());
        buffers.pop_back();
        return last.size >= size ? std::move(last) : instrumented::SizedBuffer{};
    }

    void keep(instrumented::SizedBuffer buffer) {
        const std::lock_guard lock(mutex);
        if ((buffers.size() + 1) * buffer.size <= most_words_in_use * sizeof(uint) || buffers.empty())
            buffers.push_back(std::move(buffer));
    }
};

ZeroedWords::ZeroedWords(const instrumented::Launch& launch, std::size_t count, std::vector<uint> head)
    : context_(*launch.context), device_(launch.device), count_(count) {
    if (words_in_use > most_words_piled_up)
        throw instrumented::Uncheckable("too many tracked launches had yet to be waited for");
    const std::size_t size = count * sizeof(uint);
    if (count > most_small_words) {
        spares_ = known_object(intercept::ObjectType::context, context_.handle())
                      ->state<std::shared_ptr<Spares>>(std::make_shared<Spares>());
        buffer_ = spares_->take(size);
    }
    if (buffer_.memory) {
        instrumented::require(intercept::driver.clEnqueueWriteBuffer(context_.own_queue(device_), buffer(),
                                                                     CL_TRUE, 0, std::span(head).size_bytes(),
                                                                     head.data(), 0, nullptr, nullptr),
                              "clEnqueueWriteBuffer");
    } else {
        head.resize(count);
        buffer_ = {context_.buffer(size, head.data()), size};
    }
    ++in_use;
    words_in_use += count_;
}

ZeroedWords::~ZeroedWords() {
    --in_use;
    words_in_use -= count_;
}

std::vector<uint> ZeroedWords::take(std::size_t first, std::size_t count) {
    if (first + count > count_) throw instrumented::Uncheckable("it wrote over the checker's own memory");
    const auto read = [&](std::size_t from, std::size_t length) {
        std::vector<uint> words(length);
        context_.read(device_, buffer(), from * sizeof(uint), length * sizeof(uint), words.data());
        return words;
    };
    if (!spares_) {
        if (whole_.empty()) whole_ = read(0, count_);
        return {whole_.data() + first, whole_.data() + first + count};
    }
    std::vector<uint> words = read(first, count);
    instrumented::queue_fill(context_.own_queue(device_), buffer(), first * sizeof(uint),
                             count * sizeof(uint), 0);
    return words;
}

void ZeroedWords::give_back() {
    if (!spares_) return;
    instrumented::require(intercept::driver.clFinish(context_.own_queue(device_)), "clFinish");
    spares_->keep(std::move(buffer_));
}

bool ZeroedWords::are_too_many() {
    return in_use > most_in_use || words_in_use > most_words_in_use;
}

}  // namespace clarion::checks::order
