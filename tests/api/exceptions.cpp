// Throws from each kind of callback, catches outside the library, and destroys the handles.
#include <gisel/gisel.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

template <typename T> static auto own(T *handle, void (*destroy)(T *))
{
    return std::unique_ptr<T, void (*)(T *)>(handle, destroy);
}

static void diagnose(void *, const gisel_diagnostic *diagnostic)
{
    throw std::runtime_error(diagnostic->message);
}

static bool pass(void *, gisel_function *)
{
    throw std::runtime_error("pass");
}

static bool write(void *, const void *, size_t)
{
    throw std::runtime_error("write");
}

static int64_t host(void *, gisel_simulator *, const int64_t *)
{
    throw std::runtime_error("host");
}

static void provoke(const std::string &callback)
{
    gisel_context_options settings{};
    settings.size = sizeof settings;
    settings.diagnose = diagnose;
    auto context = own(gisel_context_create(&settings), gisel_context_destroy);
    gisel_module_options options{};
    options.size = sizeof options;
    options.triple = callback == "diagnose" ? "no-such-target" : "lanai";
    const char *text = "declare i32 @h()\ndefine i32 @f() { %x = call i32 @h()  ret i32 %x }";
    auto module =
        own(gisel_module_read(context.get(), "f.ll", text, strlen(text), &options), gisel_module_destroy);
    if (callback == "host") {
        auto simulator = own(gisel_simulator_create(context.get(), nullptr), gisel_simulator_destroy);
        gisel_simulator_add_module(simulator.get(), module.get());
        gisel_simulator_define(simulator.get(), "h", 0, host, nullptr);
        gisel_simulator_call(simulator.get(), "f", nullptr, 0, nullptr);
        return;
    }
    gisel_pipeline_options stages{};
    stages.size = sizeof stages;
    stages.stop_after = "irtranslator";
    auto pipeline = own(gisel_pipeline_create(context.get(), &stages), gisel_pipeline_destroy);
    if (callback == "pass") {
        gisel_pipeline_register(pipeline.get(), "throw", pass, nullptr);
        gisel_pipeline_add(pipeline.get(), "throw");
    }
    gisel_output output{sizeof output, GISEL_FORMAT_MIR, write, nullptr};
    gisel_pipeline_stream(pipeline.get(), module.get(), &output);
}

int main()
{
    for (const char *callback : {"diagnose", "pass", "write", "host"}) {
        try {
            provoke(callback);
        } catch (const std::runtime_error &error) {
            std::printf("caught %s\n", error.what());
        }
    }
}
