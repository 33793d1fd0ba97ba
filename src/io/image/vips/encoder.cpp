// libvips' savers ask for rows, so each runs on a thread of its own and waits for them.

#include <condition_variable>
#include <cstring>
#include <future>
#include <mutex>

#include "io/image/vips/codec.hpp"
#include "io/image/vips/faults.hpp"
#include "io/image/vips/fields.hpp"

namespace clarion::io {

namespace {

using vips::VImage;

void call_saver(const VImage& image, const Destination& destination) {
    constexpr int jpeg_quality = 95;
    const char* path = destination.path.c_str();
    switch (destination.format) {
        case ImageFormat::jpeg:
            return image.jpegsave(
                path,
                VImage::option()->set("Q", jpeg_quality)->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF));
        case ImageFormat::webp: return image.webpsave(path, VImage::option()->set("lossless", true));
        case ImageFormat::radiance: return image.radsave(path);
        default:
            return image.tiffsave(
                path, VImage::option()
                          ->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_LZW)
                          ->set("predictor", image.format() == VIPS_FORMAT_FLOAT
                                                 ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                                 : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL)
                          // Classic TIFF ends at 4 GiB, and LZW can make noise larger.
                          ->set("bigtiff", row_bytes(image) * image.height() > (std::size_t{2} << 30U)));
    }
}

/// Passes bytes from one thread to another, one block ahead.
class Handover {
public:
    /// False once closed.
    bool give(std::vector<std::byte> block) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return waiting_.empty() || closed_; });
        waiting_ = std::move(block);
        changed_.notify_all();
        return !closed_;
    }

    /// The bytes lie within one block. False once closed.
    bool take(void* bytes, std::size_t count) {
        if (taken_ == current_.size()) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return !waiting_.empty() || closed_; });
            if (closed_) return false;
            current_ = std::exchange(waiting_, {});
            taken_ = 0;
            changed_.notify_all();
        }
        std::memcpy(bytes, current_.data() + taken_, count);
        taken_ += count;
        return true;
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::byte> waiting_;
    bool closed_ = false;
    std::vector<std::byte> current_;  // These two are the taker's alone.
    std::size_t taken_ = 0;
};

class VipsEncoder final : public Encoder {
public:
    VipsEncoder(VImage header, Destination destination)
        : destination_(std::move(destination)), image_(std::move(header)) {
        VipsImage* image = image_.get_image();
        if (vips_image_pipelinev(image, VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
            vips_image_generate(image, nullptr, generate, nullptr, this, nullptr) != 0) {
            fail_to("write", destination_.name, take_vips_error());
        }
    }

    ~VipsEncoder() override { rows_.close(); }

    void write(std::vector<std::byte> rows) override {
        if (!saving_.valid()) saving_ = std::async(std::launch::async, [this] { return save(); });
        if (!rows_.give(std::move(rows))) wait_for_saver();
    }

    std::vector<std::string> finish() override {
        wait_for_saver();
        return {};
    }

private:
    void wait_for_saver() {
        const std::string cause = saving_.get();
        if (cause.empty()) return;
        const std::string staged = destination_.path.string() + ": ";
        fail_to("write", destination_.name, cause.starts_with(staged) ? cause.substr(staged.size()) : cause);
    }

    static int generate(VipsRegion* region, void* /*sequence*/, void* encoder, void* /*unused*/,
                        gboolean* /*stop*/) {
        auto& self = *static_cast<VipsEncoder*>(encoder);
        if (region->valid.top != self.next_row_) return -1;
        for (; self.next_row_ < VIPS_RECT_BOTTOM(&region->valid); ++self.next_row_) {
            if (!self.rows_.take(VIPS_REGION_ADDR(region, 0, self.next_row_), row_bytes(self.image_)))
                return -1;
        }
        return 0;
    }

    /// Gives the cause of a failure.
    std::string save() {
        std::string cause;
        std::exception_ptr failure;
        try {
            // This puts the requests of the saver's workers in order, as whole rows.
            call_saver(image_.sequential(VImage::option()->set("tile_height", 8)), destination_);
            if (next_row_ != image_.height()) cause = "libvips stopped before the last row";
        } catch (const vips::VError&) {
            cause = take_vips_error();
        } catch (...) {
            failure = std::current_exception();
        }
        rows_.close();
        vips_thread_shutdown();
        if (failure) std::rethrow_exception(failure);
        return cause;
    }

    Destination destination_;
    VImage image_;
    Handover rows_;
    int next_row_ = 0;
    std::future<std::string> saving_;  // Last, since its destructor waits for the thread.
};

}  // namespace

std::unique_ptr<Encoder> vips_encoder(const VImage& header, const Destination& destination) {
    return std::make_unique<VipsEncoder>(header, destination);
}

}  // namespace clarion::io
