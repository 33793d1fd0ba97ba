// What clarion/_frames.py is made of.

#include <nanobind/stl/string_view.h>

#include <clarion/frame_stream.hpp>

#include "buffer.hpp"
#include "gil.hpp"

namespace clarion::python {

namespace {

/// It holds no function of Python's between calls, and so is part of no cycle.
class FrameMemory {
public:
    FrameMemory(Context context, nb::handle shape, nb::handle dtype, nb::handle output_shape,
                nb::handle output_dtype, nb::handle depth, std::string_view transfer)
        : context_(std::move(context)),
          input_(side("shape", shape, "dtype", dtype)),
          output_(side("output_shape", output_shape, "output_dtype", output_dtype)) {
        const FrameStreamOptions options{
            size_from({call, "depth"}, depth),
            enum_from<FrameTransfer>({call, "transfer"}, transfer, {"auto", "copy", "map"})};
        const auto work = [this](const Buffer<std::byte>& input, const Buffer<std::byte>& output) {
            const nb::gil_scoped_acquire gil;
            if (gil) work_(as_buffer(input, input_), as_buffer(output, output_));
        };
        stream_ = without_gil([&] {
            context_.finish(check_signals);  // Mapping would queue behind kernels.
            return std::make_unique<Stream>(context_, input_.size, output_.size, work, options);
        });
    }
    FrameMemory(const FrameMemory&) = delete;
    FrameMemory& operator=(const FrameMemory&) = delete;
    ~FrameMemory() {
        without_gil([&] { stream_.reset(); });
    }

    nb::object next_input() { return as_array(stream_->next_input().data(), input_); }

    void push(nb::handle work, nb::handle frame) {
        if (!frame.is_none()) {
            const Array values = Array::input_like({"push", "frame"}, frame, input_.shape, input_.dtype);
            Array::output({}, next_input()).take_back(values);
        }
        work_ = work;
        without_gil([&] { stream_->push(); });
    }

    nb::tuple front() {
        const Stream::Frame frame = without_gil([&] { return stream_->front(); });
        return nb::make_tuple(as_array(frame.input.data(), input_), as_array(frame.output.data(), output_));
    }

    void pop() {
        without_gil([&] { stream_->pop(); });
    }

    /// For room or for a frame.
    bool wait(bool for_room, double seconds) const {
        const Milliseconds timeout = std::chrono::duration<double>(seconds);
        return without_gil(
            [&] { return for_room ? stream_->wait_for_room(timeout) : stream_->wait_for_frame(timeout); });
    }

    [[nodiscard]] std::size_t in_flight() const { return stream_->in_flight(); }
    [[nodiscard]] bool full() const { return stream_->full(); }

private:
    using Stream = FrameStream<std::byte>;
    static constexpr std::string_view call = "FrameStream";

    struct Side {
        Shape shape;
        Dtype dtype;
        std::size_t size;  ///< In bytes.
    };

    static Side side(std::string_view shape_name, nb::handle given_shape, std::string_view dtype_name,
                     nb::handle given_dtype) {
        const Shape shape = shape_from({call, shape_name}, given_shape);
        const Dtype dtype = Dtype::from({call, dtype_name}, given_dtype);
        return {shape, dtype, size_in_bytes({call, shape_name}, shape, dtype)};
    }

    [[nodiscard]] BoundArray as_buffer(const Buffer<std::byte>& bytes, const Side& side) const {
        return {context_, {bytes, side.dtype.type, side.shape}, side.dtype};
    }

    template <class Byte>
    nb::object as_array(Byte* first, const Side& side) const {
        return Array::over(const_cast<std::byte*>(first), side.shape, side.dtype, nb::find(this),
                           !std::is_const_v<Byte>)
            .object();
    }

    Context context_;
    Side input_;
    Side output_;
    nb::handle work_;  // Valid during push().
    std::unique_ptr<Stream> stream_;
};

}  // namespace

void bind_frames(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<FrameMemory>(module, "_FrameMemory")
        .def(
            nb::init<Context, nb::handle, nb::handle, nb::handle, nb::handle, nb::handle, std::string_view>(),
            "context"_a, "shape"_a, "dtype"_a, "output_shape"_a, "output_dtype"_a, "depth"_a, "transfer"_a)
        .def("next_input", &FrameMemory::next_input)
        .def("push", &FrameMemory::push, "work"_a, "frame"_a.none())
        .def("front", &FrameMemory::front)
        .def("pop", &FrameMemory::pop)
        .def("wait", &FrameMemory::wait, "for_room"_a, "seconds"_a)
        .def("in_flight", &FrameMemory::in_flight)
        .def("full", &FrameMemory::full);
}

}  // namespace clarion::python
