#include <clarion/error.hpp>

#include <exception>
#include <string>

#include "values.hpp"

namespace clarion::python {

namespace {

nb::handle error_type;
nb::handle argument_error_type;
nb::handle build_error_type;

nb::handle define_error(nb::module_& module, const std::string& name, nb::handle bases, const char* doc) {
    const nb::handle type = PyErr_NewExceptionWithDoc(("clarion." + name).c_str(), doc, bases.ptr(), nullptr);
    if (!type.is_valid()) throw nb::python_error();
    module.attr(name.c_str()) = type;
    return type;
}

nb::object instance_of(nb::handle type, const Error& error) {
    nb::object instance = type(lenient_text(error.what()));
    instance.attr("status") = error.status();
    return instance;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const BuildError& error) {
        const nb::object instance = instance_of(build_error_type, error);
        instance.attr("log") = lenient_text(error.log());
        PyErr_SetObject(build_error_type.ptr(), instance.ptr());
    } catch (const ArgumentError& error) {
        PyErr_SetObject(argument_error_type.ptr(), instance_of(argument_error_type, error).ptr());
    } catch (const Error& error) {
        PyErr_SetObject(error_type.ptr(), instance_of(error_type, error).ptr());
    }
}

}  // namespace

void throw_as_own_error(const nb::python_error& raised) {
    if (!raised.matches(error_type)) return;
    const std::string message = nb::str(raised.value()).c_str();
    const auto status = nb::cast<cl_int>(raised.value().attr("status"));
    if (raised.matches(argument_error_type)) std::throw_with_nested(ArgumentError(message, status));
    if (raised.matches(build_error_type))
        std::throw_with_nested(BuildError(message, status, nb::str(raised.value().attr("log")).c_str()));
    std::throw_with_nested(Error(message, status));
}

void bind_errors(nb::module_& module) {
    error_type = define_error(module, "Error", PyExc_RuntimeError, doc::Error);
    error_type.attr("status") = CL_SUCCESS;
    argument_error_type =
        define_error(module, "ArgumentError",
                     nb::make_tuple(error_type, nb::handle(PyExc_TypeError), nb::handle(PyExc_ValueError)),
                     doc::ArgumentError);
    build_error_type = define_error(module, "BuildError", error_type, doc::BuildError);
    build_error_type.attr("log") = "";
    nb::register_exception_translator(translate);
}

}  // namespace clarion::python
