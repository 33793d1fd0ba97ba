#include <clarion/clarion.hpp>

#include <iostream>

constexpr auto source = R"(
    constant char greeting[] = "Hello world!";
    kernel void hello(global char* text) { text[get_global_id(0)] = greeting[get_global_id(0)]; }
)";

int main() {
    for (const clarion::Device& device : clarion::devices()) {
        const clarion::Context context(device);
        const auto text = context.allocate<char>(12);
        const auto done = context.build(source).kernel("hello")(clarion::Range{text.size()}, text);
        std::string greeting(text.size(), ' ');
        text.read(greeting);
        clarion::validate(greeting, std::string("Hello world!"));
        std::cout << greeting << " from " << device.label() << " in " << done.elapsed().count() << " ms\n";
    }
}
