#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <clarion/image.hpp>

#include <cmath>
#include <cstring>
#include <random>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

using testing::HasSubstr;

template <class T>
std::vector<T> samples_of(const std::string& bytes) {
    std::vector<T> samples(bytes.size() / sizeof(T));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(T));
    return samples;
}

/// The mean of a 5x5 window around sample `index` of a film, with mirrored borders, by definition.
template <class T>
double window_mean(const std::vector<T>& film, const ImageShape& shape, std::size_t index, bool weighted) {
    const auto mirrored = [](std::size_t place, int step, std::size_t size) {
        const auto last = static_cast<long>(size) - 1;
        return last - std::abs(last - std::abs(static_cast<long>(place) + step));
    };
    const std::size_t channel = index % shape.channels;
    const T* frame = &film[index - index % shape.size()];
    double sum = 0;
    double weights = 0;
    for (int down = -2; down <= 2; ++down) {
        for (int across = -2; across <= 2; ++across) {
            const T* pixel =
                frame +
                mirrored(index / shape.row_length() % shape.height, down, shape.height) * shape.row_length() +
                mirrored(index / shape.channels % shape.width, across, shape.width) * shape.channels;
            const double weight = weighted && channel + 1 < shape.channels ? pixel[shape.channels - 1] : 1;
            sum += weight * pixel[channel];
            weights += weight;
        }
    }
    return weights == 0 ? 0 : sum / weights;
}

template <class T = std::uint8_t>
void expect_blurred_film(const std::string& result, const std::string& source, const ImageShape& shape,
                         bool weighted = false) {
    ASSERT_FALSE(source.empty());
    ASSERT_EQ(result.size(), source.size());
    const auto film = samples_of<T>(source);
    const auto blurred = samples_of<T>(result);
    for (std::size_t i = 0; i < film.size(); ++i) {
        const double mean = window_mean(film, shape, i, weighted);
        ASSERT_NEAR(blurred[i], std::is_integral_v<T> ? std::floor(mean + 0.5) : mean, 1e-6)
            << "sample " << i;
    }
}

std::string noise_bytes(std::size_t count) {
    std::mt19937 random(3);
    std::string bytes(count, 0);
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
    return bytes;
}

class RawFrames : public testing::Test {
protected:
    static constexpr ImageShape shape{64, 36, 3};
    const Words flags{"--raw", "64x36x3", "--radius", "2"};
    const TempDir folder;
    const std::string film = noise_bytes(9 * shape.size());
    const std::string input = folder.write("in.raw", film);

    /// Runs a script in the folder, where `blur` is the command with the flags above.
    [[nodiscard]] Outcome script(const std::string& text, const Words& environment = {}) const {
        const std::string prelude =
            R"(set -o pipefail; cd "$1"; blur() { timeout 200 "$0" blur --raw 64x36x3 --radius 2 "$@"; }; )";
        return run_process({"bash", "-c", prelude + text, built_program("clarion"), folder.path()},
                           environment);
    }

    /// Both ways of filtering: a stream on one device, and parts on several.
    [[nodiscard]] std::vector<Words> device_choices() const {
        if (dlopen("libpocl.so.2", RTLD_LAZY) == nullptr) return {{}};
        vendors_.write("pocl.icd", "libpocl.so.2\n");
        return {
            {},
            only_drivers_in(vendors_.path()) + Words{"POCL_DEVICES=pthread pthread", "CLARION_DEVICE=all"}};
    }

    /// ffmpeg's test film goes through the command into a second ffmpeg, which stores it in a container.
    template <class T>
    void expect_ffmpeg_round_trip(const std::string& pixel_format, std::size_t channels,
                                  const std::string& options, const std::string& codec) const {
        SCOPED_TRACE(pixel_format);
        const Outcome outcome = script(fmt::format(
            R"(ffmpeg -v error -f lavfi -i testsrc2=size=96x54 -frames:v 6 -f rawvideo -pix_fmt {0} - | tee source.raw |
               "$0" blur - -o - --raw 96x54x{1} --radius 2 {2} |
               ffmpeg -v error -y -f rawvideo -pix_fmt {0} -s 96x54 -i - -c:v {3} soft.mov &&
               ffmpeg -v error -i soft.mov -f rawvideo -pix_fmt {0} -)",
            pixel_format, channels, options, codec));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        ASSERT_EQ(outcome.out.size(), 6 * 96 * 54 * channels * sizeof(T));
        expect_blurred_film<T>(outcome.out, read_text(folder / "source.raw"), {96, 54, channels});
    }

private:
    TempDir vendors_;
};

TEST_F(RawFrames, PassBetweenTwoFfmpegs) {
    if (script("command -v ffmpeg").status != 0) GTEST_SKIP() << "ffmpeg is not installed";
    expect_ffmpeg_round_trip<std::uint8_t>("rgb24", 3, "", "png");
    expect_ffmpeg_round_trip<std::uint16_t>("gray16le", 1, "--sample-type uint16", "ffv1");
    expect_ffmpeg_round_trip<float>("grayf32le", 1, "--sample-type float32", "exr");
}

TEST_F(RawFrames, GoFromAFileToAFileThatMayBeTheSame) {
    for (const Words& devices : device_choices()) {
        const Outcome outcome = script("cp in.raw film.raw; blur film.raw -o film.raw --validate", devices);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, HasSubstr("validated: 9 whole frames"));
        expect_blurred_film(read_text(folder / "film.raw"), film, shape);
    }
}

TEST_F(RawFrames, AlphaIsOneMoreChannelUnlessAskedFor) {
    const Words command{"blur", input, "-o", "-", "--raw", "48X36x4", "--radius", "2"};
    expect_blurred_film(run_clarion(command).out, film, {48, 36, 4});
    expect_blurred_film(run_clarion(command + Words{"--alpha", "weighted"}).out, film, {48, 36, 4}, true);
}

TEST_F(RawFrames, ComeOutWhileTheInputIsStillOpen) {
    for (const Words& devices : device_choices()) {
        // The rest is sent only once the first frame is back.
        const Outcome outcome = script(R"(rm -f seen; mkfifo seen
            { head -c 7000 in.raw; read -r < seen; tail -c +7001 in.raw; } | blur - -o - |
            { dd bs=6912 count=1 iflag=fullblock status=none; echo > seen; cat; })",
                                       devices);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        expect_blurred_film(outcome.out, film, shape);
    }
}

TEST_F(RawFrames, InputThatEndsInsideAFrameIsAnErrorAfterTheWholeOnes) {
    const auto message =
        mentions("ends inside a frame: 100 bytes are left after 2 whole frames of 6912 bytes",
                 "size and the pixel format");
    const std::string cut = folder.write("cut.raw", film.substr(0, 2 * shape.size() + 100));
    for (const Words& devices : device_choices()) {
        const Outcome outcome = script("cat cut.raw | blur - -o -", devices);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, message);
        expect_blurred_film(outcome.out, film.substr(0, 2 * shape.size()), shape);
    }
    expect_refusal(Words{"blur", cut} + flags, "out.raw", 1, message);
}

TEST_F(RawFrames, AClosedOutputIsReportedThoughTheInputIsSilent) {
    for (const Words& devices : device_choices()) {
        // The script holds the input open, and closes the output's reader before it sends one frame.
        const Outcome outcome = script(R"(rm -f to from; mkfifo to from
            blur - -o - < to > from &
            exec 3> to; : < from; head -c 6912 in.raw >&3; wait $!)",
                                       devices);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("the program that reads standard output closed it"));
    }
}

TEST_F(RawFrames, AreProfiledAndTracedAsideFromTheOutput) {
    const Outcome outcome = script("blur - -o - --profile --trace trace.json < in.raw");
    expect_blurred_film(outcome.out, film, shape);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("kernel +blur[a-z_]* +9 "));
    EXPECT_THAT(read_text(folder / "trace.json"), mentions("traceEvents", R"("bytes":6912)"));
}

TEST_F(RawFrames, EndsThatCannotWorkAreRefused) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(unlockpt(terminal), 0);
    const std::vector<std::tuple<std::string, int, std::string>> cases{
        {R"(blur in.raw -o - > "$TERMINAL")", 2, "standard output is a terminal"},
        {R"(blur - -o - < "$TERMINAL")", 2, "standard input is a terminal"},
        {"blur - -o - < /dev/null", 1, "standard input is empty"},
        {"blur - -o - <&-", 1, "cannot read standard input"},
        {"blur - -o - < in.raw >&-", 1, "cannot write to standard output"},
        {"blur in.raw -o - > /dev/full", 1, "No space left"},
        {"blur . -o -", 1, "cannot read '.': Is a directory"},
        {"blur in.raw -o - >> in.raw", 2, "standard output is the input"},
        {"blur - -o - --trace in.raw < in.raw", 2, "carries the frames"},
        {"blur in.raw -o - --trace /dev/stdout | cat", 2, "carries the frames"}};
    for (const auto& [line, status, message] : cases) {
        const Outcome outcome = script(line, {fmt::format("TERMINAL={}", ptsname(terminal))});
        EXPECT_EQ(outcome.status, status) << line;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << line;
        EXPECT_EQ(outcome.out, "") << line;
    }
    close(terminal);
    EXPECT_TRUE(read_text(input) == film);
}

TEST_F(RawFrames, BadUsageIsRefused) {
    const Words command{"blur", input, "--radius", "2"};
    const std::vector<std::pair<Words, std::string>> cases{
        {{"--raw", "64x36"}, "such as 1920x1080x3"},
        {{"--raw", "0x36x3"}, "for the width"},
        {{"--raw", "64x99999999999999999999x3"}, "for the height"},
        {{"--raw", "64x36x5"}, "for the channels, expected a whole number from 1 to 4"},
        {{"--raw", "1000000x1000000x4"}, "over the limit of 4 GiB"},
        {{"--raw", "32768x32769x1", "--sample-type", "float32"}, "over the limit of 4 GiB"},
        {{"--raw", "64x36x3", "--alpha", "weighted"}, "needs 2 or 4 channels"},
        {{"--raw", "64x36x3", "--format", "png"}, "--format"},
        {{"--raw", "64x36x3", input}, "takes one input"},
        {{"--sample-type", "uint16"}, "add --raw"}};
    for (const auto& [words, message] : cases)
        expect_refusal(command + words, "out.raw", 2, HasSubstr(message));
    for (const char* name : {"out.png", "out.MP4"})
        expect_refusal(Words{"blur", input} + flags, name, 2, HasSubstr("bare samples"));
}

TEST_F(RawFrames, WithoutRawADashIsOnlyAFileName) {
    const Outcome piped = script(R"("$0" blur - -o - --radius 1)");
    EXPECT_EQ(piped.status, 2);
    EXPECT_THAT(piped.err, HasSubstr("only with --raw"));
    EXPECT_THAT(script(R"("$0" blur - -o out.png --radius 1)").err, mentions("no such file", "add --raw"));

    // Whether or not this build reads images, the file is taken as one.
    folder.write("-", "no picture");
    EXPECT_THAT(script(R"("$0" blur - -o out.png --radius 1)").err,
                testing::AnyOf(HasSubstr("not an image"), HasSubstr("libvips")));
}

}  // namespace
}  // namespace clarion::test
