#pragma once

#include "instrumented/plugin.hpp"

namespace clarion::instrumented {

/// What a kernel object holds. Most arguments stay the same from launch to launch, and each call to set one
/// takes a GPU's driver a good part of a launch's own time.
class HeldArguments {
public:
    /// Sets those of the program's and the hidden ones that differ. Throws Uncheckable.
    void update(cl_kernel kernel, const Launch& launch, const intercept::ExecInfo& exec_info,
                const Setup& setup);

private:
    struct Held {
        std::size_t size = 0;  ///< 0 if it is not known.
        std::string bytes;
        std::weak_ptr<intercept::Object> object;  ///< Another may come to have its handle.
    };

    struct Hidden {
        Setup::Binding binding;
        std::size_t place = SIZE_MAX;  ///< Among the last launch's bindings.
        bool is_buffer = false;  ///< A new one of the checker's may have the handle of one that is gone.
    };

    static void update_hidden(cl_kernel kernel, cl_uint position, const rewrite::HiddenParameter& parameter,
                              Hidden& held, const Setup& setup);
    void update_own(cl_kernel kernel, const Launch& launch, cl_uint position);
    /// Local memory has no bytes.
    void set(cl_kernel kernel, cl_uint position, std::size_t size, std::string_view bytes);

    std::vector<Held> held_;
    std::weak_ptr<const void> own_;  ///< The identity of the arguments that those are.
    std::vector<Hidden> hidden_;
};

}  // namespace clarion::instrumented
