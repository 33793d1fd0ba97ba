// Hands Clarion's buffers to CLBlast.

#include <clblast.h>
#include <clarion/clarion.hpp>

int main() {
    const clarion::Context context;
    constexpr std::size_t m = 2;
    constexpr std::size_t k = 3;
    constexpr std::size_t n = 2;
    const auto a = context.upload(std::vector<float>{1, 2, 3, 4, 5, 6});
    const auto b = context.upload(std::vector<float>{0, 1, 0, 0, 1, 1, 1}).slice(1, k * n);
    const auto c = context.upload(std::vector<float>(m * n));

    cl_command_queue queue = context.queue_handle();
    const auto status = clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo,
                                      clblast::Transpose::kNo, m, n, k, 1.0F, a.handle(), 0, k,  //
                                      b.whole().handle(), b.offset_bytes() / sizeof(float), n,   // A slice.
                                      0.0F, c.handle(), 0, n, &queue);
    if (status != clblast::StatusCode::kSuccess) return 1;

    clarion::validate(c.download(), std::array{4, 5, 10, 11});
}
