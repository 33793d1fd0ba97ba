# CPack runs this once it has gathered the files.
if(CPACK_GENERATOR STREQUAL "DEB")
    # Without it, CPack would make a package that lacks its dependencies.
    find_program(shlibdeps dpkg-shlibdeps)
    if(NOT shlibdeps)
        message(FATAL_ERROR "There is no dpkg-shlibdeps; install dpkg-dev")
    endif()
endif()
# Folders have the umask of whoever makes the package.
execute_process(COMMAND chmod -R go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
