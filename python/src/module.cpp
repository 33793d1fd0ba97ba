#include "array.hpp"
#include "binding.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_core, module) {
    using namespace clarion::python;
    // Threads and interrupted launches rightly hold objects to the end.
    nb::set_leak_warnings(false);
    import_numpy();

    // Reprs and pickles name the package, from which everything here is imported.
    const nb::object own_name = module.attr("__name__");
    module.attr("__name__") = "clarion";
    module.attr("__version__") = CLARION_VERSION;
    bind_errors(module);
    bind_devices(module);
    bind_buffer(module);
    bind_textures(module);
    bind_transfers(module);
    bind_frames(module);
    bind_kernels(module);
    bind_context(module);
    bind_profiler(module);
    bind_blur(module);
    bind_cross_validation(module);
    bind_idw(module);
    bind_scan(module);
    bind_histogram(module);
    bind_map(module);
    bind_reduce(module);
#ifdef CLARION_WITH_CAPTURES
    bind_captures(module);
#endif
    module.attr("__name__") = own_name;
}
